//! Which nodes matter: entropies, rankings of pins, and driver sets.

mod driver_set;
mod drivers;
mod entropy;
mod entropy_hover;
mod generate;
mod pin_lines;
mod pinnable;
mod pinning;
mod rank;
mod refusals;
mod set_comparison;

pub use bnet_engine::influence::{Family, Guarantee};
pub use driver_set::DriverSet;
pub use drivers::{Drivers, DriversQuestion, SearchMethod};
pub use entropy::{Entropy, EntropyQuestion};
pub use entropy_hover::EntropyHover;
pub use generate::random_network;
pub use pinnable::Pinnable;
pub use pinning::PinChange;
pub use rank::{RankQuestion, Ranking};
pub(crate) use set_comparison::SetComparison;
