//! The smallest trap space around a state. No path from the state leaves it.

use crate::network::{Network, NodeId, PartialState};

/// The smallest trap space that holds `state`.
pub fn closure(network: &Network, state: &[bool]) -> PartialState {
    closure_of_space(network, state.iter().copied().map(Some).collect())
}

/// The smallest trap space that holds all of `space`. It frees each node whose rule can disagree
/// with it, until none can.
pub fn closure_of_space(network: &Network, mut space: PartialState) -> PartialState {
    let mut pending: Vec<NodeId> = network.nodes().rev().collect();
    let mut is_pending = vec![true; network.len()];
    while let Some(node) = pending.pop() {
        is_pending[node.index()] = false;
        let value = space[node.index()];
        if value.is_none() || network.rule(node).evaluate_partial(&space) == value {
            continue;
        }
        space[node.index()] = None;
        for &target in network.targets(node) {
            if !is_pending[target.index()] {
                is_pending[target.index()] = true;
                pending.push(target);
            }
        }
    }
    space
}

pub fn is_fixed_point(network: &Network, state: &[bool]) -> bool {
    let mut rules = network.rules().iter().zip(state);
    rules.all(|(rule, &value)| rule.evaluate(state) == value)
}

/// Whether `state` has every value that `space` fixes.
pub fn space_contains(space: &[Option<bool>], state: &[bool]) -> bool {
    let mut values = space.iter().zip(state);
    values.all(|(&fixed, &value)| fixed != Some(!value))
}
