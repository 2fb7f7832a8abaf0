//! The exact probability of every state of a small network, from the master equation.

use super::process::Process;
use super::simulate::Horizon;
use crate::network::testing::all_states;

/// By the position of each state in [`all_states`].
pub fn exact_probabilities(process: &Process, horizon: Horizon) -> Vec<f64> {
    let network = process.network.pinned(process.pins);
    let mut probabilities = Vec::new();
    let mut flips: Vec<Vec<(usize, f64)>> = Vec::new();
    for (index, state) in all_states(network.len()).enumerate() {
        let mut probability = 1.0;
        let mut flips_here = Vec::new();
        for node in network.nodes() {
            let is_on = state[node.index()];
            let pin = process.pins.get(&node);
            let chance = pin.map_or(process.start[node.index()], |&pin| f64::from(pin));
            probability *= if is_on { chance } else { 1.0 - chance };
            if network.rule(node).evaluate(&state) != is_on {
                let rate = process.rates.get(&node).copied().unwrap_or_default();
                let rate = if is_on { rate.down } else { rate.up };
                flips_here.push((index ^ (1 << node.index()), rate));
            }
        }
        probabilities.push(probability);
        flips.push(flips_here);
    }

    // A clock that ticks faster than any state is left turns the process into a chain of steps.
    let mut clock: f64 = 1.0;
    for flips_here in &flips {
        clock = clock.max(1.1 * flips_here.iter().map(|flip| flip.1).sum::<f64>());
    }
    let step = |before: &[f64]| {
        let mut after = before.to_vec();
        for (from, flips_here) in flips.iter().enumerate() {
            for &(to, rate) in flips_here {
                after[from] -= before[from] * rate / clock;
                after[to] += before[from] * rate / clock;
            }
        }
        after
    };

    let Horizon::At(time) = horizon else {
        loop {
            let after = step(&probabilities);
            let changes = after.iter().zip(&probabilities);
            if changes.map(|(new, old)| (new - old).abs()).sum::<f64>() < 1e-10 {
                return after;
            }
            probabilities = after;
        }
    };
    // The number of ticks has a Poisson distribution.
    let mut mixture = vec![0.0; probabilities.len()];
    let mut weight = (-clock * time).exp();
    for ticks in 1..(3.0 * clock * time) as usize + 30 {
        for (sum, probability) in mixture.iter_mut().zip(&probabilities) {
            *sum += weight * probability;
        }
        weight *= clock * time / ticks as f64;
        probabilities = step(&probabilities);
    }
    mixture
}
