//! Where a network settles and how it gets there: fixed points and checks on them, trap spaces, cycles and runs.

mod attractors;
mod check;
mod count;
mod fixed_points;
mod scheme;
mod search;
mod simulation;
mod trap_spaces;

pub use attractors::{Attractor, AttractorOptions, Attractors, Starts, attractors};
pub use check::{Blame, Check, Claim, Judge, Verdict, judge};
pub use count::{count_fixed_points, counts_by_node, percentage, share};
pub use fixed_points::{common_values, fixed_points};
pub use scheme::{Schedule, Scheme, SchemeError};
pub use simulation::Simulation;
pub use trap_spaces::minimal_trap_spaces;

#[cfg(test)]
mod tests;
