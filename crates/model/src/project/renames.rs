//! Decides which fixes of illegal names are safe, which takes the whole model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use crate::syntax::codes::ILLEGAL_NAME;
use crate::text::Diagnostic;

impl Project {
    /// A rename is safe unless it merges two names, or the word may be no name at all: without a
    /// rule of its own, `A-B` may mean `A & !B`.
    pub(super) fn mark_safe_renames(&mut self) {
        let text = self.source.text.as_str();
        let mut old_names_by_new: FxHashMap<String, FxHashSet<&str>> = FxHashMap::default();
        let mut names_with_a_rule = FxHashSet::default();
        for diagnostic in &self.diagnostics {
            let Some(new_name) = proposed_name(diagnostic) else {
                continue;
            };
            let old_name = diagnostic.span.of(text);
            old_names_by_new
                .entry(new_name.to_owned())
                .or_default()
                .insert(old_name);
            let line = self.source.lines.line_of(diagnostic.span.start());
            if self.code_span(line).start() == diagnostic.span.start() {
                names_with_a_rule.insert(old_name);
            }
        }
        if old_names_by_new.is_empty() {
            return;
        }

        let mut legal_names = FxHashSet::default();
        for (number, line) in self.lines.iter().enumerate() {
            for span in &line.mentions {
                legal_names.insert(span.of(self.source.line(number)));
            }
        }
        for diagnostic in &mut self.diagnostics {
            let Some(new_name) = proposed_name(diagnostic) else {
                continue;
            };
            let old_name = diagnostic.span.of(text);
            let is_surely_a_name = !reads_as_a_constant(old_name)
                && (names_with_a_rule.contains(old_name) || has_no_punctuation(old_name));
            let merges_names =
                old_names_by_new[new_name].len() > 1 || legal_names.contains(new_name);
            diagnostic.fixes[0].safe = is_surely_a_name && !merges_names;
        }
    }
}

/// The name that the fix of an `illegal-name` error writes, or `None` for any other finding.
fn proposed_name(diagnostic: &Diagnostic) -> Option<&str> {
    if diagnostic.code.name != ILLEGAL_NAME.name {
        return None;
    }
    Some(&diagnostic.fixes[0].edits[0].text)
}

/// Inside a rule such a word is no name, so it would not be renamed along with its node.
fn reads_as_a_constant(word: &str) -> bool {
    word.eq_ignore_ascii_case("true")
        || word.eq_ignore_ascii_case("false")
        || word.parse::<u8>().is_ok()
}

fn has_no_punctuation(word: &str) -> bool {
    word.chars()
        .all(|character| character.is_alphanumeric() || character == '_')
}
