//! The lists that give nodes values: pins, the values of a state, and starts.

use chumsky::prelude::*;

use super::lexer::{Kind, Token, is_number, kind_at};
use super::token_parsers::{Errors, list, token, token_where};
use super::tree::{Assignment, PinSyntax, StartValue};
use crate::text::Span;

/// On an `initial` line, this word stands for every node that the line does not name.
pub const OTHERS: &str = "others";

/// Whether `name=` stands at `index`.
pub(super) fn starts_assignment(tokens: &[Token], index: usize) -> bool {
    kind_at(tokens, index) == Some(Kind::Word) && kind_at(tokens, index + 1) == Some(Kind::Equals)
}

/// `NAME:`. An error says that it expected `label`.
pub(super) fn name_and_colon<'a>(
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> {
    token(Kind::Word, label).then_ignore(token(Kind::Colon, "`:`"))
}

/// `A=1, B=0`.
pub(super) fn assignments<'a>(
    text: &'a str,
) -> impl Parser<'a, &'a [Token], Vec<Assignment>, Errors<'a>> {
    let assignment = token(Kind::Word, "a node")
        .then(equals_level(text))
        .map(|(node, level)| new_assignment(text, node, level));
    list(assignment)
}

/// `A=1, starved`.
pub(super) fn pins<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<PinSyntax>, Errors<'a>> {
    let pin = token(Kind::Word, "a node or a condition")
        .then(equals_level(text).or_not())
        .map(|(name, level)| match level {
            Some(level) => PinSyntax::Value(new_assignment(text, name, level)),
            None => PinSyntax::Condition(name),
        });
    list(pin)
}

/// `A=1, B=0.2, others=0`.
pub(super) fn start_values<'a>(
    text: &'a str,
) -> impl Parser<'a, &'a [Token], Vec<StartValue>, Errors<'a>> {
    let number = token_where("a number from 0 to 1, such as `0.2`", |token| {
        is_decimal(token.span.of(text))
    });
    let value = token(Kind::Word, "a node")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(number)
        .map(|(name, number)| StartValue {
            span: name.to(number),
            node: Some(name).filter(|name| name.of(text) != OTHERS),
            number: number.of(text).parse().expect("a decimal number"),
        });
    list(value)
}

/// `=1`. Whether the node has so many levels is known only once the whole model is read.
fn equals_level<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> {
    let level = token_where("`0` or `1`", |token| is_level(token.span.of(text)));
    token(Kind::Equals, "`=`").ignore_then(level)
}

fn new_assignment(text: &str, node: Span, level: Span) -> Assignment {
    Assignment {
        span: node.to(level),
        node,
        // A number too large to hold is above every node's highest level all the same.
        level: level.of(text).parse().unwrap_or(usize::MAX),
    }
}

/// A whole number without zeros in front.
fn is_level(word: &str) -> bool {
    is_number(word) && (word == "0" || !word.starts_with('0'))
}

/// `1`, `0.25` or `1e-3`.
fn is_decimal(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit()) && word.parse::<f64>().is_ok()
}
