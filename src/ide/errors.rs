//! The refusal to work on files that have errors.

use std::sync::Arc;

use bnet_model::text::{Diagnostic, Source};

/// Names the first error with its file and line, since that file may not be open.
pub fn first_error<'a>(
    files: impl IntoIterator<Item = (&'a Arc<Source>, &'a [Diagnostic])>,
) -> Option<String> {
    for (source, diagnostics) in files {
        let Some(error) = diagnostics.iter().find(|found| found.is_error()) else {
            continue;
        };
        let (line, _) = source.line_and_column(error.span.start());
        let name = source.path.file_name().unwrap_or_default().display();
        return Some(format!(
            "Fix the error on line {line} of {name} first. {}",
            error.message
        ));
    }
    None
}
