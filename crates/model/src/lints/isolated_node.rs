//! Nodes that have nothing to do with the others.

use super::similar_names::{Typos, other_regulators};
use crate::project::Project;
use crate::text::{Code, Diagnostic, Severity};

pub const ISOLATED_NODE: Code = Code {
    name: "isolated-node",
    severity: Severity::Warning,
    explanation: "No other node regulates this one, and it regulates none. It may be left over, or \
        misspelt where it is used. If it is an input, it doubles the number of fixed points. A node \
        on an `outputs` line is not reported.",
    before: "targets, factors\nRas, EGF\nInsulin, Insulin\n",
    after: "targets, factors\nRas, EGF | Insulin\nInsulin, Insulin\n",
};

pub(super) fn check(project: &Project, typos: &Typos, found: &mut Vec<Diagnostic>) {
    let mut is_connected = connected_nodes(project);
    // A broken rule hides its edges, and a model that has no edges yet is only just begun.
    if !project.rules_are_sound || !is_connected.contains(&true) {
        return;
    }
    // Mending the typo connects the node, whose rule must not be removed.
    for meant in typos.values() {
        is_connected[meant.index()] = true;
    }
    for node in project.network.nodes() {
        if is_connected[node.index()] || project.written_outputs.contains(&node) {
            continue;
        }
        let name = project.network.name(node);
        let message = format!(
            "`{name}` has no regulator and no target but itself. Connect it, or remove it."
        );
        let mut warning = ISOLATED_NODE.at(project.node(node).definition, message);
        if let Some(line) = project.node(node).rule_line {
            warning = warning.with_fix("Remove its rule", [project.remove_line(line)]);
        }
        found.push(warning);
    }
}

/// For each node, whether it has an edge to or from another.
fn connected_nodes(project: &Project) -> Vec<bool> {
    let network = &project.network;
    let mut is_connected = vec![false; network.len()];
    for target in network.nodes() {
        for source in other_regulators(project, target) {
            is_connected[source.index()] = true;
            is_connected[target.index()] = true;
        }
    }
    is_connected
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn edges_connect_and_broken_rules_give_the_benefit_of_the_doubt() {
        assert_eq!(fixed("isolated-node", "X, A\nLone, 1\nY, X"), "X, A\nY, X");
        assert!(messages("isolated-node", "X, A\nLone, 1\n#@ Lone -> X").is_empty());
        assert!(messages("isolated-node", "X, A\nLone, 1\nY, Lone &").is_empty());
    }

    #[test]
    fn an_output_is_there_on_purpose() {
        assert!(messages("isolated-node", "X, A\nLone, 1\n#@ outputs Lone").is_empty());
    }
}
