//! The core of a network: the nodes that lie on a feedback loop or feed one. The other nodes only echo it, so each
//! cycle of the core is one cycle of the whole, with the same share of the states.

use std::sync::Arc;

use crate::logic::{Builder, FALSE, TRUE};
use crate::network::{Names, Network, NodeId, Rule, State};

pub struct Reduction<'a> {
    pub core: Network,
    whole: &'a Network,
    known: Vec<Option<bool>>,
    /// The node of the whole for each node of the core.
    kept: Vec<NodeId>,
    /// The remaining nodes, each before its regulators.
    echoes: Vec<NodeId>,
}

impl<'a> Reduction<'a> {
    /// `known` gives the nodes that are taken to be constant.
    pub fn new(whole: &'a Network, known: Vec<Option<bool>>) -> Self {
        let simplified = |node: NodeId| match known[node.index()] {
            Some(value) => Rule::constant(value),
            None => without_known(whole.rule(node), &known),
        };
        let rules: Vec<Rule> = whole.nodes().map(simplified).collect();
        let mut readers = vec![0; whole.len()];
        rules
            .iter()
            .flat_map(|rule| &rule.regulators)
            .for_each(|node| readers[node.index()] += 1);
        let is_unread = |node: &NodeId| known[node.index()].is_none() && readers[node.index()] == 0;
        let mut echoes: Vec<NodeId> = whole.nodes().filter(is_unread).collect();
        let mut next = 0;
        while let Some(node) = echoes.get(next) {
            for &regulator in &rules[node.index()].regulators {
                readers[regulator.index()] -= 1;
                if readers[regulator.index()] == 0 {
                    echoes.push(regulator);
                }
            }
            next += 1;
        }
        let kept: Vec<NodeId> = whole
            .nodes()
            .filter(|node| readers[node.index()] > 0)
            .collect();
        let renumber = |node: &NodeId| NodeId::new(kept.partition_point(|other| other < node));
        let renumbered =
            |rule: &Rule| Rule::new(rule.regulators.iter().map(renumber), rule.function.clone());
        let names: Names = kept
            .iter()
            .map(|node| Arc::clone(&whole.names()[node.index()]))
            .collect();
        let core = Network::new(
            names,
            kept.iter()
                .map(|node| renumbered(&rules[node.index()]))
                .collect(),
        );
        Self {
            core,
            whole,
            known,
            kept,
            echoes,
        }
    }

    /// The values of the core's nodes.
    pub fn project(&self, state: &[bool]) -> State {
        self.kept.iter().map(|node| state[node.index()]).collect()
    }

    /// The cycle of the whole network that goes with one of the core.
    pub fn expand(&self, cycle: &[State]) -> Vec<State> {
        let constants: State = self
            .known
            .iter()
            .map(|&value| value == Some(true))
            .collect();
        let mut states = vec![constants; cycle.len()];
        for (state, core) in states.iter_mut().zip(cycle) {
            self.kept
                .iter()
                .zip(core)
                .for_each(|(node, &value)| state[node.index()] = value);
        }
        for &node in self.echoes.iter().rev() {
            for step in 0..cycle.len() {
                let value = self.whole.rule(node).evaluate(&states[step]);
                states[(step + 1) % cycle.len()][node.index()] = value;
            }
        }
        states
    }
}

/// The rule with the known values put in, over only the regulators that still matter.
fn without_known(rule: &Rule, known: &[Option<bool>]) -> Rule {
    let value = |variable: usize| known[rule.regulators[variable].index()];
    let arity = rule.function.arity();
    if (0..arity).all(|variable| value(variable).is_none())
        && rule.function.support().len() == arity
    {
        return rule.clone();
    }
    let function = rule.function.restricted(value);
    let support = function.support();
    let mut builder = Builder::unlimited();
    let root = function.fold([FALSE, TRUE], |variable, low, high| {
        builder.vertex(
            support.partition_point(|&other| other < variable) as u32,
            low,
            high,
        )
    });
    Rule::new(
        support.iter().map(|&variable| rule.regulators[variable]),
        builder.finish(root, support.len()),
    )
}
