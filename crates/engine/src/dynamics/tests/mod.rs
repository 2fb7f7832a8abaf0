//! Each algorithm against brute force, on seeded random networks.

mod attractors;
mod check;
mod fixed_points;
mod simulation;
mod trap_spaces;

use crate::budget::Budget;
use crate::logic::Function;
use crate::network::testing::{all_states, random_pins};
use crate::network::{Names, Network, NodeId, NodeValues, Pins, Rule, State, Subspace};

fn has(state: &[bool], values: &NodeValues) -> bool {
    values
        .iter()
        .all(|(node, &value)| state[node.index()] == value)
}

fn naive_fixed_points(network: &Network, pins: &Pins) -> Vec<State> {
    let network = network.pinned(pins);
    all_states(network.len())
        .filter(|state| network.step(state) == *state)
        .collect()
}

fn network_of(rules: impl IntoIterator<Item = Rule>) -> Network {
    let rules: Vec<Rule> = rules.into_iter().collect();
    Network::new(
        (0..rules.len())
            .map(|index| format!("n{index}").into())
            .collect::<Names>(),
        rules,
    )
}

/// Bit `i` of a row is the value of the `i`th regulator.
fn rule_of(regulators: &[usize], value: impl Fn(usize) -> bool) -> Rule {
    Rule::new(
        regulators.iter().copied().map(NodeId::new),
        Function::from_table(regulators.len(), value),
    )
}

fn copy(index: usize) -> Rule {
    Rule::copy_of(NodeId::new(index))
}

/// Once on, a latch switches on all later ones, so a fixed point is given by where that starts.
fn chain_of_latches(length: usize) -> Network {
    let mut rules = vec![copy(0)];
    for index in 1..length {
        rules.push(rule_of(&[index - 1, index], |row| row != 0));
    }
    network_of(rules)
}

fn random_subspace(rng: &mut fastrand::Rng, network: &Network, at_most: usize) -> Subspace {
    random_pins(rng, network, at_most).into_iter().collect()
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items
}

fn cancelled() -> Budget {
    let budget = Budget::unlimited();
    budget.cancel();
    budget
}
