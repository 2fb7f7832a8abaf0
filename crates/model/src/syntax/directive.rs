//! The `#@` lines.

use chumsky::error::RichPattern;
use chumsky::prelude::*;

use super::codes::BAD_DIRECTIVE;
use super::expression::is_number;
use super::lexer::extent;
use super::line::Reading;
use super::{Assignment, ClaimSyntax, Directive, Kind, Quantifier, Token};
use crate::text::{Diagnostic, Edit, Span, names, quoted};
use bnet_engine::logic::Sign;

pub struct Keyword {
    pub word: &'static str,
    pub example: &'static str,
    pub meaning: &'static str,
}

pub const KEYWORDS: [Keyword; 7] = [
    Keyword {
        word: "pin",
        example: "#@ pin A=1, B=0",
        meaning: "Holds nodes at values in hovers, hints, lenses and analyses, but not in checks or calibration.",
    },
    Keyword {
        word: "fixed",
        example: "#@ fixed NAME: A=1, B=0",
        meaning: "Checks that some fixed point has these values, and names it as a target for driver sets.",
    },
    Keyword {
        word: "expect",
        example: "#@ expect all A | B when C=1",
        meaning: "Checks `all`, `some` or `no` fixed points against an expression, or checks their number.",
    },
    Keyword {
        word: "data",
        example: "#@ data \"course.csv\"",
        meaning: "Names a MIDAS table of time courses to calibrate against.",
    },
    Keyword {
        word: "network",
        example: "#@ network \"prior.sif\"",
        meaning: "Declares the edges of a SIF file.",
    },
    Keyword {
        word: "set",
        example: "#@ set steps=20",
        meaning: "Gives settings their values. A flag of the same name overrides each.",
    },
    Keyword {
        word: "allow",
        example: "#@ allow constant-rule",
        meaning: "Silences a lint up to and on the next rule, or in the whole file from above the header.",
    },
];

/// Error spans count tokens.
type Extra<'a> = extra::Err<Rich<'a, Token>>;

/// Parses what follows `marker`.
pub(super) fn parse(
    reading: &mut Reading,
    marker: Span,
    tokens: &mut [Token],
) -> Option<Directive> {
    let directive = directive(reading, marker, tokens).unwrap_or_else(|error| {
        reading.report(error);
        guess_mentions(reading, tokens);
        None
    });
    reading.line.mentions.sort_unstable();
    directive
}

/// In a broken pin or check, any name but the directive's own words may be a node.
fn guess_mentions(reading: &mut Reading, tokens: &[Token]) {
    let text = reading.text;
    let own_words = match tokens
        .iter()
        .take(3)
        .map(|token| token.span.of(text))
        .collect::<Vec<_>>()[..]
    {
        [_, "->" | "-|" | "-?", ..] => return,
        ["pin", ..] => 1,
        ["expect", "all" | "some" | "no", ..] | ["fixed", _, ":"] => 2,
        ["fixed", ..] => 1,
        _ => return,
    };
    let words = tokens[own_words..].iter().map(|token| token.span);
    reading.line.mentions = words
        .filter(|word| names::is_legal(word.of(text)) && word.of(text) != "when")
        .collect();
}

/// `Ok(None)` means that the error has been reported already.
fn directive(
    reading: &mut Reading,
    marker: Span,
    tokens: &mut [Token],
) -> Result<Option<Directive>, Diagnostic> {
    let text = reading.text;
    let [keyword, rest @ ..] = tokens else {
        return Err(BAD_DIRECTIVE.at(
            marker,
            format!("Expected a directive after `#@`: {}.", choices()),
        ));
    };
    let keyword = *keyword;
    if rest
        .first()
        .is_some_and(|second| second.kind == Kind::Arrow)
    {
        for word in tokens.iter().filter(|token| token.kind == Kind::Word) {
            reading.mention(word.span);
        }
        return run(edge(text), text, tokens, marker, "#@ A -> B").map(Some);
    }
    let word = keyword.span.of(text);
    let Some(&Keyword { example: usage, .. }) = KEYWORDS.iter().find(|known| known.word == word)
    else {
        return Err(unknown_keyword(text, keyword.span));
    };
    if matches!(word, "pin" | "fixed" | "expect") {
        for pair in rest
            .windows(2)
            .filter(|pair| [pair[0].kind, pair[1].kind] == [Kind::Word, Kind::Equals])
        {
            reading.mention(pair[0].span);
        }
    }
    let parser = match word {
        "pin" => assignments(text).map(Directive::Pin).boxed(),
        "data" => path().map(Directive::Data).boxed(),
        "network" => path().map(Directive::Network).boxed(),
        "set" => list(setting()).map(Directive::Set).boxed(),
        "allow" => list(token(Kind::Word, "a lint's code"))
            .map(Directive::Allow)
            .boxed(),
        "fixed" => token(Kind::Word, "a name for the state")
            .then_ignore(token(Kind::Colon, "`:`"))
            .then(assignments(text))
            .then(when(text))
            .map(|((name, values), when)| Directive::Check {
                claim: ClaimSyntax::Fixed { name, values },
                when,
            })
            .boxed(),
        _ => {
            let quantifiers = [
                ("all", Quantifier::All),
                ("some", Quantifier::Some),
                ("no", Quantifier::No),
            ];
            let first = rest.first().map(|first| first.span.of(text));
            match quantifiers
                .into_iter()
                .find(|&(spelling, _)| Some(spelling) == first)
            {
                Some((_, quantifier)) => {
                    return expectation(reading, quantifier, &mut rest.to_vec(), usage);
                }
                None => count(text)
                    .then(when(text))
                    .map(|(claim, when)| Directive::Check { claim, when })
                    .boxed(),
            }
        }
    };
    run(parser, text, rest, keyword.span, usage).map(Some)
}

/// `tokens` starts with the quantifier.
fn expectation(
    reading: &mut Reading,
    quantifier: Quantifier,
    tokens: &mut [Token],
    usage: &str,
) -> Result<Option<Directive>, Diagnostic> {
    let (text, before) = (reading.text, tokens[0].span);
    let tokens = &mut tokens[1..];
    // `when` is a name, except after an operand or before an assignment.
    let starts_when = |&index: &usize| {
        tokens[index].span.of(text) == "when"
            && (index > 0 && matches!(tokens[index - 1].kind, Kind::Word | Kind::Close)
                || tokens
                    .get(index + 2)
                    .is_some_and(|token| token.kind == Kind::Equals)
                    && tokens[index + 1].kind == Kind::Word)
    };
    let (body, conditions) =
        tokens.split_at_mut((0..tokens.len()).find(starts_when).unwrap_or(tokens.len()));
    if let Some(equals) = body.iter().find(|token| token.kind == Kind::Equals) {
        return Err(BAD_DIRECTIVE.at(
            equals.span,
            "An expression takes no `=`: write `A` for `A=1` and `!A` for `A=0`.",
        ));
    }
    let expression = reading.expression(body, before);
    let when = run(when(text), text, conditions, before, usage)?;
    Ok(expression.map(|expression| Directive::Check {
        claim: ClaimSyntax::Expect(quantifier, expression),
        when,
    }))
}

fn choices() -> String {
    format!(
        "{}, or an edge such as `A -> B`",
        KEYWORDS.map(|keyword| quoted(keyword.word)).join(", ")
    )
}

fn unknown_keyword(text: &str, span: Span) -> Diagnostic {
    let word = quoted(span.of(text));
    match names::closest(span.of(text), KEYWORDS.map(|keyword| keyword.word)) {
        Some(keyword) => BAD_DIRECTIVE
            .at(
                span,
                format!("{word} is not a directive. Did you mean `{keyword}`?"),
            )
            .with_fix(format!("Write `{keyword}`"), [Edit::replace(span, keyword)]),
        None => BAD_DIRECTIVE.at(
            span,
            format!("{word} is not a directive. Expected {}.", choices()),
        ),
    }
}

fn run<'a, T>(
    parser: impl Parser<'a, &'a [Token], T, Extra<'a>>,
    text: &str,
    tokens: &'a [Token],
    before: Span,
    usage: &str,
) -> Result<T, Diagnostic> {
    parser.parse(tokens).into_result().map_err(|errors| {
        let expected = errors[0].expected().filter_map(|pattern| match pattern {
            RichPattern::Label(label) => Some(label.as_ref()),
            RichPattern::EndOfInput => Some("the end of the line"),
            _ => None,
        });
        let expected = expected.collect::<Vec<_>>().join(" or ");
        let (span, found) = match tokens.get(errors[0].span().start) {
            Some(token) => (token.span, format!("found {}", quoted(token.span.of(text)))),
            None => (
                tokens.last().map_or(before, |last| last.span),
                "the line ends".to_owned(),
            ),
        };
        BAD_DIRECTIVE.at(
            span,
            format!("Expected {expected}, but {found}. Example: `{usage}`."),
        )
    })
}

fn matching<'a>(
    label: &'static str,
    test: impl Fn(&Token) -> bool + Clone,
) -> impl Parser<'a, &'a [Token], Span, Extra<'a>> + Clone {
    any()
        .filter(test)
        .map(|token: Token| token.span)
        .labelled(label)
}

fn token<'a>(
    kind: Kind,
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Extra<'a>> + Clone {
    matching(label, move |token| token.kind == kind)
}

fn one_of<'a>(
    text: &'a str,
    words: &'static [&str],
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Extra<'a>> + Clone {
    matching(label, move |token| words.contains(&token.span.of(text)))
}

fn list<'a, T>(
    item: impl Parser<'a, &'a [Token], T, Extra<'a>>,
) -> impl Parser<'a, &'a [Token], Vec<T>, Extra<'a>> {
    item.separated_by(token(Kind::Comma, "`,`"))
        .at_least(1)
        .collect()
}

fn edge<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Directive, Extra<'a>> {
    let node = token(Kind::Word, "a node");
    group((node.clone(), token(Kind::Arrow, "an arrow"), node)).map(|(source, arrow, target)| {
        let sign = match arrow.of(text) {
            "->" => Sign::Activates,
            "-|" => Sign::Inhibits,
            _ => Sign::Unknown,
        };
        Directive::Edge {
            source,
            sign,
            target,
        }
    })
}

fn unquoted(span: Span) -> Span {
    Span::new(span.start() + 1, span.end() - 1)
}

fn path<'a>() -> impl Parser<'a, &'a [Token], Span, Extra<'a>> {
    token(Kind::Quoted, "a path in double quotes").map(unquoted)
}

fn assignments<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<Assignment>, Extra<'a>> {
    let value = one_of(text, &["0", "1"], "`0` or `1`");
    let pair = token(Kind::Word, "a node")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(value);
    list(pair.map(|(node, value)| Assignment {
        span: node.to(value),
        node,
        value: value.of(text) == "1",
    }))
}

fn when<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], Vec<Assignment>, Extra<'a>> {
    one_of(text, &["when"], "`when`")
        .ignore_then(assignments(text))
        .or_not()
        .map(Option::unwrap_or_default)
}

fn count<'a>(text: &'a str) -> impl Parser<'a, &'a [Token], ClaimSyntax, Extra<'a>> {
    matching("`all`, `some`, `no` or a number", |token| {
        is_number(token.span.of(text))
    })
    .then_ignore(one_of(text, &["fixed"], "`fixed points`"))
    .then_ignore(one_of(text, &["point", "points"], "`points`"))
    .map(|number: Span| ClaimSyntax::Count(number, number.of(text).parse().expect("digits")))
}

fn setting<'a>() -> impl Parser<'a, &'a [Token], (Span, Span), Extra<'a>> {
    let piece = matching("a value", |token| {
        !matches!(token.kind, Kind::Comma | Kind::Equals | Kind::Quoted)
    });
    let value = token(Kind::Quoted, "a value").map(unquoted).or(piece
        .repeated()
        .at_least(1)
        .to_slice()
        .map(extent));
    token(Kind::Word, "a setting")
        .then_ignore(token(Kind::Equals, "`=`"))
        .then(value)
}
