//! What the tests of the lints share.

use crate::findings::lint;
use crate::project::testing::document;
use crate::text::{Diagnostic, apply_edits};

fn found(code: &str, rules: &str) -> (String, Vec<Diagnostic>) {
    let document = document(&format!("targets, factors\n{rules}\n"));
    let mut diagnostics = lint(&document).swap_remove(0).diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.code.name == code);
    (document.source().text.clone(), diagnostics)
}

/// The messages of one lint on some rules, which need no header.
pub fn messages(code: &str, rules: &str) -> Vec<String> {
    found(code, rules)
        .1
        .into_iter()
        .map(|diagnostic| diagnostic.message)
        .collect()
}

/// The rules after the first fix of one lint, and whether that fix is safe.
pub fn fixed(code: &str, rules: &str) -> (String, bool) {
    let (text, diagnostics) = found(code, rules);
    let fix = &diagnostics[0].fixes[0];
    (
        apply_edits(&text, &fix.edits)
            .trim_start_matches("targets, factors\n")
            .trim_end()
            .to_owned(),
        fix.safe,
    )
}
