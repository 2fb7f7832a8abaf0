//! The expression of a rule or a check: parsed, checked for what we do not analyse, and compiled.

use super::codes::{FOREIGN_SYNTAX, TEMPORAL_RULE, TOO_LARGE};
use super::formula_parser;
use super::lexer::{Kind, Token, extent, is_one_of};
use super::line_builder::LineBuilder;
use super::tree::Expression;
use crate::text::{Diagnostic, Edit, Span, quoted};
use bnet_engine::limits;

/// BoolNet's functions of the time step.
const TIME_PREDICATES: [&str; 3] = ["timeis", "timegt", "timelt"];

/// Parses all of `tokens`, or reports what is wrong with them. `before` is the token that precedes
/// them, which gets the error if there are none.
pub(super) fn parse(
    builder: &mut LineBuilder,
    tokens: &mut [Token],
    before: Span,
) -> Option<Expression> {
    builder.translation.translate_operators(tokens);
    builder.mention_all(tokens);
    match compile(builder, tokens, before) {
        Ok(expression) => Some(expression),
        Err(error) => {
            builder.report(error);
            None
        }
    }
}

fn compile(
    builder: &mut LineBuilder,
    tokens: &[Token],
    before: Span,
) -> Result<Expression, Diagnostic> {
    let text = builder.text;
    if let Some(span) = first_use_of_time(text, tokens) {
        let written = quoted(span.of(text));
        let message = format!("{written} depends on time, and temporal rules are not analysed.");
        return Err(TEMPORAL_RULE.at(span, message));
    }

    let parsed = formula_parser::parse(text, tokens, before)?;
    builder.line.diagnostics.extend(parsed.warnings);
    let Ok(meaning) = builder.compiled.get_or_compile(&parsed.formula) else {
        let message = format!(
            "This rule's decision diagram needs over {} vertices. Split it over several nodes.",
            limits::DIAGRAM_VERTICES
        );
        return Err(TOO_LARGE.at(extent(tokens), message));
    };
    let expression = Expression {
        formula: parsed.formula,
        spans: parsed.spans,
        names: parsed.names,
        first_call: parsed.first_call,
        meaning,
    };

    // AEON's operators are refused only now, because the fix needs the compiled function.
    for token in tokens {
        if matches!(token.kind, Kind::Xor | Kind::Implies | Kind::Iff) {
            return Err(aeon_operator_error(text, token.span, &expression));
        }
    }
    Ok(expression)
}

/// The first delayed name, such as `A[-2]`, or the name of the first time predicate.
fn first_use_of_time(text: &str, tokens: &[Token]) -> Option<Span> {
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == Kind::Delay {
            let name = tokens[index.saturating_sub(1)].span;
            return Some(name.to(token.span));
        }
        if token.kind == Kind::Open && index > 0 {
            let function = tokens[index - 1].span;
            if is_one_of(function.of(text), &TIME_PREDICATES) {
                return Some(function);
            }
        }
    }
    None
}

fn aeon_operator_error(text: &str, operator: Span, expression: &Expression) -> Diagnostic {
    let written = quoted(operator.of(text));
    let message = format!("Only AEON has {written}: spell it out with `!`, `&` and `|`.");
    let error = FOREIGN_SYNTAX.at(operator, message);
    let Some(spelled_out) = expression.short_text(text) else {
        return error;
    };
    let edits = [Edit::replace(expression.span(), spelled_out)];
    // The fix leaves out a name without effect, which may have been the only mention of an input.
    let drops_a_name = expression
        .meaning
        .effects()
        .iter()
        .any(|effect| effect.is_none());
    if drops_a_name {
        error.with_fix("Spell it out", edits)
    } else {
        error.with_safe_fix("Spell it out", edits)
    }
}
