//! Which of the values that a start leaves open a path relies on.

use super::Update;
use super::destination::Destination;
use crate::network::{Network, NodeId, PartialState, Rule, State, Subspace};

/// Goes backwards along `states`, and keeps the values that each needed change rests on.
pub(super) fn needed_values(
    network: &Network,
    start: &[Option<bool>],
    destination: &Destination,
    states: &[State],
    update: Update,
) -> Subspace {
    if !start.contains(&None) {
        return Subspace::new();
    }
    let end = states.last().expect("a path has a state");
    let mut needed: PartialState = vec![None; network.len()];
    if update == Update::Asynchronous || states.len() == 1 {
        // Values that the start gives, or that the path sets, cost nothing to rely on.
        for node in 0..network.len() {
            if start[node].is_some() || states.iter().any(|state| state[node] != end[node]) {
                needed[node] = Some(end[node]);
            }
        }
    }
    match destination {
        Destination::Values(target) => {
            for (node, &value) in target {
                needed[node.index()] = Some(value);
            }
        }
        Destination::Expression(rule) => add_reasons(rule, end, &mut needed),
    }
    for pair in states.windows(2).rev() {
        let (before, after) = (&pair[0], &pair[1]);
        match update {
            Update::Asynchronous => {
                for (node, rule) in network.rules().iter().enumerate() {
                    if before[node] != after[node] {
                        needed[node] = Some(before[node]);
                        add_reasons(rule, before, &mut needed);
                    }
                }
            }
            Update::Synchronous => {
                let needed_after = std::mem::replace(&mut needed, vec![None; network.len()]);
                for (rule, value) in network.rules().iter().zip(needed_after) {
                    if value.is_some() {
                        add_reasons(rule, before, &mut needed);
                    }
                }
            }
        }
    }
    let mut needs = Subspace::new();
    for node in network.nodes() {
        if let (None, Some(value)) = (start[node.index()], needed[node.index()]) {
            needs.insert(node, value);
        }
    }
    needs
}

/// Adds values of `state` to `needed` until these decide the rule.
fn add_reasons(rule: &Rule, state: &[bool], needed: &mut [Option<bool>]) {
    let is_needed_anyway = |node: NodeId| needed[node.index()].is_some();
    for (node, value) in rule.reasons(|node| Some(state[node.index()]), is_needed_anyway) {
        needed[node.index()] = Some(value);
    }
}
