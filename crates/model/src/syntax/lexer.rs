//! The tokens of one line.
//!
//! Names that BoolNet cannot hold and other tools' operators are tokens too, so that they get
//! messages of their own.

use logos::{Lexer, Logos};

use crate::text::Span;

/// What a token is. The kinds called `Foreign...` are other tools' spellings of ours.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t]+")]
#[logos(subpattern space = r"[\u{a0}\u{2000}-\u{200b}\u{202f}\u{3000}\u{feff}]")]
#[logos(subpattern alphabetic = r"[\u{b2}-\u{b5}\u{c0}-\u{d6}\u{d8}-\u{1fff}\u{2070}-\u{209f}]")]
#[logos(subpattern letter = r"[A-Za-z0-9_\u{3040}-\u{d7ff}\u{fffd}]|(?&alphabetic)")]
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
    /// A character that starts no token.
    Unknown,
}

/// Extends a comment to the end of its line.
fn rest_of_line(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().len());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The tokens of a line, without the spaces and tabs between them.
pub fn tokens(line: &str) -> impl Iterator<Item = Token> {
    let mut lexer = Kind::lexer(line);

    // Anywhere else `#@` starts a comment, so the marker is taken off before the lexer sees it.
    let mut marker = None;
    let unindented = line.trim_start_matches(BLANKS);
    if unindented.starts_with("#@") {
        let start = line.len() - unindented.len();
        let span = Span::new(start, start + "#@".len());
        lexer.bump(span.end());
        marker = Some(Token {
            kind: Kind::Marker,
            span,
        });
    }

    let rest = lexer.spanned().map(|(kind, range)| Token {
        kind: kind.unwrap_or(Kind::Unknown),
        span: range.into(),
    });
    marker.into_iter().chain(rest)
}

/// The characters that may stand between tokens.
pub(super) const BLANKS: [char; 2] = [' ', '\t'];

/// The span from the first token to the last. There must be at least one.
pub(super) fn extent(tokens: &[Token]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// The kind of the token at `index`, or `None` past the end.
pub(super) fn kind_at(tokens: &[Token], index: usize) -> Option<Kind> {
    tokens.get(index).map(|token| token.kind)
}

/// Whether `word` is one of `words`, in any letter case.
pub(super) fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// Whether a word is a whole number.
pub(super) fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// `1`, `0.25` or `1e-3`.
pub(super) fn is_decimal(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit()) && word.parse::<f64>().is_ok()
}

/// The value of a word that is a constant: `0`, `1`, `true` or `false`.
pub(super) fn constant(word: &str) -> Option<bool> {
    if word == "0" || word.eq_ignore_ascii_case("false") {
        Some(false)
    } else if word == "1" || word.eq_ignore_ascii_case("true") {
        Some(true)
    } else {
        None
    }
}
