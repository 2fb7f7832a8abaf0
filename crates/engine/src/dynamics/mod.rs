//! Where a network settles and how it gets there: fixed points and checks on them, trap spaces,
//! cycles and runs.
//!
//! `search` lists the solutions of clauses, and `encoding` turns rules into those. `fixed_points`
//! builds on both, and `trap_spaces`, `count` and `attractors` build on that. `check` asks CaDiCaL
//! directly, since it needs assumptions. `simulation` needs no solver.
//!
//! Nothing here reads a clock, except to stop when the budget has ended. So an answer that is
//! complete is the same on every machine and with any number of threads.

mod attractors;
mod check;
#[cfg(any(test, feature = "testing"))]
pub mod comparison;
mod count;
mod encoding;
mod fixed_points;
mod lanes;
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
