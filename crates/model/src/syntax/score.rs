//! The sum on a `score` line.

use chumsky::prelude::*;

use super::lexer::{Kind, Token, is_decimal};
use super::token_parsers::{Errors, token_where, word};
use super::tree::ScoreTerm;
use crate::text::Span;

/// `A + 2*B - C + 1`. The tokens must come from [`split_at_signs`].
pub(super) fn sum<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<ScoreTerm>, Errors<'a>> {
    let sign = word(text, &["+", "-"], "`+` or `-`");
    let number = token_where("a number", |token| is_decimal(token.span.of(text)));
    let node = token_where("a node", |token| is_node(text, token));
    let times_node = word(text, &["*"], "`*`").ignore_then(node.clone());
    let weighted = number.then(times_node.or_not()).map(|(number, node)| {
        let weight = number.of(text).parse().expect("a decimal number");
        ScoreTerm { weight, node }
    });
    let plain = node.map(|node| ScoreTerm {
        weight: 1.0,
        node: Some(node),
    });
    let term = weighted.or(plain);

    let first = sign.clone().or_not().then(term.clone());
    let later = sign.map(Some).then(term).repeated().collect::<Vec<_>>();
    first.then(later).map(|(first, later)| {
        let mut terms = Vec::new();
        for (sign, mut term) in std::iter::once(first).chain(later) {
            if sign.is_some_and(|sign| sign.of(text) == "-") {
                term.weight = -term.weight;
            }
            terms.push(term);
        }
        terms
    })
}

/// Whether a token of a sum stands for a node, be its name legal or not.
pub(super) fn is_node(text: &str, token: &Token) -> bool {
    token.kind == Kind::Word && !is_decimal(token.span.of(text))
}

/// Elsewhere `A-B` is one word, so that a name such as `NF-kB` is reported whole. After the colon
/// of a score it is a difference.
pub(super) fn split_at_signs(text: &str, tokens: &[Token]) -> Vec<Token> {
    let mut split = Vec::with_capacity(tokens.len());
    let mut is_in_sum = false;
    for &token in tokens {
        if is_in_sum && token.kind == Kind::Word {
            split_word(text, token.span, &mut split);
        } else {
            split.push(token);
        }
        is_in_sum |= token.kind == Kind::Colon;
    }
    split
}

fn split_word(text: &str, word: Span, split: &mut Vec<Token>) {
    let mut push = |kind, start, end| {
        if start < end {
            let span = Span::new(start, end);
            split.push(Token { kind, span });
        }
    };
    let mut start = word.start();
    for (index, _) in word.of(text).match_indices(['+', '-']) {
        let sign = word.start() + index;
        let is_in_exponent = text[start..sign]
            .strip_suffix(['e', 'E'])
            .is_some_and(is_decimal);
        if !is_in_exponent {
            push(Kind::Word, start, sign);
            push(Kind::Unknown, sign, sign + 1);
            start = sign + 1;
        }
    }
    push(Kind::Word, start, word.end());
}
