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
use super::count::count_until_interrupted;
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::network::{Network, Pins, Rule, State, Subspace};

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub claim: Claim,
    /// The claim is about the network with these nodes pinned.
    pub when: Pins,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// Some fixed point has these values.
    Fixed(Subspace),
    /// Some fixed point satisfies the expression.
    Some(Rule),
    /// There is a fixed point, and each one satisfies the expression.
    All(Rule),
    /// No fixed point satisfies the expression.
    No(Rule),
    /// There are exactly so many fixed points.
    Count(BigUint),
}

/// Every verdict is proven, even where an interruption has cut its explanation short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// No fixed point is as a `Fixed` or `Some` claim wants it.
    RuledOut(Blame),
    /// A fixed point that breaks an `All` or `No` claim.
    Counterexample(State),
    /// An `All` claim has no fixed point to speak of.
    NoFixedPoint,
    WrongCount {
        /// The true number of fixed points if counting was complete. Otherwise there are at least
        /// so many, which is already more than the claim allows.
        count: BigUint,
        completeness: Completeness,
    },
}

/// Judges one check. For several, a [`Judge`] encodes the network only once.
pub fn judge(network: &Network, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
    Judge::new(network).judge(check, budget)
}

/// Judges any number of checks on one network. It stays usable after an interruption.
pub struct Judge<'a> {
    network: &'a Network,
    solver: QuerySolver<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            solver: QuerySolver::new(network),
        }
    }

    /// Fails only if the budget ends before it is known whether the check holds.
    pub fn judge(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
        let mut verdict = self.decide(check, budget)?;
        self.minimise_blame(check, &mut verdict, budget);
        Ok(verdict)
    }

    /// Decides all the checks before it explains any, so that explaining one failure cannot leave
    /// a later check undecided.
    pub fn judge_all(
        &mut self,
        checks: &[&Check],
        budget: &Budget,
    ) -> Vec<Result<Verdict, Interrupted>> {
        let mut verdicts = Vec::new();
        for check in checks {
            verdicts.push(self.decide(check, budget));
        }
        for (check, verdict) in checks.iter().zip(&mut verdicts) {
            if let Ok(verdict) = verdict {
                self.minimise_blame(check, verdict, budget);
            }
        }
        verdicts
    }

    /// Like [`Self::judge`], but spends no work on making a blame minimal.
    pub fn decide(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Interrupted> {
        self.solver.set_budget(budget);
        if let Claim::Count(expected) = &check.claim {
            return judge_count(self.network, &check.when, expected, budget);
        }
        let query = self.query(check);
        let is_found = self.solver.has_fixed_point(&query)?;
        if matches!(check.claim, Claim::Fixed(_) | Claim::Some(_)) {
            if is_found {
                return Ok(Verdict::Holds);
            }
            return Ok(Verdict::RuledOut(Blame::unminimised(
                &mut self.solver,
                &query,
            )));
        }
        if is_found {
            return Ok(Verdict::Counterexample(self.solver.state_found()));
        }
        if matches!(check.claim, Claim::All(_)) {
            let any_state = self.solver.any_state(&check.when);
            if !self.solver.has_fixed_point(&any_state)? {
                return Ok(Verdict::NoFixedPoint);
            }
        }
        Ok(Verdict::Holds)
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
            Claim::Count(_) => self.solver.any_state(pins),
        }
    }

    fn minimise_blame(&mut self, check: &Check, verdict: &mut Verdict, budget: &Budget) {
        if let Verdict::RuledOut(blame) = verdict {
            let query = self.query(check);
            blame.minimise(self.network, &mut self.solver, &query, budget);
        }
    }
}

fn judge_count(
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
