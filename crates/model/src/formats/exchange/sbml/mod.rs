//! SBML Level 3 with the qualitative models package: Chaouiya and others, BMC Syst. Biol. 7, 135
//! (2013).
//!
//! A model has *species*, each with levels from 0 up, and *transitions*. A transition sets the
//! level of its outputs by *function terms*, whose conditions are MathML.

mod annotation;
mod comparison;
mod elements;
mod math;
mod notes;
mod read;
mod species;
mod used_levels;
mod write;

pub use read::read;
pub use write::write;
