//! The edges through which a fit to steady states can reach its measurements, and the feedback
//! that it may have.

use std::collections::BTreeSet;

use super::graph::{Graph, effective_regulators};
use crate::calibration::options::Feedback;
use crate::calibration::problem::Problem;
use crate::network::{Network, NodeId};

pub struct Wiring {
    /// Every edge that a fitted network may have upstream of a measured node.
    pub possible: Graph,
    /// Those of them that may lie on a loop: the written and the kept ones. The others are new.
    pub lasting: Graph,
    /// The inputs among its nodes whose value is to be fitted, once for all conditions.
    pub open_inputs: Vec<NodeId>,
}

impl Wiring {
    pub fn of(problem: &Problem) -> Self {
        let network = &problem.network;
        let mut possible: Vec<Vec<NodeId>> = Vec::new();
        let mut is_input = Vec::new();
        for node in network.nodes() {
            possible.push(effective_regulators(network, node));
            is_input.push(network.is_input(node));
        }
        let mut lasting = possible.clone();
        for unknown in &problem.unknowns {
            let node = unknown.node.index();
            is_input[node] = false;
            possible[node] = unknown.regulators.iter().map(|&(it, _)| it).collect();
            lasting[node] = unknown.kept.clone();
            if let Some(written) = &unknown.written {
                for variable in written.support() {
                    lasting[node].push(possible[node][variable]);
                }
            }
        }
        if problem.options.feedback == Feedback::Any {
            lasting.clone_from(&possible);
        }
        for node in always_clamped(problem) {
            possible[node.index()].clear();
            lasting[node.index()].clear();
            is_input[node.index()] = false;
        }

        let possible = Graph::upstream_of(problem.readouts(), network, possible);
        let lasting = Graph::upstream_of(possible.order.iter().copied(), network, lasting);
        let mut open_inputs = possible.order.clone();
        open_inputs.retain(|node| is_input[node.index()] && !problem.initial.contains_key(node));
        Self {
            possible,
            lasting,
            open_inputs,
        }
    }

    /// Whether an edge may not lie on a loop.
    pub fn is_new(&self, source: NodeId, target: NodeId) -> bool {
        !self.lasting.regulators(target).contains(&source)
    }

    /// Whether a fitted network has a new edge on a loop.
    pub fn has_new_loop(&self, fitted: &Network) -> bool {
        let mut used = vec![Vec::new(); fitted.len()];
        for &node in &self.possible.order {
            let rule = fitted.rule(node);
            for variable in rule.function.support() {
                let source = rule.regulators[variable];
                if self.possible.regulators(node).contains(&source) {
                    used[node.index()].push(source);
                }
            }
        }
        let used = Graph::upstream_of(self.possible.order.iter().copied(), fitted, used);
        for component in used.components() {
            for &target in &component {
                let mut sources = used.regulators(target).iter();
                if sources.any(|&it| self.is_new(it, target) && component.contains(&it)) {
                    return true;
                }
            }
        }
        false
    }

    /// By node, whether a loop of lasting edges can feed it. The state of such a node may depend
    /// on the start, and need not be a fixed point.
    pub fn fed_by_loops(&self, node_count: usize) -> Vec<bool> {
        let mut is_fed = vec![false; node_count];
        for component in self.lasting.components() {
            is_fed[component[0].index()] = self.lasting.is_loop(&component);
        }
        for component in self.possible.components() {
            let mut sources = component
                .iter()
                .flat_map(|&it| self.possible.regulators(it));
            if sources.any(|source| is_fed[source.index()]) {
                for node in &component {
                    is_fed[node.index()] = true;
                }
            }
        }
        is_fed
    }
}

/// The nodes whose rules no condition applies.
fn always_clamped(problem: &Problem) -> BTreeSet<NodeId> {
    let mut clamped = BTreeSet::new();
    for (index, condition) in problem.conditions.iter().enumerate() {
        let clamps = condition.clamps();
        if index == 0 {
            clamped.extend(clamps.keys());
        }
        clamped.retain(|node| clamps.contains_key(node));
    }
    clamped
}
