//! Fitting rules to time courses.

mod options;

pub use options::{Start, Weights};
