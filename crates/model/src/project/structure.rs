//! Gathers the findings of the single lines, and checks that there is one header, above the rules.

use super::Project;
use super::codes::{BAD_HEADER, MISSING_HEADER};
use crate::syntax::{HEADER, Statement};
use crate::text::{Diagnostic, Edit, Span, quoted};

impl Project {
    pub(super) fn read_structure(&mut self) {
        let mut first_rule = None;
        // Prose above the header parses as a broken rule, but does not make the header late.
        let mut has_named_rule = false;
        let mut has_header = false;
        for (number, line) in self.lines.iter().enumerate() {
            if let Statement::Rule(rule) = &line.statement
                && rule.resembles_header
                && !has_header
                && first_rule.is_none()
            {
                // What the parser found wrong with it as a rule does not apply.
                self.diagnostics
                    .push(self.mistyped_header(self.locate(number, rule.span)));
                self.header = Some(number);
                has_header = true;
                continue;
            }

            let line_start = self.source.line_span(number).start();
            for diagnostic in &line.diagnostics {
                self.diagnostics
                    .push(diagnostic.clone().shifted(line_start));
            }
            match &line.statement {
                Statement::Header(span) => {
                    if has_header {
                        let message = "A model has one header, and this is a second.";
                        self.diagnostics
                            .push(self.misplaced_header(number, *span, message));
                    } else if has_named_rule {
                        let message = "The header must come before the first rule.";
                        self.diagnostics
                            .push(self.misplaced_header(number, *span, message));
                    } else {
                        self.header = Some(number);
                    }
                    has_header = true;
                }
                Statement::Rule(rule) => {
                    first_rule.get_or_insert(number);
                    has_named_rule |= rule.target.is_some();
                    self.rules_are_sound &= rule.body.is_some();
                }
                Statement::Blank | Statement::Directive(_) => {}
            }
        }
        if !has_header && let Some(first_rule) = first_rule {
            self.diagnostics.push(self.missing_header(first_rule));
        }
        self.use_own_line_end_in_fixes();
    }

    fn mistyped_header(&self, span: Span) -> Diagnostic {
        let written = quoted(span.of(&self.source.text));
        let message =
            format!("{written} is not the header that BoolNet expects: write `{HEADER}`.");
        BAD_HEADER
            .at(span, message)
            .with_safe_fix(format!("Write `{HEADER}`"), [Edit::replace(span, HEADER)])
    }

    fn misplaced_header(&self, line: usize, span: Span, message: &str) -> Diagnostic {
        BAD_HEADER
            .at(self.locate(line, span), message)
            .with_safe_fix("Remove this header", [self.remove_line(line)])
    }

    fn missing_header(&self, first_rule: usize) -> Diagnostic {
        let message = format!("BoolNet needs the header `{HEADER}` before the first rule.");
        MISSING_HEADER
            .at(self.code_span(first_rule), message)
            .with_safe_fix("Add the header", [self.add_header(first_rule)])
    }

    /// The parser sees one line, so a fix that splits it cannot know the file's line end.
    fn use_own_line_end_in_fixes(&mut self) {
        for diagnostic in &mut self.diagnostics {
            for edit in diagnostic.fixes.iter_mut().flat_map(|fix| &mut fix.edits) {
                if edit.text == "\n" {
                    edit.text = self.source.line_end().to_owned();
                }
            }
        }
    }
}
