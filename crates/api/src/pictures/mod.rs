//! Pictures of answers.

pub mod network;
pub mod plot;
