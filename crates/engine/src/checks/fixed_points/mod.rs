//! Claims about the fixed points, judged by SAT.
//!
//! Each rule binds its node only under an assumption of its own. One solver therefore serves every
//! check of a model, whatever the check pins, and a failure comes with the rules to blame.
//!
//! A check of a published model takes milliseconds. One of a large, randomly wired network can take
//! longer than any timeout.

mod blame;
mod queries;

use num_bigint::BigUint;

pub use self::blame::Blame;
use self::queries::{Query, QuerySolver};
use super::check::{Check, Claim};
use super::verdict::Verdict;
use crate::budget::{Budget, Interrupted};
use crate::dynamics::count_until_interrupted;
use crate::network::{Network, Pins, Subspace};

/// Judges the claims that one fixed point can decide.
pub(super) struct FixedPointJudge<'a> {
    network: &'a Network,
    solver: QuerySolver<'a>,
}

impl<'a> FixedPointJudge<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            solver: QuerySolver::new(network),
        }
    }

    pub fn decide(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
        self.solver.set_budget(budget);
        let query = self.query(check);
        let is_found = self.solver.has_fixed_point(&query)?;
        if matches!(check.claim, Claim::Fixed(_) | Claim::Some(_)) {
            if is_found {
                return Ok(Verdict::Holds);
            }
            let blame = Blame::unminimised(&mut self.solver, &query);
            return Ok(Verdict::RuledOut(blame));
        }
        if is_found {
            return Ok(Verdict::Counterexample(self.solver.state_found()));
        }
        if matches!(check.claim, Claim::No(_)) {
            return Ok(Verdict::Holds);
        }
        let any_state = self.solver.any_state(&check.when);
        if self.solver.has_fixed_point(&any_state)? {
            return Ok(Verdict::Holds);
        }
        Ok(Verdict::NoFixedPoint)
    }

    pub fn minimise_blame(&mut self, check: &Check, blame: &mut Blame, budget: &Budget) {
        let query = self.query(check);
        blame.minimise(self.network, &mut self.solver, &query, budget);
    }

    /// The kind of fixed point that decides a check: the one that it wants, or one that breaks it.
    fn query<'c>(&mut self, check: &'c Check) -> Query<'c> {
        let pins = &check.when;
        match &check.claim {
            Claim::Fixed(values) => self.solver.state_in(values, pins),
            Claim::Some(expression) | Claim::No(expression) => {
                self.solver.state_where(expression, true, pins)
            }
            Claim::All(expression) => self.solver.state_where(expression, false, pins),
            // Nothing oscillates in a fixed point, so any one breaks that claim.
            _ => self.solver.any_state(pins),
        }
    }
}

pub(super) fn judge_count(
    network: &Network,
    pins: &Pins,
    expected: &BigUint,
    budget: &Budget,
) -> Result<Verdict, Interrupted> {
    let found = count_until_interrupted(network, pins, &Subspace::new(), budget);
    if !found.completeness.is_complete() && found.count <= *expected {
        return Err(Interrupted);
    }
    if found.count == *expected {
        return Ok(Verdict::Holds);
    }
    Ok(Verdict::WrongCount {
        count: found.count,
        completeness: found.completeness,
    })
}
