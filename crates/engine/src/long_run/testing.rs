//! The whole asynchronous state graph of a small network, as the naive twin of every search here.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::{Phenotype, Update};
use crate::network::testing::{all_states, random_network};
use crate::network::{Network, NodeId, PartialState, Pins, State};

/// Every state and every step. It suits up to about ten nodes.
pub struct StateGraph {
    /// State `i` has node `n` on if bit `n` of `i` is set.
    states: Vec<State>,
    successors: Vec<Vec<usize>>,
}

impl StateGraph {
    /// A pinned node moves to its pin, as if that were its rule.
    pub fn new(network: &Network, pins: &Pins) -> Self {
        let network = network.pinned(pins);
        let states: Vec<State> = all_states(network.len()).collect();
        let mut successors = Vec::new();
        for (number, state) in states.iter().enumerate() {
            let next = network.step(state);
            let changing = (0..network.len()).filter(|&node| next[node] != state[node]);
            successors.push(changing.map(|node| number ^ (1 << node)).collect());
        }
        Self { states, successors }
    }

    /// Whether one step leads from `from` to `to`.
    pub fn has_step(&self, from: &[bool], to: &[bool]) -> bool {
        self.successors[number_of(from)].contains(&number_of(to))
    }

    /// All that `start` can reach, with itself.
    pub fn reachable(&self, start: &[bool]) -> BTreeSet<State> {
        let reached = self.reachable_numbers(number_of(start));
        reached.iter().map(|&it| self.states[it].clone()).collect()
    }

    /// The states of each attractor.
    pub fn attractors(&self) -> Vec<BTreeSet<State>> {
        let reached: Vec<Vec<usize>> = (0..self.states.len())
            .map(|start| self.reachable_numbers(start))
            .collect();
        let mut attractors = Vec::new();
        for (start, members) in reached.iter().enumerate() {
            // A state that reaches as much as the start does reaches the start too.
            let all_return = members.iter().all(|&it| reached[it].len() == members.len());
            if all_return && members.iter().min() == Some(&start) {
                attractors.push(self.reachable(&self.states[start]));
            }
        }
        attractors
    }

    fn reachable_numbers(&self, start: usize) -> Vec<usize> {
        let mut is_reached = vec![false; self.states.len()];
        let mut reached = Vec::new();
        let mut pending = vec![start];
        while let Some(number) = pending.pop() {
            if !is_reached[number] {
                is_reached[number] = true;
                reached.push(number);
                pending.extend(&self.successors[number]);
            }
        }
        reached
    }
}

fn number_of(state: &[bool]) -> usize {
    let on = (0..state.len()).filter(|&node| state[node]);
    on.map(|node| 1 << node).sum()
}

/// The values that all the states share. There must be at least one state.
pub fn steady_in(states: &BTreeSet<State>) -> PartialState {
    let first = states.first().expect("there is a state");
    let mut steady = Vec::new();
    for (node, &value) in first.iter().enumerate() {
        let is_shared = states.iter().all(|state| state[node] == value);
        steady.push(is_shared.then_some(value));
    }
    steady
}

pub fn random_state(rng: &mut Rng, network: &Network) -> State {
    network.nodes().map(|_| rng.bool()).collect()
}

/// A network of one to eight nodes, sparse or dense.
pub fn small_random_network(rng: &mut Rng) -> Network {
    let size = rng.usize(1..=8);
    let max_regulators = rng.usize(2..=5);
    random_network(rng, size, max_regulators)
}

/// The sorted phenotypes of the pinned network, from every state.
pub fn naive_phenotypes(
    network: &Network,
    pins: &Pins,
    outputs: &[NodeId],
    update: Update,
) -> Vec<Phenotype> {
    let attractors = match update {
        Update::Asynchronous => StateGraph::new(network, pins).attractors(),
        Update::Synchronous => synchronous_cycles(&network.pinned(pins)),
    };
    let mut found = BTreeSet::new();
    for states in &attractors {
        let steady = steady_in(states);
        found.insert(outputs.iter().map(|node| steady[node.index()]).collect());
    }
    found.into_iter().collect()
}

/// For each state, the cycle that its run ends in.
fn synchronous_cycles(network: &Network) -> Vec<BTreeSet<State>> {
    let mut cycles = Vec::new();
    for mut state in all_states(network.len()) {
        let mut run = BTreeSet::new();
        while run.insert(state.clone()) {
            state = network.step(&state);
        }
        let mut cycle = BTreeSet::new();
        while cycle.insert(state.clone()) {
            state = network.step(&state);
        }
        cycles.push(cycle);
    }
    cycles
}
