//! What every kind of document shares: spans, lines, names, edits and diagnostics.

mod diagnostic;
mod edit;
mod lines;
pub mod names;
mod source;
mod span;

pub use diagnostic::{Code, Diagnostic, Fix, Related, Severity};
pub use edit::{Edit, apply_edits};
pub use lines::{Columns, LineIndex, lines};
pub use source::{NOT_TEXT, Source};
pub use span::Span;

/// `1 node`, `2 nodes`.
pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// Users' text in backticks for a message, cut short if it is long.
pub fn quoted(text: &str) -> String {
    const MAX_CHARACTERS: usize = 120;
    let visible = |character: char| {
        if character.is_control() {
            ' '
        } else {
            character
        }
    };
    let shown: String = text.chars().take(MAX_CHARACTERS).map(visible).collect();
    format!(
        "`{shown}{}`",
        if text.chars().nth(MAX_CHARACTERS).is_some() {
            "…"
        } else {
            ""
        }
    )
}

/// `a, b, c and 4 more`.
pub fn listed<S: AsRef<str>>(items: impl IntoIterator<Item = S>, at_most: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(at_most)
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        rest => format!("{} and {rest} more", shown.join(", ")),
    }
}
