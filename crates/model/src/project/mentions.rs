//! Where a model names its nodes.

use super::Project;
use crate::syntax::Directive;
use crate::text::Span;

impl Project {
    /// The names of nodes on a line, each with its place in the file.
    pub fn names_on_line(&self, line: usize) -> impl Iterator<Item = (&str, Span)> {
        let text = self.source.line(line);
        let mentions = if self.header == Some(line) {
            &[][..]
        } else {
            &self.lines[line].mentions
        };
        let settings = if let Some(Directive::Set(pairs)) = self.lines[line].directive() {
            &pairs[..]
        } else {
            &[]
        };
        let blocks = settings
            .iter()
            .filter_map(move |(_, value)| value.of(text).strip_prefix("block:"));
        let in_blocks = blocks
            .flat_map(|blocks| blocks.split(['+', '/']))
            .map(move |name| Span::within(text, name.trim()));
        mentions
            .iter()
            .copied()
            .chain(in_blocks)
            .map(move |span| (span.of(text), self.locate(line, span)))
    }
}
