//! Synchronous runs of a network under a condition's treatments.

use crate::calibration::problem::{Condition, Fit, Problem};
use crate::network::{Network, Pins, Sample, State};

/// The start, and the state after each of so many updates.
pub fn simulate(network: &Network, start: State, clamps: &Pins, updates: usize) -> Vec<State> {
    let mut states = vec![clamped(start, clamps)];
    for update in 0..updates {
        states.push(clamped(network.step(&states[update]), clamps));
    }
    states
}

fn clamped(mut state: State, clamps: &Pins) -> State {
    for (node, &value) in clamps {
        state[node.index()] = value;
    }
    state
}

/// The start of a condition that was not fitted. Each node starts as in the most similar training
/// condition that does not clamp it, or else as in `fallback`.
pub fn fitted_start(training: &Problem, fit: &Fit, wanted: &Condition, fallback: State) -> State {
    // The same culture counts most, then having no other inhibitor, then lacking none.
    let mut by_similarity: Vec<usize> = (0..training.conditions.len()).collect();
    by_similarity.sort_by_cached_key(|&index| {
        let condition = &training.conditions[index];
        let extra = condition.inhibited.difference(&wanted.inhibited).count();
        let lacking = wanted.inhibited.difference(&condition.inhibited).count();
        (condition.culture != wanted.culture, extra, lacking)
    });
    // The most similar condition comes last, so that its values overwrite the others.
    let mut start = fallback;
    for &index in by_similarity.iter().rev() {
        let clamps = training.conditions[index].clamps();
        for node in fit.network.nodes() {
            if !clamps.contains_key(&node) {
                start[node.index()] = fit.runs[index][0][node.index()];
            }
        }
    }
    start
}

/// The number of measurements that a state contradicts.
pub fn count_mismatches(sample: &Sample, state: &State) -> usize {
    sample
        .iter()
        .filter(|&(node, &value)| state[node.index()] != value)
        .count()
}
