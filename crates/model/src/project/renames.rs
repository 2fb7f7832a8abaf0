//! Decides which fixes of illegal names and of other tools' lines are safe. That takes the whole
//! model.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use crate::syntax::codes::{FOREIGN_SYNTAX, ILLEGAL_NAME};
use crate::syntax::{terms_of_sum, tokens};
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

            // `A+B` is an or if both are nodes, and it is no node itself.
            if let Some(terms) = terms_of_sum(old_name) {
                diagnostic.fixes[1].safe = !names_with_a_rule.contains(old_name)
                    && terms.iter().all(|term| legal_names.contains(term));
            }
        }
    }

    /// `A = 1` beside another line for `A` is a start, and `Author: Smith` is a note. Neither may
    /// become a rule unless the user asks for it.
    pub(super) fn mark_doubtful_translations(&mut self) {
        if !self
            .diagnostics
            .iter()
            .any(|found| *found.code == FOREIGN_SYNTAX)
        {
            return;
        }
        let mut mention_counts: FxHashMap<&str, usize> = FxHashMap::default();
        let mut rule_counts: FxHashMap<&str, usize> = FxHashMap::default();
        for (number, line) in self.lines.iter().enumerate() {
            let text = self.source.line(number);
            for span in &line.mentions {
                *mention_counts.entry(span.of(text)).or_default() += 1;
            }
            if line.rule().is_some()
                && let Some(target) = tokens(text).next()
            {
                *rule_counts.entry(target.span.of(text)).or_default() += 1;
            }
        }
        for diagnostic in &mut self.diagnostics {
            if *diagnostic.code != FOREIGN_SYNTAX {
                continue;
            }
            let number = self.source.lines.line_of(diagnostic.span.start());
            let Some(rule) = self.lines[number].rule() else {
                continue;
            };
            let code = rule.span.of(self.source.line(number));
            let words: Vec<&str> = tokens(code).map(|token| token.span.of(code)).collect();
            let is_unused = |name| mention_counts.get(name).is_none_or(|&count| count == 1);
            let is_doubtful = match words[..] {
                [target, "=", "0" | "1"] => rule_counts[target] > 1,
                [target, ":", value] => is_unused(target) && is_unused(value),
                _ => false,
            };
            if is_doubtful {
                for fix in &mut diagnostic.fixes {
                    fix.safe = false;
                }
            }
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
