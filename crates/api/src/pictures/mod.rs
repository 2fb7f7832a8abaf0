//! Pictures of answers.

pub mod plot;
