//! Models, prior networks and tables as text: reading them, finding fault with them, and editing
//! them.
//!
//! Nothing here runs a solver. Each module imports only those listed before it.

pub mod text;

pub mod syntax;

pub mod formats;

pub mod output;
pub mod project;

pub mod lints;

pub mod analysis_codes;

pub mod catalogue;

pub mod findings;

pub mod fixes;
