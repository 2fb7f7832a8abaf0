//! Other tools' spellings, such as `A* = B and not C`.
//!
//! Each is reported with its translation and then read as it was meant, so that the rest of the
//! line is still checked.

use super::codes::FOREIGN_SYNTAX;
use super::lexer::{BLANKS, Kind, Token, constant, is_one_of, kind_at, tokens};
use crate::text::{Diagnostic, Edit, Span, names, quoted};

/// Gives the foreign tokens of one line the kinds of ours, and collects one error about them all.
pub(super) struct Translation<'a> {
    text: &'a str,
    /// What turns the line into BoolNet syntax.
    edits: Vec<Edit>,
    /// The edits in words, without repeats.
    advice: Vec<String>,
    line_style: LineStyle,
}

/// What a foreign line looks like as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
enum LineStyle {
    /// `A* = B`.
    BooleanNetRule,
    /// `A = True`, which sets a start and is no rule.
    BooleanNetInitialState,
    /// `A: B`, which may also be a note.
    Colon,
    Other,
}

impl<'a> Translation<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            edits: Vec::new(),
            advice: Vec::new(),
            line_style: LineStyle::Other,
        }
    }

    /// Removes the comment, any unusual spaces and a closing `;`. Returns the comment.
    pub fn trim(&mut self, tokens: &mut Vec<Token>) -> Option<Span> {
        let comment =
            tokens.pop_if(|last| matches!(last.kind, Kind::Comment | Kind::ForeignComment));
        for space in tokens.extract_if(.., |token| token.kind == Kind::ForeignSpace) {
            let advice = "write a plain space for the no-break space";
            self.add_edit(Edit::replace(space.span, " "), advice.to_owned());
        }
        if let Some(semicolon) = tokens.pop_if(|last| last.kind == Kind::Semicolon) {
            self.add_edit(
                Edit::delete(semicolon.span),
                "end the line without `;`".to_owned(),
            );
        }

        let comment = comment?;
        if comment.kind == Kind::ForeignComment {
            // Without the space, `//@` would become a directive.
            let hash = if comment.span.of(self.text).starts_with("//@") {
                "# "
            } else {
                "#"
            };
            let slashes = Span::new(comment.span.start(), comment.span.start() + "//".len());
            self.add_edit(
                Edit::replace(slashes, hash),
                "write `#` for `//`".to_owned(),
            );
        }
        Some(comment.span)
    }

    /// Reads `A* =`, `A =`, `A <-`, `A:` and `A;` as `A,`.
    pub fn translate_separator(&mut self, tokens: &mut [Token]) {
        let [target, separator, body @ ..] = tokens else {
            return;
        };
        let is_foreign = matches!(
            separator.kind,
            Kind::ForeignAssign | Kind::Equals | Kind::Colon | Kind::Semicolon
        );
        if target.kind != Kind::Word || !is_foreign {
            return;
        }
        if separator.span.of(self.text).starts_with('*') {
            self.line_style = LineStyle::BooleanNetRule;
        } else if separator.kind == Kind::Colon {
            self.line_style = LineStyle::Colon;
        } else if separator.kind == Kind::Equals
            && let [value]
            | [
                ..,
                Token {
                    kind: Kind::Equals, ..
                },
                value,
            ] = body
            && is_one_of(value.span.of(self.text), &["true", "false", "random"])
        {
            self.line_style = LineStyle::BooleanNetInitialState;
        }

        // The blanks before the separator go too, so an edit of an unusual one there would overlap.
        let replaced = Span::new(target.span.end(), separator.span.end());
        self.edits.retain(|edit| {
            edit.span.start() < replaced.start() || replaced.end() < edit.span.end()
        });
        let needs_space = body
            .first()
            .is_some_and(|next| next.span.start() == separator.span.end());
        let comma = if needs_space { ", " } else { "," };
        self.translate_token(separator, Kind::Comma, Edit::replace(replaced, comma));
    }

    /// Whether the line sets a start, so that no fix may make it look more like a rule.
    pub fn is_initial_state(&self) -> bool {
        self.line_style == LineStyle::BooleanNetInitialState
    }

    /// Reads `&&`, `and` and the like as operators. A word stays a name wherever a name fits.
    pub fn translate_operators(&mut self, tokens: &mut [Token]) {
        let mut follows_operand = false;
        for index in 0..tokens.len() {
            let precedes_operand = matches!(
                kind_at(tokens, index + 1),
                Some(Kind::Word | Kind::Open | Kind::Not | Kind::ForeignNot)
            );
            let token = &mut tokens[index];
            let span = token.span;
            match token.kind {
                Kind::ForeignAnd if precedes_operand => {
                    self.translate_token(token, Kind::And, Edit::replace(span, "&"));
                }
                Kind::ForeignOr if precedes_operand => {
                    self.translate_token(token, Kind::Or, Edit::replace(span, "|"));
                }
                Kind::ForeignNot => {
                    self.translate_token(token, Kind::Not, Edit::replace(span, "!"));
                }
                Kind::Word if follows_operand => self.translate_word_for_and_or(token),
                Kind::Word if precedes_operand => self.translate_word_for_not(token),
                _ => {}
            }
            follows_operand = matches!(token.kind, Kind::Word | Kind::Close | Kind::Delay);
        }
    }

    fn translate_word_for_and_or(&mut self, token: &mut Token) {
        let span = token.span;
        if span.of(self.text).eq_ignore_ascii_case("and") {
            self.translate_token(token, Kind::And, Edit::replace(span, "&"));
        } else if span.of(self.text).eq_ignore_ascii_case("or") {
            self.translate_token(token, Kind::Or, Edit::replace(span, "|"));
        }
    }

    fn translate_word_for_not(&mut self, token: &mut Token) {
        if !token.span.of(self.text).eq_ignore_ascii_case("not") {
            return;
        }
        // The blanks after the word go too, so that `not A` becomes `!A`.
        let operand = self.text[token.span.end()..].trim_start_matches(BLANKS);
        let replaced = Span::new(token.span.start(), self.text.len() - operand.len());
        self.translate_token(token, Kind::Not, Edit::replace(replaced, "!"));
    }

    /// Reads `token` as `kind` from now on, and records the edit that spells it our way.
    fn translate_token(&mut self, token: &mut Token, kind: Kind, edit: Edit) {
        let ours = quoted(edit.text.trim());
        let theirs = quoted(token.span.of(self.text));
        self.add_edit(edit, format!("write {ours} for {theirs}"));
        token.kind = kind;
    }

    fn add_edit(&mut self, edit: Edit, advice: String) {
        self.edits.push(edit);
        if !self.advice.contains(&advice) {
            self.advice.push(advice);
        }
    }

    /// The error about everything that was translated, if anything was. `is_readable` says that the
    /// translated line has no syntax error.
    pub fn finish(mut self, is_readable: bool) -> Option<Diagnostic> {
        self.edits.sort_by_key(|edit| edit.span);
        let span = self.edits.first()?.span;
        let problem = match self.line_style {
            LineStyle::BooleanNetInitialState => {
                return Some(initial_state_error(span, self.edits));
            }
            LineStyle::BooleanNetRule => "This is BooleanNet syntax",
            LineStyle::Colon if !is_readable => return Some(note_error(span)),
            LineStyle::Colon | LineStyle::Other => "This is not BoolNet syntax",
        };
        let error = FOREIGN_SYNTAX.at(span, format!("{problem}: {}.", self.advice.join(", ")));
        Some(error.with_safe_fix("Write this line in BoolNet syntax", self.edits))
    }
}

fn note_error(span: Span) -> Diagnostic {
    let message = "A rule is `name, rule`, and a comment starts with `#`.";
    FOREIGN_SYNTAX
        .at(span, message)
        .with_fix("Make this line a comment", [Edit::insert(0, "# ")])
        .with_fix("Write `,` for `:`", [Edit::replace(span, ",")])
}

/// Neither fix is safe: as a rule, the line would hold the node at its start for ever.
fn initial_state_error(span: Span, translation: Vec<Edit>) -> Diagnostic {
    let message = "This looks like an initial state in BooleanNet, which is no rule. Remove it, or \
        write `name, rule`.";
    FOREIGN_SYNTAX
        .at(span, message)
        .with_fix("Make this line a comment", [Edit::insert(0, "# ")])
        .with_fix("Make it a rule", translation)
}

/// Joins the pieces of an illegal name such as `Bcl:Bax`, `CD4-` or `Ca2+c` into one word, so
/// that it is reported whole.
pub(super) fn join_names(text: &str, tokens: &mut Vec<Token>) {
    let is_directive = kind_at(tokens, 0) == Some(Kind::Marker);
    let separator = colon_after_target(text, tokens);
    // `dedup_by` drops `next` when the closure returns true, and keeps the grown `word`.
    tokens.dedup_by(|next, word| {
        if word.kind != Kind::Word || word.span.end() != next.span.start() {
            return false;
        }
        // In a directive, a colon ends the name of a state, and a plus adds.
        let continues_in_rule =
            (next.kind == Kind::Colon && Some(*next) != separator) || is_plus_in_word(text, *next);
        let joins = continues_name(text, *next) || (continues_in_rule && !is_directive);
        if joins {
            word.span = word.span.to(next.span);
        }
        joins
    });
}

/// The colon of `A: B & C`, in a line where nothing else ends the target's name.
fn colon_after_target(text: &str, tokens: &[Token]) -> Option<Token> {
    let mut first_colon = None;
    for &token in tokens {
        match token.kind {
            Kind::Comma | Kind::Equals | Kind::ForeignAssign => return None,
            Kind::Colon if text[token.span.end()..].starts_with(BLANKS) => return Some(token),
            Kind::Colon if first_colon.is_none() => first_colon = Some(token),
            Kind::And | Kind::Or | Kind::Not | Kind::Open => break,
            _ => {}
        }
    }
    first_colon
}

/// Whether a `+` that directly follows a word may be part of a name, as in `Ca2+c` or `Ca2+ and B`.
fn is_plus_in_word(text: &str, token: Token) -> bool {
    if token.span.of(text) != "+" {
        return false;
    }
    let rest = &text[token.span.end()..];
    let Some(next) = tokens(rest).next() else {
        return false;
    };
    let word = next.span.of(rest);
    let is_attached = next.span.start() == 0 && !is_one_of(word, &["not"]);
    next.kind == Kind::Word && (is_attached || is_one_of(word, &["and", "or"]))
}

/// The operands of a word such as `A+B`, if it can be read as an or.
pub fn terms_of_sum(word: &str) -> Option<Vec<&str>> {
    let terms: Vec<&str> = word.split('+').collect();
    let is_operand = |term: &&str| names::is_legal(term) || constant(term).is_some();
    (terms.len() > 1 && terms.iter().all(is_operand)).then_some(terms)
}

/// Whether a token that directly follows a word is more of the same name.
fn continues_name(text: &str, token: Token) -> bool {
    match token.kind {
        Kind::Word => true,
        Kind::Unknown => token
            .span
            .of(text)
            .starts_with(|first: char| !first.is_ascii() || "$%'-./@".contains(first)),
        // Before an operand, a `+` is an operator.
        Kind::ForeignOr if token.span.of(text) == "+" => {
            let rest = text[token.span.end()..].trim_start_matches(BLANKS);
            rest.is_empty() || rest.starts_with([',', '&', '|', ')', '=', '#', '*', '+', '-'])
        }
        _ => false,
    }
}
