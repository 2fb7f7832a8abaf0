//! A Boolean network: named nodes that are on or off, and for each a rule that gives its next
//! value.
//!
//! In `A, !B` and `B, A & C` and `C, C`, the regulators of `B` are `A` and `C`, and `B` is a target
//! of both. `C` is an input, since its rule only keeps its value.

mod boolean_network;
mod node;
mod percolation;
mod rates;
mod reasons;
mod rule;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod values;

pub use boolean_network::Network;
pub use node::{Edge, Names, NodeId, PartialState, State};
pub use percolation::Percolation;
pub use rates::{Rate, Rates};
pub use rule::Rule;
pub use values::{NodeValues, Pins, Sample, Subspace, Target};
