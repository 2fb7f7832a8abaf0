//! Other tools' spellings. Each is reported with its translation and then read as meant, so that the rest of the line
//! is still checked.

use super::codes::FOREIGN_SYNTAX;
use super::{Kind, Token};
use crate::text::{Diagnostic, Edit, Span, quoted};

pub(super) struct Translation<'a> {
    text: &'a str,
    edits: Vec<Edit>,
    advice: Vec<String>,
    is_booleannet: bool,
    /// BooleanNet's `A = True` sets a start, and is no rule.
    is_initial_state: bool,
}

impl<'a> Translation<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            edits: Vec::new(),
            advice: Vec::new(),
            is_booleannet: false,
            is_initial_state: false,
        }
    }

    fn advise(&mut self, edit: Edit, advice: String) {
        self.edits.push(edit);
        if !self.advice.contains(&advice) {
            self.advice.push(advice);
        }
    }

    fn respell(&mut self, token: &mut Token, kind: Kind, replaced: Span, spelling: &str) {
        let advice = format!(
            "write {} for {}",
            quoted(spelling.trim()),
            quoted(token.span.of(self.text))
        );
        self.advise(Edit::replace(replaced, spelling), advice);
        token.kind = kind;
    }

    /// Takes out odd spaces, a closing `;` and the comment, which it returns.
    pub fn trim(&mut self, tokens: &mut Vec<Token>) -> Option<Span> {
        let comment =
            tokens.pop_if(|last| matches!(last.kind, Kind::Comment | Kind::ForeignComment));
        for space in tokens.extract_if(.., |token| token.kind == Kind::ForeignSpace) {
            self.advise(
                Edit::replace(space.span, " "),
                "write a plain space for the no-break space".into(),
            );
        }
        if let Some(end) = tokens.pop_if(|last| last.kind == Kind::Semicolon) {
            self.advise(Edit::delete(end.span), "end the line without `;`".into());
        }
        if let Some(Token {
            kind: Kind::ForeignComment,
            span,
        }) = comment
        {
            let hash = if span.of(self.text).starts_with("//@") {
                "# "
            } else {
                "#"
            };
            self.advise(
                Edit::replace(Span::new(span.start(), span.start() + 2), hash),
                "write `#` for `//`".into(),
            );
        }
        comment.map(|comment| comment.span)
    }

    /// Reads `A* =`, `A =`, `A <-` and `A;` as `A,`.
    pub fn separator(&mut self, tokens: &mut [Token]) {
        let [target, separator, rest @ ..] = tokens else {
            return;
        };
        if target.kind == Kind::Word
            && matches!(
                separator.kind,
                Kind::ForeignAssign | Kind::Equals | Kind::Semicolon
            )
        {
            self.is_booleannet = separator.span.of(self.text).starts_with('*');
            let is_state = |value: &Token| {
                ["true", "false", "random"]
                    .iter()
                    .any(|word| word.eq_ignore_ascii_case(value.span.of(self.text)))
            };
            self.is_initial_state =
                separator.kind == Kind::Equals && matches!(rest, [value] if is_state(value));
            let touches = rest
                .first()
                .is_some_and(|next| next.span.start() == separator.span.end());
            let replaced = Span::new(target.span.end(), separator.span.end());
            self.edits.retain(|edit| {
                !(replaced.start() <= edit.span.start() && edit.span.end() <= replaced.end())
            });
            self.respell(
                separator,
                Kind::Comma,
                replaced,
                if touches { ", " } else { "," },
            );
        }
    }

    /// Reads `&&`, `and` and their kin as operators. A word is a name wherever a name fits.
    pub fn operators(&mut self, tokens: &mut [Token]) {
        let mut after_operand = false;
        for index in 0..tokens.len() {
            let next = tokens.get(index + 1).copied();
            let token = &mut tokens[index];
            let span = token.span;
            let is = |word: &str| span.of(self.text).eq_ignore_ascii_case(word);
            let operand_follows = next.is_some_and(|next| {
                matches!(
                    next.kind,
                    Kind::Word | Kind::Open | Kind::Not | Kind::ForeignNot
                )
            });
            match token.kind {
                Kind::ForeignAnd if operand_follows => self.respell(token, Kind::And, span, "&"),
                Kind::ForeignOr if operand_follows => self.respell(token, Kind::Or, span, "|"),
                Kind::ForeignNot => self.respell(token, Kind::Not, span, "!"),
                Kind::Word if after_operand && is("and") => {
                    self.respell(token, Kind::And, span, "&")
                }
                Kind::Word if after_operand && is("or") => self.respell(token, Kind::Or, span, "|"),
                Kind::Word if !after_operand && operand_follows && is("not") => {
                    let blanks = self.text[span.end()..]
                        .bytes()
                        .take_while(|byte| b" \t".contains(byte))
                        .count();
                    self.respell(
                        token,
                        Kind::Not,
                        Span::new(span.start(), span.end() + blanks),
                        "!",
                    );
                }
                _ => {}
            }
            after_operand = matches!(token.kind, Kind::Word | Kind::Close | Kind::Delay);
        }
    }

    pub fn finish(mut self) -> Option<Diagnostic> {
        self.edits.sort_by_key(|edit| edit.span);
        let span = self.edits.first()?.span;
        if self.is_initial_state {
            let message = "This looks like an initial state in BooleanNet, which is no rule. Remove it, or write `name, rule`.";
            let error = FOREIGN_SYNTAX
                .at(span, message)
                .with_fix("Make this line a comment", [Edit::insert(0, "# ")]);
            return Some(error.with_fix("Make it a rule", self.edits));
        }
        let opening = if self.is_booleannet {
            "This is BooleanNet syntax"
        } else {
            "This is not BoolNet syntax"
        };
        let message = format!("{opening}: {}.", self.advice.join(", "));
        Some(
            FOREIGN_SYNTAX
                .at(span, message)
                .with_safe_fix("Write this line in BoolNet syntax", self.edits),
        )
    }
}

/// Joins the pieces of an illegal name such as `Bcl:Bax`, `CD4-` or `Ca2+`, so that it is reported whole.
pub(super) fn join_names(text: &str, tokens: &mut Vec<Token>) {
    let is_directive = tokens
        .first()
        .is_some_and(|first| first.kind == Kind::Marker);
    let is_piece = |token: Token| match token.kind {
        Kind::Word => true,
        Kind::Colon => !is_directive,
        Kind::Unknown => token
            .span
            .of(text)
            .starts_with(|odd: char| !odd.is_ascii() || "$%'-./@".contains(odd)),
        // Before an operand, a `+` is an operator.
        Kind::ForeignOr if token.span.of(text) == "+" => {
            let rest = text[token.span.end()..].trim_start_matches([' ', '\t']);
            rest.is_empty() || rest.starts_with([',', '&', '|', ')', '=', '#', '*', '+', '-'])
        }
        _ => false,
    };
    tokens.dedup_by(|piece, word| {
        let joins =
            word.kind == Kind::Word && word.span.end() == piece.span.start() && is_piece(*piece);
        if joins {
            word.span = word.span.to(piece.span);
        }
        joins
    });
}
