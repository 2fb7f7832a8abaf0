//! A path that comes to rest in a fixed point with some values.

use super::question::start_space;
use super::{Destination, Path, Update, find_path};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::fixed_points;
use crate::long_run::closure::closure_of_space;
use crate::long_run::stopped::Stopped;
use crate::long_run::thresholds::with_default_work_limit;
use crate::network::{Network, Pins, State, Subspace, Target};

/// As [`find_path`], to any fixed point that has `values`. Passing through a state with these
/// values is not enough. The fixed points are tried one by one, so this is slow if many are out of
/// reach.
pub fn find_path_to_fixed_point(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    values: &Subspace,
    update: Update,
    budget: &Budget,
) -> Result<Option<Path>, Stopped> {
    let budget = &with_default_work_limit(budget);
    let path_to = |state: Result<State, Interrupted>| {
        let state = state.map_err(|Interrupted| Stopped::by(budget))?;
        let destination = Destination::Values(without_idle_inputs(network, pins, values, &state));
        find_path(network, pins, start, &destination, update, budget)
    };

    let space = start_space(network, pins, start);
    if let Some(at_start) = values_within(network, values, &space)
        && let Some(state) = fixed_points(network, pins, &at_start, budget).next()
    {
        return path_to(state);
    }

    let closure = closure_of_space(&network.pinned(pins), space);
    let Some(matching) = values_within(network, values, &closure) else {
        return Ok(None);
    };
    let mut candidates = fixed_points(network, pins, &matching, budget);
    let mut without_path = Ok(None);
    while let Some(state) = candidates.next() {
        match path_to(state) {
            Ok(Some(mut path)) => {
                // Another fixed point may be nearer.
                path.is_shortest &= without_path.is_ok() && candidates.next().is_none();
                return Ok(Some(path));
            }
            Ok(None) => {}
            Err(Stopped::Size) => without_path = Err(Stopped::Size),
            Err(stopped) => return Err(stopped),
        }
    }
    without_path
}

/// The values of a fixed point, less the inputs that neither `values` nor its other nodes depend
/// on. Every state with these is a fixed point too, so a path needs nothing of those inputs.
fn without_idle_inputs(
    network: &Network,
    pins: &Pins,
    values: &Subspace,
    state: &[bool],
) -> Target {
    let mut target = Target(values.0.clone());
    for node in network.nodes() {
        if network.is_input(node) || pins.contains_key(&node) {
            continue;
        }
        target.insert(node, state[node.index()]);
        let reasons = network.rule(node).reasons(
            |regulator| Some(state[regulator.index()]),
            |regulator| !network.is_input(regulator) || target.contains_key(&regulator),
        );
        target.extend(reasons);
    }
    target
}

/// The values together with those that `space` fixes, unless they disagree.
fn values_within(network: &Network, values: &Subspace, space: &[Option<bool>]) -> Option<Subspace> {
    let mut both = values.clone();
    for node in network.nodes() {
        if let Some(value) = space[node.index()]
            && both.insert(node, value) == Some(!value)
        {
            return None;
        }
    }
    Some(both)
}
