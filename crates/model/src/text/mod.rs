//! What every kind of document shares: spans, lines, names, edits and diagnostics.

mod diagnostic;
mod edit;
mod lines;
pub mod names;
mod source;
mod span;
#[cfg(test)]
pub(crate) mod testing;
mod wording;

pub use diagnostic::{Code, Diagnostic, Fix, Related, Severity};
pub use edit::{Edit, apply_edits};
pub use lines::{Columns, LineIndex, lines};
pub use source::{NOT_TEXT, Source};
pub use span::Span;
pub use wording::{listed, plural, quoted};
