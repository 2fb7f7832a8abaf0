//! The part of a network that feeds some nodes, and the loops in it.

use crate::long_run::finishing_order;
use crate::network::{Network, NodeId};

/// Some nodes, and all that are upstream of them.
pub struct Graph {
    /// By node, the nodes with an edge to it.
    regulators: Vec<Vec<NodeId>>,
    /// The nodes of the graph. Each comes after its regulators, unless it shares a loop with them.
    pub order: Vec<NodeId>,
}

impl Graph {
    /// `regulators` has an entry for each node of the network.
    pub fn upstream_of(
        nodes: impl IntoIterator<Item = NodeId>,
        network: &Network,
        regulators: Vec<Vec<NodeId>>,
    ) -> Self {
        let order = finishing_order(network, nodes, |node| &regulators[node.index()]);
        Self { regulators, order }
    }

    pub fn regulators(&self, node: NodeId) -> &[NodeId] {
        &self.regulators[node.index()]
    }

    /// Whether some node feeds itself, directly or through others.
    pub fn has_loop(&self) -> bool {
        let mut is_passed = vec![false; self.regulators.len()];
        for &node in &self.order {
            if self
                .regulators(node)
                .iter()
                .any(|it| !is_passed[it.index()])
            {
                return true;
            }
            is_passed[node.index()] = true;
        }
        false
    }

    /// The strongly connected components, upstream first, by Kosaraju's algorithm.
    pub fn components(&self) -> Vec<Vec<NodeId>> {
        let mut targets = vec![Vec::new(); self.regulators.len()];
        for &node in &self.order {
            for regulator in self.regulators(node) {
                targets[regulator.index()].push(node);
            }
        }
        let mut is_placed = vec![false; self.regulators.len()];
        let mut components = Vec::new();
        for &root in self.order.iter().rev() {
            let mut members = Vec::new();
            let mut pending = vec![root];
            while let Some(node) = pending.pop() {
                if !is_placed[node.index()] {
                    is_placed[node.index()] = true;
                    members.push(node);
                    pending.extend(&targets[node.index()]);
                }
            }
            if !members.is_empty() {
                components.push(members);
            }
        }
        components.reverse();
        components
    }

    /// Whether a component is more than one node that does not feed itself.
    pub fn is_loop(&self, component: &[NodeId]) -> bool {
        component.len() > 1 || self.regulators(component[0]).contains(&component[0])
    }
}

/// The regulators that have an effect on a node. An input has none.
pub fn effective_regulators(network: &Network, node: NodeId) -> Vec<NodeId> {
    if network.is_input(node) {
        return Vec::new();
    }
    let rule = network.rule(node);
    let support = rule.function.support().into_iter();
    support.map(|variable| rule.regulators[variable]).collect()
}
