//! From one network's stable state to those of all networks.
//!
//! Hold one node of each feedback loop at the value that it has in the stable state. In any network
//! the other nodes then follow from their rules, one after another. If the rules of the held nodes
//! agree with the result, it is a stable state of that network. So one clause speaks of every
//! network, and where there is no loop, it says all that the check does.

use std::collections::BTreeSet;

use super::candidate::Candidate;
use super::variables::Encoding;
use crate::checks::{Among, Claim};
use crate::network::{Network, NodeId, PartialState};
use crate::sat::{Lit, Solver};

impl Encoding<'_> {
    /// Adds that clause, if every node that can affect the check is steady in an attractor that
    /// breaks it.
    pub(super) fn forbid_steady_state(&mut self, candidate: &Candidate, steady: &PartialState) {
        let check = candidate.check;
        let Some(expression) = check.claim.expression() else {
            return;
        };
        let order = EvaluationOrder::new(&candidate.network, &expression.regulators);
        if order.nodes.iter().any(|it| steady[it.index()].is_none()) {
            return;
        }
        // With a loop, the check's start might not reach the state in another network.
        let has_loop = order.held.iter().any(|&node| !self.is_input(node));
        if has_loop && check.among != Among::Attractors {
            return;
        }
        if !self.reserve_updates(order.nodes.len()) {
            return;
        }

        let mut state: Vec<Lit> = Vec::new();
        for &value in steady {
            state.push(Solver::constant(value == Some(true)));
        }
        for &node in &order.nodes {
            if !order.held.contains(&node) && !check.when.contains_key(&node) {
                state[node.index()] = self.next_value(node, &state);
            }
        }
        let mut clause = Vec::new();
        for &node in &order.held {
            let next = self.next_value(node, &state);
            clause.push(self.solver.xor(next, state[node.index()]));
        }
        match check.claim {
            Claim::All(_) => clause.push(self.solver.rule(expression, &state)),
            Claim::No(_) => clause.push(!self.solver.rule(expression, &state)),
            // Nothing oscillates in a stable state.
            _ => {}
        }
        self.add_for_check(candidate, clause);
    }
}

/// Some nodes and all that feed them.
struct EvaluationOrder {
    /// Each comes after those of its regulators that are not held.
    nodes: Vec<NodeId>,
    /// Every feedback loop has one of these.
    held: BTreeSet<NodeId>,
}

impl EvaluationOrder {
    /// A depth-first search along regulators. A node that is met while it is still being searched
    /// closes a loop.
    fn new(network: &Network, last: &[NodeId]) -> Self {
        let mut order = Self {
            nodes: Vec::new(),
            held: BTreeSet::new(),
        };
        let mut is_started = vec![false; network.len()];
        let mut is_finished = vec![false; network.len()];
        let mut pending: Vec<Visit> = last.iter().copied().map(Visit::Start).collect();
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Finish(node) => {
                    is_finished[node.index()] = true;
                    order.nodes.push(node);
                }
                Visit::Start(node) if !is_started[node.index()] => {
                    is_started[node.index()] = true;
                    pending.push(Visit::Finish(node));
                    let regulators = network.rule(node).regulators.iter().copied();
                    pending.extend(regulators.map(Visit::Start));
                }
                Visit::Start(node) if !is_finished[node.index()] => {
                    order.held.insert(node);
                }
                Visit::Start(_) => {}
            }
        }
        order
    }
}

enum Visit {
    Start(NodeId),
    Finish(NodeId),
}
