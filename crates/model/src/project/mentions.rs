//! Where a model names its nodes.

use super::Project;
use crate::syntax::Directive;
use crate::text::Span;

impl Project {
    /// The names of nodes on a line, each with its place in the file.
    pub fn names_on_line(&self, line: usize) -> impl Iterator<Item = (&str, Span)> {
        let text = self.source.line(line);
        // A mistyped header parses as a rule, but its words are no nodes.
        let mentions: &[Span] = if self.header == Some(line) {
            &[]
        } else {
            &self.lines[line].mentions
        };
        let spans = mentions
            .iter()
            .copied()
            .chain(self.names_in_update_blocks(line));
        spans.map(move |span| (span.of(text), self.locate(line, span)))
    }

    /// The names in a setting such as `update=block:A+B/C`, which the parser takes as one value.
    fn names_in_update_blocks(&self, line: usize) -> Vec<Span> {
        let mut names = Vec::new();
        let Some(Directive::Set(pairs)) = self.lines[line].directive() else {
            return names;
        };
        let text = self.source.line(line);
        for pair in pairs {
            if let Some(blocks) = pair.value.of(text).strip_prefix("block:") {
                for name in blocks.split(['+', '/']) {
                    names.push(Span::within(text, name.trim()));
                }
            }
        }
        names
    }
}
