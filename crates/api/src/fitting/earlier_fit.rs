//! The fit of the rules as they are written, which a new fit is compared with.

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Failure, Fit, Problem, Unknown};
use bnet_engine::completeness::Completeness;

use super::plan::best_fit;

/// The most work on scoring the written rules, and the most on judging their checks.
const COMPARISON_WORK: u64 = 2 * WORK_PER_SECOND;

#[derive(Default)]
pub struct EarlierFit {
    /// `None` when no written rule is open to change, or when no runs were found for them.
    pub fit: Option<Fit>,
    /// Whether the search for the best runs was finished.
    pub completeness: Completeness,
    /// Whether the rules are known to obey the signs and `max-degree`, and to pass the checks. Only
    /// then can they stand in for a new fit.
    pub meets_constraints: bool,
}

impl EarlierFit {
    /// Finds the fit under one budget and judges its constraints under the other. No work is
    /// counted against either, so this can run beside a search that uses them.
    pub fn new(problem: &Problem, scoring: &Budget, judging: &Budget) -> Self {
        let Some(as_written) = with_written_rules(problem) else {
            return Self::default();
        };
        let scoring = scoring.with_separate_work_limit(COMPARISON_WORK);
        let (fit, completeness) = match best_fit(&as_written, &scoring) {
            Ok(score) if score.optimal => (Some(score.fit), Completeness::Complete),
            Ok(score) => (Some(score.fit), scoring.cause_of_cut()),
            Err(Failure::Infeasible) => (None, Completeness::Complete),
            Err(Failure::Interrupted | Failure::Undecided) => (None, scoring.cause_of_cut()),
            Err(Failure::TooLarge | Failure::TooManyRegulators(_)) => (None, Completeness::Size),
        };
        let judging = judging.with_separate_work_limit(COMPARISON_WORK);
        let meets_constraints = fit
            .as_ref()
            .is_some_and(|fit| problem.allows(&fit.network, &judging) == Ok(true));
        Self {
            fit,
            completeness,
            meets_constraints,
        }
    }
}

/// The problem with every written rule kept and no check, if some written rule is open to change.
fn with_written_rules(problem: &Problem) -> Option<Problem> {
    let mut written = Vec::new();
    let mut unknowns = Vec::new();
    for unknown in &problem.unknowns {
        match &unknown.written {
            Some(function) => written.push((unknown.node, unknown.rule(function.clone()))),
            None => unknowns.push(Unknown {
                wanted: false,
                ..unknown.clone()
            }),
        }
    }
    if written.is_empty() {
        return None;
    }
    Some(Problem {
        unknowns,
        ..problem.runs_of(problem.network.with_rules(written))
    })
}
