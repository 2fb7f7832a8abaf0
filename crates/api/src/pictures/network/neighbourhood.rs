//! Chooses the part of a large network that a picture shows.

use bnet_engine::network::NodeId;
use indexmap::IndexSet;

/// Dense graphs are slow to lay out, so a neighbourhood may have only this many edges for each node
/// that it may have.
const EDGES_PER_NODE: usize = 4;
/// The first ring holds the centre's neighbours, and the second holds theirs.
const MOST_RINGS: usize = 2;

/// The neighbours of a node, and theirs if they all fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Neighbourhood {
    pub centre: NodeId,
    pub max_nodes: usize,
}

impl Neighbourhood {
    pub fn fits(self, nodes: usize, edges: usize) -> bool {
        nodes <= self.max_nodes && edges <= self.max_nodes.saturating_mul(EDGES_PER_NODE)
    }

    /// `neighbours` has, by node, the other end of each of its edges.
    pub fn nodes(self, neighbours: &[Vec<NodeId>]) -> IndexSet<NodeId> {
        let mut nodes = IndexSet::from([self.centre]);
        let mut edges = 0;
        let mut previous_ring = 0..1;
        for ring in 0..MOST_RINGS {
            let mut candidates = Vec::new();
            for position in previous_ring.clone() {
                candidates.extend_from_slice(&neighbours[nodes[position].index()]);
            }
            for node in candidates {
                if !nodes.insert(node) {
                    continue;
                }
                let other_ends = neighbours[node.index()].iter();
                edges += other_ends.filter(|&other| nodes.contains(other)).count();
                if self.fits(nodes.len(), edges) {
                    continue;
                }
                // Part of a ring is an arbitrary choice, but a hub alone would say nothing.
                if ring == 0 {
                    nodes.pop();
                } else {
                    nodes.truncate(previous_ring.end);
                }
                return nodes;
            }
            previous_ring = previous_ring.end..nodes.len();
        }
        nodes
    }
}
