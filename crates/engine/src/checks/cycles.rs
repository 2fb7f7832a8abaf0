//! Single runs of the synchronous update, followed into their cycles.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::budget::{Budget, Interrupted};
use crate::long_run::{Attractor, Stopped};
use crate::network::{Network, State};

/// The memory that the states of a run may take.
const MAX_BYTES: usize = 128 << 20;
/// What a remembered state takes besides its values.
const OVERHEAD_BYTES_PER_STATE: usize = 64;

/// The states of the cycle in which the run from `start` ends, in their order.
pub(super) fn cycle_from(
    network: &Network,
    start: &[bool],
    budget: &Budget,
) -> Result<Vec<State>, Stopped> {
    let mut run: IndexSet<State, FxBuildHasher> = IndexSet::default();
    let mut state = start.to_vec();
    while run.len() * (network.len() + OVERHEAD_BYTES_PER_STATE) < MAX_BYTES {
        budget
            .spend(network.len() as u64)
            .map_err(|Interrupted| Stopped::by(budget))?;
        let next = network.step(&state);
        let (place, is_new) = run.insert_full(state);
        if !is_new {
            return Ok(run.into_iter().skip(place).collect());
        }
        state = next;
    }
    Err(Stopped::Size)
}

/// Its `state` is the first of the cycle.
pub(super) fn as_attractor(cycle: &[State]) -> Attractor {
    let mut attractor = Attractor::fixed_point(cycle[0].clone());
    attractor.state_count = Some(cycle.len().into());
    for state in cycle {
        for (steady, &value) in attractor.steady.iter_mut().zip(state) {
            if *steady != Some(value) {
                *steady = None;
            }
        }
    }
    attractor
}

/// The state of `space` whose free nodes spell `number` in binary.
pub(super) fn numbered_state(space: &[Option<bool>], mut number: usize) -> State {
    let mut state = Vec::new();
    for &fixed in space {
        state.push(fixed.unwrap_or(number % 2 == 1));
        if fixed.is_none() {
            number /= 2;
        }
    }
    state
}
