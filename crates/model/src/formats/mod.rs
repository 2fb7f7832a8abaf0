//! Files other than models: SIF, MIDAS and the exchange formats.

pub mod codes;
pub mod content;
pub mod exchange;
pub mod loose_names;
pub mod midas;
mod records;
pub mod sif;
mod spellings;
