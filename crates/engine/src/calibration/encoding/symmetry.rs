//! Without signs, a node that nobody observes could as well stand for its own negation.
//!
//! Each such node doubles the solutions, and with them the work of showing that none is better.
//! Fixing one of its values loses no cost, because a solution and its mirror image, in which the
//! node is negated throughout, match the same measurements.

use super::variables::Encoding;
use crate::logic::Sign;
use crate::sat::Lit;

impl Encoding<'_> {
    /// Assumptions that allow one of each set of mirror images. A constraint on the cost that was
    /// derived under them holds of all images, so they can be dropped afterwards.
    pub fn without_mirrors(&mut self) -> Vec<Lit> {
        // A check may tell a node from its negation.
        if !self.problem.checks.is_empty() {
            return Vec::new();
        }
        let Some(state) = self.runs.first().and_then(|run| run.last()) else {
            return Vec::new();
        };
        let can_be_negated = self.nodes_that_can_be_negated();
        let assumption = self.solver.fresh();
        for (&value, can_be_negated) in state.iter().zip(can_be_negated) {
            if can_be_negated {
                self.solver.add([!assumption, !value]);
            }
        }
        vec![assumption]
    }

    /// By node, whether no measurement, clamp, sign or kept rule tells it from its negation.
    fn nodes_that_can_be_negated(&self) -> Vec<bool> {
        let problem = self.problem;
        let mut can_be_negated = vec![true; problem.network.len()];
        for condition in &problem.conditions {
            let measured = condition.samples.iter().flat_map(|sample| sample.keys());
            for node in measured.chain(condition.clamps().keys()) {
                can_be_negated[node.index()] = false;
            }
        }
        for unknown in &problem.unknowns {
            for &(regulator, sign) in &unknown.regulators {
                if sign != Sign::Unknown {
                    can_be_negated[regulator.index()] = false;
                    can_be_negated[unknown.node.index()] = false;
                }
            }
        }
        for node in problem.network.nodes() {
            let rule = problem.network.rule(node);
            if self.is_kept(node) && !rule.is_copy_of(node) {
                can_be_negated[node.index()] = false;
                for regulator in rule.regulators.iter() {
                    can_be_negated[regulator.index()] = false;
                }
            }
        }
        can_be_negated
    }
}
