//! The edges of a model: those that its rules imply, and those that it declares.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Project;
use bnet_engine::logic::Sign;
use bnet_engine::network::{Edge, NodeId};

impl Project {
    /// The edges into a node: first from the names in its rule, then the other declared ones. An
    /// edge that is both has its declared sign.
    pub fn regulators(&self, target: NodeId) -> Vec<Edge> {
        let mut signs: IndexMap<NodeId, Sign, FxBuildHasher> = IndexMap::default();
        if let Some(body) = self.body(target) {
            let sources = &self.network.rule(target).regulators;
            signs.reserve(sources.len());
            for (&source, effect) in sources.iter().zip(body.meaning.effects()) {
                signs.insert(source, effect.sign());
            }
        }
        for edge in &self.node(target).declared {
            signs.insert(edge.source, edge.sign);
        }
        signs
            .into_iter()
            .map(|(source, sign)| Edge {
                source,
                sign,
                target,
            })
            .collect()
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.network.nodes().flat_map(|node| self.regulators(node))
    }

    /// The edges out of a node.
    pub fn targets(&self, source: NodeId) -> Vec<Edge> {
        let mut edges = Vec::new();
        for target in self.network.nodes() {
            // Signs take work to find, so only real targets get that far.
            let is_in_rule = self.network.rule(target).regulators.contains(&source);
            let is_declared = self
                .node(target)
                .declared
                .iter()
                .any(|edge| edge.source == source);
            if is_in_rule || is_declared {
                edges.extend(
                    self.regulators(target)
                        .into_iter()
                        .filter(|edge| edge.source == source),
                );
            }
        }
        edges
    }
}
