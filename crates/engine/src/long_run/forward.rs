//! Exact questions about what one state can reach: by listing states, and then by diagrams.

use rustc_hash::FxHashSet;

use super::explicit::{ExplicitOutcome, search_explicitly};
use super::saturation::Saturation;
use super::state_sets::{Direction, StateSet, StateSets};
use super::stopped::Stopped;
use super::thresholds::Thresholds;
use crate::budget::Budget;
use crate::network::{Network, PartialState, Rule, State};

/// The states that a search looks for.
pub(super) enum Goal<'a> {
    Value { expression: &'a Rule, value: bool },
    AnyOf(&'a FxHashSet<State>),
}

impl Goal<'_> {
    pub fn is_met_by(&self, state: &[bool]) -> bool {
        match self {
            Goal::Value { expression, value } => expression.evaluate(state) == *value,
            Goal::AnyOf(states) => states.contains(state),
        }
    }

    fn as_set(&self, sets: &StateSets) -> Result<StateSet, Stopped> {
        match self {
            Goal::Value { expression, value } => {
                let where_true = sets.where_true(expression)?;
                if *value {
                    return Ok(where_true);
                }
                let everything = sets.of_space(&vec![None; sets.network().len()]);
                sets.difference(&everything, &where_true)
            }
            Goal::AnyOf(states) => {
                let mut set = sets.empty();
                for state in *states {
                    set = sets.union(&set, &sets.of_state(state))?;
                }
                Ok(set)
            }
        }
    }
}

/// A goal state that `start` can reach, or `None` if it is proven that there is none.
pub(super) fn find_reachable(
    network: &Network,
    start: &[bool],
    goal: &Goal,
    thresholds: Thresholds,
    budget: &Budget,
) -> Result<Option<State>, Stopped> {
    let starts = [start.to_vec()];
    let is_goal = |state: &[bool]| goal.is_met_by(state);
    match search_explicitly(network, starts, thresholds.listed_states, budget, is_goal)? {
        ExplicitOutcome::Found(mut path) => return Ok(path.pop()),
        ExplicitOutcome::Exhausted(_) => return Ok(None),
        ExplicitOutcome::TooManyStates => {}
    }
    let sets = StateSets::new(network, budget)?;
    let goal = goal.as_set(&sets)?;
    let mut forwards = Saturation::new(&sets, sets.of_state(start), Direction::Forwards);
    loop {
        let met = sets.intersection(forwards.reached(), &goal)?;
        if !met.is_empty() || forwards.grow()?.is_none() {
            return Ok(sets.pick(&met));
        }
    }
}

/// The nodes that keep their value on every path from `start`.
pub(super) fn steady_from(
    network: &Network,
    start: &[bool],
    thresholds: Thresholds,
    budget: &Budget,
) -> Result<PartialState, Stopped> {
    let starts = [start.to_vec()];
    let outcome = search_explicitly(network, starts, thresholds.listed_states, budget, |_| false)?;
    if let ExplicitOutcome::Exhausted(listed) = outcome {
        return Ok(listed.steady());
    }
    let sets = StateSets::new(network, budget)?;
    let reached = Saturation::new(&sets, sets.of_state(start), Direction::Forwards).finish()?;
    Ok(sets.steady(&reached))
}
