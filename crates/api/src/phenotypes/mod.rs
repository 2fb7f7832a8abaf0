//! What the outputs do under each condition, as a table, as checks, and across two versions.
//!
//! `conditions` says which rows there are, and `table` and `diff` fill them. `merge` and `cells`
//! make them short enough to read.

mod cells;
mod conditions;
mod conditions_file;
mod data;
mod diff;
mod heat_map;
mod merge;
mod page;
mod record;
mod table;
#[cfg(test)]
mod tests;

pub use conditions::ConditionOptions;
pub use diff::{Diff, DiffQuestion};
pub use table::{PhenotypeRow, Phenotypes, PhenotypesQuestion};
