//! The SAT solver, rules as clauses, and MaxSAT.

mod cores;
mod encode;
mod maxsat;
mod solver;
mod totalizer;

pub use maxsat::MaxSat;
pub use rustsat::types::Lit;
pub use solver::{Assignment, Solver};
pub use totalizer::Totalizer;
