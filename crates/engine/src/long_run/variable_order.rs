//! An order of the nodes that follows the wiring, which keeps diagrams of state sets small.

use crate::network::{Network, NodeId};

/// Each node comes soon after its regulators, as far as cycles allow.
pub(super) fn along_the_wiring(network: &Network) -> Vec<NodeId> {
    // A search against the edges that starts downstream places each chain in one piece.
    let downstream_first = finishing_order(network, network.nodes(), |node| network.targets(node));
    finishing_order(network, downstream_first, |node| {
        &network.rule(node).regulators
    })
}

/// The order in which a depth-first search from each of the `roots` finishes with the nodes.
pub(crate) fn finishing_order<'a>(
    network: &Network,
    roots: impl IntoIterator<Item = NodeId>,
    neighbours: impl Fn(NodeId) -> &'a [NodeId],
) -> Vec<NodeId> {
    let mut order = Vec::with_capacity(network.len());
    let mut is_visited = vec![false; network.len()];
    let mut path = Vec::new();
    for root in roots {
        if !is_visited[root.index()] {
            is_visited[root.index()] = true;
            path.push((root, neighbours(root).iter()));
        }
        while let Some((node, unseen)) = path.last_mut() {
            if let Some(&next) = unseen.find(|next| !is_visited[next.index()]) {
                is_visited[next.index()] = true;
                path.push((next, neighbours(next).iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}
