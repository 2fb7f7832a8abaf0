//! One Boolean function of numbered variables: as a formula, and as a decision diagram.

mod builder;
mod compile;
mod formula;
mod function;
mod shorten;
mod signs;
mod zhegalkin;

pub use builder::{Builder, TooLarge};
pub use compile::Compiled;
pub use formula::{Formula, Op};
pub use function::{FALSE, Function, TRUE, Vertex};
pub use shorten::Cube;
pub use signs::{Effect, Sign};
pub use zhegalkin::Polynomial;

#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
