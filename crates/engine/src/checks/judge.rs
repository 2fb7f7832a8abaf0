//! Hands each check to the method that suits it.

use super::check::{Among, Check, Claim};
use super::fixed_points::{FixedPointJudge, judge_count};
use super::verdict::Verdict;
use crate::budget::{Budget, Interrupted};
use crate::long_run::Stopped;
use crate::network::Network;

/// Judges one check. For several, a [`Judge`] encodes the network only once.
pub fn judge(network: &Network, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
    Judge::new(network).judge(check, budget)
}

/// Judges any number of checks on one network. It stays usable after an interruption.
pub struct Judge<'a> {
    network: &'a Network,
    fixed_points: FixedPointJudge<'a>,
}

impl<'a> Judge<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            fixed_points: FixedPointJudge::new(network),
        }
    }

    /// Fails only if the search stops before it is known whether the check holds. An inner limit
    /// can stop it while the budget goes on.
    pub fn judge(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
        let mut verdict = self.decide(check, budget)?;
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
            verdicts.push(self.decide(check, budget));
        }
        for (check, verdict) in checks.iter().zip(&mut verdicts) {
            if let Ok(verdict) = verdict {
                self.explain(check, verdict, budget);
            }
        }
        verdicts
    }

    /// Like [`Self::judge`], but spends no work on making a failure easier to understand.
    pub fn decide(&mut self, check: &Check, budget: &Budget) -> Result<Verdict, Stopped> {
        let verdict = match (&check.claim, &check.among) {
            (Claim::Count(expected), _) | (Claim::AttractorCount(expected), Among::FixedPoints) => {
                judge_count(self.network, &check.when, expected, budget)
            }
            (Claim::Reachable(_) | Claim::Unreachable(_), _) => return Err(Stopped::Work),
            (Claim::Fixed(_), _) | (_, Among::FixedPoints) => {
                self.fixed_points.decide(check, budget)
            }
            _ => return Err(Stopped::Work),
        };
        verdict.map_err(|Interrupted| Stopped::by(budget))
    }

    fn explain(&mut self, check: &Check, verdict: &mut Verdict, budget: &Budget) {
        if let Verdict::RuledOut(blame) = verdict {
            self.fixed_points.minimise_blame(check, blame, budget);
        }
    }
}

/// For a caller that need not know why a check is undecided.
impl From<Stopped> for Interrupted {
    fn from(_: Stopped) -> Self {
        Self
    }
}
