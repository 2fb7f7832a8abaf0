//! Whether the asynchronous update keeps returning to some states, or can leave them for good.

use super::attractor::Attractor;
use super::closure::{closure, space_contains};
use super::descend::descend;
use super::reach::{Destination, Update, find_path};
use super::stopped::Stopped;
use super::walk::{Walk, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, Pins, State};

/// How often the short walk updates each node.
const SWEEPS: usize = 16;

/// Whether each of the states lies in an attractor of the asynchronous update.
///
/// With `A, B` and `B, A`, the synchronous cycle of `01` and `10` does not: whichever node moves
/// first ends it in a fixed point.
pub fn lie_in_attractors(
    network: &Network,
    states: &[State],
    budget: &Budget,
) -> Result<bool, Stopped> {
    let mut known: Option<Attractor> = None;
    for state in states {
        // The states of one cycle nearly always share their attractor.
        if let Some(attractor) = &known
            && holds(attractor, state, network, budget)?
        {
            continue;
        }
        if soon_enters_trap(network, state, budget)? {
            return Ok(false);
        }
        // A state in an attractor can reach no other, so any one that it reaches decides.
        let attractor = descend(network, state, budget)?;
        if !holds(&attractor, state, network, budget)? {
            return Ok(false);
        }
        known = Some(attractor);
    }
    Ok(true)
}

/// Whether a short walk gets into a trap space that lacks the state. That settles most cases
/// without finding an attractor.
fn soon_enters_trap(network: &Network, state: &State, budget: &Budget) -> Result<bool, Stopped> {
    let mut walk = Walk::new(network, state.clone(), WalkStyle::OneWay, 0);
    walk.run(SWEEPS, budget, |_, _| false)?;
    Ok(!space_contains(&closure(network, &walk.state), state))
}

fn holds(
    attractor: &Attractor,
    state: &State,
    network: &Network,
    budget: &Budget,
) -> Result<bool, Stopped> {
    if !space_contains(&attractor.steady, state) {
        return Ok(false);
    }
    let start = network
        .nodes()
        .zip(attractor.state.iter().copied())
        .collect();
    let destination = Destination::Values(network.nodes().zip(state.iter().copied()).collect());
    let path = find_path(
        network,
        &Pins::new(),
        &start,
        &destination,
        Update::Asynchronous,
        budget,
    )?;
    Ok(path.is_some())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;
    use crate::network::testing::{all_states, random_network};

    fn reachable(network: &Network, start: &State) -> BTreeSet<State> {
        let mut seen = BTreeSet::from([start.clone()]);
        let mut pending = vec![start.clone()];
        while let Some(state) = pending.pop() {
            for node in network.nodes() {
                let mut next = state.clone();
                next[node.index()] = network.rule(node).evaluate(&state);
                if seen.insert(next.clone()) {
                    pending.push(next);
                }
            }
        }
        seen
    }

    #[test]
    fn it_agrees_with_following_every_step() {
        let mut rng = Rng::with_seed(14);
        for _ in 0..60 {
            let network = random_network(&mut rng, 4, 3);
            let recurs = |state: &State| {
                let later = reachable(&network, state);
                later
                    .iter()
                    .all(|other| reachable(&network, other).contains(state))
            };
            for state in all_states(4) {
                let pair = [network.step(&state), state];
                let found = lie_in_attractors(&network, &pair, &Budget::unlimited());
                assert_eq!(found, Ok(pair.iter().all(recurs)));
            }
        }
    }
}
