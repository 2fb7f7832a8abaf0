//! From a state to one attractor that it can reach.

use super::attractor::Attractor;
use super::closure::closure;
use super::saturation::Saturation;
use super::search::Search;
use super::state_sets::{Direction, StateSets};
use super::stopped::Stopped;
use super::subnetwork::Subnetwork;
use super::thresholds::Thresholds;
use super::walk::{Walk, WalkEnd, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, Pins, State};

/// One attractor that `start` can reach, and always the same one. Its states are not counted.
pub fn descend(network: &Network, start: &[bool], budget: &Budget) -> Result<Attractor, Stopped> {
    descend_with(network, start, Thresholds::default(), budget)
}

pub(super) fn descend_with(
    network: &Network,
    start: &[bool],
    thresholds: Thresholds,
    budget: &Budget,
) -> Result<Attractor, Stopped> {
    let mut walk = Walk::new(network, start.to_vec(), WalkStyle::OneWay, 0);
    if walk.run(thresholds.sweeps / 4, budget, |_, _| false)? == WalkEnd::FixedPoint {
        return Ok(Attractor::fixed_point(walk.state));
    }
    let inside = Subnetwork::within(network, closure(network, &walk.state));
    // The closure usually holds one attractor, and proving that is cheaper than sets of states.
    let mut found = Search { thresholds, budget }.run(&inside.network, &Pins::new(), 2);
    if found.stopped.is_none() && found.attractors.len() == 1 {
        return Ok(found.attractors.remove(0).in_outer_network(&inside));
    }
    let state = descend_by_diagrams(&inside.network, inside.project(&walk.state), budget)?;
    let attractor = Attractor::around(&inside.network, state, thresholds, budget)?;
    Ok(attractor.in_outer_network(&inside))
}

/// A state is in an attractor if all that it reaches can reach it back. If some state cannot, the
/// search goes on from that one, which reaches less.
fn descend_by_diagrams(
    network: &Network,
    mut state: State,
    budget: &Budget,
) -> Result<State, Stopped> {
    let sets = StateSets::new(network, budget)?;
    loop {
        let start = sets.of_state(&state);
        let reached = Saturation::new(&sets, start.clone(), Direction::Forwards).finish()?;
        let returning = Saturation::backwards_within(&sets, start, &reached).finish()?;
        let Some(lower) = sets.pick(&sets.difference(&reached, &returning)?) else {
            return Ok(state);
        };
        let mut walk = Walk::new(network, lower, WalkStyle::OneWay, 0);
        walk.run(network.len(), budget, |_, _| false)?;
        state = walk.state;
    }
}
