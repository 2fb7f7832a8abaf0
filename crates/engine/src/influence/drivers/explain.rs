//! How a driver set works, round by round.

use super::answer::DriverSet;
use crate::influence::pin::{Pin, entries};
use crate::network::{Network, NodeId, NodeValues, Pins};

/// A value that the pins force.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    pub node: NodeId,
    pub value: bool,
    /// Regulators known before this round that settle the rule, with none to spare.
    pub because: NodeValues,
    /// The first [`Forced::MAX_SOURCES`] pins, in node order, that those regulators lead back to.
    pub sources: Vec<Pin>,
    pub has_more_sources: bool,
}

impl Forced {
    /// Listing every source would take memory in proportion to nodes times pins.
    pub const MAX_SOURCES: usize = 8;
}

impl DriverSet {
    /// What each round of percolation forces. Unless the guarantee is forcing, this may stop short
    /// of the target.
    pub fn rounds(&self, network: &Network) -> Vec<Vec<Forced>> {
        let pins: Pins = entries(&self.kept).chain(entries(&self.pins)).collect();
        let percolation = network.percolate(&pins, usize::MAX);
        let mut known = vec![None; network.len()];
        // Each node keeps one source more than is shown, which tells whether there are more.
        let mut sources_by_node: Vec<Vec<Pin>> = vec![Vec::new(); network.len()];
        for (node, value) in entries(&pins) {
            known[node.index()] = Some(value);
            sources_by_node[node.index()] = vec![(node, value)];
        }

        let mut rounds = Vec::new();
        for nodes in &percolation.rounds {
            let mut round = Vec::with_capacity(nodes.len());
            for &node in nodes {
                let because = network
                    .rule(node)
                    .reasons(|it| known[it.index()], |_| false);
                let mut sources: Vec<Pin> = Vec::new();
                for regulator in because.keys() {
                    sources.extend(&sources_by_node[regulator.index()]);
                }
                sources.sort_unstable();
                sources.dedup();
                sources.truncate(Forced::MAX_SOURCES + 1);
                sources_by_node[node.index()] = sources.clone();

                let has_more_sources = sources.len() > Forced::MAX_SOURCES;
                sources.truncate(Forced::MAX_SOURCES);
                round.push(Forced {
                    node,
                    value: percolation.values[node.index()] == Some(true),
                    because,
                    sources,
                    has_more_sources,
                });
            }
            for forced in &round {
                known[forced.node.index()] = Some(forced.value);
            }
            rounds.push(round);
        }
        rounds
    }
}
