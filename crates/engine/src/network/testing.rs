//! Seeded random networks and brute force, for tests.

use fastrand::Rng;

use super::{Names, Network, NodeId, Pins, Rule, State};
use crate::logic::Function;
use crate::logic::testing::random_function;

/// The network with these rules, for nodes named `n0`, `n1` and so on.
pub fn network_of(rules: impl IntoIterator<Item = Rule>) -> Network {
    let rules: Vec<Rule> = rules.into_iter().collect();
    let names: Names = (0..rules.len())
        .map(|index| format!("n{index}").into())
        .collect();
    Network::new(names, rules)
}

/// About one node in eight is an input, and a few are constant.
pub fn random_network(rng: &mut Rng, size: usize, max_regulators: usize) -> Network {
    let mut rules = Vec::new();
    for index in 0..size {
        if rng.u32(..8) == 0 {
            rules.push(Rule::copy_of(NodeId::new(index)));
        } else {
            rules.push(random_rule(rng, size, max_regulators));
        }
    }
    network_of(rules)
}

/// Each node has so many random regulators and a random table, which makes every search hard.
pub fn tangled_network(rng: &mut Rng, size: usize, in_degree: usize) -> Network {
    let mut rules = Vec::new();
    for _ in 0..size {
        let regulators = rng.choose_multiple((0..size).map(NodeId::new), in_degree);
        let table: Vec<bool> = (0..1 << in_degree).map(|_| rng.bool()).collect();
        rules.push(Rule::new(
            regulators,
            Function::from_table(in_degree, |row| table[row]),
        ));
    }
    network_of(rules)
}

/// A rule for a network of `size` nodes.
pub fn random_rule(rng: &mut Rng, size: usize, max_regulators: usize) -> Rule {
    let arity = rng.usize(1..=max_regulators.min(size));
    let mut regulators = rng.choose_multiple((0..size).map(NodeId::new), arity);
    rng.shuffle(&mut regulators);
    let mut function = random_function(rng, arity);
    // Most constants are drawn again, since too many would make the whole network constant.
    while function.as_constant().is_some() && rng.u32(..8) > 0 {
        function = random_function(rng, arity);
    }
    Rule::new(regulators, function)
}

pub fn random_pins(rng: &mut Rng, network: &Network, at_most: usize) -> Pins {
    let mut pins = Pins::new();
    for _ in 0..rng.usize(..=at_most) {
        pins.insert(NodeId::new(rng.usize(..network.len())), rng.bool());
    }
    pins
}

/// Every state of so many nodes. The first node changes fastest.
pub fn all_states(size: usize) -> impl Iterator<Item = State> {
    (0..1usize << size).map(move |bits| (0..size).map(|index| (bits >> index) & 1 == 1).collect())
}
