//! The error for a `)` that closes nothing, with the places where its `(` may be missing.

use super::codes::SYNTAX_ERROR;
use super::lexer::{Kind, Token};
use crate::text::{Diagnostic, Edit, Span, quoted};

/// The most places that are offered.
const MOST_PLACES: usize = 4;

/// `before` are the tokens of the expression up to `closing`. Their brackets match.
pub(super) fn unmatched_closing(text: &str, before: &[Token], closing: Span) -> Diagnostic {
    let mut error = SYNTAX_ERROR.at(closing, "This `)` has no `(` to match it.");
    for start in places_that_matter(before) {
        let group = format!("({}", start.to(closing).of(text));
        let title = format!("Add `(` to make {}", quoted(&group));
        error = error.with_fix(title, [Edit::insert(start.start(), "(")]);
    }
    error.with_fix("Remove this `)`", [Edit::delete(closing)])
}

/// The tokens before which a `(` would change how the operators bind, nearest first. Anywhere else
/// it would do the same as removing the `)`.
fn places_that_matter(tokens: &[Token]) -> Vec<Span> {
    let mut places = Vec::new();
    let mut depth = 0;
    let mut encloses_or = false;
    let mut encloses_and = false;
    for (index, token) in tokens.iter().enumerate().rev() {
        let matters = match token.kind {
            Kind::And => encloses_or,
            Kind::Not => encloses_or || encloses_and,
            _ => false,
        };
        if matters && depth == 0 && places.len() < MOST_PLACES {
            places.push(tokens[index + 1].span);
        }
        match token.kind {
            Kind::Close => depth += 1,
            Kind::Open => depth -= 1,
            Kind::Or if depth == 0 => encloses_or = true,
            Kind::And if depth == 0 => encloses_and = true,
            _ => {}
        }
    }
    places
}
