//! Calibration in the editor.

mod fit;
mod tasks;

pub use fit::fit;
pub use tasks::offers;

#[cfg(test)]
mod tests;
