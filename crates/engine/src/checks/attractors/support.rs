//! Which few values a fact rests on. The fewer they are, the more cases one lesson covers.

use crate::network::{Network, NodeId, Rule};

/// Regulators whose known values restrict the rule as much as all known values do. None of them can
/// be left out. Where there is a choice, the `is_preferred` ones stay.
pub(super) fn needed_regulators(
    rule: &Rule,
    known: impl Fn(NodeId) -> Option<bool>,
    is_preferred: impl Fn(NodeId) -> bool,
) -> Vec<NodeId> {
    let function = &rule.function;
    let mut values: Vec<Option<bool>> = rule.regulators.iter().map(|&it| known(it)).collect();
    let constant = function.evaluate_partial(|variable| values[variable]);
    let remainder = constant
        .is_none()
        .then(|| function.restricted(|variable| values[variable]));
    let mut variables: Vec<usize> = (0..values.len()).collect();
    variables.retain(|&variable| values[variable].is_some());
    variables.sort_by_key(|&variable| is_preferred(rule.regulators[variable]));

    let mut needed = Vec::new();
    for variable in variables {
        let value = values[variable].take();
        let is_unchanged = match &remainder {
            Some(remainder) => function.restricted(|it| values[it]) == *remainder,
            None => function.evaluate_partial(|it| values[it]) == constant,
        };
        if !is_unchanged {
            values[variable] = value;
            needed.push(rule.regulators[variable]);
        }
    }
    needed
}

/// The `goals`, and the nodes that keep them at their values in a trap space, nearest first. Nodes
/// that have a value in `given` are taken for granted and left out.
pub(super) fn sustaining_nodes(
    network: &Network,
    trap_space: &[Option<bool>],
    goals: &[NodeId],
    given: &[Option<bool>],
) -> Vec<NodeId> {
    let mut is_covered: Vec<bool> = given.iter().map(Option::is_some).collect();
    let mut nodes = Vec::new();
    let mut wanted = goals.to_vec();
    let mut visited = 0;
    loop {
        for node in wanted {
            if !is_covered[node.index()] {
                is_covered[node.index()] = true;
                nodes.push(node);
            }
        }
        let Some(&node) = nodes.get(visited) else {
            return nodes;
        };
        visited += 1;
        wanted = needed_regulators(
            network.rule(node),
            |it| trap_space[it.index()],
            |it| is_covered[it.index()],
        );
    }
}

/// A few nodes that sustain each other in a trap space once `given` holds, and that `goal` rests
/// on. The field calls them a stable motif.
pub(super) fn stable_motif(
    network: &Network,
    trap_space: &[Option<bool>],
    goal: NodeId,
    given: &[Option<bool>],
) -> Vec<NodeId> {
    let mut motif = sustaining_nodes(network, trap_space, &[goal], given);
    while let Some(&farthest) = motif.last() {
        let smaller = sustaining_nodes(network, trap_space, &[farthest], given);
        if smaller.len() >= motif.len() {
            break;
        }
        motif = smaller;
    }
    motif
}

/// Of a path that flips these nodes in turn and ends in `end`, the steps without which the `goals`
/// would not get their last values. The `steady` nodes never flip, so relying on them is free.
pub(super) fn needed_steps(
    network: &Network,
    flips: &[NodeId],
    end: &[bool],
    goals: &[NodeId],
    steady: &[Option<bool>],
) -> Vec<NodeId> {
    let mut is_needed = vec![false; network.len()];
    for goal in goals {
        is_needed[goal.index()] = true;
    }
    let mut state = end.to_vec();
    let mut steps = Vec::new();
    for &node in flips.iter().rev() {
        state[node.index()] ^= true;
        if !is_needed[node.index()] {
            continue;
        }
        is_needed[node.index()] = false;
        steps.push(node);
        let causes = needed_regulators(
            network.rule(node),
            |it| Some(state[it.index()]),
            |it| is_needed[it.index()] || steady[it.index()].is_some(),
        );
        for cause in causes {
            is_needed[cause.index()] = true;
        }
    }
    steps.reverse();
    steps
}
