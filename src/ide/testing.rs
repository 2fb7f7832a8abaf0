//! Fixtures: an example (see [`Memory::from_example`]) in which `$0` marks the cursor.

use bnet_model::project::{Document, FileKind, Memory};
use bnet_model::text::{Diagnostic, apply_edits};

pub fn document(example: &str) -> Document {
    let files = Memory::from_example(example);
    Document::new(
        files.0[0].clone(),
        FileKind::of(&files.0[0].path),
        &files,
        None,
    )
}

/// The first file, and the cursor's offset in it.
pub fn with_cursor(example: &str) -> (Document, usize) {
    let offset = Memory::from_example(example).0[0]
        .text
        .find("$0")
        .expect("a cursor");
    (document(&example.replace("$0", "")), offset)
}

fn found(code: &str, rules: &str) -> (String, Vec<Diagnostic>) {
    let document = document(&format!("targets, factors\n{rules}\n"));
    let mut diagnostics = super::lint(&document).swap_remove(0).diagnostics;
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
