//! Which uncalibrated nodes a verdict rests on.

use bnet_engine::checks::{Among, Check, Claim};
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
        if nodes.is_empty() {
            return nodes;
        }
        // A loop anywhere can take a fixed point away, but it cannot change what other nodes do.
        let matters = match &check.claim {
            Claim::Count(_) | Claim::AttractorCount(_) => return nodes,
            Claim::Fixed(values) => self.reaches_named_node_or_loop(check, values.keys()),
            Claim::Reachable(expression) | Claim::Unreachable(expression) => {
                self.reaches_named_node(check, &expression.regulators)
            }
            Claim::Probability(claim) => {
                self.reaches_named_node(check, &claim.expression.regulators)
            }
            Claim::Phenotypes(set) if check.among == Among::FixedPoints => {
                self.reaches_named_node_or_loop(check, set.nodes.iter())
            }
            Claim::Phenotypes(set) => self.reaches_named_node(check, &set.nodes),
            Claim::All(expression)
            | Claim::No(expression)
            | Claim::Some(expression)
            | Claim::Oscillating(expression) => {
                if check.among == Among::FixedPoints {
                    self.reaches_named_node_or_loop(check, expression.regulators.iter())
                } else {
                    self.reaches_named_node(check, &expression.regulators)
                }
            }
        };
        nodes.retain(|node| matters[node.index()]);
        nodes
    }

    /// By node, whether it is among the `named` nodes or regulates one, directly or not.
    fn reaches_named_node(&self, check: &Check, named: &[NodeId]) -> Vec<bool> {
        let mut reaches = vec![false; self.regulators.len()];
        let mut pending = named.to_vec();
        while let Some(node) = pending.pop() {
            if !reaches[node.index()] {
                reaches[node.index()] = true;
                pending.extend(self.regulators_in(check, node));
            }
        }
        reaches
    }

    /// By node, whether it is left after removing, again and again, the nodes that neither the
    /// check nor a remaining node reads.
    fn reaches_named_node_or_loop<'a>(
        &self,
        check: &Check,
        named: impl Iterator<Item = &'a NodeId>,
    ) -> Vec<bool> {
        let all_nodes = (0..self.regulators.len()).map(NodeId::new);
        let mut readers = vec![0; self.regulators.len()];
        for node in named {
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
