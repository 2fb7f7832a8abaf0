//! Claims about a long-run probability, judged from random runs.
//!
//! Runs come in growing rounds, and stop once they are far enough from the bound. "Far enough" is
//! Chernoff's bound, which unlike the normal approximation is valid near 0 and 1 too. Each round
//! may err with an equal share of [`CHANCE_OF_ERROR`], so looking several times costs no
//! confidence. The seeds are fixed, so a model always gets the same verdict.

use super::attractors::judge_expression;
use super::check::{Check, Claim, Comparison, ProbabilityClaim};
use super::verdict::Verdict;
use super::work::limited_without_deadline;
use crate::budget::{Budget, Interrupted};
use crate::fates::{Estimate, Horizon, Process, Sampling, fates};
use crate::long_run::Stopped;
use crate::network::Network;

/// The most that a verdict is wrong, whatever the true probability.
const CHANCE_OF_ERROR: f64 = 0.001;

/// The number of runs after each round. The last tells apart 0.5 and 0.505.
const TOTAL_RUNS: [u64; 5] = [1_000, 4_000, 16_000, 64_000, 256_000];

/// What the runs of a check came to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunCounts {
    pub runs: u64,
    /// Those that ended with the expression true.
    pub hits: u64,
    /// Those that were given up. Each may or may not be among the hits.
    pub unsettled: u64,
}

/// A verdict, with the runs that it rests on.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbabilityVerdict {
    /// A probability that is too close to call counts as [`Stopped::Work`].
    pub verdict: Result<Verdict, Stopped>,
    /// Those of the rounds that finished, which may be none.
    pub counts: RunCounts,
}

pub fn judge_probability(
    network: &Network,
    check: &Check,
    claim: &ProbabilityClaim,
    budget: &Budget,
) -> ProbabilityVerdict {
    let mut counts = RunCounts::default();
    let budget = limited_without_deadline(budget);
    let verdict = match decide(network, check, claim, &mut counts, &budget) {
        Ok(true) => Ok(Verdict::Holds),
        Ok(false) => Ok(Verdict::WrongProbability),
        Err(stopped) => Err(stopped),
    };
    ProbabilityVerdict { verdict, counts }
}

/// Whether the claim holds.
fn decide(
    network: &Network,
    check: &Check,
    claim: &ProbabilityClaim,
    counts: &mut RunCounts,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let process = Process {
        network,
        rates: &claim.rates,
        start: &claim.start,
        pins: &check.when,
    };
    for (round, total) in TOTAL_RUNS.into_iter().enumerate() {
        let sampling = Sampling {
            runs: total - counts.runs,
            seed: round as u64,
        };
        add_runs(&process, claim, sampling, counts, budget)?;
        if let Some(side) = counts.side_of(claim.bound) {
            return Ok(side == claim.comparison);
        }
        if claim.bound == 0.0 || claim.bound == 1.0 {
            return decide_at_the_ends(network, check, claim, budget);
        }
        if round > 0 && counts.is_hidden_by_unsettled_runs(claim.bound) {
            break;
        }
    }
    Err(Stopped::Work)
}

fn add_runs(
    process: &Process,
    claim: &ProbabilityClaim,
    sampling: Sampling,
    counts: &mut RunCounts,
    budget: &Budget,
) -> Result<(), Stopped> {
    let expression = &claim.expression;
    let outputs = &expression.regulators;
    let found = fates(process, outputs, Horizon::LongRun, sampling, budget)
        .map_err(|Interrupted| Stopped::by(budget))?;
    // A round that the clock has cut would make the verdict depend on the machine.
    if !found.completeness.is_complete() {
        return Err(Stopped::by(budget));
    }
    counts.runs += found.runs;
    counts.unsettled += found.unsettled;
    counts.hits += found.count_where(|pattern| {
        let is_on = |position| pattern.is_on(position);
        expression.function.evaluate(is_on)
    });
    Ok(())
}

/// No number of runs can show that a probability is exactly 0 or 1, but the attractors can.
fn decide_at_the_ends(
    network: &Network,
    check: &Check,
    claim: &ProbabilityClaim,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let expression = claim.expression.clone();
    let at_the_bound = match (claim.comparison, claim.bound == 0.0) {
        (Comparison::Above, true) => Claim::No(expression),
        (Comparison::Below, false) => Claim::All(expression),
        _ => return Ok(false),
    };
    let exact = Check {
        claim: at_the_bound,
        ..check.clone()
    };
    Ok(judge_expression(network, &exact, &claim.expression, budget)? != Verdict::Holds)
}

impl RunCounts {
    /// There must be a run.
    pub fn estimate(&self) -> Estimate {
        Estimate::of_share(self.hits, self.runs)
    }

    /// Whether so many runs are unsettled that they alone could carry the share well past `bound`.
    /// More runs would be unsettled as often.
    pub fn is_hidden_by_unsettled_runs(&self, bound: f64) -> bool {
        let gap = (self.hits as f64 - bound * self.runs as f64).abs();
        2.0 * gap < self.unsettled as f64
    }

    /// The side of `bound` on which the true probability lies, if the runs show it. Every unsettled
    /// run counts against the answer.
    pub(super) fn side_of(&self, bound: f64) -> Option<Comparison> {
        let runs = self.runs as f64;
        let least = self.hits.saturating_sub(self.unsettled) as f64 / runs;
        let most = (self.hits + self.unsettled).min(self.runs) as f64 / runs;
        let (side, share) = if least > bound {
            (Comparison::Above, least)
        } else if most < bound {
            (Comparison::Below, most)
        } else {
            return None;
        };
        let chance_of_so_far_a_share = (-runs * divergence(share, bound)).exp();
        (chance_of_so_far_a_share <= CHANCE_OF_ERROR / TOTAL_RUNS.len() as f64).then_some(side)
    }
}

/// The Kullback-Leibler divergence of a coin that shows heads in this `share` from one that does so
/// with this `probability`. It is infinite if the second coin cannot do what the first did.
fn divergence(share: f64, probability: f64) -> f64 {
    let mut sum = 0.0;
    for (seen, expected) in [(share, probability), (1.0 - share, 1.0 - probability)] {
        if seen > 0.0 {
            sum += seen * (seen / expected).ln();
        }
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chance that some round decides for the wrong side is at most the sum of the binomial
    /// tails, which this works out term by term.
    #[test]
    fn the_rounds_together_err_less_often_than_promised() {
        for bound in [1e-4, 0.003, 0.1, 0.5, 0.97, 0.9999_f64] {
            for side in [Comparison::Above, Comparison::Below] {
                let mut chance = 0.0;
                for runs in TOTAL_RUNS {
                    let mut logarithm = runs as f64 * (1.0 - bound).ln();
                    for hits in 0..=runs {
                        let counts = RunCounts {
                            runs,
                            hits,
                            unsettled: 0,
                        };
                        if counts.side_of(bound) == Some(side) {
                            chance += logarithm.exp();
                        }
                        let ways = (runs - hits) as f64 / (hits + 1) as f64;
                        logarithm += (ways * bound / (1.0 - bound)).ln();
                    }
                }
                assert!(
                    1e-6 < chance && chance < CHANCE_OF_ERROR,
                    "{bound}: {chance}"
                );
            }
        }
    }

    #[test]
    fn unsettled_runs_count_against_either_verdict() {
        let counts = |unsettled| RunCounts {
            runs: 1000,
            hits: 500,
            unsettled,
        };
        assert_eq!(counts(0).side_of(0.4), Some(Comparison::Above));
        assert_eq!(counts(0).side_of(0.6), Some(Comparison::Below));
        assert_eq!(counts(80).side_of(0.4), None);
        assert_eq!(counts(80).side_of(0.6), None);
    }
}
