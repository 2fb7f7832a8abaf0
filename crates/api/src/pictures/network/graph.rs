//! What the picture of a network shows, as plain data.

use bnet_engine::network::{Edge, NodeId, Pins};
use bnet_model::project::Project;
use bnet_model::text::plural;
use indexmap::IndexSet;

use super::neighbourhood::Neighbourhood;
use crate::influence::Probabilities;

pub(super) struct Graph<'a> {
    pub project: &'a Project,
    /// In the model's order.
    pub nodes: Vec<ShownNode>,
    /// Without the loops by which inputs keep their values.
    pub edges: Vec<Edge>,
    /// Set when some nodes are left out.
    pub centre: Option<NodeId>,
    pub probabilities: Option<&'a Probabilities>,
    /// A bare network has none, and then what lacks a rule is not worth marking.
    pub has_rules: bool,
}

pub(super) struct ShownNode {
    pub id: NodeId,
    pub pin: Option<bool>,
    /// How many of its regulators and targets are left out.
    pub hidden_neighbours: usize,
}

impl<'a> Graph<'a> {
    /// A model that fits the limits of the neighbourhood is shown whole.
    pub fn new(
        project: &'a Project,
        pins: &Pins,
        probabilities: Option<&'a Probabilities>,
        neighbourhood: Option<Neighbourhood>,
    ) -> Self {
        let network = &project.network;
        let mut edges = Vec::new();
        for node in network.nodes() {
            edges.extend(edges_into(project, node));
        }
        let neighbours = neighbours(network.len(), &edges);

        let mut is_shown = vec![true; network.len()];
        let mut centre = None;
        if let Some(part) = neighbourhood
            && !part.fits(network.len(), edges.len())
        {
            centre = Some(part.centre);
            is_shown.fill(false);
            for node in part.nodes(&neighbours) {
                is_shown[node.index()] = true;
            }
            edges.retain(|edge| is_shown[edge.source.index()] && is_shown[edge.target.index()]);
        }

        let mut nodes = Vec::new();
        for id in network.nodes().filter(|id| is_shown[id.index()]) {
            let hidden: IndexSet<&NodeId> = neighbours[id.index()]
                .iter()
                .filter(|other| !is_shown[other.index()])
                .collect();
            nodes.push(ShownNode {
                id,
                pin: pins.get(&id).copied(),
                hidden_neighbours: hidden.len(),
            });
        }
        Self {
            project,
            nodes,
            edges,
            centre,
            probabilities,
            has_rules: has_rules(project),
        }
    }

    /// `11 nodes, 11 edges`, or `12 of 321 nodes, around Ras`.
    pub fn summary(&self) -> String {
        let network = &self.project.network;
        let all_nodes = plural(network.len(), "node");
        let Some(centre) = self.centre else {
            return format!("{all_nodes}, {}", plural(self.edges.len(), "edge"));
        };
        let (shown, centre) = (self.nodes.len(), network.name(centre));
        format!("{shown} of {all_nodes}, around {centre}")
    }
}

/// A rule's own signs win over declared ones, so that the picture shows what the model does.
fn edges_into(project: &Project, node: NodeId) -> Vec<Edge> {
    if project.is_input(node) {
        return Vec::new();
    }
    let mut edges = project.regulators(node);
    if let Some(body) = project.body(node) {
        for (edge, effect) in edges.iter_mut().zip(body.meaning.effects()) {
            if !effect.is_none() {
                edge.sign = effect.sign();
            }
        }
    }
    edges
}

pub(super) fn has_rules(project: &Project) -> bool {
    let mut nodes = project.network.nodes();
    nodes.any(|node| project.node(node).rule_line.is_some())
}

/// By node, the other end of each of its edges, regulators first.
fn neighbours(node_count: usize, edges: &[Edge]) -> Vec<Vec<NodeId>> {
    let mut neighbours = vec![Vec::new(); node_count];
    for edge in edges {
        neighbours[edge.target.index()].push(edge.source);
    }
    for edge in edges {
        if edge.source != edge.target {
            neighbours[edge.source.index()].push(edge.target);
        }
    }
    neighbours
}
