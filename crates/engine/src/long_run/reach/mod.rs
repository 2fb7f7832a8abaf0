//! What a start can reach, exactly: a destination with a path to it, or attractors.
//!
//! A start is a subspace, and reaches whatever one of its states reaches. A pinned node starts at
//! its pin. With `A, A` and `B, A` and `C, B`, the start `B=0, C=0` reaches `C=1`: it needs `A=1`,
//! and then `B` and `C` turn on in this order.
//!
//! Constants are not spread here and no node is eliminated, because both change the paths.
//! `question` cuts the network down in ways that keep them, and `asynchronous` or `synchronous`
//! searches what is left. A search that is stopped returns the reason, and never "no".

mod asynchronous;
mod attractors;
mod destination;
mod diagrams;
mod fixed_point;
mod needs;
mod question;
mod route;
mod synchronous;
#[cfg(test)]
mod tests;
mod thresholds;
mod update;

pub use attractors::{reachable_attractors, reaches_attractor};
pub use destination::Destination;
pub use fixed_point::find_path_to_fixed_point;
pub use update::Update;

use self::question::{Reduced, start_space};
use self::thresholds::ReachThresholds;
use super::stopped::Stopped;
use super::thresholds::with_default_work_limit;
use crate::budget::Budget;
use crate::network::{Network, Pins, State, Subspace};

/// The most memory that the states of a path may take.
const MAX_PATH_BYTES: usize = 128 << 20;

/// A way from a start to a destination.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path {
    /// With both ends. Only the last is at the destination.
    pub states: Vec<State>,
    /// Whether it is proven that no state of the start has a shorter path.
    pub is_shortest: bool,
    /// The values that the path relies on, of the nodes that the start leaves open. Every state of
    /// the start that has them gets to the destination in the same way.
    pub needs: Subspace,
}

/// A short path from `start` to `destination`, or `None` if it is proven that there is none.
///
/// Published models take about a millisecond. It is slow to prove that there is no path if many
/// nodes that feed the destination can change back and forth. If the budget has no deadline, a
/// work limit ends the search after about a minute.
pub fn find_path(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    destination: &Destination,
    update: Update,
    budget: &Budget,
) -> Result<Option<Path>, Stopped> {
    let thresholds = ReachThresholds::default();
    find_path_with(
        network,
        pins,
        start,
        destination,
        update,
        thresholds,
        budget,
    )
}

fn find_path_with(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    destination: &Destination,
    update: Update,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<Option<Path>, Stopped> {
    let budget = &with_default_work_limit(budget);
    let start = start_space(network, pins, start);
    let network = &network.pinned(pins);
    let Some(reduced) = Reduced::new(network, &start, destination, update, budget)? else {
        return Ok(None);
    };
    let question = reduced.question();
    let mut states;
    let is_shortest;
    match update {
        Update::Asynchronous => {
            let Some(mut route) = asynchronous::find_route(&question, thresholds, budget)? else {
                return Ok(None);
            };
            route.shorten(&question, budget)?;
            ensure_path_fits(network, route.steps.len())?;
            let mut state = reduced.outer_start(&route.start);
            states = vec![state.clone()];
            for step in &route.steps {
                state[reduced.outer_node(step.node).index()] = step.value;
                states.push(state.clone());
            }
            is_shortest = route.is_shortest;
        }
        Update::Synchronous => {
            let Some(run) = synchronous::find_run(&question, thresholds, budget)? else {
                return Ok(None);
            };
            ensure_path_fits(network, run.steps)?;
            states = vec![reduced.outer_start(&run.start)];
            for step in 0..run.steps {
                states.push(network.step(&states[step]));
            }
            is_shortest = true;
        }
    }
    Ok(Some(Path {
        needs: needs::needed_values(network, &start, destination, &states, update),
        states,
        is_shortest,
    }))
}

fn ensure_path_fits(network: &Network, steps: usize) -> Result<(), Stopped> {
    if steps.saturating_mul(network.len()) > MAX_PATH_BYTES {
        return Err(Stopped::Size);
    }
    Ok(())
}
