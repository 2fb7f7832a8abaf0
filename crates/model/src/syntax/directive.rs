//! The `#@` lines.
//!
//! A new directive needs an entry in `KEYWORDS`, a variant of [`Directive`], and an arm in
//! [`parse_directive`].

use chumsky::prelude::*;

use super::codes::BAD_DIRECTIVE;
use super::expression;
use super::keywords::KEYWORDS;
use super::lexer::{Kind, Token, extent, is_number, kind_at};
use super::line_builder::LineBuilder;
use super::token_parsers::{Arguments, Errors, list, quoted_text, token, token_where, word};
use super::tree::{Assignment, ClaimSyntax, Directive, KeyValue, Quantifier};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::logic::Sign;

/// Parses the tokens that follow `marker`, or reports what is wrong with them.
pub(super) fn parse(
    builder: &mut LineBuilder,
    marker: Span,
    tokens: &[Token],
) -> Option<Directive> {
    let directive = match parse_directive(builder, marker, tokens) {
        Ok(directive) => directive,
        Err(error) => {
            builder.report(error);
            guess_mentions(builder, tokens);
            None
        }
    };
    builder.line.mentions.sort_unstable();
    directive
}

/// `Ok(None)` means that the line's expression has an error, which has been reported already.
fn parse_directive(
    builder: &mut LineBuilder,
    marker: Span,
    tokens: &[Token],
) -> Result<Option<Directive>, Diagnostic> {
    let text = builder.text;
    if tokens.is_empty() {
        let message = format!("Expected a directive after `#@`: {}.", list_of_directives());
        return Err(BAD_DIRECTIVE.at(marker, message));
    }
    if kind_at(tokens, 1) == Some(Kind::Arrow) {
        return parse_edge(builder, marker, tokens).map(Some);
    }

    let first = tokens[0].span;
    let Some(keyword) = KEYWORDS
        .iter()
        .find(|keyword| keyword.word == first.of(text))
    else {
        return Err(unknown_keyword(text, first));
    };
    let rest = &tokens[1..];
    if matches!(keyword.word, "pin" | "fixed" | "expect") {
        mention_assigned_nodes(builder, rest);
    }
    if keyword.word == "expect"
        && let Some(quantifier) = leading_quantifier(text, rest)
    {
        return parse_quantified_check(builder, quantifier, rest, keyword.example);
    }

    let arguments = Arguments {
        text,
        tokens: rest,
        before: first,
        example: keyword.example,
    };
    let directive = match keyword.word {
        "pin" => Directive::Pin(arguments.parse(assignments(text))?),
        "data" => Directive::Data(arguments.parse(path())?),
        "network" => Directive::Network(arguments.parse(path())?),
        "set" => Directive::Set(arguments.parse(list(key_value()))?),
        "allow" => Directive::Allow(arguments.parse(list(token(Kind::Word, "a lint's code")))?),
        "fixed" => arguments.parse(check(text, fixed_point(text)))?,
        "expect" => arguments.parse(check(text, fixed_point_count(text)))?,
        other => unreachable!("the keyword `{other}` has no parser"),
    };
    Ok(Some(directive))
}

fn parse_edge(
    builder: &mut LineBuilder,
    marker: Span,
    tokens: &[Token],
) -> Result<Directive, Diagnostic> {
    for token in tokens {
        if token.kind == Kind::Word {
            builder.mention(token.span);
        }
    }
    let text = builder.text;
    let arguments = Arguments {
        text,
        tokens,
        before: marker,
        example: "#@ A -> B",
    };
    let node = token(Kind::Word, "a node");
    let edge = group((node.clone(), token(Kind::Arrow, "an arrow"), node));
    let (source, arrow, target) = arguments.parse(edge)?;
    let sign = match arrow.of(text) {
        "->" => Sign::Activates,
        "-|" => Sign::Inhibits,
        _ => Sign::Unknown,
    };
    Ok(Directive::Edge {
        source,
        sign,
        target,
    })
}

fn leading_quantifier(text: &str, tokens: &[Token]) -> Option<Quantifier> {
    match tokens.first()?.span.of(text) {
        "all" => Some(Quantifier::All),
        "some" => Some(Quantifier::Some),
        "no" => Some(Quantifier::No),
        _ => None,
    }
}

/// Parses `all A | B when C=1`. The first token is the quantifier.
fn parse_quantified_check(
    builder: &mut LineBuilder,
    quantifier: Quantifier,
    tokens: &[Token],
    example: &str,
) -> Result<Option<Directive>, Diagnostic> {
    let text = builder.text;
    let before = tokens[0].span;
    let rest = &tokens[1..];
    let (body, when_tokens) = rest.split_at(start_of_when_clause(text, rest));
    if let Some(equals) = body.iter().find(|token| token.kind == Kind::Equals) {
        let message = "An expression takes no `=`: write `A` for `A=1` and `!A` for `A=0`.";
        return Err(BAD_DIRECTIVE.at(equals.span, message));
    }

    let expression = expression::parse(builder, &mut body.to_vec(), before);
    let arguments = Arguments {
        text,
        tokens: when_tokens,
        before,
        example,
    };
    let when = arguments.parse(when_clause(text))?;
    let Some(expression) = expression else {
        return Ok(None);
    };
    let claim = ClaimSyntax::Expect(quantifier, expression);
    Ok(Some(Directive::Check { claim, when }))
}

/// The index of the `when` that ends an expression, or the number of tokens if there is none. A
/// node may be called `when`, so the word counts only after an operand or before an assignment.
fn start_of_when_clause(text: &str, tokens: &[Token]) -> usize {
    for (index, token) in tokens.iter().enumerate() {
        if token.span.of(text) != "when" {
            continue;
        }
        let follows_operand =
            index > 0 && matches!(tokens[index - 1].kind, Kind::Word | Kind::Close);
        if follows_operand || starts_assignment(tokens, index + 1) {
            return index;
        }
    }
    tokens.len()
}

/// Whether `name=` stands at `index`.
fn starts_assignment(tokens: &[Token], index: usize) -> bool {
    kind_at(tokens, index) == Some(Kind::Word) && kind_at(tokens, index + 1) == Some(Kind::Equals)
}

fn mention_assigned_nodes(builder: &mut LineBuilder, tokens: &[Token]) {
    for (index, token) in tokens.iter().enumerate() {
        if starts_assignment(tokens, index) {
            builder.mention(token.span);
        }
    }
}

/// In a broken pin or check, any name but the directive's own words may be a node. Recording them
/// all lets a rename reach the line.
fn guess_mentions(builder: &mut LineBuilder, tokens: &[Token]) {
    let text = builder.text;
    let first_words: Vec<&str> = tokens
        .iter()
        .take(3)
        .map(|token| token.span.of(text))
        .collect();
    let own_word_count = match first_words[..] {
        // An edge has recorded its names already, even if it starts at a node called `pin`.
        [_, "->" | "-|" | "-?", ..] => return,
        ["expect", "all" | "some" | "no", ..] | ["fixed", _, ":"] => 2,
        ["pin" | "fixed", ..] => 1,
        _ => return,
    };
    builder.line.mentions.clear();
    for token in &tokens[own_word_count..] {
        let word = token.span.of(text);
        if names::is_legal(word) && word != "when" {
            builder.line.mentions.push(token.span);
        }
    }
}

fn list_of_directives() -> String {
    let keywords = KEYWORDS.map(|keyword| quoted(keyword.word)).join(", ");
    format!("{keywords}, or an edge such as `A -> B`")
}

fn unknown_keyword(text: &str, span: Span) -> Diagnostic {
    let problem = format!("{} is not a directive.", quoted(span.of(text)));
    let Some(meant) = names::closest(span.of(text), KEYWORDS.map(|keyword| keyword.word)) else {
        return BAD_DIRECTIVE.at(
            span,
            format!("{problem} Expected {}.", list_of_directives()),
        );
    };
    BAD_DIRECTIVE
        .at(span, format!("{problem} Did you mean `{meant}`?"))
        .with_fix(format!("Write `{meant}`"), [Edit::replace(span, meant)])
}

/// `"prior.sif"`.
fn path<'a>() -> impl Parser<'a, &'a [Token], Span, Errors<'a>> {
    quoted_text("a path in double quotes")
}

/// `A=1, B=0`.
fn assignments<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<Assignment>, Errors<'a>> {
    let assignment = token(Kind::Word, "a node")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(word(text, &["0", "1"], "`0` or `1`"))
        .map(|(node, value)| Assignment {
            span: node.to(value),
            node,
            value: value.of(text) == "1",
        });
    list(assignment)
}

/// `when A=1, B=0`, or nothing.
fn when_clause<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<Assignment>, Errors<'a>> {
    word(text, &["when"], "`when`")
        .ignore_then(assignments(text))
        .or_not()
        .map(Option::unwrap_or_default)
}

/// A claim and its `when` clause.
fn check<'a>(
    text: &'a str,
    claim: impl Parser<'a, &'a [Token], ClaimSyntax, Errors<'a>>,
) -> impl Parser<'a, &'a [Token], Directive, Errors<'a>> {
    claim
        .then(when_clause(text))
        .map(|(claim, when)| Directive::Check { claim, when })
}

/// `NAME: A=1, B=0`.
fn fixed_point<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], ClaimSyntax, Errors<'a>> {
    token(Kind::Word, "a name for the state")
        .then_ignore(token(Kind::Colon, "`:`"))
        .then(assignments(text))
        .map(|(name, values)| ClaimSyntax::Fixed { name, values })
}

/// `3 fixed points`.
fn fixed_point_count<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], ClaimSyntax, Errors<'a>> {
    // A line gets here when it has no quantifier, so the error offers those too.
    token_where("`all`, `some`, `no` or a number", |token| {
        is_number(token.span.of(text))
    })
    .then_ignore(word(text, &["fixed"], "`fixed points`"))
    .then_ignore(word(text, &["point", "points"], "`points`"))
    .map(|number: Span| ClaimSyntax::Count(number, number.of(text).parse().expect("digits")))
}

/// `steps=20`, `update=block:A+B/C` or `cell-line="a, b"`.
fn key_value<'a>() -> impl Parser<'a, &'a [Token], KeyValue, Errors<'a>> {
    let piece = token_where("a value", |token| {
        !matches!(token.kind, Kind::Comma | Kind::Equals | Kind::Quoted)
    });
    let unquoted_value = piece.repeated().at_least(1).to_slice().map(extent);
    token(Kind::Word, "a setting")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(quoted_text("a value").or(unquoted_value))
        .map(|(key, value)| KeyValue { key, value })
}
