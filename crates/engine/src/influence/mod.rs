//! Which nodes control a network: mean-field entropy, rankings of pins, and driver sets.
//!
//! The mean field and the greedy search are those of Parmer, Rocha and Radicchi, Nat. Commun. 13, 3457 (2022).
//! With `C, A & B` and both inputs unknown, `C` is on with probability 1/4. The pin `A=0` forces `C` to 0, and
//! `A=1, B=1` is the one minimum driver set for `C=1`.

mod drivers;
mod generate;
mod lanes;
mod mean_field;
mod program;
mod rank;
mod replay;
mod screen;
#[cfg(test)]
mod tests;

pub use drivers::{
    DriverError, DriverOptions, DriverSet, Drivers, Forced, Goal, Guarantee, Method, Obstruction,
    Pick, drivers,
};
pub use generate::{Family, FamilyError};
pub use lanes::binary_entropy;
pub use mean_field::{Comparison, Estimate, MeanField, MeanFieldError};
pub use rank::{RankOptions, Ranked, Ranking, rank};
pub use screen::Outcome;

/// A node held at a value.
pub type Pin = (crate::network::NodeId, bool);
