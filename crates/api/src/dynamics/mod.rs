//! Where a model settles and how it gets there: fixed points, trap spaces, attractors and runs.

mod asynchronous;
mod attractors;
mod attractors_question;
mod census;
mod counts;
mod grid;
mod listing;
mod order;
mod reach;
mod record;
mod rows;
mod simulation;
mod states;
mod synchronous;
#[cfg(test)]
mod tests;

pub use asynchronous::AsynchronousAttractors;
pub use attractors::Attractors;
pub use attractors_question::AttractorsQuestion;
pub use bnet_engine::long_run::StateCounts;
pub use census::Census;
pub use counts::{CountQuestion, FixedPointCount, FixedPointShares};
pub use grid::Detail;
pub(crate) use grid::{Agreement, Unset, agreements};
pub use listing::{FinishedListing, Listing};
pub use reach::{Reach, ReachQuestion};
pub use record::Recording;
pub use simulation::{Runs, SimulationQuestion, Trajectory};
pub use states::{StateKind, States, StatesQuestion};
pub use synchronous::SynchronousAttractors;
