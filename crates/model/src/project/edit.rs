//! Changes to a model's text. They keep its comments, order and line ends.

use super::Project;
use crate::syntax::{Directive, HEADER};
use crate::text::{Edit, Span};
use bnet_engine::network::NodeId;

impl Project {
    /// New lines below `line`.
    pub fn insert_below<S: AsRef<str>>(
        &self,
        line: usize,
        new_lines: impl IntoIterator<Item = S>,
    ) -> Edit {
        let (end, whole) = (self.source.line_end(), self.source.lines.whole_line(line));
        let lacks_end = whole == self.source.line_span(line) && !whole.range().is_empty();
        let mut text = if lacks_end {
            end.to_owned()
        } else {
            String::new()
        };
        new_lines
            .into_iter()
            .for_each(|new_line| text.extend([new_line.as_ref(), end]));
        Edit::insert(whole.end(), text)
    }

    /// New lines at the end of the model.
    pub fn append<S: AsRef<str>>(&self, new_lines: impl IntoIterator<Item = S>) -> Edit {
        self.insert_below(self.lines.len() - 1, new_lines)
    }

    /// Removes a line, but not its comment.
    pub fn remove_line(&self, line: usize) -> Edit {
        Edit::delete(match self.lines[line].comment {
            // A bare `#@ ...` would turn from a comment into a directive.
            Some(comment) if comment.of(self.source.line(line)).starts_with("#@") => {
                return Edit::replace(self.code_span(line), "#");
            }
            Some(comment) => Span::new(
                self.code_span(line).start(),
                self.locate(line, comment).start(),
            ),
            None => self.source.lines.whole_line(line),
        })
    }

    /// Replaces the expressions of nodes that have a rule, and adds rules for the others below the last one.
    pub fn write_rules(&self, rules: impl IntoIterator<Item = (NodeId, String)>) -> Vec<Edit> {
        let (mut edits, mut new_lines) = (Vec::new(), Vec::new());
        for (node, expression) in rules {
            let rule = format!("{}, {expression}", self.network.name(node));
            match (self.node(node).rule_line, self.body(node)) {
                (Some(line), Some(body)) => {
                    edits.push(Edit::replace(self.locate(line, body.span()), expression))
                }
                (Some(line), None) => edits.push(Edit::replace(self.code_span(line), rule)),
                (None, _) => new_lines.push(rule),
            }
        }
        if !new_lines.is_empty() {
            let last_rule = (0..self.lines.len()).rfind(|&line| self.rule_on(line).is_some());
            edits.push(match last_rule.or(self.header) {
                Some(line) => self.insert_below(line, new_lines),
                None => self.append([HEADER.to_owned()].into_iter().chain(new_lines)),
            });
        }
        edits
    }

    /// Gives a setting a value, where it is set already or else on a new line.
    pub fn write_setting(&self, name: &str, value: &str) -> Edit {
        let is_bare = !value.is_empty()
            && value
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-.:+".contains(&byte));
        let written = self.directives().rev().find_map(|(line, directive)| {
            let Directive::Set(pairs) = directive else {
                return None;
            };
            let &(_, value) = pairs
                .iter()
                .rfind(|(key, _)| key.of(self.source.line(line)) == name)?;
            Some(self.locate(line, value))
        });
        let in_quotes = written.is_some_and(|span| self.source.text[..span.start()].ends_with('"'));
        let value = if is_bare || in_quotes {
            value.to_owned()
        } else {
            format!("\"{value}\"")
        };
        match written {
            Some(span) => Edit::replace(span, value),
            None => self.append([format!("#@ set {name}={value}")]),
        }
    }

    /// A header above the first rule, and above the `allow` lines that belong to that rule.
    pub(super) fn add_header(&self, first_rule: usize) -> Edit {
        let first_allow = self
            .directives()
            .find(|(_, directive)| matches!(directive, Directive::Allow(_)));
        let line = first_allow.map_or(first_rule, |(line, _)| line.min(first_rule));
        Edit::insert(
            self.source.line_span(line).start(),
            [HEADER, self.source.line_end()].concat(),
        )
    }
}
