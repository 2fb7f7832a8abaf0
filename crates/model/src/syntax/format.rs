//! The formatter. It changes blanks only, and leaves a line with an error as it is.

use std::sync::Arc;

use super::lexer::{BLANKS, Kind, Token, tokens};
use super::score::split_at_signs;
use super::tree::{ClaimSyntax, Directive, Line, Statement};
use crate::text::{Edit, Source, Span};

/// One edit for each line that changes, and a final line end if it is missing.
pub fn format(source: &Source, lines: &[Arc<Line>]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        if line.has_error() {
            continue;
        }
        let text = source.line(number);
        let formatted = format_line(text, line);
        if formatted != text {
            edits.push(Edit::replace(source.line_span(number), formatted));
        }
    }
    let last_line = source.line(lines.len() - 1);
    if !last_line.trim_matches(BLANKS).is_empty() {
        edits.push(Edit::insert(source.text.len(), source.line_end()));
    }
    edits
}

fn format_line(text: &str, line: &Line) -> String {
    if let Some(Directive::Score { .. }) = line.directive() {
        return format_score_line(text);
    }
    let mut formatted = String::with_capacity(text.len());
    let mut previous: Option<Token> = None;
    for (index, token) in tokens(text).enumerate() {
        let gap_start = previous.map_or(0, |previous| previous.span.end());
        let gap = Span::new(gap_start, token.span.start());
        if must_keep_blanks(line, gap) {
            formatted.push_str(gap.of(text));
        } else if token.kind == Kind::Open
            && previous.is_some_and(|previous| previous.kind == Kind::Word)
            && follows_keyword(line, index)
        {
            formatted.push(' ');
        } else if let Some(previous) = previous {
            formatted.push_str(blanks_between(previous.kind, token.kind));
        }
        formatted.push_str(token.span.of(text));
        previous = Some(token);
    }
    formatted.truncate(formatted.trim_end_matches(BLANKS).len());
    formatted
}

/// Whether a word before the bracket at `index` is no function, as in `#@ expect all (A | B)`.
fn follows_keyword(line: &Line, index: usize) -> bool {
    match line.directive() {
        Some(Directive::Check { claim, .. }) => match claim {
            ClaimSyntax::Expect(..) => index == 3,
            ClaimSyntax::Phenotypes(_) => true,
            _ => false,
        },
        _ => false,
    }
}

/// `#@ score NAME: -A + 2*B`.
fn format_score_line(text: &str) -> String {
    let tokens: Vec<Token> = tokens(text).collect();
    let mut formatted = String::with_capacity(text.len());
    let mut previous: Option<Token> = None;
    for token in split_at_signs(text, &tokens) {
        let word = token.span.of(text);
        let is_tight = word == "*"
            || formatted.ends_with('*')
            || formatted.ends_with(": -")
            || formatted.ends_with(": +");
        if !is_tight && let Some(previous) = previous {
            formatted.push_str(blanks_between(previous.kind, token.kind));
        }
        formatted.push_str(word);
        previous = Some(token);
    }
    formatted.trim_end_matches(BLANKS).to_owned()
}

/// An indent may lay out a comment, and the blanks inside a setting's value are part of it.
fn must_keep_blanks(line: &Line, gap: Span) -> bool {
    if let Some(Directive::Set(pairs)) = line.directive() {
        return pairs
            .iter()
            .any(|pair| pair.value.start() < gap.start() && gap.end() < pair.value.end());
    }
    matches!(line.statement, Statement::Blank)
}

fn blanks_between(left: Kind, right: Kind) -> &'static str {
    match (left, right) {
        (_, Kind::Comment) => "  ",
        (Kind::Word, Kind::Open) => "",
        (Kind::Not | Kind::Open | Kind::Equals, _) => "",
        (_, Kind::Close | Kind::Comma | Kind::Equals | Kind::Colon) => "",
        _ => " ",
    }
}
