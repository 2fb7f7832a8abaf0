//! Proofs that two versions have the same phenotypes under all inputs at once.
//!
//! Each is a check on attractors, in which the free inputs stay variables of one search. A check
//! that fails proves nothing, but the inputs of its counterexample are worth a look.

use indexmap::IndexSet;

use super::rules::renumbered;
use super::versions::Versions;
use crate::budget::Budget;
use crate::checks::{Among, Check, Claim, Judge, Verdict};
use crate::limits;
use crate::logic::{Builder, Function};
use crate::long_run::Update;
use crate::network::{Network, NodeId, Pins, Rule, State};

/// The most vertices for the diagram of where two rules differ.
const MAX_VERTICES: usize = 1 << 18;

pub(super) enum Attempt {
    Proven,
    /// The first values of this state are those of the versions' nodes.
    FailedIn(State),
    Undecided,
}

impl Versions {
    /// Where the old and the new rules agree in every state of an attractor, the other version has
    /// that attractor too. This suits a change that only acts on the way to the attractors.
    pub(super) fn prove_same_attractors(
        &self,
        pins: &Pins,
        outputs: &[NodeId],
        budget: &Budget,
    ) -> Attempt {
        let before = self.before.network.pinned(pins);
        let after = self.after.network.pinned(pins);
        let is_feeding = feeding_either(&before, &after, outputs);
        let mut disagreements = Vec::new();
        for &node in &self.changed {
            if !is_feeding[node.index()] {
                continue;
            }
            let Some(expression) = disagreement(before.rule(node), after.rule(node)) else {
                return Attempt::Undecided;
            };
            disagreements.push(expression);
        }
        match never_true(&before, &disagreements, self.after.update, budget) {
            Attempt::Proven => never_true(&after, &disagreements, self.after.update, budget),
            other => other,
        }
    }

    /// Runs both versions side by side, sharing the nodes that no change reaches. If the outputs
    /// agree in every attractor of that network, so do the phenotypes. This suits a change that
    /// is masked further down.
    pub(super) fn prove_same_outputs(
        &self,
        pins: &Pins,
        outputs: &[NodeId],
        budget: &Budget,
    ) -> Attempt {
        let before = self.before.network.pinned(pins);
        let after = self.after.network.pinned(pins);
        // By node, the one that stands for it in the old version.
        let mut old_nodes: Vec<NodeId> = after.nodes().collect();
        let mut names = (**after.names()).clone();
        let mut copied = Vec::new();
        let mut pending = self.changed.clone();
        while let Some(node) = pending.pop() {
            if old_nodes[node.index()] == node && !pins.contains_key(&node) {
                old_nodes[node.index()] = NodeId::new(names.len());
                names.insert(format!("old {}", after.name(node)).into());
                copied.push(node);
                pending.extend(before.targets(node));
                pending.extend(after.targets(node));
            }
        }
        let mut rules = after.rules().to_vec();
        for node in copied {
            rules.push(renumbered(before.rule(node), |it| old_nodes[it.index()]));
        }
        let mut disagreements = Vec::new();
        for &output in outputs {
            let old_output = old_nodes[output.index()];
            if old_output != output {
                let differs = Function::from_table(2, |row| row == 1 || row == 2);
                disagreements.push(Rule::new([output, old_output], differs));
            }
        }
        let both = Network::new(names, rules);
        never_true(&both, &disagreements, self.after.update, budget)
    }
}

/// By node, whether it feeds an output along edges of either version.
fn feeding_either(before: &Network, after: &Network, outputs: &[NodeId]) -> Vec<bool> {
    let mut is_feeding = vec![false; after.len()];
    let mut pending = outputs.to_vec();
    while let Some(node) = pending.pop() {
        if !is_feeding[node.index()] {
            is_feeding[node.index()] = true;
            pending.extend(&before.rule(node).regulators);
            pending.extend(&after.rule(node).regulators);
        }
    }
    is_feeding
}

/// The expression that is true where two rules differ, unless its diagram is too large.
fn disagreement(left: &Rule, right: &Rule) -> Option<Rule> {
    let mut regulators: IndexSet<NodeId> = left.regulators.iter().copied().collect();
    regulators.extend(&right.regulators);
    if regulators.len() > limits::REGULATORS {
        return None;
    }
    let mut builder = Builder::new(MAX_VERTICES);
    let mut arguments = Vec::new();
    for node in &right.regulators {
        arguments.push(builder.literal(regulators.get_index_of(node)? as u32, true));
    }
    let left = builder.import(&left.function);
    let right = builder.compose(&right.function, &arguments).ok()?;
    let root = builder.xor(left, right).ok()?;
    let function = builder.finish(root, regulators.len());
    Some(Rule::new(regulators, function))
}

/// Whether each of the expressions is false in every state of every attractor.
fn never_true(network: &Network, expressions: &[Rule], update: Update, budget: &Budget) -> Attempt {
    let mut judge = Judge::new(network);
    for expression in expressions {
        let check = Check {
            claim: Claim::No(expression.clone()),
            among: Among::Attractors,
            when: Pins::new(),
            update,
        };
        match judge.prove(&check, budget) {
            Ok(Verdict::Holds) => {}
            Ok(Verdict::BrokenFrom(state)) => return Attempt::FailedIn(state),
            _ => return Attempt::Undecided,
        }
    }
    Attempt::Proven
}
