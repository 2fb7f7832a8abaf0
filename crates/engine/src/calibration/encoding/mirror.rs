//! Without signs, a node that nobody observes could as well stand for its own negation.
//!
//! Each such node doubles the solutions, and with them the work of showing that none is better. Fixing one of its
//! values loses no cost, because a solution and its mirror image match the same measurements.

use super::Encoding;
use crate::logic::Sign;
use crate::network::NodeId;
use crate::sat::Lit;

impl Encoding<'_> {
    /// Assumptions that allow one of each set of mirror images. A constraint on the cost that was derived under them
    /// holds of all images, so they can be dropped afterwards.
    pub fn without_mirrors(&mut self) -> Vec<Lit> {
        let problem = self.problem;
        let Some(state) = self
            .runs
            .first()
            .and_then(|run| run.last())
            .filter(|_| problem.checks.is_empty())
        else {
            return Vec::new();
        };
        let mut has_meaning = vec![false; problem.network.len()];
        let mut mark = |node: NodeId| has_meaning[node.index()] = true;
        for condition in &problem.conditions {
            condition
                .samples
                .iter()
                .flat_map(|sample| sample.keys())
                .chain(condition.clamps().keys())
                .copied()
                .for_each(&mut mark);
        }
        for unknown in &problem.unknowns {
            let signed = unknown
                .regulators
                .iter()
                .filter(|&&(_, sign)| sign != Sign::Unknown);
            signed
                .flat_map(|&(source, _)| [source, unknown.node])
                .for_each(&mut mark);
        }
        for node in problem
            .network
            .nodes()
            .filter(|node| self.slots[node.index()].is_none())
        {
            let rule = problem.network.rule(node);
            if !rule.is_copy_of(node) {
                rule.regulators
                    .iter()
                    .copied()
                    .chain([node])
                    .for_each(&mut mark);
            }
        }
        let chosen = self.solver.fresh();
        for (&value, _) in state
            .iter()
            .zip(has_meaning)
            .filter(|(_, has_meaning)| !has_meaning)
        {
            self.solver.add([!chosen, !value]);
        }
        vec![chosen]
    }
}
