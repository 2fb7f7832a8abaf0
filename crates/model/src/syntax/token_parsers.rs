//! The small `chumsky` parsers from which the directives are built, and the wording of their
//! errors.

use chumsky::error::RichPattern;
use chumsky::prelude::*;

use super::codes::BAD_DIRECTIVE;
use super::lexer::{Kind, Token};
use crate::text::{Diagnostic, Span, quoted};

/// The kind of error that the parsers give. Its spans count tokens, not bytes.
pub(super) type Errors<'a> = extra::Err<Rich<'a, Token>>;

/// The tokens that a parser must read, with what its error message needs.
pub(super) struct Arguments<'a> {
    /// The text of the line.
    pub text: &'a str,
    pub tokens: &'a [Token],
    /// The token that precedes them, which gets the error if there are none.
    pub before: Span,
    /// A correct line of the same kind.
    pub example: &'a str,
}

impl<'a> Arguments<'a> {
    /// Runs `parser`, which must read every token.
    pub fn parse<T>(
        &self,
        parser: impl Parser<'a, &'a [Token], T, Errors<'a>>,
    ) -> Result<T, Diagnostic> {
        let result = parser.parse(self.tokens).into_result();
        result.map_err(|errors| self.describe(&errors[0]))
    }

    fn describe(&self, error: &Rich<'a, Token>) -> Diagnostic {
        let mut expected = Vec::new();
        for pattern in error.expected() {
            match pattern {
                RichPattern::Label(label) => expected.push(label.as_ref()),
                RichPattern::EndOfInput => expected.push("the end of the line"),
                _ => {}
            }
        }
        let (span, found) = match self.tokens.get(error.span().start) {
            Some(token) => (
                token.span,
                format!("found {}", quoted(token.span.of(self.text))),
            ),
            None => {
                let last = self.tokens.last().map_or(self.before, |last| last.span);
                (last, "the line ends".to_owned())
            }
        };
        let expected = expected.join(" or ");
        let message = format!(
            "Expected {expected}, but {found}. Example: `{}`.",
            self.example
        );
        BAD_DIRECTIVE.at(span, message)
    }
}

/// One token that passes `test`. An error says that it expected `label`.
pub(super) fn token_where<'a>(
    label: &'static str,
    test: impl Fn(&Token) -> bool + Clone,
) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> + Clone {
    any()
        .filter(test)
        .map(|token: Token| token.span)
        .labelled(label)
}

/// One token of this kind.
pub(super) fn token<'a>(
    kind: Kind,
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> + Clone {
    token_where(label, move |token| token.kind == kind)
}

/// One token that is one of these words.
pub(super) fn word<'a>(
    text: &'a str,
    words: &'static [&str],
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> + Clone {
    token_where(label, move |token| words.contains(&token.span.of(text)))
}

/// Text in double quotes. The result leaves the quotes out.
pub(super) fn quoted_text<'a>(
    label: &'static str,
) -> impl Parser<'a, &'a [Token], Span, Errors<'a>> {
    token(Kind::Quoted, label).map(|span| Span::new(span.start() + 1, span.end() - 1))
}

/// One or more items with commas between them.
pub(super) fn list<'a, T>(
    item: impl Parser<'a, &'a [Token], T, Errors<'a>>,
) -> impl Parser<'a, &'a [Token], Vec<T>, Errors<'a>> {
    item.separated_by(token(Kind::Comma, "`,`"))
        .at_least(1)
        .collect()
}
