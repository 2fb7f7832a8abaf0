//! Which uncalibrated nodes a verdict rests on.

use bnet_engine::checks::{Check, Claim};
use bnet_engine::network::NodeId;
use bnet_model::project::Project;

/// The nodes that have no rule yet, and the edges along which their future rules would act.
pub(super) struct UncalibratedNodes {
    nodes: Vec<NodeId>,
    /// By node, its written and declared regulators. This stays empty if every node has a rule.
    regulators: Vec<Vec<NodeId>>,
}

impl UncalibratedNodes {
    pub fn of(project: &Project) -> Self {
        let nodes: Vec<NodeId> = project.uncalibrated().collect();
        let mut regulators = Vec::new();
        if !nodes.is_empty() {
            for node in project.network.nodes() {
                let edges = project.regulators(node);
                regulators.push(edges.iter().map(|edge| edge.source).collect());
            }
        }
        Self { nodes, regulators }
    }

    /// Those whose future rules could change the check's verdict.
    pub fn affecting(&self, check: &Check) -> Vec<NodeId> {
        let mut nodes = self.nodes.clone();
        nodes.retain(|node| !check.when.contains_key(node));
        if nodes.is_empty() || matches!(check.claim, Claim::Count(_)) {
            return nodes;
        }
        let matters = self.reaches_named_node_or_loop(check);
        nodes.retain(|node| matters[node.index()]);
        nodes
    }

    /// By node, whether it is left after removing, again and again, the nodes that neither the
    /// check nor a remaining node reads.
    fn reaches_named_node_or_loop(&self, check: &Check) -> Vec<bool> {
        let all_nodes = (0..self.regulators.len()).map(NodeId::new);
        let mut readers = vec![0; self.regulators.len()];
        for node in named_nodes(&check.claim) {
            readers[node.index()] += 1;
        }
        for node in all_nodes.clone() {
            for regulator in self.regulators_in(check, node) {
                readers[regulator.index()] += 1;
            }
        }
        let mut unread: Vec<NodeId> = all_nodes
            .filter(|node| readers[node.index()] == 0)
            .collect();
        while let Some(node) = unread.pop() {
            for &regulator in self.regulators_in(check, node) {
                readers[regulator.index()] -= 1;
                if readers[regulator.index()] == 0 {
                    unread.push(regulator);
                }
            }
        }
        readers.into_iter().map(|count| count > 0).collect()
    }

    /// A node that the check pins has no regulators.
    fn regulators_in(&self, check: &Check, node: NodeId) -> &[NodeId] {
        if check.when.contains_key(&node) {
            return &[];
        }
        &self.regulators[node.index()]
    }
}

/// The nodes that a claim names, in the network's order.
pub(super) fn named_nodes(claim: &Claim) -> Vec<NodeId> {
    let mut nodes = match claim {
        Claim::Fixed(values) => values.keys().copied().collect(),
        _ => claim
            .expression()
            .map_or(Vec::new(), |expression| expression.regulators.to_vec()),
    };
    nodes.sort_unstable();
    nodes
}
