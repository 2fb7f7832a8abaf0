//! What the network view shows, as plain data. `render::dot` draws it.

use indexmap::IndexSet;
use serde::Deserialize;

use super::navigation::name_at;
use bnet_engine::budget::Budget;
use bnet_engine::influence::{Estimate, MeanFieldError};
use bnet_engine::network::{Edge, NodeId, Pins};
use bnet_model::project::{Document, Project};
use bnet_model::text::{Span, plural};

/// The most nodes that stay readable in a pane beside the editor.
pub const READABLE_NODES: usize = 40;
/// A neighbourhood may have this many edges for each node that it may have, since dense graphs are slow to lay out.
const EDGES_PER_NODE: usize = 4;
const MOST_RINGS: usize = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colouring {
    #[default]
    Probability,
    Entropy,
    None,
}

/// The neighbours of a node, and theirs if they all fit. A model that fits is shown whole.
#[derive(Clone, Copy, Debug)]
pub struct Neighbourhood {
    pub centre: NodeId,
    pub max_nodes: usize,
}

#[derive(Clone, Debug)]
pub struct Graph<'a> {
    pub project: &'a Project,
    /// In the model's order.
    pub nodes: Vec<Node>,
    /// Without the loops by which inputs keep their values.
    pub edges: Vec<Edge>,
    /// Set when some nodes are left out.
    pub centre: Option<NodeId>,
    /// The step at which the probabilities were read, if there are any.
    pub step: Option<usize>,
    /// A bare network has none, and then what lacks a rule is not worth marking.
    pub has_rules: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Node {
    pub id: NodeId,
    pub pin: Option<bool>,
    pub probability: Option<f64>,
    /// How many of its regulators and targets are left out.
    pub hidden_neighbours: usize,
}

impl<'a> Graph<'a> {
    pub fn new(
        project: &'a Project,
        pins: &Pins,
        estimate: Option<&Estimate>,
        part: Option<Neighbourhood>,
    ) -> Self {
        let network = &project.network;
        let mut edges: Vec<Edge> = network
            .nodes()
            .flat_map(|node| edges_into(project, node))
            .collect();
        let neighbours = neighbours(network.len(), &edges);
        let part = part.filter(|part| !part.fits(network.len(), edges.len()));
        let mut is_shown = vec![part.is_none(); network.len()];
        part.iter()
            .flat_map(|part| part.nodes(&neighbours))
            .for_each(|node| is_shown[node.index()] = true);
        edges.retain(|edge| is_shown[edge.source.index()] && is_shown[edge.target.index()]);
        let node = |id: NodeId| {
            let hidden = neighbours[id.index()]
                .iter()
                .filter(|other| !is_shown[other.index()]);
            Node {
                id,
                pin: pins.get(&id).copied(),
                probability: estimate.map(|estimate| estimate.probability(id)),
                hidden_neighbours: hidden.collect::<IndexSet<_>>().len(),
            }
        };
        let nodes = network
            .nodes()
            .filter(|id| is_shown[id.index()])
            .map(node)
            .collect();
        let step = estimate.map(|estimate| estimate.trajectory.len() - 1);
        Self {
            project,
            nodes,
            edges,
            centre: part.map(|part| part.centre),
            step,
            has_rules: has_rules(project),
        }
    }

    /// `11 nodes, 11 edges`, or `12 of 321 nodes, around Ras`.
    pub fn summary(&self) -> String {
        let (network, shown) = (&self.project.network, self.nodes.len());
        match self.centre {
            Some(centre) => format!(
                "{shown} of {}, around {}",
                plural(network.len(), "node"),
                network.name(centre)
            ),
            None => format!(
                "{}, {}",
                plural(shown, "node"),
                plural(self.edges.len(), "edge")
            ),
        }
    }
}

impl Colouring {
    /// The mean field that these colours need. Without any rule there is nothing to colour.
    pub fn estimate(
        self,
        project: &Project,
        pins: &Pins,
        budget: &Budget,
    ) -> Result<Option<Estimate>, MeanFieldError> {
        let is_needed = self != Self::None && has_rules(project);
        is_needed
            .then(|| {
                project
                    .mean_field()
                    .estimate(&project.network, pins, budget)
            })
            .transpose()
    }
}

/// A rule's own signs win over declared ones, so that the picture shows what the model does.
fn edges_into(project: &Project, node: NodeId) -> Vec<Edge> {
    let mut edges = if project.is_input(node) {
        Vec::new()
    } else {
        project.regulators(node)
    };
    let effects = project
        .body(node)
        .map_or(&[][..], |body| body.meaning.effects());
    for (edge, effect) in edges
        .iter_mut()
        .zip(effects)
        .filter(|(_, effect)| !effect.is_none())
    {
        edge.sign = effect.sign();
    }
    edges
}

fn has_rules(project: &Project) -> bool {
    project
        .network
        .nodes()
        .any(|node| project.node(node).rule_line.is_some())
}

/// The node that a cursor means: the name under it, or else the one whose rule it is in.
pub fn node_at(document: &Document, project: &Project, offset: usize) -> Option<NodeId> {
    let target = || {
        let line = document.project()?.source.lines.line_of(offset);
        Some(project.rule_on(line)?.target?.of(project.source.line(line)))
    };
    project.network.find(
        name_at(document, offset)
            .map(|(name, _)| name)
            .or_else(target)?,
    )
}

/// Where a click on a node leads: to its rule, or else to its first mention.
pub fn definition(document: &Document, project: &Project, node: NodeId) -> Span {
    match document {
        Document::Sif(_, sif) => sif
            .nodes
            .get(project.network.name(node))
            .copied()
            .unwrap_or_default(),
        _ => project.node(node).definition,
    }
}

/// By node, the other end of each of its edges, regulators first.
fn neighbours(count: usize, edges: &[Edge]) -> Vec<Vec<NodeId>> {
    let mut neighbours = vec![Vec::new(); count];
    edges
        .iter()
        .for_each(|edge| neighbours[edge.target.index()].push(edge.source));
    for edge in edges.iter().filter(|edge| edge.source != edge.target) {
        neighbours[edge.source.index()].push(edge.target);
    }
    neighbours
}

impl Neighbourhood {
    fn fits(self, nodes: usize, edges: usize) -> bool {
        nodes <= self.max_nodes && edges <= self.max_nodes.saturating_mul(EDGES_PER_NODE)
    }

    fn nodes(self, neighbours: &[Vec<NodeId>]) -> IndexSet<NodeId> {
        let (mut nodes, mut edges, mut ring) = (IndexSet::from([self.centre]), 0, 0..1);
        for _ in 0..MOST_RINGS {
            let next: Vec<NodeId> = ring
                .clone()
                .flat_map(|at| &neighbours[nodes[at].index()])
                .copied()
                .collect();
            for node in next {
                if !nodes.insert(node) {
                    continue;
                }
                edges += neighbours[node.index()]
                    .iter()
                    .filter(|&other| nodes.contains(other))
                    .count();
                if !self.fits(nodes.len(), edges) {
                    // Part of a ring would be an arbitrary choice, but a hub alone would say nothing.
                    nodes.truncate(if ring.start == 0 {
                        nodes.len() - 1
                    } else {
                        ring.end
                    });
                    return nodes;
                }
            }
            ring = ring.end..nodes.len();
        }
        nodes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_model::project::testing::project;

    /// The nodes shown, each with a `+` for every hidden neighbour.
    fn shown(model: &str, centre: &str, max_nodes: usize) -> String {
        let project = project(model);
        let part = Neighbourhood {
            centre: project.network.find(centre).unwrap(),
            max_nodes,
        };
        let graph = Graph::new(&project, &Pins::new(), None, Some(part));
        let name = |node: &Node| {
            format!(
                "{}{}",
                project.network.name(node.id),
                "+".repeat(node.hidden_neighbours)
            )
        };
        graph.nodes.iter().map(name).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_neighbourhood_has_whole_rings() {
        let chain = "A, A\nB, A\nC, B\nD, C\nE, D\nF, E\nZ, Z\n";
        assert_eq!(shown(chain, "C", 4), "B+ C D+");
        assert_eq!(shown(chain, "C", 5), "A B C D E+");
        assert_eq!(shown(chain, "C", 6), "A B C D E+");
        assert_eq!(shown(chain, "C", 7), "A B C D E F Z");
    }

    #[test]
    fn a_rule_that_contradicts_a_declared_sign_is_drawn_as_written() {
        let project = project("#@ C -> B\n#@ A -> B\nB, !A\n");
        let signs: Vec<i8> = Graph::new(&project, &Pins::new(), None, None)
            .edges
            .iter()
            .map(|edge| edge.sign.number())
            .collect();
        assert_eq!(signs, [-1, 1]);
    }

    #[test]
    fn a_hub_shows_its_regulators_first() {
        assert_eq!(
            shown("X, Hub\nY, Hub\nHub, A & B\n", "Hub", 4),
            "X Hub+ A B"
        );
    }

    #[test]
    fn a_dense_model_is_cut_by_its_edges() {
        let names: Vec<String> = (0..10).map(|index| format!("N{index}")).collect();
        let complete: String = names
            .iter()
            .map(|name| format!("{name}, {}\n", names.join(" & ")))
            .collect();
        assert_eq!(shown(&complete, "N0", 10).split(' ').count(), 6);
    }
}
