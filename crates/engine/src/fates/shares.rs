//! The exact share of time that a run spends in each state of a small attractor.

use rustc_hash::FxHashMap;

use super::process::Part;
use crate::network::State;

/// By the elimination of Grassmann, Taksar and Heyman (1985). It never subtracts, so rates of very
/// different sizes cost it no precision. It takes up to `states³ / 3` steps.
///
/// `None` if the shares are too far apart for a float.
pub fn shares_of_time(inside: &Part, states: &[State]) -> Option<Vec<f64>> {
    let mut rates = rates_between(inside, states);
    // Each round takes the last state out, and sends the flips into it on to where it leads.
    for last in (1..states.len()).rev() {
        let (earlier, rest) = rates.split_at_mut(last);
        let exits = &rest[0][..last];
        let total: f64 = exits.iter().sum();
        for row in earlier {
            if row[last] == 0.0 {
                continue;
            }
            row[last] /= total;
            let through_last = row[last];
            for (rate, exit) in row.iter_mut().zip(exits) {
                *rate += through_last * exit;
            }
        }
    }

    let mut shares = vec![1.0];
    for state in 1..states.len() {
        let inflows = shares
            .iter()
            .zip(&rates)
            .map(|(share, row)| share * row[state]);
        shares.push(inflows.sum());
    }
    let total: f64 = shares.iter().sum();
    for share in &mut shares {
        *share /= total;
    }
    total.is_finite().then_some(shares)
}

/// By the positions of two states, the rate of the flip from the first to the second.
fn rates_between(inside: &Part, states: &[State]) -> Vec<Vec<f64>> {
    let positions: FxHashMap<&State, usize> = states.iter().zip(0..).collect();
    let mut rates = vec![vec![0.0; states.len()]; states.len()];
    for (state, row) in states.iter().zip(&mut rates) {
        let mut next = state.clone();
        for node in inside.network.nodes() {
            let is_on = state[node.index()];
            if inside.network.rule(node).evaluate(state) != is_on {
                let rate = inside.rates[node.index()];
                next[node.index()] = !is_on;
                row[positions[&next]] = if is_on { rate.down } else { rate.up };
                next[node.index()] = is_on;
            }
        }
    }
    rates
}
