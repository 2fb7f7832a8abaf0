//! The estimate behind the verdict of an `expect P(...)` line, in words and in JSON.

use bnet_engine::checks::{ProbabilityClaim, RunCounts};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct EstimatedProbability {
    pub probability: f64,
    /// The standard error.
    pub error: f64,
    pub runs: u64,
    /// The share of the runs that were given up before their fate was settled.
    pub unsettled: f64,
}

impl EstimatedProbability {
    /// `None` if there was no run.
    pub(super) fn of(counts: RunCounts) -> Option<Self> {
        if counts.runs == 0 {
            return None;
        }
        let estimate = counts.estimate();
        Some(Self {
            probability: estimate.mean,
            error: estimate.error,
            runs: counts.runs,
            unsettled: counts.unsettled as f64 / counts.runs as f64,
        })
    }

    /// Such as `0.62 ± 0.02`. Runs that all agree have no standard error, and prove nothing, so
    /// they are counted instead.
    pub(super) fn figure(&self) -> String {
        if self.error == 0.0 {
            return format!("{} in all {} runs", self.probability, self.runs);
        }
        let decimals = (-self.error.log10()).ceil() as usize;
        format!(
            "{:.decimals$} ± {:.decimals$}",
            self.probability, self.error
        )
    }

    pub(super) fn sentence(&self) -> String {
        let mut text = format!("The probability is estimated at {}", self.figure());
        if self.error > 0.0 {
            text += &format!(" (standard error, {} runs)", self.runs);
        }
        if self.unsettled > 0.0 {
            let count = (self.unsettled * self.runs as f64).round();
            text += &format!(". Of the runs, {count} had not settled");
        }
        text + "."
    }
}

/// Why runs that were not cut short by the clock have given no verdict.
pub(super) fn why_undecided(claim: &ProbabilityClaim, counts: RunCounts) -> String {
    let bound = claim.bound;
    if counts.is_hidden_by_unsettled_runs(bound) {
        return format!(
            "Too many runs did not settle to tell on which side of {bound} the probability is."
        );
    }
    format!(
        "This is too close to call: the runs do not show with 99.9% confidence on which side of \
         {bound} the probability is."
    )
}
