//! Gathers what each line found, and checks the header's place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Project;
use super::codes::{BAD_HEADER, MISSING_HEADER};
use crate::syntax::codes::ILLEGAL_NAME;
use crate::syntax::{HEADER, Statement};
use crate::text::{Edit, Span, quoted};

impl Project {
    pub(super) fn read_structure(&mut self) {
        let (mut first_rule, mut has_named_rule, mut has_header) = (None, false, false);
        for (number, line) in self.lines.iter().enumerate() {
            let (text, start) = (
                self.source.line(number),
                self.source.line_span(number).start(),
            );
            self.diagnostics.extend(
                line.diagnostics
                    .iter()
                    .map(|diagnostic| diagnostic.clone().shifted(start)),
            );
            match &line.statement {
                Statement::Header(span) if has_header || has_named_rule => {
                    let message = match has_header {
                        true => "A model has one header, and this is a second.",
                        false => "The header must come before the first rule.",
                    };
                    let error = BAD_HEADER.at(span.shifted(start), message);
                    let removal = self.remove_line(number);
                    self.diagnostics
                        .push(error.with_safe_fix("Remove this header", [removal]));
                    has_header = true;
                }
                Statement::Header(_) => (self.header, has_header) = (Some(number), true),
                Statement::Rule(rule)
                    if rule.resembles_header && !has_header && first_rule.is_none() =>
                {
                    (self.header, has_header) = (Some(number), true);
                    let span = rule.span.shifted(start);
                    self.diagnostics.retain(|other| other.span.start() < start);
                    let message = format!(
                        "{} is not the header that BoolNet expects: write `{HEADER}`.",
                        quoted(rule.span.of(text))
                    );
                    let fix = [Edit::replace(span, HEADER)];
                    self.diagnostics.push(
                        BAD_HEADER
                            .at(span, message)
                            .with_safe_fix(format!("Write `{HEADER}`"), fix),
                    );
                }
                Statement::Rule(rule) => {
                    first_rule.get_or_insert(number);
                    has_named_rule |= rule.target.is_some();
                    self.rules_are_sound &= rule.body.is_some();
                }
                Statement::Blank | Statement::Directive(_) => {}
            }
        }
        if let Some(number) = first_rule.filter(|_| !has_header) {
            let warning = MISSING_HEADER.at(
                self.code_span(number),
                format!("BoolNet needs the header `{HEADER}` before the first rule."),
            );
            self.diagnostics
                .push(warning.with_safe_fix("Add the header", [self.add_header(number)]));
        }
        let edits = self
            .diagnostics
            .iter_mut()
            .flat_map(|diagnostic| &mut diagnostic.fixes)
            .flat_map(|fix| &mut fix.edits);
        edits
            .filter(|edit| edit.text == "\n")
            .for_each(|edit| edit.text = self.source.line_end().to_owned());
        self.trust_unambiguous_renames();
    }

    /// Mapping an illegal name is safe unless it merges two names, or it may be no name at all: without a rule of its own,
    /// `A-B` may mean `A & !B`.
    fn trust_unambiguous_renames(&mut self) {
        let text = self.source.text.as_str();
        let mut spellings: FxHashMap<String, FxHashSet<&str>> = FxHashMap::default();
        for diagnostic in self
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code.name == ILLEGAL_NAME.name)
        {
            spellings
                .entry(diagnostic.fixes[0].edits[0].text.clone())
                .or_default()
                .insert(diagnostic.span.of(text));
        }
        if spellings.is_empty() {
            return;
        }
        let mentions = self
            .lines
            .iter()
            .enumerate()
            .flat_map(|(number, line)| line.mentions.iter().map(move |&span| (number, span)));
        let legal: FxHashSet<&str> = mentions
            .map(|(number, span)| span.of(self.source.line(number)))
            .collect();
        let starts_line = |span: Span| {
            self.code_span(self.source.lines.line_of(span.start()))
                .start()
                == span.start()
        };
        let illegal = self
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.code.name == ILLEGAL_NAME.name);
        let ruled: FxHashSet<&str> = illegal
            .filter(|found| starts_line(found.span))
            .map(|found| found.span.of(text))
            .collect();
        for diagnostic in self
            .diagnostics
            .iter_mut()
            .filter(|diagnostic| diagnostic.code.name == ILLEGAL_NAME.name)
        {
            let name = diagnostic.span.of(text);
            // Inside a rule, `True` is the constant, and would not be renamed with its node.
            let is_constant = name.eq_ignore_ascii_case("true")
                || name.eq_ignore_ascii_case("false")
                || name.parse::<u8>().is_ok();
            let is_name = !is_constant
                && (ruled.contains(name)
                    || name
                        .chars()
                        .all(|letter| letter.is_alphanumeric() || letter == '_'));
            let fix = &mut diagnostic.fixes[0];
            let mapped = fix.edits[0].text.as_str();
            fix.safe = is_name && spellings[mapped].len() == 1 && !legal.contains(mapped);
        }
    }
}
