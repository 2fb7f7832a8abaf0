//! Nodes that have nothing to do with the others.

use crate::project::Project;
use crate::text::{Code, Diagnostic, Severity};

pub const ISOLATED_NODE: Code = Code {
    name: "isolated-node",
    severity: Severity::Warning,
    explanation: "No other node regulates this one, and it regulates none. It may be left over, or misspelt where it is \
        used. If it is an input, it doubles the number of fixed points.",
    before: "targets, factors\nRas, EGF\nInsulin, Insulin\n",
    after: "targets, factors\nRas, EGF | Insulin\nInsulin, Insulin\n",
};

pub(super) fn check(project: &Project, found: &mut Vec<Diagnostic>) {
    let network = &project.network;
    let mut is_connected = vec![false; network.len()];
    for target in network.nodes() {
        let declared = project
            .node(target)
            .declared
            .iter()
            .map(|edge| &edge.source);
        for source in network
            .rule(target)
            .regulators
            .iter()
            .chain(declared)
            .filter(|&&source| source != target)
        {
            (is_connected[source.index()], is_connected[target.index()]) = (true, true);
        }
    }
    // A broken rule hides its edges, and a model that has no edges yet is only just begun.
    if !project.rules_are_sound || !is_connected.contains(&true) {
        return;
    }
    for node in network.nodes().filter(|node| !is_connected[node.index()]) {
        let message = format!(
            "`{}` has no regulator and no target but itself. Connect it, or remove it.",
            network.name(node)
        );
        let warning = ISOLATED_NODE.at(project.node(node).definition, message);
        found.push(match project.node(node).rule_line {
            Some(line) => warning.with_fix("Remove its rule", [project.remove_line(line)]),
            None => warning,
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::lints::testing::{fixed, messages};

    #[test]
    fn edges_connect_and_broken_rules_give_the_benefit_of_the_doubt() {
        assert_eq!(
            fixed("isolated-node", "X, A\nLone, 1\nY, X").0,
            "X, A\nY, X"
        );
        assert!(messages("isolated-node", "X, A\nLone, 1\n#@ Lone -> X").is_empty());
        assert!(messages("isolated-node", "X, A\nLone, 1\nY, Lone &").is_empty());
    }
}
