//! Measures how long a walk in a cyclic attractor takes to forget where it was.
//!
//! Several walks start far apart, and go on until each has seen the same shares of time for every
//! node, as in the test of Gelman and Rubin (1992). That is an estimate: a part of the attractor
//! that is slow to enter and to leave goes unseen if no walk starts in it.

use rand::RngExt;

use super::batches::{Random, stream};
use super::cell::Cell;
use super::tables::Tables;
use crate::budget::Budget;
use crate::long_run::Attractor;
use crate::network::{NodeId, State};

const WALKS: usize = 8;
const FIRST_TURNS_PER_NODE: u64 = 32;
/// Each walk lasts until the slowest node has had the time to forget so often.
const LENGTH_IN_MEMORIES: f64 = 48.0;
/// An attractor that takes more turns to forget is too slow to measure.
pub const MOST_TURNS_PER_MEMORY: f64 = 12_000.0;

/// Where the walks may start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Starts {
    /// Every state leads to the attractor.
    Anywhere,
    InTheAttractor,
}

pub struct Trial {
    /// A state of the attractor, where the first walk ended.
    pub state: State,
    /// The time that the slowest node takes to forget its value.
    pub memory: f64,
    /// Otherwise the memory is longer than is said.
    pub is_measured: bool,
    pub turns: u64,
}

struct Walk<'a> {
    cell: Cell<'a>,
    time: f64,
    histories: Vec<History>,
}

/// What a walk has seen of one node.
#[derive(Clone, Default)]
struct History {
    flips: u64,
    last_flip: f64,
    /// Up to the last flip.
    time_on: f64,
}

impl Trial {
    pub fn run(tables: &Tables, attractor: &Attractor, starts: Starts, budget: &Budget) -> Self {
        let mut random = stream(0, 0);
        let mut turns = FIRST_TURNS_PER_NODE * attractor.state.len() as u64;
        let mut walks = vec![Walk::new(tables, &attractor.state)];
        walks[0].go_on(turns, &mut random);
        while walks.len() < WALKS {
            let mut state = attractor.state.clone();
            for (node, value) in state.iter_mut().enumerate() {
                if starts == Starts::Anywhere && attractor.steady[node].is_none() {
                    // Nodes that are rarely on may hold each other on, so one walk has them all so.
                    let rare_value = walks[0].share_on(node) < 0.5;
                    *value = if walks.len() == 1 {
                        rare_value
                    } else {
                        random.random()
                    };
                }
            }
            let mut walk = Walk::new(tables, &state);
            walk.go_on(turns, &mut random);
            walks.push(walk);
        }

        loop {
            let time = walks.iter().map(|walk| walk.time).sum::<f64>() / WALKS as f64;
            let mut memory: f64 = 0.0;
            for node in 0..attractor.state.len() {
                memory = memory.max(memory_of(node, &walks, time));
            }
            let longest = MOST_TURNS_PER_MEMORY * time / turns as f64;
            let is_measured = time >= LENGTH_IN_MEMORIES * memory && memory <= longest;
            if is_measured || memory > longest || budget.check().is_err() {
                return Self {
                    state: walks[0].cell.values().collect(),
                    // Long gaps would not make up for a memory that is too long.
                    memory: if is_measured { memory } else { longest / 16.0 },
                    is_measured,
                    turns: turns * WALKS as u64,
                };
            }
            for walk in &mut walks {
                walk.go_on(turns, &mut random);
            }
            turns *= 2;
        }
    }
}

/// The longer of two estimates of the time that a node takes to forget its value. `time` is the
/// mean length of the walks.
fn memory_of(node: usize, walks: &[Walk], time: f64) -> f64 {
    let count = walks.len() as f64;
    let share_on = walks.iter().map(|walk| walk.share_on(node)).sum::<f64>() / count;
    let variance = share_on * (1.0 - share_on);
    if variance <= 0.0 {
        return 0.0;
    }
    // A node that stays on for a mean time `a` and off for `b` forgets in `ab / (a + b)`.
    let flips = walks
        .iter()
        .map(|walk| walk.histories[node].flips)
        .sum::<u64>();
    let by_flips = 2.0 * variance * time * count / flips.max(1) as f64;

    // One that flips in bursts takes longer, and then the walks differ in its share. Their variance
    // is about `2 * variance * memory / time`. Chance doubles it for some node, so half is taken.
    let squares = walks
        .iter()
        .map(|walk| (walk.share_on(node) - share_on).powi(2));
    let between_walks = squares.sum::<f64>() / (count - 1.0);
    by_flips.max(between_walks * time / (2.0 * variance) / 2.0)
}

impl<'a> Walk<'a> {
    fn new(tables: &'a Tables, state: &[bool]) -> Self {
        let mut cell = Cell::new(tables);
        cell.start_at(|node| state[node]);
        Self {
            cell,
            time: 0.0,
            histories: vec![History::default(); state.len()],
        }
    }

    fn go_on(&mut self, turns: u64, random: &mut Random) {
        for _ in 0..turns {
            let (wait, flipped) = self.cell.take_timed_turn(random);
            self.time += wait;
            if let Some(node) = flipped {
                let history = &mut self.histories[node.index()];
                let was_on = !self.cell.is_on(node);
                history.time_on += f64::from(was_on) * (self.time - history.last_flip);
                history.last_flip = self.time;
                history.flips += 1;
            }
        }
    }

    fn share_on(&self, node: usize) -> f64 {
        let history = &self.histories[node];
        let is_on = self.cell.is_on(NodeId::new(node));
        (history.time_on + f64::from(is_on) * (self.time - history.last_flip)) / self.time
    }
}
