//! Fitting rules to time courses, after Deman, Ciantar, Naudin, Castera and Beignon 2024 (doi:10.1109/TCBB.2024.3456302).
//!
//! Each unknown rule is one function of its regulators, shared by all conditions. Updates are synchronous; a run makes
//! between 1 and `max_steps` of them from one time point to the next, and ends on a short cycle. MaxSAT finds the
//! rules and runs that miss the fewest measurements. With `A -> C`, `B -| C` and data in which `C` comes on only when
//! `A` is given without `B`, the answer is `C, A & !B`.

mod anneal;
mod conflict;
mod encoding;
mod optima;
mod options;
mod partial;
mod prediction;
mod problem;
mod search;
mod suggestion;
mod toy;
mod wcnf;

pub use conflict::{Conflict, Remedy, explain};
pub use optima::{Decision, Optima, Solutions};
pub use options::{Options, Start, Weights};
pub use partial::MAX_REGULATORS;
pub use prediction::{Matches, Prediction, Predictor};
pub use problem::{Condition, Cost, Failure, Fit, Problem, Unknown};
pub use search::{Calibration, Score, calibrate, repair, score};
pub use suggestion::{Suggestion, Suggestions, suggest};
pub use toy::{Recipe, Toy};
pub use wcnf::wcnf;

#[cfg(test)]
mod tests;
