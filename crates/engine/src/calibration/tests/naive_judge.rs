//! The verdict of a check, read off all the states of a tiny network. It shares nothing with the
//! real judge, and is quick enough to be asked about every candidate of a problem.

use crate::checks::{Among, Check, Claim, Update};
use crate::network::testing::all_states;
use crate::network::{Network, NodeValues, Rule, State};

/// A set of states, with bit `i` for the state whose nodes are the bits of `i`.
type States = u64;

pub fn holds(network: &Network, check: &Check) -> bool {
    let states: Vec<State> = all_states(network.len()).collect();
    let reached = reached_from_each(&network.pinned(&check.when), &states, check.update);
    let mut start = check.when.0.clone();
    if let Among::ReachedFrom(values) = &check.among {
        start = values.0.clone();
        start.extend(check.when.iter());
    }
    let mut reachable = 0;
    let mut attractors = Vec::new();
    let mut fixed_points = Vec::new();
    for (number, state) in states.iter().enumerate() {
        if has_values(state, &start) {
            reachable |= reached[number];
        }
        let own = reached[number];
        let all_return = (0..states.len()).all(|it| own >> it & 1 == 0 || reached[it] == own);
        if all_return && !attractors.contains(&own) {
            attractors.push(own);
        }
        if own.count_ones() == 1 {
            fixed_points.push(state);
        }
    }
    attractors.retain(|attractor| attractor & reachable != 0);
    if check.among == Among::FixedPoints {
        attractors.retain(|attractor| attractor.count_ones() == 1);
    }

    let on = check
        .claim
        .expression()
        .map_or(0, |it| where_true(it, &states));
    let exist = !attractors.is_empty();
    match &check.claim {
        Claim::Fixed(values) => fixed_points.iter().any(|it| has_values(it, values)),
        Claim::Count(count) => *count == fixed_points.len().into(),
        Claim::AttractorCount(count) => *count == attractors.len().into(),
        Claim::Some(_) => attractors.iter().any(|it| it & !on == 0),
        Claim::All(_) => exist && attractors.iter().all(|it| it & !on == 0),
        Claim::No(_) => attractors.iter().all(|it| it & on == 0),
        Claim::Oscillating(_) => exist && attractors.iter().all(|it| it & on != 0 && it & !on != 0),
        Claim::Phenotypes(_) | Claim::Probability(_) => unreachable!("these have their own tests"),
        Claim::Reachable(_) => reachable & on != 0,
        Claim::Unreachable(_) => reachable & on == 0,
    }
}

/// For each state, all that it can reach, with itself.
fn reached_from_each(network: &Network, states: &[State], update: Update) -> Vec<States> {
    let mut reached = Vec::new();
    for (number, state) in states.iter().enumerate() {
        let mut successors: States = 1 << number;
        let mut after_all = number;
        for (node, rule) in network.rules().iter().enumerate() {
            if rule.evaluate(state) != state[node] {
                successors |= 1 << (number ^ (1 << node));
                after_all ^= 1 << node;
            }
        }
        reached.push(match update {
            Update::Asynchronous => successors,
            Update::Synchronous => 1 << number | 1 << after_all,
        });
    }
    // This is Warshall's algorithm for the transitive closure.
    for via in 0..states.len() {
        for from in 0..states.len() {
            if reached[from] >> via & 1 == 1 {
                reached[from] |= reached[via];
            }
        }
    }
    reached
}

fn where_true(expression: &Rule, states: &[State]) -> States {
    let mut set = 0;
    for (number, state) in states.iter().enumerate() {
        set |= States::from(expression.evaluate(state)) << number;
    }
    set
}

fn has_values(state: &State, values: &NodeValues) -> bool {
    values
        .iter()
        .all(|(node, &value)| state[node.index()] == value)
}
