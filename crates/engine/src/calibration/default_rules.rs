//! The rules on which no data bear. The signs of their edges are all that is known of them, so a
//! fit gives them the default rule of those edges wherever the checks allow it.

use super::problem::{Condition, Problem};
use crate::logic::Function;
use crate::network::{Network, NodeId};

impl Problem {
    /// For each unknown, its default rule if it is to get a first rule, and no measurement depends
    /// on that.
    pub(super) fn default_rules(&self) -> Vec<Option<Function>> {
        let mut defaults = vec![None; self.unknowns.len()];
        let mut open: Vec<usize> = (0..self.unknowns.len()).collect();
        open.retain(|&index| self.unknowns[index].wanted && self.unknowns[index].written.is_none());
        if open.is_empty() {
            return defaults;
        }
        let regulators = self.possible_regulators();
        for condition in &self.conditions {
            let matters = rules_that_feed_measurements(condition, &regulators);
            open.retain(|&index| !matters[self.unknowns[index].node.index()]);
            if open.is_empty() {
                break;
            }
        }
        for index in open {
            defaults[index] = self.unknowns[index].default_rule();
        }
        defaults
    }

    /// The network with the [`Self::default_rules`], if that is another one.
    pub(super) fn with_default_rules(&self, network: &Network) -> Option<Network> {
        let mut rules = Vec::new();
        for (unknown, default) in self.unknowns.iter().zip(self.default_rules()) {
            if let Some(function) = default
                && function != *network.rule(unknown.node).function
            {
                rules.push((unknown.node, unknown.rule(function)));
            }
        }
        if rules.is_empty() {
            return None;
        }
        Some(network.with_rules(rules))
    }

    /// By node, the nodes that its rule may read in a fitted network.
    pub(super) fn possible_regulators(&self) -> Vec<Vec<NodeId>> {
        let mut regulators = Vec::new();
        for rule in self.network.rules() {
            regulators.push(rule.regulators.to_vec());
        }
        for unknown in &self.unknowns {
            let sources = unknown.regulators.iter().map(|&(source, _)| source);
            regulators[unknown.node.index()] = sources.collect();
        }
        regulators
    }
}

/// By node, whether its rule is applied in the condition and leads to something measured there.
fn rules_that_feed_measurements(condition: &Condition, regulators: &[Vec<NodeId>]) -> Vec<bool> {
    let clamps = condition.clamps();
    let mut matters = vec![false; regulators.len()];
    let mut pending = Vec::new();
    for sample in &condition.samples {
        pending.extend(sample.keys().copied());
    }
    while let Some(node) = pending.pop() {
        if !matters[node.index()] && !clamps.contains_key(&node) {
            matters[node.index()] = true;
            pending.extend(&regulators[node.index()]);
        }
    }
    matters
}
