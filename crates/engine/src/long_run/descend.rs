//! From a state to one attractor that it can reach.

use super::attractor::Attractor;
use super::by_diagrams::descend_by_diagrams;
use super::closure::closure;
use super::search::Search;
use super::state_sets::StateSets;
use super::stopped::Stopped;
use super::subnetwork::Subnetwork;
use super::thresholds::Thresholds;
use super::walk::{Walk, WalkEnd, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, Pins};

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
    let sets = StateSets::new(&inside.network, budget)?;
    let attractor = descend_by_diagrams(&sets, inside.project(&walk.state), budget)?;
    Ok(attractor.in_outer_network(&inside))
}
