//! The tokens of both kinds of file, and a cursor over them.

use logos::{Lexer, Logos};

use crate::formats::exchange::codes::BAD_MABOSS;
use crate::text::{Diagnostic, Span, quoted};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f\v]+")]
pub enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex(r"\$[A-Za-z_][A-Za-z0-9_]*")]
    Parameter,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")]
    Number,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    Text,
    #[token("//", rest_of_line)]
    #[token("#", rest_of_line)]
    #[token("/*", rest_of_block)]
    Comment,
    #[regex("(?i-u)node", priority = 10)]
    Node,
    #[regex("(?i-u)not|!", priority = 10)]
    Not,
    #[regex("(?i-u)and|&&?", priority = 10)]
    And,
    #[regex(r"(?i-u)or|\|\|?", priority = 10)]
    Or,
    #[regex(r"(?i-u)xor|\^", priority = 10)]
    Xor,
    /// Any other operator, a bracket or a separator.
    #[regex(r"[-+*/?:;,.@(){}\[\]]|[<>=]=?|!=")]
    Symbol,
    Unknown,
    End,
}

fn rest_of_line(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
}

/// A comment that is never closed is an error, which takes up the rest of the file.
fn rest_of_block(lexer: &mut Lexer<Kind>) -> bool {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    end.is_some()
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
}

pub struct Cursor<'a> {
    lexer: Lexer<'a, Kind>,
    pub next: Token<'a>,
    /// The comments that have been passed, and that nobody has taken yet.
    comments: Vec<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self {
            lexer: Kind::lexer(text),
            next: end_of(text),
            comments: Vec::new(),
        };
        cursor.advance();
        cursor
    }

    /// Returns the token that was next.
    pub fn advance(&mut self) -> Token<'a> {
        let passed = self.next;
        self.next = self.read_token();
        passed
    }

    fn read_token(&mut self) -> Token<'a> {
        let source = self.lexer.source();
        while let Some(kind) = self.lexer.next() {
            let mut token = Token {
                kind: kind.unwrap_or(Kind::Unknown),
                text: self.lexer.slice(),
                span: self.lexer.span().into(),
            };
            if token.kind != Kind::Comment {
                return token;
            }
            // `#` starts a comment only at the start of a line. Elsewhere it counts cells.
            let before = source[..token.span.start()].trim_end_matches([' ', '\t']);
            let starts_line = before.is_empty() || before.ends_with(['\r', '\n']);
            if token.text.starts_with('#') && !starts_line {
                token.kind = Kind::Unknown;
                return token;
            }
            self.comments.push(token.text);
        }
        end_of(source)
    }

    /// Passes the next token if it is this symbol.
    pub fn eat(&mut self, symbol: &str) -> bool {
        let is_next = self.next.text == symbol;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, symbol: &str) -> Result<(), Diagnostic> {
        if self.eat(symbol) {
            return Ok(());
        }
        Err(self.unexpected(&format!("`{symbol}`")))
    }

    /// `what` says what the name should be of.
    pub fn expect_name(&mut self, what: &str) -> Result<Token<'a>, Diagnostic> {
        if self.next.kind != Kind::Name {
            return Err(self.unexpected(what));
        }
        Ok(self.advance())
    }

    pub fn unexpected(&self, expected: &str) -> Diagnostic {
        let found = match self.next.kind {
            Kind::End => "the end of the file".to_owned(),
            _ => quoted(self.next.text),
        };
        let message = format!("Expected {expected}, but found {found}.");
        BAD_MABOSS.at(self.next.span, message)
    }

    /// The text of the comments that stand before `offset`, line by line.
    pub fn take_comments_before(&mut self, offset: usize) -> Vec<String> {
        let source = self.lexer.source();
        let count = self
            .comments
            .partition_point(|comment| Span::within(source, comment).start() < offset);
        let mut notes = Vec::new();
        for comment in self.comments.drain(..count) {
            let text = match comment.strip_prefix("/*") {
                Some(block) => block.strip_suffix("*/").unwrap_or(block).trim(),
                None => comment.trim_start_matches(['/', '#']),
            };
            for line in text.lines() {
                notes.push(line.trim().to_owned());
            }
        }
        notes
    }
}

fn end_of(text: &str) -> Token<'_> {
    Token {
        kind: Kind::End,
        text: "",
        span: Span::at(text.trim_end().len()),
    }
}
