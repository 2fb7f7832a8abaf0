//! Hands each check to the method that suits it.

use super::attractors::{breaking_attractor, judge_expression};
use super::check::{Among, Check, Claim};
use super::count::judge_attractor_count;
use super::fixed_points::{FixedPointJudge, judge_count};
use super::paths::judge_path;
use super::phenotypes::judge_phenotypes;
use super::probability::judge_probability;
use super::verdict::Verdict;
use super::work::limited_without_deadline;
use crate::budget::{Budget, Interrupted, WORK_PER_SECOND};
use crate::long_run::Stopped;
use crate::network::Network;

/// The work for the whole attractor that breaks a check, once the failure is proven.
const WORK_FOR_ATTRACTOR: u64 = WORK_PER_SECOND / 4;

/// Judges one check. For several, a [`Judge`] encodes the network only once.
pub fn judge(network: &Network, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
    Judge::new(network).judge(check, budget)
}

/// Judges any number of checks on one network. It stays usable after an interruption.
pub struct Judge<'a> {
    network: &'a Network,
    /// Its solver is set up when a check first needs it.
    fixed_points: Option<FixedPointJudge<'a>>,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            fixed_points: None,
        }
    }

    /// Fails only if the search stops before it is known whether the check holds. An inner limit
    /// can stop it while the budget goes on.
    pub fn judge(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
        let mut verdict = self.prove(check, budget)?;
        self.explain(check, &mut verdict, budget);
        Ok(verdict)
    }

    /// Decides all the checks before it explains any, so that explaining one failure cannot leave
    /// a later check undecided.
    pub fn judge_all(
        &mut self,
        checks: &[&Check],
        budget: &Budget,
    ) -> Vec<Result<Verdict, Stopped>> {
        let mut verdicts = Vec::new();
        for check in checks {
            verdicts.push(self.prove(check, budget));
        }
        for (check, verdict) in checks.iter().zip(&mut verdicts) {
            if let Ok(verdict) = verdict {
                self.explain(check, verdict, budget);
            }
        }
        verdicts
    }

    /// Like [`Self::judge`], but spends no work on making a blame minimal.
    pub fn decide(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
        let mut verdict = self.prove(check, budget)?;
        if matches!(verdict, Verdict::BrokenFrom(_)) {
            self.explain(check, &mut verdict, budget);
        }
        Ok(verdict)
    }

    /// Spends no work at all on explaining a failure. So it gives [`Verdict::BrokenFrom`] where
    /// [`Self::decide`] would give [`Verdict::BrokenBy`].
    pub fn prove(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
        let network = self.network;
        let why_stopped = |Interrupted| Stopped::by(budget);
        let limited = limited_without_deadline(budget);
        match (&check.claim, &check.among) {
            (Claim::Count(expected), _) | (Claim::AttractorCount(expected), Among::FixedPoints) => {
                judge_count(network, &check.when, expected, budget).map_err(why_stopped)
            }
            (Claim::AttractorCount(expected), _) => {
                judge_attractor_count(network, check, expected, &limited)
            }
            (Claim::Reachable(expression) | Claim::Unreachable(expression), _) => {
                judge_path(network, check, expression, &limited)
            }
            (Claim::Phenotypes(expected), _) => {
                judge_phenotypes(network, check, expected, &limited)
            }
            (Claim::Probability(claim), _) => {
                judge_probability(network, check, claim, budget).verdict
            }
            (Claim::Fixed(_), _) | (_, Among::FixedPoints) => {
                let verdict = self.fixed_points().decide(check, budget);
                verdict.map_err(why_stopped)
            }
            (
                Claim::All(expression)
                | Claim::No(expression)
                | Claim::Some(expression)
                | Claim::Oscillating(expression),
                _,
            ) => judge_expression(network, check, expression, &limited),
        }
    }

    /// Makes a failure from [`Self::prove`] easier to understand, as far as the budget allows.
    pub fn explain(&mut self, check: &Check, verdict: &mut Verdict, budget: &Budget) {
        match verdict {
            Verdict::RuledOut(blame) => self.fixed_points().minimise_blame(check, blame, budget),
            Verdict::BrokenFrom(state) => {
                let budget = budget.with_work_limit(WORK_FOR_ATTRACTOR);
                if let Ok(attractor) = breaking_attractor(self.network, check, state, &budget) {
                    *verdict = Verdict::BrokenBy(attractor);
                }
            }
            _ => {}
        }
    }

    fn fixed_points(&mut self) -> &mut FixedPointJudge<'a> {
        self.fixed_points
            .get_or_insert_with(|| FixedPointJudge::new(self.network))
    }
}

/// For a caller that need not know why a check is undecided.
impl From<Stopped> for Interrupted {
    fn from(_: Stopped) -> Self {
        Self
    }
}
