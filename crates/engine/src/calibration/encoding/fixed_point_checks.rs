//! Checks on fixed points as constraints on the unknown rules.
//!
//! "Some fixed point is such" takes one more state, its witness. "No fixed point is such" is learnt
//! from counterexamples: each adds the clause that some unknown rule moves that state.

use num_bigint::BigUint;

use super::runs::Required;
use super::variables::{Constraint, Encoding};
use crate::calibration::problem::Failure;
use crate::checks::Claim;
use crate::dynamics::fixed_points;
use crate::logic::Function;
use crate::network::{Network, Pins, State, Subspace};
use crate::sat::{Lit, Solver};

/// A wrong count is refuted through its fixed points or attractors while there are fewer than
/// this, and otherwise one network at a time.
pub(super) const MAX_LISTED: usize = 256;

impl Encoding<'_> {
    /// Adds the fixed point that the check with this number needs, if it needs one.
    pub(super) fn add_witness(&mut self, index: usize) -> Result<(), Failure> {
        let check = &self.problem.checks[index];
        let guard = self.guard(Constraint::Check(index));
        match &check.claim {
            Claim::Fixed(values) => {
                let state = self.fresh_fixed_point(&check.when, guard)?;
                for (node, &value) in values {
                    let has_value = Solver::signed(state[node.index()], value);
                    self.solver.add([!guard, has_value]);
                }
            }
            Claim::Some(expression) | Claim::All(expression) => {
                let state = self.fresh_fixed_point(&check.when, guard)?;
                let is_satisfied = self.solver.rule(expression, &state);
                self.solver.add([!guard, is_satisfied]);
            }
            // This needs a fixed point, and nothing oscillates in one.
            Claim::Oscillating(_) => self.solver.add([!guard]),
            _ => {}
        }
        Ok(())
    }

    /// A new state that is fixed under the pins while `guard` is true.
    pub(super) fn fresh_fixed_point(
        &mut self,
        pins: &Pins,
        guard: Lit,
    ) -> Result<Vec<Lit>, Failure> {
        let state = self.fresh_state(pins);
        let next = self.step(&state, pins, Required::Nothing)?;
        self.require_equal(guard, &state, &next);
        Ok(state)
    }

    /// A clause which says that some unknown rule changes its node in this state.
    pub(super) fn some_rule_moves(&mut self, state: &State, pins: &Pins) -> Vec<Lit> {
        let constants: Vec<Lit> = state.iter().map(|&value| Solver::constant(value)).collect();
        let mut clause = Vec::new();
        for unknown in &self.problem.unknowns {
            if !pins.contains_key(&unknown.node) {
                let next = self.apply_rule(unknown.node, &constants, None);
                clause.push(Solver::signed(next, !state[unknown.node.index()]));
            }
        }
        clause
    }

    /// A clause that any network with the right number of fixed points can satisfy, and that
    /// `network`, which has `count` of them, cannot.
    pub(super) fn count_changes(
        &mut self,
        index: usize,
        network: &Network,
        functions: &[Function],
        count: &BigUint,
    ) -> Result<Vec<Lit>, Failure> {
        let check = &self.problem.checks[index];
        let (Claim::Count(expected) | Claim::AttractorCount(expected)) = &check.claim else {
            unreachable!("only a count can be wrong")
        };
        let smaller = usize::try_from(count.min(expected)).unwrap_or(usize::MAX);
        if smaller >= MAX_LISTED {
            return Ok(self.some_rule_differs(functions));
        }
        let listed = fixed_points(network, &check.when, &Subspace::new(), &self.budget);
        let states: Vec<State> = listed.take(smaller + 1).collect::<Result<_, _>>()?;

        // With too many, one more than expected are listed, and one of those must go.
        if count > expected {
            let mut clause = Vec::new();
            for state in &states {
                clause.extend(self.some_rule_moves(state, &check.when));
            }
            return Ok(clause);
        }
        // With too few, all are listed, and there must be another.
        let guard = self.guard(Constraint::Check(index));
        let another = self.fresh_fixed_point(&check.when, guard)?;
        let is_new = self.solver.fresh();
        for state in states {
            let mut differs = Vec::new();
            for (&literal, value) in another.iter().zip(state) {
                differs.push(Solver::signed(literal, !value));
            }
            differs.push(!is_new);
            self.solver.add(differs);
        }
        Ok(vec![is_new])
    }

    /// A clause which says that the unknowns do not all have these functions.
    pub(super) fn some_rule_differs(&mut self, functions: &[Function]) -> Vec<Lit> {
        let mut clause = Vec::new();
        for (rule, function) in self.rules.iter_mut().zip(functions) {
            clause.extend(rule.differing(&mut self.solver, function));
        }
        clause
    }
}
