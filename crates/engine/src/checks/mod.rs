//! Claims about what a network does in the long run, and their exact verdicts.

mod check;
mod fixed_points;
mod judge;
mod verdict;

pub use check::{Among, Check, Claim, Update};
pub use fixed_points::Blame;
pub use judge::{Judge, judge};
pub use verdict::Verdict;

#[cfg(test)]
mod tests;
