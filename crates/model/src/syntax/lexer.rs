//! The tokens of one line. Names that BoolNet cannot hold and other tools' operators are tokens too, so that they get
//! messages of their own.

use logos::{Lexer, Logos};

use crate::text::Span;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[logos(subpattern space = r"[\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]")]
#[logos(subpattern letter = r"[A-Za-z0-9_\u{b2}-\u{b5}\u{c0}-\u{d6}\u{d8}-\u{1fff}\u{2070}-\u{209f}\u{3040}-\u{d7ff}\u{fffd}]")]
pub enum Kind {
    /// A name, legal or not, a keyword or a number.
    #[regex(r"(?&letter)+([-./\u{2010}-\u{2013}](?&letter)+)*'*")]
    Word,
    #[token(",")]
    Comma,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("!")]
    Not,
    #[token("&")]
    And,
    #[token("|")]
    Or,
    /// `#@` at the start of a line.
    Marker,
    #[token("#", rest_of_line)]
    Comment,
    #[token("=")]
    Equals,
    #[token(":")]
    Colon,
    #[regex(r"->|-\||-\?")]
    Arrow,
    #[regex(r#""[^"]*""#)]
    Quoted,
    /// `[-2]`, `[t=-3..-1]`.
    #[regex(r"\[[-+a-zA-Z0-9_=. \t]*\]")]
    Delay,
    #[regex(r"&&|\*|∧")]
    ForeignAnd,
    #[regex(r"\|\||\+|∨")]
    ForeignOr,
    #[regex(r"~|¬")]
    ForeignNot,
    #[regex(r"\*[ \t]*=|<-|:=")]
    ForeignAssign,
    #[token("//", rest_of_line)]
    ForeignComment,
    #[regex(r"(?&space)+")]
    ForeignSpace,
    #[token(";")]
    Semicolon,
    #[token("^")]
    Xor,
    #[token("=>")]
    Implies,
    #[token("<=>")]
    Iff,
    Unknown,
}

fn rest_of_line(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().len());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

pub fn tokens(line: &str) -> impl Iterator<Item = Token> {
    let indented = line.trim_start_matches([' ', '\t']);
    let mut lexer = Kind::lexer(line);
    let marker = indented.starts_with("#@").then(|| {
        let start = line.len() - indented.len();
        lexer.bump(start + 2);
        Token {
            kind: Kind::Marker,
            span: Span::new(start, start + 2),
        }
    });
    let rest = lexer.spanned().map(|(kind, range)| Token {
        kind: kind.unwrap_or(Kind::Unknown),
        span: range.into(),
    });
    marker.into_iter().chain(rest)
}

/// From the first token to the last, which must exist.
pub(super) fn extent(tokens: &[Token]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}
