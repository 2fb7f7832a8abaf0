//! MaBoSS's models: Stoll and others, BMC Syst. Biol. 6, 116 (2012).
//!
//! A `.bnd` file gives each node a rate of switching on and one of switching off, as expressions.
//! A `.cfg` file gives their parameters, the start and the outputs. The rates define the process,
//! whatever a node's `logic` says, so the rule is derived from them. Whatever is not exactly a rule
//! with two constant rates is refused.

mod cases;
mod config;
mod expression;
mod network;
mod read;
mod rule;
mod tokens;
mod write;

pub use read::read;
pub use write::{CONFIG_MARK, write, write_config};
