//! Draws states of a cyclic attractor, each with the share of time that a run spends in it.
//!
//! In a small attractor those shares are worked out. The runs that arrive in a large one share a
//! long walk there, and each is given the state at a later moment. The moments lie far enough apart
//! for the slowest node to forget its value, which a [`Trial`] measures.

use rand::RngExt;

use super::batches::{Random, TURNS_PER_UNIT};
use super::cell::Cell;
use super::process::{Output, Part};
use super::shares::shares_of_time;
use super::tables::Tables;
use super::tally::{Pattern, Tally};
use super::trial::{MOST_TURNS_PER_MEMORY, Starts, Trial};
use crate::budget::{Budget, Interrupted};
use crate::long_run::Attractor;
use crate::network::{PartialState, State};

/// Working out the shares of so many states takes about as long as a trial.
const MOST_SOLVED_STATES: usize = 256;
/// An attractor in which more nodes change nearly always has more states.
const MOST_NODES_TO_LIST: usize = 16;
/// The mean gap between two samples, in times that the slowest node takes to forget. Samples then
/// have a correlation of a few percent.
const GAP: f64 = 4.0;
/// The gaps before the first sample, by which the walk has forgotten where the trial ended.
const GAPS_BEFORE_SAMPLING: u64 = 3;
/// A gap that takes more is cut short, and its sample counts as unsettled.
const MOST_TURNS_PER_GAP: u64 = 256 * MOST_TURNS_PER_MEMORY as u64;
const TURNS_BETWEEN_BUDGET_CHECKS: u64 = 1 << 16;

pub struct Cycle {
    steady: PartialState,
    source: Source,
    /// What it took to prepare.
    pub work: u64,
}

enum Source {
    /// Each state has the sum of the shares up to its own.
    Solved {
        states: Vec<State>,
        sums: Vec<f64>,
    },
    Walk {
        tables: Box<Tables>,
        trial: Trial,
    },
}

impl Cycle {
    pub fn new(inside: &Part, attractor: &Attractor, starts: Starts, budget: &Budget) -> Self {
        let steady = attractor.steady.clone();
        if let Some(states) = few_states(inside, attractor, budget)
            && let Some(mut sums) = shares_of_time(inside, &states)
        {
            for index in 1..sums.len() {
                sums[index] += sums[index - 1];
            }
            let work = states.len().pow(2) as u64 / 8;
            let source = Source::Solved { states, sums };
            return Self {
                steady,
                source,
                work,
            };
        }
        let tables = Box::new(Tables::new(&inside.network, &inside.rates));
        let trial = Trial::run(&tables, attractor, starts, budget);
        let work = trial.turns / TURNS_PER_UNIT;
        let source = Source::Walk { tables, trial };
        Self {
            steady,
            source,
            work,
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
            let pattern = Pattern::of(outputs, |node| self.steady[node.index()] == Some(true));
            tally.add(pattern, runs);
            return Ok(());
        }
        match &self.source {
            Source::Solved { states, sums } => {
                for _ in 0..runs {
                    let drawn: f64 = random.random();
                    // Rounding may leave the last sum a little below 1.
                    let position = sums
                        .partition_point(|&sum| sum <= drawn)
                        .min(sums.len() - 1);
                    tally.add(
                        Pattern::of(outputs, |node| states[position][node.index()]),
                        1,
                    );
                }
                Ok(())
            }
            Source::Walk { tables, trial } => {
                let mut cell = Cell::new(tables);
                cell.start_at(|node| trial.state[node]);
                for gap in 0..GAPS_BEFORE_SAMPLING + runs {
                    // Even gaps could keep in step with an oscillation.
                    let time = GAP * trial.memory * random.random_range(0.5..1.5);
                    let is_cut = cell.pass_time(time, MOST_TURNS_PER_GAP, random).is_some();
                    if gap >= GAPS_BEFORE_SAMPLING {
                        tally.add(Pattern::of(outputs, |node| cell.is_on(node)), 1);
                        tally.unsettled += u64::from(is_cut || !trial.is_measured);
                    }
                    if cell.turns >= TURNS_BETWEEN_BUDGET_CHECKS {
                        budget.spend(std::mem::take(&mut cell.turns) / TURNS_PER_UNIT)?;
                    }
                }
                budget.spend(cell.turns / TURNS_PER_UNIT)
            }
        }
    }
}

fn few_states(inside: &Part, attractor: &Attractor, budget: &Budget) -> Option<Vec<State>> {
    let changing = attractor.steady.iter().filter(|value| value.is_none());
    if changing.count() > MOST_NODES_TO_LIST {
        return None;
    }
    let states = inside.states_of(attractor, MOST_SOLVED_STATES, budget)?;
    Some(states.iter().collect())
}
