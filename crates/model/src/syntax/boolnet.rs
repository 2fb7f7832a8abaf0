//! Spellings in a rule that we read and BoolNet does not: `true`, `!!` and tabs.

use super::codes::{DOUBLE_NEGATION, TAB_IN_RULE, WORD_CONSTANT};
use super::lexer::{Kind, Token, constant};
use super::line_builder::LineBuilder;
use crate::text::{Edit, Span, quoted};

/// Warns once of each such spelling, with a fix for all its uses in the rule.
pub(super) fn warn_of_unreadable_spellings(builder: &mut LineBuilder, tokens: &[Token]) {
    let edits = digits_for_word_constants(builder.text, tokens);
    if let Some(first) = edits.first() {
        let word = quoted(first.span.of(builder.text));
        let message = format!("BoolNet reads {word} as a node: write `{}`.", first.text);
        let warning = WORD_CONSTANT.at(first.span, message);
        builder.report(warning.with_safe_fix("Write constants as `0` and `1`", edits));
    }

    let edits = removals_of_double_negations(tokens);
    if let Some(first) = edits.first() {
        let message = "BoolNet cannot read `!!`, and the two cancel out.";
        let warning = DOUBLE_NEGATION.at(first.span, message);
        builder.report(warning.with_safe_fix("Remove `!!`", edits));
    }

    let edits = spaces_for_tabs(builder.text, tokens);
    if let Some(first) = edits.first() {
        let message = "BoolNet cannot read a tab inside a rule: write a space.";
        let warning = TAB_IN_RULE.at(first.span, message);
        builder.report(warning.with_safe_fix("Replace tabs with spaces", edits));
    }
}

fn digits_for_word_constants(text: &str, tokens: &[Token]) -> Vec<Edit> {
    let mut edits = Vec::new();
    for token in tokens {
        let is_longer_than_a_digit = token.kind == Kind::Word && token.span.range().len() > 1;
        if is_longer_than_a_digit && let Some(value) = constant(token.span.of(text)) {
            edits.push(Edit::replace(token.span, if value { "1" } else { "0" }));
        }
    }
    edits
}

/// Negations are removed in pairs, so one of `!!!` stays.
fn removals_of_double_negations(tokens: &[Token]) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut unpaired: Option<Span> = None;
    for token in tokens {
        if token.kind != Kind::Not {
            unpaired = None;
        } else if let Some(first) = unpaired.take() {
            edits.push(Edit::delete(first.to(token.span)));
        } else {
            unpaired = Some(token.span);
        }
    }
    edits
}

fn spaces_for_tabs(text: &str, tokens: &[Token]) -> Vec<Edit> {
    let mut edits = Vec::new();
    // One search of the line is much quicker than one of each gap, and few lines have a tab.
    if !text.contains('\t') {
        return edits;
    }
    for pair in tokens.windows(2) {
        let gap = Span::new(pair[0].span.end(), pair[1].span.start());
        if gap.of(text).contains('\t') {
            edits.push(Edit::replace(gap, " "));
        }
    }
    edits
}
