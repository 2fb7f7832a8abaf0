//! Which nodes matter: entropies, rankings of pins, and driver sets.

mod driver_set;
mod drivers;
mod entropy;
mod entropy_hover;
mod estimate;
mod fates_in_brief;
mod generate;
mod knock_outs;
mod node_hints;
mod pin_lines;
mod pinnable;
mod pinning;
mod probabilities;
mod rank;
mod refusals;
mod set_comparison;

pub use bnet_engine::influence::{Family, Guarantee, Order};
pub use driver_set::DriverSet;
pub use drivers::{Drivers, DriversQuestion, SearchMethod};
pub use entropy::{Entropy, EntropyQuestion};
pub use entropy_hover::EntropyHover;
pub use estimate::EntropyEstimate;
pub use generate::random_network;
pub use knock_outs::KnockOutScreen;
pub use node_hints::NodeHints;
pub use pinnable::Pinnable;
pub use pinning::PinChange;
pub use probabilities::Probabilities;
pub use rank::{RankMethod, RankQuestion, RankedSet, Ranking};
pub(crate) use set_comparison::SetComparison;
