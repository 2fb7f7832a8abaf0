//! What the tests of several modules share.

use super::{Diagnostic, Source};

/// The line of each finding, counted from 1, and its code.
pub fn lines_and_codes(source: &Source, diagnostics: &[Diagnostic]) -> Vec<(usize, &'static str)> {
    let mut found = Vec::new();
    for diagnostic in diagnostics {
        let (line, _) = source.line_and_column(diagnostic.span.start());
        found.push((line, diagnostic.code.name));
    }
    found
}
