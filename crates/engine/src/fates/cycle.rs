//! Draws states of a cyclic attractor, each with the share of time that a run spends in it.
//!
//! The runs that arrive in one attractor share one long walk there, and each is given the state at
//! a later moment. The moments lie far enough apart for the slowest node to forget its value, which
//! a trial walk measures. That is an estimate: a slow change that shows in no single node would go
//! unseen.

use rand::RngExt;

use super::batches::{Random, TURNS_PER_UNIT, stream};
use super::cell::Cell;
use super::process::{Output, Part};
use super::tables::Tables;
use super::tally::{Pattern, Tally};
use crate::budget::{Budget, Interrupted};
use crate::long_run::{Attractor, Walk, WalkStyle};
use crate::network::{NodeId, PartialState, State};

/// The mean gap between two samples, in times that the slowest node takes to forget. Samples then
/// have a correlation of a few percent.
const GAP: f64 = 4.0;
/// The gaps before the first sample, by which the walk has forgotten where the trial ended.
const GAPS_BEFORE_SAMPLING: u64 = 3;
/// The trial lasts until the slowest node has had the time to forget so often.
const TRIAL_LENGTH: f64 = 32.0;
const FIRST_TRIAL_TURNS_PER_NODE: u64 = 32;
/// An attractor that needs more turns between samples is too slow to measure.
const MOST_TURNS_PER_GAP: f64 = 50_000.0;
/// The length of the search for a state in which a rare node has flipped.
const SWEEPS_FOR_RARE_NODES: usize = 1024;

pub struct Cycle {
    tables: Tables,
    steady: PartialState,
    /// Where the trial ended.
    state: State,
    /// The mean time between two samples.
    gap: f64,
    /// Otherwise the gap is too short, and the samples count as unsettled.
    is_measured: bool,
    /// What the trial took.
    pub work: u64,
}

/// What a trial has seen of one node.
#[derive(Clone, Default)]
struct History {
    flips: u64,
    last_flip: f64,
    /// Up to the last flip.
    time_on: f64,
    /// For a node that has not flipped: how long it takes to flip back once it has.
    time_to_return: Option<f64>,
}

struct Trial<'a> {
    cell: Cell<'a>,
    random: Random,
    time: f64,
    histories: Vec<History>,
}

impl Cycle {
    pub fn new(inside: &Part, attractor: &Attractor, budget: &Budget) -> Self {
        let tables = Tables::new(&inside.network, &inside.rates);
        let mut trial = Trial {
            cell: Cell::new(&tables),
            random: stream(0, 0),
            time: 0.0,
            histories: vec![History::default(); inside.network.len()],
        };
        trial.cell.start_at(|node| attractor.state[node]);
        let mut turns = FIRST_TRIAL_TURNS_PER_NODE * inside.network.len() as u64;
        let (gap, is_measured) = loop {
            trial.go_on(turns);
            trial.time_rare_nodes(inside, attractor, &tables, budget);
            let memory = trial.longest_memory(attractor);
            let longest_gap = MOST_TURNS_PER_GAP * trial.time / trial.cell.turns as f64;
            if GAP * memory > longest_gap {
                break (longest_gap / 16.0, false);
            }
            if trial.time >= TRIAL_LENGTH * memory {
                break (GAP * memory, true);
            }
            turns = trial.cell.turns;
        };
        Self {
            steady: attractor.steady.clone(),
            state: trial.cell.values().collect(),
            gap,
            is_measured,
            work: trial.cell.turns / TURNS_PER_UNIT,
            tables,
        }
    }

    pub(super) fn sample(
        &self,
        runs: u64,
        outputs: &[Output],
        tally: &mut Tally,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        let changes = |output: &Output| match output {
            Output::Constant(_) => false,
            Output::Node(node) => self.steady[node.index()].is_none(),
        };
        if !outputs.iter().any(changes) {
            tally.add(Pattern::of(outputs, |node| self.state[node.index()]), runs);
            return Ok(());
        }

        let mut cell = Cell::new(&self.tables);
        cell.start_at(|node| self.state[node]);
        for gap in 0..GAPS_BEFORE_SAMPLING + runs {
            // Even gaps could keep in step with an oscillation.
            let time = self.gap * random.random_range(0.5..1.5);
            let is_cut = cell
                .pass_time(time, 64 * MOST_TURNS_PER_GAP as u64, random)
                .is_some();
            if gap >= GAPS_BEFORE_SAMPLING {
                tally.add(Pattern::of(outputs, |node| cell.is_on(node)), 1);
                tally.unsettled += u64::from(is_cut || !self.is_measured);
            }
            if cell.turns >= MOST_TURNS_PER_GAP as u64 {
                budget.spend(std::mem::take(&mut cell.turns) / TURNS_PER_UNIT)?;
            }
        }
        budget.spend(cell.turns / TURNS_PER_UNIT)
    }
}

impl Trial<'_> {
    fn go_on(&mut self, turns: u64) {
        for _ in 0..turns {
            let (wait, flipped) = self.cell.take_timed_turn(&mut self.random);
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

    /// A node that has not flipped may be rarely on, which does no harm, or a slow switch, which
    /// does. Only the first comes back soon from its other value.
    fn time_rare_nodes(
        &mut self,
        inside: &Part,
        attractor: &Attractor,
        tables: &Tables,
        budget: &Budget,
    ) {
        let mut is_rare = Vec::new();
        for (history, steady) in self.histories.iter().zip(&attractor.steady) {
            is_rare
                .push(steady.is_none() && history.flips == 0 && history.time_to_return.is_none());
        }
        if !is_rare.contains(&true) {
            return;
        }
        let mut probe = Cell::new(tables);
        let most_turns = self.cell.turns / TRIAL_LENGTH as u64;
        let state = self.cell.values().collect();
        let mut walk = Walk::new(&inside.network, state, WalkStyle::OneWay, most_turns);
        // If the budget ends, the nodes that were not seen count as slow.
        let _ended = walk.run(SWEEPS_FOR_RARE_NODES, budget, |node, state| {
            if !is_rare[node.index()] {
                return false;
            }
            is_rare[node.index()] = false;
            self.histories[node.index()].time_to_return =
                mean_time_to_flip(&mut probe, state, node, most_turns, &mut self.random);
            !is_rare.contains(&true)
        });
    }

    /// The longest time that a node takes to forget its value. For one that stays on for a mean
    /// time `a` and off for `b`, that is `ab / (a + b)`.
    fn longest_memory(&self, attractor: &Attractor) -> f64 {
        let mut longest: f64 = 0.0;
        for (index, history) in self.histories.iter().enumerate() {
            if attractor.steady[index].is_some() {
                continue;
            }
            if history.flips == 0 {
                // An unknown time makes the trial go on.
                let unknown = 2.0 * self.time / TRIAL_LENGTH;
                longest = longest.max(history.time_to_return.unwrap_or(unknown));
                continue;
            }
            let is_on = self.cell.is_on(NodeId::new(index));
            let time_on = history.time_on + f64::from(is_on) * (self.time - history.last_flip);
            let share_on = time_on / self.time;
            let flips_per_time = history.flips as f64 / self.time;
            longest = longest.max(2.0 * share_on * (1.0 - share_on) / flips_per_time);
        }
        longest
    }
}

/// Over a few tries from the state. `None` if one of them takes more than `most_turns`.
fn mean_time_to_flip(
    cell: &mut Cell,
    state: &[bool],
    node: NodeId,
    most_turns: u64,
    random: &mut Random,
) -> Option<f64> {
    const TRIES: u32 = 8;
    let mut time = 0.0;
    for _ in 0..TRIES {
        cell.start_at(|node| state[node]);
        cell.turns = 0;
        while cell.is_on(node) == state[node.index()] {
            if cell.turns >= most_turns {
                return None;
            }
            time += cell.take_timed_turn(random).0;
        }
    }
    Some(time / f64::from(TRIES))
}
