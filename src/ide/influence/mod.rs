//! Entropies, pins and driver sets in the editor.

mod insights;
mod tasks;
#[cfg(test)]
mod tests;

pub use insights::{drivers, entropy};
pub use tasks::offers;
