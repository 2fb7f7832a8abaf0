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
pub use check::{Check, Claim, Judge, Verdict, judge};
pub use count::{count_fixed_points, counts_by_node, percentage, share};
pub use fixed_points::{common_values, fixed_points};
pub use scheme::{Schedule, Scheme, SchemeError};
pub use simulation::Simulation;
pub use trap_spaces::{Space, minimal_trap_spaces};

/// Why a list of results may lack some.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// There are more than were asked for.
    Limit,
    Time,
    /// A cycle, or the way into one, is too long to hold in memory.
    Size,
}

#[cfg(test)]
mod tests;
