//! The `fixed` and `expect` lines.
//!
//! No word of a check is reserved: a node may be called `from`, `in` or `when`. Such a word ends an
//! expression only where a name could not stand.

use chumsky::prelude::*;

use super::codes::BAD_DIRECTIVE;
use super::expression;
use super::keywords::{KINDS_OF_CHECK, PHENOTYPES, PROBABILITY};
use super::lexer::{Kind, Token, is_decimal, is_number, kind_at};
use super::line_builder::LineBuilder;
use super::token_parsers::{Arguments, Errors, token, token_where, word};
use super::tree::{
    ClaimSyntax, Directive, Expression, PinSyntax, Probability, Quantifier, ScopeSyntax,
};
use super::value_lists::{assignments, name_and_colon, phenotypes, pins, starts_assignment};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::checks::Comparison;

/// Parses what follows `fixed`: `NAME: A=1, B=0 when C=1`.
pub(super) fn parse_fixed(arguments: &Arguments) -> Result<Directive, Diagnostic> {
    let text = arguments.text;
    let line = group((
        name_and_colon("a name for the state"),
        assignments(text),
        when_clause(text),
    ));
    let (name, values, when) = arguments.parse(line)?;
    Ok(Directive::Check {
        claim: ClaimSyntax::Fixed { name, values },
        scope: None,
        when,
    })
}

/// Parses what follows `expect`. `Ok(None)` means that the expression has an error, which has been
/// reported already.
pub(super) fn parse_expect(
    builder: &mut LineBuilder,
    arguments: &Arguments,
) -> Result<Option<Directive>, Diagnostic> {
    let text = arguments.text;
    if let Some(first) = arguments.tokens.first() {
        let word = first.span.of(text);
        if let Some(quantifier) = Quantifier::from_word(word) {
            return parse_quantified_check(builder, quantifier, arguments);
        }
        if word == PROBABILITY.text {
            return parse_probability_check(builder, arguments);
        }
        if word == PHENOTYPES.text {
            return parse_phenotype_check(arguments).map(Some);
        }
        if let Some(meant) = names::closest(word, KINDS_OF_CHECK.map(|known| known.text)) {
            let message = format!(
                "{} is no kind of check. Did you mean `{meant}`?",
                quoted(word)
            );
            let edit = Edit::replace(first.span, meant);
            let error = BAD_DIRECTIVE.at(first.span, message);
            return Err(error.with_fix(format!("Write `{meant}`"), [edit]));
        }
    }
    let line = group((count(text), scope(text), when_clause(text)));
    let (claim, scope, when) = arguments.parse(line)?;
    reject_pointless_scope(&claim, scope)?;
    Ok(Some(Directive::Check { claim, scope, when }))
}

/// Parses `all A | B from NAME when C=1`. The first token is the quantifier.
fn parse_quantified_check(
    builder: &mut LineBuilder,
    quantifier: Quantifier,
    arguments: &Arguments,
) -> Result<Option<Directive>, Diagnostic> {
    let text = arguments.text;
    let before = arguments.tokens[0].span;
    let rest = &arguments.tokens[1..];
    let (body, clause_tokens) = rest.split_at(end_of_expression(text, rest));
    let expression = parse_body(builder, body, before)?;
    let clauses = Arguments {
        text,
        tokens: clause_tokens,
        before,
        example: "#@ expect all A | B from NAME when C=1",
    };
    let (scope, when) = clauses.parse(scope(text).then(when_clause(text)))?;
    let Some(expression) = expression else {
        return Ok(None);
    };
    let claim = ClaimSyntax::Expect(quantifier, expression);
    reject_pointless_scope(&claim, scope)?;
    Ok(Some(Directive::Check { claim, scope, when }))
}

/// Parses `P(A | B) > 0.6 from NAME when C=1`.
fn parse_probability_check(
    builder: &mut LineBuilder,
    arguments: &Arguments,
) -> Result<Option<Directive>, Diagnostic> {
    const EXAMPLE: &str = "#@ expect P(A | B) > 0.6 from NAME when C=1";
    let text = arguments.text;
    let before = arguments.tokens[0].span;
    let rest = &arguments.tokens[1..];
    if kind_at(rest, 0) != Some(Kind::Open) {
        let message = format!("`P` takes an expression in brackets. Example: `{EXAMPLE}`.");
        return Err(BAD_DIRECTIVE.at(before, message));
    }
    let (body, clause_tokens) = rest.split_at(end_of_brackets(text, rest));
    let Some(expression) = parse_body(builder, body, before)? else {
        return Ok(None);
    };
    let clauses = Arguments {
        text,
        tokens: clause_tokens,
        before: body[body.len() - 1].span,
        example: EXAMPLE,
    };
    let sign = word(text, &[">", "<"], "`>` or `<`");
    let number = token_where("a number from 0 to 1, such as `0.6`", |token| {
        is_decimal(token.span.of(text))
    });
    let (sign, number, scope, when) =
        clauses.parse(group((sign, number, scope(text), when_clause(text))))?;
    let claim = ClaimSyntax::Probability {
        expression,
        comparison: match sign.of(text) {
            ">" => Comparison::Above,
            _ => Comparison::Below,
        },
        bound: Probability {
            span: number,
            value: number.of(text).parse().expect("a decimal number"),
        },
    };
    reject_pointless_scope(&claim, scope)?;
    Ok(Some(Directive::Check { claim, scope, when }))
}

/// The number of tokens through the `)` that closes the first. If that is missing, the number
/// before the comparison.
fn end_of_brackets(text: &str, tokens: &[Token]) -> usize {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.span.of(text) {
            "(" => depth += 1,
            ")" if depth == 1 => return index + 1,
            ")" => depth -= 1,
            ">" | "<" => return index,
            _ => {}
        }
    }
    tokens.len()
}

/// Parses `phenotypes (A=1, B=0) or (A=0, B=~) when C=1`.
fn parse_phenotype_check(arguments: &Arguments) -> Result<Directive, Diagnostic> {
    let text = arguments.text;
    let rest = Arguments {
        text,
        tokens: &arguments.tokens[1..],
        before: arguments.tokens[0].span,
        example: "#@ expect phenotypes (A=1, B=0) or (A=0, B=~) when C=1",
    };
    let line = group((phenotypes(text), scope(text), when_clause(text)));
    let (phenotypes, scope, when) = rest.parse(line)?;
    let claim = ClaimSyntax::Phenotypes(phenotypes);
    Ok(Directive::Check { claim, scope, when })
}

/// The expression of a check. `Ok(None)` means that its error has been reported already.
fn parse_body(
    builder: &mut LineBuilder,
    body: &[Token],
    before: Span,
) -> Result<Option<Expression>, Diagnostic> {
    if let Some(equals) = body.iter().find(|token| token.kind == Kind::Equals) {
        let message = "An expression takes no `=`: write `A` for `A=1` and `!A` for `A=0`. For a \
            node with levels, `A_b2` means level 2 or above.";
        return Err(BAD_DIRECTIVE.at(equals.span, message));
    }

    Ok(expression::parse(builder, &mut body.to_vec(), before))
}

/// The index of the `in`, `from` or `when` that ends an expression, or the number of tokens if
/// there is none.
pub fn end_of_expression(text: &str, tokens: &[Token]) -> usize {
    for (index, token) in tokens.iter().enumerate() {
        let follows_operand =
            index > 0 && matches!(tokens[index - 1].kind, Kind::Word | Kind::Close);
        // In the wrong case the word is an error either way, and the clause's message is clearer.
        let starts_clause = match token.span.of(text).to_ascii_lowercase().as_str() {
            "in" | "from" => follows_operand,
            "when" => follows_operand || starts_assignment(tokens, index + 1),
            _ => false,
        };
        if starts_clause {
            return index;
        }
    }
    tokens.len()
}

fn reject_pointless_scope(
    claim: &ClaimSyntax,
    scope: Option<ScopeSyntax>,
) -> Result<(), Diagnostic> {
    let (span, message) = match (claim, scope) {
        (ClaimSyntax::Count(..), Some(ScopeSyntax::From(name))) => (
            name,
            "Fixed points are counted whatever the start. To count what a start can reach, write \
             `attractors`.",
        ),
        (ClaimSyntax::Count(..), Some(ScopeSyntax::FixedPoints(words))) => (
            words,
            "This check counts fixed points already. Remove `in fixed points`.",
        ),
        (ClaimSyntax::Attractors(..), Some(ScopeSyntax::FixedPoints(words))) => (
            words,
            "To count the attractors that are fixed points, write `expect 2 fixed points`, with \
             your number.",
        ),
        (
            ClaimSyntax::Expect(Quantifier::Oscillating, _),
            Some(ScopeSyntax::FixedPoints(words)),
        ) => (
            words,
            "Nothing oscillates in a fixed point. Remove `in fixed points`.",
        ),
        (
            ClaimSyntax::Expect(Quantifier::Reachable | Quantifier::Unreachable, _),
            Some(ScopeSyntax::FixedPoints(words)),
        ) => (
            words,
            "This check is about every state on the way from a start. Write `from NAME` in place \
             of `in fixed points`.",
        ),
        (ClaimSyntax::Probability { .. }, Some(ScopeSyntax::FixedPoints(words))) => (
            words,
            "A probability counts every cell, wherever it ends. Remove `in fixed points`.",
        ),
        _ => return Ok(()),
    };
    Err(BAD_DIRECTIVE.at(span, message))
}

/// `3 fixed points` or `3 attractors`.
fn count<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], ClaimSyntax, Errors<'a>> {
    // A line gets here when it has no quantifier, so the error offers those too.
    let number = token_where(
        "`all`, `some`, `no`, `oscillating`, `reachable`, `unreachable`, `phenotypes`, `P` or a \
         number",
        |token| is_number(token.span.of(text)),
    );
    let attractors = word(text, &["attractor", "attractors"], "`attractors`");
    number
        .then(attractors.or(fixed_points(text)))
        .map(|(number, noun)| {
            let value = number.of(text).parse().expect("digits");
            if noun.of(text).starts_with("attractor") {
                ClaimSyntax::Attractors(number, value)
            } else {
                ClaimSyntax::Count(number, value)
            }
        })
}

/// The two words `fixed points`.
fn fixed_points<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> {
    word(text, &["fixed"], "`fixed points`")
        .then(word(text, &["point", "points"], "`points`"))
        .map(|(first, last)| first.to(last))
}

/// `in fixed points`, `from NAME`, or nothing.
fn scope<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Option<ScopeSyntax>, Errors<'a>> {
    let in_fixed_points = word(text, &["in"], "`in fixed points`")
        .then(fixed_points(text))
        .map(|(first, last)| ScopeSyntax::FixedPoints(first.to(last)));
    let from_start = word(text, &["from"], "`from`")
        .ignore_then(token(Kind::Word, "the name of an `initial` line"))
        .map(ScopeSyntax::From);
    in_fixed_points.or(from_start).or_not()
}

/// `when A=1, starved`, or nothing.
fn when_clause<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<PinSyntax>, Errors<'a>> {
    word(text, &["when"], "`when`")
        .ignore_then(pins(text))
        .or_not()
        .map(Option::unwrap_or_default)
}
