//! One run: a state that changes one node at a time.

use rand::RngExt;
use rand_distr::Exp1;

use super::batches::Random;
use super::queue::{EqualRates, MixedRates, Queue};
use super::tables::{GROUP, ON, QUEUED, Tables, Target};
use crate::network::NodeId;

pub struct Cell<'a> {
    tables: &'a Tables,
    /// By node, its place in its table.
    places: Vec<u32>,
    queue: AnyQueue,
    /// The turns that nodes have had in all, as a measure of work.
    pub turns: u64,
}

/// The loops over turns are compiled once for each kind.
enum AnyQueue {
    Equal(EqualRates),
    Mixed(MixedRates),
}

/// Evaluates an expression with whichever queue the cell has.
macro_rules! with_queue {
    ($any:expr, $queue:ident => $expression:expr) => {
        match $any {
            AnyQueue::Equal($queue) => $expression,
            AnyQueue::Mixed($queue) => $expression,
        }
    };
}

impl<'a> Cell<'a> {
    /// It has no state until [`Self::start_at`] gives it one.
    pub fn new(tables: &'a Tables) -> Self {
        let queue = match EqualRates::new(&tables.rates) {
            Some(queue) => AnyQueue::Equal(queue),
            None => AnyQueue::Mixed(MixedRates::new(&tables.rates, GROUP)),
        };
        Self {
            tables,
            places: tables.first_places.clone(),
            queue,
            turns: 0,
        }
    }

    /// Takes the state in which `is_on` holds for the nodes with those indices.
    #[inline]
    pub fn start_at(&mut self, is_on: impl Fn(usize) -> bool) {
        self.start_holding(is_on, |_| false);
    }

    /// Likewise, but some nodes keep their values: they pass for queued, and never get a turn.
    #[inline]
    pub fn start_holding(
        &mut self,
        is_on: impl Fn(usize) -> bool,
        is_held: impl Fn(usize) -> bool,
    ) {
        let tables = self.tables;
        let places = &mut self.places[..tables.nodes.len()];
        for (node, (place, first)) in places.iter_mut().zip(&tables.first_places).enumerate() {
            *place = first + ON * u32::from(is_on(node)) + QUEUED * u32::from(is_held(node));
        }
        for &(regulator, target) in &tables.edges {
            places[target.node as usize] ^= target.bit * u32::from(is_on(regulator as usize));
        }
        with_queue!(&mut self.queue, queue => queue_all(&tables.entries, places, queue));
    }

    #[inline]
    pub fn is_on(&self, node: NodeId) -> bool {
        self.places[node.index()] & ON != 0
    }

    /// The value of each node, in order.
    pub fn values(&self) -> impl Iterator<Item = bool> {
        let places = &self.places[..self.tables.nodes.len()];
        places.iter().map(|place| place & ON != 0)
    }

    /// If so, it is in a fixed point. It can be in one for a few turns before it knows.
    pub fn has_stopped(&self) -> bool {
        with_queue!(&self.queue, queue => queue.is_empty())
    }

    /// Takes so many turns, or fewer if it stops. The state after a given number of turns favours
    /// those in which flips are frequent, so this suits only a search for where a run ends.
    pub fn take_turns(&mut self, turns: u64, random: &mut Random) {
        let (tables, places) = (self.tables, &mut self.places);
        self.turns += with_queue!(&mut self.queue, queue => {
            take_turns(tables, places, queue, turns, random)
        });
    }

    /// Lets `time` pass, and returns what is left of it if that takes more than `most_turns`.
    pub fn pass_time(&mut self, time: f64, most_turns: u64, random: &mut Random) -> Option<f64> {
        let (tables, places) = (self.tables, &mut self.places);
        let (turns, time_left) = with_queue!(&mut self.queue, queue => {
            pass_time(tables, places, queue, time, most_turns, random)
        });
        self.turns += turns;
        time_left
    }

    /// Takes one turn. Returns the mean wait before it, and the node that flipped if one did.
    pub fn take_timed_turn(&mut self, random: &mut Random) -> (f64, Option<NodeId>) {
        self.turns += 1;
        let (tables, places) = (self.tables, &mut self.places);
        with_queue!(&mut self.queue, queue => {
            (1.0 / queue.total_rate(), take_turn(tables, places, queue, random))
        })
    }
}

fn queue_all(entries: &[u8], places: &mut [u32], queue: &mut impl Queue) {
    queue.clear();
    for (node, place) in places.iter_mut().enumerate() {
        let wanted = u32::from(entries[*place as usize]);
        *place |= wanted;
        queue.add_if(wanted, node as u32, *place & ON != 0);
    }
}

#[inline(never)]
fn take_turns(
    tables: &Tables,
    places: &mut [u32],
    queue: &mut impl Queue,
    most_turns: u64,
    random: &mut Random,
) -> u64 {
    let mut turns = 0;
    while turns < most_turns && !queue.is_empty() {
        take_turn(tables, places, queue, random);
        turns += 1;
    }
    turns
}

/// Waits have no memory, so the one that passes the end can be dropped and drawn anew later.
#[inline(never)]
fn pass_time(
    tables: &Tables,
    places: &mut [u32],
    queue: &mut impl Queue,
    mut time_left: f64,
    most_turns: u64,
    random: &mut Random,
) -> (u64, Option<f64>) {
    for turns in 0..most_turns {
        if queue.is_empty() {
            return (turns, None);
        }
        time_left -= random.sample::<f64, _>(Exp1) / queue.total_rate();
        if time_left <= 0.0 {
            return (turns, None);
        }
        take_turn(tables, places, queue, random);
    }
    (most_turns, Some(time_left))
}

/// Takes a node from the queue, and flips and returns it if it still disagrees with its rule.
#[inline(always)]
fn take_turn(
    tables: &Tables,
    places: &mut [u32],
    queue: &mut impl Queue,
    random: &mut Random,
) -> Option<NodeId> {
    let index = queue.take(random) as usize;
    let node = &tables.nodes[index];
    let place = places[index] ^ QUEUED;
    places[index] = place;
    if tables.entries[place as usize] == 0 {
        return None;
    }
    if !node.has_table && agrees_with_rule(tables, places, index) {
        return None;
    }
    places[index] = place ^ ON;
    tell_targets(&tables.entries, &node.targets, places, queue);
    for group in node.more_targets.clone() {
        let targets = &tables.more_targets[group as usize];
        tell_targets(&tables.entries, targets, places, queue);
    }
    Some(NodeId::new(index))
}

#[inline(always)]
fn tell_targets(
    entries: &[u8],
    targets: &[Target; GROUP],
    places: &mut [u32],
    queue: &mut impl Queue,
) {
    for target in targets {
        let place = &mut places[target.node as usize];
        let moved = *place ^ target.bit;
        let wanted = u32::from(entries[moved as usize]);
        *place = moved | wanted;
        queue.add_if(wanted, target.node, moved & ON != 0);
    }
}

#[inline(never)]
fn agrees_with_rule(tables: &Tables, places: &[u32], index: usize) -> bool {
    let rule = &tables.rules[index];
    let regulators = rule.regulators.as_slice();
    let is_on = |index: usize| places[index] & ON != 0;
    let value = rule
        .function
        .evaluate(|variable| is_on(regulators[variable].index()));
    value == is_on(index)
}
