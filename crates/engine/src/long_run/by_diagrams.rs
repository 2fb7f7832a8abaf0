//! Attractors from sets of states alone, for networks on which candidates and walks fail.

use super::attractor::Attractor;
use super::closure::is_fixed_point;
use super::found::Found;
use super::saturation::Saturation;
use super::state_sets::{Direction, StateSet, StateSets};
use super::stopped::Stopped;
use super::walk::{Walk, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, State};

/// Finds an attractor, sets aside all states that can reach it, and repeats until none is left.
pub(super) fn find_all_by_diagrams(
    network: &Network,
    found: &mut Found,
    budget: &Budget,
) -> Result<(), Stopped> {
    let sets = StateSets::new(network, budget)?;
    let everything = sets.of_space(&vec![None; network.len()]);
    find_all_within(&sets, everything, found, |start| {
        descend_by_diagrams(&sets, start, budget)
    })
}

/// The same inside `closed`, a set that no step leaves. `descend` finds an attractor that a state
/// can reach.
pub(super) fn find_all_within(
    sets: &StateSets,
    closed: StateSet,
    found: &mut Found,
    descend: impl Fn(State) -> Result<Attractor, Stopped>,
) -> Result<(), Stopped> {
    // The rest stays closed: a state that cannot reach an attractor has no successor that can.
    let mut unexplained = closed;
    while let Some(start) = sets.pick(&unexplained) {
        let attractor = descend(start)?;
        let inside = sets.of_state(&attractor.state);
        found.attractors.push(attractor);
        if found.is_full() {
            break;
        }
        let basin = Saturation::backwards_within(sets, inside, &unexplained).finish()?;
        unexplained = sets.difference(&unexplained, &basin)?;
    }
    Ok(())
}

/// An attractor that `start` can reach. A state is in an attractor if all that it reaches can reach
/// it back. If some state cannot, the search goes on from that one, which reaches less.
pub(super) fn descend_by_diagrams(
    sets: &StateSets,
    start: State,
    budget: &Budget,
) -> Result<Attractor, Stopped> {
    let network = sets.network();
    let mut walk = Walk::new(network, start, WalkStyle::OneWay, 0);
    loop {
        walk.run(network.len(), budget, |_, _| false)?;
        if is_fixed_point(network, &walk.state) {
            return Ok(Attractor::fixed_point(walk.state));
        }
        let here = sets.of_state(&walk.state);
        let reached = Saturation::new(sets, here.clone(), Direction::Forwards).finish()?;
        let returning = Saturation::backwards_within(sets, here, &reached).finish()?;
        let Some(lower) = sets.pick(&sets.difference(&reached, &returning)?) else {
            return Ok(Attractor {
                steady: sets.steady(&reached),
                state: walk.state,
                state_count: None,
            });
        };
        walk.state = lower;
    }
}
