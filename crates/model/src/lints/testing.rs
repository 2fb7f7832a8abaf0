//! What the tests of the lints share. Their examples are rules without a header.

use crate::findings::lint;
use crate::project::testing::document;
use crate::text::{Diagnostic, apply_edits};

const HEADER_LINE: &str = "targets, factors\n";

fn model(rules: &str) -> String {
    format!("{HEADER_LINE}{rules}\n")
}

fn findings(code: &str, rules: &str) -> Vec<Diagnostic> {
    let mut diagnostics = lint(&document(&model(rules))).swap_remove(0).diagnostics;
    diagnostics.retain(|diagnostic| diagnostic.code.name == code);
    diagnostics
}

/// The messages of one lint.
pub fn messages(code: &str, rules: &str) -> Vec<String> {
    findings(code, rules)
        .into_iter()
        .map(|diagnostic| diagnostic.message)
        .collect()
}

/// The rules after the first fix of one lint.
pub fn fixed(code: &str, rules: &str) -> String {
    let text = apply_edits(&model(rules), &findings(code, rules)[0].fixes[0].edits);
    text.trim_start_matches(HEADER_LINE).trim_end().to_owned()
}

/// Whether the first fix of one lint is safe.
pub fn fix_is_safe(code: &str, rules: &str) -> bool {
    findings(code, rules)[0].fixes[0].safe
}
