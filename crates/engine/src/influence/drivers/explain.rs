//! How a driver set works, round by round.

use super::DriverSet;
use super::problem::listed;
use crate::influence::Pin;
use crate::network::{Network, NodeId, Pins};

/// A value that the pins force.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    pub pin: Pin,
    /// Regulators known before this round that settle the rule, with none to spare.
    pub because: Pins,
    /// The pins that those causes lead back to, in node order: the first [`Forced::MAX_SOURCES`] of them.
    pub sources: Vec<Pin>,
    pub has_more_sources: bool,
}

impl Forced {
    /// Listing all would take memory in proportion to nodes times pins.
    pub const MAX_SOURCES: usize = 8;
}

impl DriverSet {
    /// What each round of percolation forces. Under the synchronous guarantee this may stop short of the target.
    pub fn rounds(&self, network: &Network) -> Vec<Vec<Forced>> {
        let pins: Pins = listed(&self.kept).chain(listed(&self.pins)).collect();
        let percolation = network.percolate(&pins, usize::MAX);
        let mut known = vec![None; network.len()];
        let mut sources = vec![Vec::new(); network.len()];
        for (node, value) in listed(&pins) {
            (known[node.index()], sources[node.index()]) = (Some(value), vec![(node, value)]);
        }
        let mut rounds = Vec::new();
        for nodes in &percolation.rounds {
            let explain = |&node: &NodeId| {
                let because = causes(network, node, &mut known);
                let mut all: Vec<Pin> = because
                    .keys()
                    .flat_map(|cause| &sources[cause.index()])
                    .copied()
                    .collect();
                all.sort_unstable();
                all.dedup();
                sources[node.index()] = all.iter().copied().take(Forced::MAX_SOURCES + 1).collect();
                let has_more_sources = all.len() > Forced::MAX_SOURCES;
                all.truncate(Forced::MAX_SOURCES);
                let pin = (node, percolation.values[node.index()] == Some(true));
                Forced {
                    pin,
                    because,
                    sources: all,
                    has_more_sources,
                }
            };
            rounds.push(nodes.iter().map(explain).collect());
            nodes
                .iter()
                .for_each(|node| known[node.index()] = percolation.values[node.index()]);
        }
        rounds
    }
}

/// Known regulators that are enough to make the rule constant. Leaves `known` as it was.
fn causes(network: &Network, node: NodeId, known: &mut [Option<bool>]) -> Pins {
    let rule = network.rule(node);
    let all: Pins = rule
        .regulators
        .iter()
        .filter_map(|&source| Some((source, known[source.index()]?)))
        .collect();
    let is_needed = |&(source, value): &Pin| {
        known[source.index()] = None;
        let is_needed = rule.evaluate_partial(known).is_none();
        known[source.index()] = is_needed.then_some(value);
        is_needed
    };
    let causes = listed(&all).filter(is_needed).collect();
    listed(&all).for_each(|(source, value)| known[source.index()] = Some(value));
    causes
}
