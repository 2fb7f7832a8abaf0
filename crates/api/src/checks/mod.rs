//! Judges `fixed` and `expect` lines, and checks whole files.

mod effort;
mod explain;
mod file;
mod judge;
mod open_start;
mod probability;
mod report;
#[cfg(test)]
mod tests;
mod uncalibrated;
mod witness;

pub use effort::Effort;
pub use file::{CheckedFile, FileToCheck, lint_with};
pub use judge::{ChecksQuestion, JudgedCheck, JudgedChecks, Verdict};
pub use probability::EstimatedProbability;
pub use report::CheckReport;
