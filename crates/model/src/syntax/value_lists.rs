//! The lists that give nodes values: pins, the values of a state, starts and rates.

use chumsky::prelude::*;

use super::lexer::{Kind, Token, is_decimal, is_number, kind_at};
use super::token_parsers::{Errors, list, token, token_where, word};
use super::tree::{Assignment, PhenotypeSyntax, PhenotypeValue, PinSyntax, RateValue, StartValue};
use crate::text::Span;
use bnet_engine::logic::Direction;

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

/// `(A=1, B=0) or (A=0, B=~)`.
pub(super) fn phenotypes<'a>(
    text: &'a str,
) -> impl Parser<'a, &'a [Token], Vec<PhenotypeSyntax>, Errors<'a>> {
    let level_or_wave = token_where("`0`, `1` or `~`", |token| {
        token.span.of(text) == "~" || is_level(token.span.of(text))
    });
    let value = token(Kind::Word, "a node")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(level_or_wave)
        .map(|(node, value)| match value.of(text) {
            "~" => PhenotypeValue::Oscillating(node),
            _ => PhenotypeValue::Steady(new_assignment(text, node, value)),
        });
    group((
        token(Kind::Open, "`(`"),
        list(value),
        token(Kind::Close, "`)`"),
    ))
    .map(|(open, values, close)| PhenotypeSyntax {
        span: open.to(close),
        values,
    })
    .separated_by(word(text, &["or"], "`or`"))
    .at_least(1)
    .collect()
}

/// `up=2, down=0.5`.
pub(super) fn rate_values<'a>(
    text: &'a str,
) -> impl Parser<'a, &'a [Token], Vec<RateValue>, Errors<'a>> {
    let number = token_where("a number above 0, such as `0.5`", |token| {
        is_decimal(token.span.of(text))
    });
    let value = word(text, &["up", "down"], "`up` or `down`")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(number)
        .map(|(key, number)| RateValue {
            span: key.to(number),
            direction: match key.of(text) {
                "up" => Direction::Raises,
                _ => Direction::Lowers,
            },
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
