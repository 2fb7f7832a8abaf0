//! The formatter. It changes blanks only, and leaves a line with an error as it is.

use std::sync::Arc;

use super::{Directive, Kind, Line, Statement, Token, tokens};
use crate::text::{Edit, Source, Span};

/// One edit for each line that changes, and a final line end if it is missing.
pub fn format(source: &Source, lines: &[Arc<Line>]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (number, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.has_error())
    {
        let formatted = format_line(source.line(number), line);
        if formatted != source.line(number) {
            edits.push(Edit::replace(source.line_span(number), formatted));
        }
    }
    if !source
        .line(lines.len() - 1)
        .trim_matches([' ', '\t'])
        .is_empty()
    {
        edits.push(Edit::insert(source.text.len(), source.line_end()));
    }
    edits
}

fn format_line(text: &str, line: &Line) -> String {
    // Indenting may lay out a comment, and the blanks in a setting's value are part of it.
    let is_verbatim = |gap: Span| match (&line.statement, line.directive()) {
        (Statement::Blank, _) => true,
        (_, Some(Directive::Set(settings))) => settings
            .iter()
            .any(|(_, value)| value.start() < gap.start() && gap.end() < value.end()),
        _ => false,
    };
    let mut formatted = String::with_capacity(text.len());
    let mut previous: Option<Token> = None;
    for (index, token) in tokens(text).enumerate() {
        let gap = Span::new(
            previous.map_or(0, |previous| previous.span.end()),
            token.span.start(),
        );
        // In `expect all (A | B)` the word before the bracket is no function.
        let follows_quantifier = index == 3 && line.directive().is_some();
        formatted.push_str(match (previous.map(|previous| previous.kind), token.kind) {
            _ if is_verbatim(gap) => gap.of(text),
            (None, _) => "",
            (Some(_), Kind::Comment) => "  ",
            (Some(Kind::Word), Kind::Open) if !follows_quantifier => "",
            (Some(Kind::Not | Kind::Open | Kind::Equals), _) => "",
            (_, Kind::Close | Kind::Comma | Kind::Equals | Kind::Colon) => "",
            _ => " ",
        });
        formatted.push_str(token.span.of(text));
        previous = Some(token);
    }
    formatted.truncate(formatted.trim_end_matches([' ', '\t']).len());
    formatted
}
