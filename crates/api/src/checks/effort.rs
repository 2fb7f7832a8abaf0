//! The order of judging, in which a slow check cannot take the time of a quick one.
//!
//! Nobody can tell from a check on attractors how long it will take. So each first gets a brief
//! try, and only those that need more are taken up again once all the others have their verdicts.

use bnet_engine::budget::{Budget, StopReason, WORK_PER_SECOND};
use bnet_engine::checks::{Among, Check, Claim, Judge, RunCounts, Verdict, judge_probability};
use bnet_engine::long_run::Stopped;
use bnet_engine::network::Network;
use bnet_model::project::CheckLine;

/// The work for the brief try at one check.
const BRIEF_WORK: u64 = WORK_PER_SECOND / 20;

/// Each check is of one effort, and of the same on every machine. An editor shows the verdicts of
/// the quick ones before it starts on the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The check looks for one fixed point, or the brief try settles it.
    Quick,
    Slow,
}

/// What the engine says of one line.
pub(super) struct Outcome<'a> {
    pub line: &'a CheckLine,
    pub evidence: Result<Verdict, Stopped>,
    /// Only a check on a probability has any runs.
    pub counts: RunCounts,
}

impl<'a> Outcome<'a> {
    fn of(network: &Network, judge: &mut Judge, line: &'a CheckLine, budget: &Budget) -> Self {
        let Claim::Probability(claim) = &line.check.claim else {
            return Self::without_runs(line, judge.judge(&line.check, budget));
        };
        // This is what the judge would call, but it keeps the runs to itself.
        let judged = judge_probability(network, &line.check, claim, budget);
        Self {
            line,
            evidence: judged.verdict,
            counts: judged.counts,
        }
    }

    fn without_runs(line: &'a CheckLine, evidence: Result<Verdict, Stopped>) -> Self {
        Self {
            line,
            evidence,
            counts: RunCounts::default(),
        }
    }
}

/// Judges the lines of `only` that effort, or all of them. They come back in their order.
pub(super) fn judge_quickest_first<'a>(
    network: &Network,
    lines: &'a [CheckLine],
    only: Option<Effort>,
    budget: &Budget,
) -> Vec<Outcome<'a>> {
    let (searches, others): (Vec<&CheckLine>, Vec<&CheckLine>) = lines
        .iter()
        .partition(|line| looks_for_one_fixed_point(&line.check));
    let mut judge = Judge::new(network);
    let mut outcomes = Vec::new();
    let mut slow = Vec::new();
    for line in others {
        let briefly = budget.with_work_limit(BRIEF_WORK);
        let outcome = Outcome::of(network, &mut judge, line, &briefly);
        if needs_more_work(&outcome.evidence, &briefly) {
            slow.push(outcome);
        } else if only != Some(Effort::Slow) {
            outcomes.push(outcome);
        }
    }
    if only != Some(Effort::Slow) {
        let checks: Vec<&Check> = searches.iter().map(|line| &line.check).collect();
        for (line, evidence) in searches.into_iter().zip(judge.judge_all(&checks, budget)) {
            outcomes.push(Outcome::without_runs(line, evidence));
        }
    }
    if only != Some(Effort::Quick) {
        let mut waiting = slow.len();
        for mut outcome in slow {
            let second = Outcome::of(
                network,
                &mut judge,
                outcome.line,
                &budget.turn_among(waiting),
            );
            // The brief try may have proven a failure that it could not explain in full.
            if second.evidence.is_ok() || outcome.evidence.is_err() {
                outcome = second;
            }
            outcomes.push(outcome);
            waiting -= 1;
        }
    }
    outcomes.sort_by_key(|outcome| outcome.line.line);
    outcomes
}

/// Whether a limit other than the user's time has kept back a verdict, or part of its explanation.
fn needs_more_work(evidence: &Result<Verdict, Stopped>, briefly: &Budget) -> bool {
    let is_cut_short = match evidence {
        Ok(Verdict::WrongCount { completeness, .. }) => !completeness.is_complete(),
        Ok(Verdict::BrokenFrom(_)) | Err(_) => true,
        Ok(_) => false,
    };
    is_cut_short && matches!(briefly.stop_reason(), None | Some(StopReason::WorkLimit))
}

fn looks_for_one_fixed_point(check: &Check) -> bool {
    match check.claim {
        Claim::Fixed(_) => true,
        Claim::All(_) | Claim::No(_) | Claim::Some(_) | Claim::Oscillating(_) => {
            check.among == Among::FixedPoints
        }
        Claim::Count(_) | Claim::AttractorCount(_) => false,
        Claim::Reachable(_) | Claim::Unreachable(_) => false,
        Claim::Phenotypes(_) | Claim::Probability(_) => false,
    }
}
