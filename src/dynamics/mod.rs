//! Where a network settles and how it gets there: fixed points, checks on them, and simulation.

mod check;
mod fixed_points;
mod scheme;
mod simulation;

pub use check::{Check, Claim, Judge, Verdict, judge};
pub use fixed_points::{count_fixed_points, fixed_points};
pub use scheme::{Schedule, Scheme, SchemeError};
pub use simulation::Simulation;

#[cfg(test)]
mod tests;
