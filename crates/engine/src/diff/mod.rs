//! What differs between two versions of a network: in the rules, and in the phenotypes.
//!
//! From `B, A` to `B, A & !C`, the rule of `B` has changed. The phenotype of the output `B` differs
//! under `A=1, C=1` alone.
//!
//! `versions` gives both versions the same nodes, so that one set of pins suits both.
//! [`Versions::compare_each`] takes the conditions one by one. Where those are too many,
//! [`Versions::search`] looks for some that differ, or for a proof that none does.

mod proofs;
mod rules;
mod search;
#[cfg(test)]
mod tests;
mod versions;

pub use search::{Differences, Input};
pub use versions::{Difference, Version, Versions};
