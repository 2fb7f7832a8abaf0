//! The SAT solver, and rules as clauses.

mod encode;
mod solver;

pub use rustsat::types::Lit;
pub use solver::Solver;
