//! Changes to a model's text. They keep its comments, order and line ends.

use super::Project;
use crate::syntax::{Directive, HEADER};
use crate::text::{Edit, Span};
use bnet_engine::network::NodeId;

impl Project {
    /// Adds lines below `line`.
    pub fn insert_below<S: AsRef<str>>(
        &self,
        line: usize,
        new_lines: impl IntoIterator<Item = S>,
    ) -> Edit {
        let line_end = self.source.line_end();
        let whole_line = self.source.lines.whole_line(line);
        let mut text = String::new();
        let lacks_line_end = whole_line == self.source.line_span(line);
        if lacks_line_end && !whole_line.range().is_empty() {
            text.push_str(line_end);
        }
        for new_line in new_lines {
            text.push_str(new_line.as_ref());
            text.push_str(line_end);
        }
        Edit::insert(whole_line.end(), text)
    }

    /// Adds lines at the end of the model.
    pub fn append<S: AsRef<str>>(&self, new_lines: impl IntoIterator<Item = S>) -> Edit {
        self.insert_below(self.lines.len() - 1, new_lines)
    }

    /// Removes a line, but not its comment.
    pub fn remove_line(&self, line: usize) -> Edit {
        let Some(comment) = self.lines[line].comment else {
            return Edit::delete(self.source.lines.whole_line(line));
        };
        let code = self.code_span(line);
        let comment = self.locate(line, comment);
        if comment.of(&self.source.text).starts_with("#@") {
            // Left at the start of the line, this comment would become a directive.
            return Edit::replace(code, "#");
        }
        Edit::delete(Span::new(code.start(), comment.start()))
    }

    /// Replaces the expressions of the nodes that have a rule, and adds rules for the others below
    /// the last one.
    pub fn write_rules(&self, rules: impl IntoIterator<Item = (NodeId, String)>) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut new_lines = Vec::new();
        for (node, expression) in rules {
            let whole_rule = format!("{}, {expression}", self.network.name(node));
            let Some(line) = self.node(node).rule_line else {
                new_lines.push(whole_rule);
                continue;
            };
            match self.body(node) {
                Some(body) => edits.push(Edit::replace(self.locate(line, body.span()), expression)),
                None => edits.push(Edit::replace(self.code_span(line), whole_rule)),
            }
        }
        if new_lines.is_empty() {
            return edits;
        }

        let last_rule = (0..self.lines.len()).rfind(|&line| self.rule_on(line).is_some());
        if let Some(line) = last_rule.or(self.header) {
            edits.push(self.insert_below(line, new_lines));
        } else {
            new_lines.insert(0, HEADER.to_owned());
            edits.push(self.append(new_lines));
        }
        edits
    }

    /// Gives a setting a value, where it is set already or else on a new line.
    pub fn write_setting(&self, name: &str, value: &str) -> Edit {
        let Some(old_value) = self.last_value_of_setting(name) else {
            return self.append([format!("#@ set {name}={}", quoted_if_needed(value))]);
        };
        let is_in_quotes = self.source.text[..old_value.start()].ends_with('"');
        if is_in_quotes {
            Edit::replace(old_value, value)
        } else {
            Edit::replace(old_value, quoted_if_needed(value))
        }
    }

    /// Where the value that counts is written, without its quotes.
    fn last_value_of_setting(&self, name: &str) -> Option<Span> {
        for (line, directive) in self.directives().rev() {
            let text = self.source.line(line);
            if let Directive::Set(pairs) = directive
                && let Some(pair) = pairs.iter().rfind(|pair| pair.key.of(text) == name)
            {
                return Some(self.locate(line, pair.value));
            }
        }
        None
    }

    /// Adds a header above the first rule. It also goes above any `allow` line before that rule,
    /// which would otherwise come to cover the whole file.
    pub(super) fn add_header(&self, first_rule: usize) -> Edit {
        let is_allow_line =
            |&line: &usize| matches!(self.lines[line].directive(), Some(Directive::Allow(_)));
        let line = (0..first_rule).find(is_allow_line).unwrap_or(first_rule);
        let header_line = format!("{HEADER}{}", self.source.line_end());
        Edit::insert(self.source.line_span(line).start(), header_line)
    }
}

/// A setting's value as a `set` line must write it.
fn quoted_if_needed(value: &str) -> String {
    let is_plain = value
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_-.:+".contains(&byte));
    if is_plain && !value.is_empty() {
        value.to_owned()
    } else {
        format!("\"{value}\"")
    }
}
