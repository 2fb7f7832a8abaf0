//! What is simulated, and the part of it that can affect the outputs.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::outlook::Possible;
use crate::budget::Budget;
use crate::long_run::{
    Attractor, ExplicitOutcome, ListedStates, RulesKey, Subnetwork, closure_of_space,
    search_explicitly,
};
use crate::network::{Network, NodeId, PartialState, Pins, Rate, Rates};

/// Rates are kept between the inverse of this and this, so that their sums and ratios are finite.
const MAX_RATE: f64 = 1e100;

#[derive(Clone, Copy, Debug)]
pub struct Process<'a> {
    pub network: &'a Network,
    pub rates: &'a Rates,
    /// By node, the probability of starting on.
    pub start: &'a [f64],
    /// They hold from time 0, and win over the start.
    pub pins: &'a Pins,
}

/// The nodes that can change and that feed an output. The others have no effect on when these
/// flip, so leaving them out is exact.
pub(super) struct Part {
    pub network: Network,
    /// For each node here, the node of the whole network.
    pub whole_nodes: Vec<NodeId>,
    pub rates: Vec<Rate>,
    pub outputs: Vec<Output>,
}

/// Equal for the parts of one network whose runs are the same. The nodes decide the rates.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct PartKey {
    pub nodes: Vec<NodeId>,
    rules: RulesKey,
}

/// Where the value of an output comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Output {
    Constant(bool),
    Node(NodeId),
}

impl Process<'_> {
    /// Equal for two sets of pins under which the outputs behave alike at every time, because the
    /// pins that differ cannot reach them or change nothing. Otherwise it differs, but for a chance
    /// of one in 2^64.
    pub fn fingerprint(&self, outputs: &[NodeId]) -> u64 {
        let part = self.part_for(outputs);
        let mut hasher = DefaultHasher::new();
        (part.key(), part.outputs).hash(&mut hasher);
        hasher.finish()
    }

    /// A node is left out as constant only if it surely starts at the value that it keeps. One that
    /// the pins force in the end may do something on its way there.
    pub(super) fn part_for(&self, outputs: &[NodeId]) -> Part {
        let mut sure_starts = self.network.partial_state(self.pins);
        for (value, &probability) in sure_starts.iter_mut().zip(self.start) {
            if value.is_none() && (probability == 0.0 || probability == 1.0) {
                *value = Some(probability == 1.0);
            }
        }
        let whole = Part {
            network: self.network.pinned(self.pins),
            whole_nodes: self.network.nodes().collect(),
            rates: self.network.nodes().map(|node| self.rate(node)).collect(),
            outputs: outputs.iter().copied().map(Output::Node).collect(),
        };
        whole.within(closure_of_space(&whole.network, sure_starts))
    }

    /// By node of the part, the probability of starting on.
    pub(super) fn start_of(&self, part: &Part) -> Vec<f64> {
        let nodes = part.whole_nodes.iter();
        nodes.map(|node| self.start[node.index()]).collect()
    }

    fn rate(&self, node: NodeId) -> Rate {
        let rate = self.rates.get(&node).copied().unwrap_or_default();
        Rate {
            up: rate.up.clamp(1.0 / MAX_RATE, MAX_RATE),
            down: rate.down.clamp(1.0 / MAX_RATE, MAX_RATE),
        }
    }
}

impl Part {
    pub fn key(&self) -> PartKey {
        PartKey {
            nodes: self.whole_nodes.clone(),
            rules: RulesKey::of(&self.network),
        }
    }

    /// The states of one of its attractors. `None` if they are too many, or if the budget ends.
    pub fn states_of(
        &self,
        attractor: &Attractor,
        most: usize,
        budget: &Budget,
    ) -> Option<ListedStates> {
        let start = [attractor.state.clone()];
        match search_explicitly(&self.network, start, most, budget, |_| false) {
            Ok(ExplicitOutcome::Exhausted(states)) => Some(states),
            _ => None,
        }
    }

    /// For the long run alone: an output that constants force needs no runs.
    pub fn without_forced_outputs(mut self) -> Part {
        let forced = self.network.percolate(&Pins::new(), usize::MAX).values;
        if self
            .output_nodes()
            .all(|node| forced[node.index()].is_none())
        {
            return self;
        }
        for output in &mut self.outputs {
            if let Output::Node(node) = output
                && let Some(value) = forced[node.index()]
            {
                *output = Output::Constant(value);
            }
        }
        self.within(vec![None; forced.len()])
    }

    /// What still matters to the outputs inside a trap space.
    pub fn within(&self, trap_space: PartialState) -> Part {
        let free = Subnetwork::within(&self.network, trap_space);
        let free_outputs = self.output_nodes().filter_map(|node| free.inner_node(node));
        let feeding = Subnetwork::feeding(&free.network, free_outputs);

        let mut outputs = Vec::new();
        for &output in &self.outputs {
            let Output::Node(node) = output else {
                outputs.push(output);
                continue;
            };
            let inner = free.inner_node(node);
            outputs.push(match inner.and_then(|inner| feeding.inner_node(inner)) {
                Some(inner) => Output::Node(inner),
                None => Output::Constant(free.constant(node) == Some(true)),
            });
        }
        Part {
            whole_nodes: feeding.project(&free.project(&self.whole_nodes)),
            rates: feeding.project(&free.project(&self.rates)),
            outputs,
            network: feeding.network,
        }
    }

    pub fn lanes_with_free_output(&self, values: &[Possible]) -> u64 {
        let mut lanes = 0;
        for node in self.output_nodes() {
            lanes |= values[node.index()].free();
        }
        lanes
    }

    /// The outputs that are not constant.
    pub fn output_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.outputs.iter().filter_map(|output| match output {
            Output::Constant(_) => None,
            Output::Node(node) => Some(*node),
        })
    }
}
