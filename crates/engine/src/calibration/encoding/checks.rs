//! Checks as constraints on the unknown rules.
//!
//! "Some fixed point is such" takes one more state. "No fixed point is such" is learnt from counterexamples: each
//! adds the clause that some unknown rule moves that state.

use num_bigint::BigUint;

use super::{Constraint, Encoding};
use crate::calibration::Failure;
use crate::dynamics::{Claim, Judge, Verdict, fixed_points};
use crate::logic::Function;
use crate::network::{Network, Pins, State, Subspace};
use crate::sat::{Assignment, Lit, Solver};

/// A wrong count is refuted through its fixed points while they are this few, and otherwise network by network.
const MAX_LISTED: usize = 256;

impl Encoding<'_> {
    /// Whether some check is enforced only by counterexamples.
    pub fn has_lazy_checks(&self) -> bool {
        self.problem
            .checks
            .iter()
            .any(|check| matches!(check.claim, Claim::All(_) | Claim::No(_) | Claim::Count(_)))
    }

    pub(super) fn add_witness(&mut self, index: usize) -> Result<(), Failure> {
        let guard = self.guard(Constraint::Check(index));
        match &self.problem.checks[index].claim {
            Claim::Fixed(values) => {
                let state = self.fixed_point(index)?;
                for (node, &value) in values {
                    self.solver
                        .add([!guard, Solver::signed(state[node.index()], value)]);
                }
            }
            Claim::Some(expression) | Claim::All(expression) => {
                let state = self.fixed_point(index)?;
                let satisfied = self.solver.rule(expression, &state);
                self.solver.add([!guard, satisfied]);
            }
            Claim::No(_) | Claim::Count(_) => {}
        }
        Ok(())
    }

    /// Adds clauses against each check that the solution's network fails. Returns whether there was one.
    pub(super) fn refute_checks(&mut self, solution: &Assignment) -> Result<bool, Failure> {
        if !self.has_lazy_checks() {
            return Ok(false);
        }
        let functions = self.functions(solution)?;
        let network = self.problem.network_with(functions.clone());
        let (mut judge, mut refuted) = (Judge::new(&network), false);
        for (index, check) in self.problem.checks.iter().enumerate() {
            let escapes = match judge.judge(check, &self.budget)? {
                Verdict::Counterexample(state) => self.moves(&state, &check.when),
                Verdict::WrongCount { count, .. } => {
                    self.recount(index, &network, &functions, &count)?
                }
                // The witnesses rule out the other failures.
                _ => continue,
            };
            let guard = self.guard(Constraint::Check(index));
            self.solver.add(escapes.into_iter().chain([!guard]));
            refuted = true;
        }
        Ok(refuted)
    }

    /// A new state that is fixed under the check's pins.
    fn fixed_point(&mut self, index: usize) -> Result<Vec<Lit>, Failure> {
        let (when, guard) = (
            &self.problem.checks[index].when,
            self.guard(Constraint::Check(index)),
        );
        let state = self.fresh_state(when);
        let next = self.step(&state, when, &|_| None)?;
        state
            .iter()
            .zip(next)
            .for_each(|(&now, next)| self.solver.equal_if(guard, now, next));
        Ok(state)
    }

    /// Literals of which one is true when an unknown rule moves this state.
    fn moves(&mut self, state: &State, when: &Pins) -> Vec<Lit> {
        let constants: Vec<Lit> = state.iter().map(|&value| Solver::constant(value)).collect();
        let free = self
            .problem
            .unknowns
            .iter()
            .map(|unknown| unknown.node)
            .filter(|node| !when.contains_key(node));
        free.map(|node| Solver::signed(self.update(node, &constants, None), !state[node.index()]))
            .collect()
    }

    /// Literals of which one is true in any network with the right count, and none in this one.
    fn recount(
        &mut self,
        index: usize,
        network: &Network,
        functions: &[Function],
        count: &BigUint,
    ) -> Result<Vec<Lit>, Failure> {
        let check = &self.problem.checks[index];
        let Claim::Count(expected) = &check.claim else {
            unreachable!("only a count can be wrong")
        };
        let Some(fewer) = usize::try_from(count.min(expected))
            .ok()
            .filter(|&fewer| fewer < MAX_LISTED)
        else {
            let rules = self.rules.iter_mut().zip(functions);
            return Ok(rules
                .flat_map(|(rule, function)| rule.differing(&mut self.solver, function))
                .collect());
        };
        let listed =
            fixed_points(network, &check.when, &Subspace::new(), &self.budget).take(fewer + 1);
        let states: Vec<State> = listed.collect::<Result<_, _>>()?;
        if count > expected {
            return Ok(states
                .iter()
                .flat_map(|state| self.moves(state, &check.when))
                .collect());
        }
        let (another, is_new) = (self.fixed_point(index)?, self.solver.fresh());
        for state in states {
            let differs = another
                .iter()
                .zip(state)
                .map(|(&literal, value)| Solver::signed(literal, !value));
            self.solver.add(differs.chain([!is_new]));
        }
        Ok(vec![is_new])
    }
}
