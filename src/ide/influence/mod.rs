//! Probabilities, entropies, pins and driver sets in the editor.

mod fates;
mod insights;
mod tasks;
#[cfg(test)]
mod tests;

pub use fates::{fates, probabilities};
pub use insights::{drivers, entropy};
pub use tasks::offers;
