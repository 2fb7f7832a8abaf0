//! Files other than models: SIF, MIDAS and the exchange formats.

pub mod codes;
pub mod exchange;
pub mod midas;
pub mod sif;
mod spellings;
