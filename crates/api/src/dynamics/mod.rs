//! Where a model settles and how it gets there: fixed points, trap spaces, attractors and runs.

mod attractors;
mod counts;
mod grid;
mod listing;
mod record;
mod rows;
mod simulation;
mod states;
#[cfg(test)]
mod tests;

pub use attractors::{Attractors, AttractorsQuestion};
pub use counts::{CountQuestion, FixedPointCount, FixedPointShares};
pub use grid::Detail;
pub(crate) use grid::{Agreement, agreements};
pub use listing::Listing;
pub use record::Recording;
pub use simulation::{Runs, SimulationQuestion, Trajectory};
pub use states::{StateKind, States, StatesQuestion};
