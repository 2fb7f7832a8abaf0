//! Entropies, pins and driver sets in the editor.

mod insights;
mod pins;
mod tasks;
#[cfg(test)]
mod tests;
pub mod wording;

pub use insights::{drivers, entropy};
pub use tasks::offers;
