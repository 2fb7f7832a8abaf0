//! One Boolean function of numbered variables: as a formula, and as a decision diagram.
//!
//! A [`Formula`] is what the modeller wrote. It compiles to a [`Function`], a reduced ordered
//! binary decision diagram, on which every analysis works. A diagram shows the function and not its
//! spelling: `A | !A` is the constant 1, and equal functions have equal diagrams.
//!
//! Reading a diagram takes one pass over its vertices. The rules of published models have small
//! diagrams, but a rule with many intertwined regulators can need exponentially many vertices. So
//! everything that builds a diagram has a size limit, and fails with [`TooLarge`].

mod builder;
mod compile;
mod cover;
mod formula;
mod function;
mod shorten;
mod signs;
mod text;
mod vertex;
mod zhegalkin;

pub use builder::{Builder, TooLarge};
pub use compile::Compiled;
pub use cover::Cube;
pub use formula::{Formula, Gate, Op};
pub use function::Function;
pub use signs::{Direction, Effect, Sign};
pub use vertex::{FALSE, TRUE, Vertex};
pub use zhegalkin::Polynomial;

#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
