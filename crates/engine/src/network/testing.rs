//! Seeded random networks and brute force, for tests.

use fastrand::Rng;

use super::{Names, Network, NodeId, Pins, Rule, State};
use crate::logic::testing::random_function;

/// Nodes `n0`, `n1`, ...; some are inputs and some constant.
pub fn random_network(rng: &mut Rng, size: usize, max_regulators: usize) -> Network {
    let names: Names = (0..size).map(|index| format!("n{index}").into()).collect();
    let rule = |index| match rng.u32(..8) {
        0 => Rule::copy_of(NodeId::new(index)),
        _ => random_rule(rng, size, max_regulators),
    };
    Network::new(names, (0..size).map(rule).collect())
}

pub fn random_rule(rng: &mut Rng, size: usize, max_regulators: usize) -> Rule {
    let arity = rng.usize(1..=max_regulators.min(size));
    let mut regulators = rng.choose_multiple((0..size).map(NodeId::new), arity);
    rng.shuffle(&mut regulators);
    let mut function = random_function(rng, arity);
    while function.as_constant().is_some() && rng.u32(..8) > 0 {
        function = random_function(rng, arity);
    }
    Rule::new(regulators, function)
}

pub fn random_pins(rng: &mut Rng, network: &Network, at_most: usize) -> Pins {
    (0..rng.usize(..=at_most))
        .map(|_| (NodeId::new(rng.usize(..network.len())), rng.bool()))
        .collect()
}

pub fn all_states(size: usize) -> impl Iterator<Item = State> {
    (0..1usize << size).map(move |bits| (0..size).map(|index| bits >> index & 1 == 1).collect())
}
