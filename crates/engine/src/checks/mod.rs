//! Claims about what a network does in the long run, and their verdicts.
//!
//! With `A, !A` and `B, A`, there is no fixed point. So "no `B`" holds among the fixed points, and
//! fails among the attractors: `B` is on in half of the states of the only one.
//!
//! `judge` hands each [`Check`] to `fixed_points`, `attractors`, `count`, `phenotypes` or `paths`.
//! None of them guesses: a search that stops early gives no verdict. Only `probability` rests on
//! random runs, with a stated confidence.

mod attractors;
mod check;
mod count;
mod cycles;
mod fixed_points;
mod judge;
mod paths;
mod phenotypes;
mod probability;
mod verdict;
mod work;

pub use check::{Among, Check, Claim, Comparison, PhenotypeSet, ProbabilityClaim};
pub use fixed_points::Blame;
pub use judge::{Judge, judge};
pub use probability::{ProbabilityVerdict, RunCounts, judge_probability};
pub use verdict::Verdict;

pub use crate::long_run::Update;

#[cfg(test)]
mod tests;
