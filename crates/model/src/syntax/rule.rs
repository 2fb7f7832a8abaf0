//! The lines that BoolNet reads too: the header and the rules.

use super::codes::{PROBABILISTIC_RULE, SYNTAX_ERROR, TRAILING_DIRECTIVE};
use super::formula_parser::unexpected;
use super::lexer::{Kind, Token, extent, is_one_of, kind_at};
use super::line_builder::LineBuilder;
use super::tree::{Probability, RuleLine, Statement};
use super::{boolnet, expression};
use crate::text::{Diagnostic, Edit, Span, quoted};

/// The words that BoolNet accepts in each field of the header. The third field is optional.
const HEADER_FIELDS: [&[&str]; 3] = [&["targets"], &["factors", "functions"], &["probabilities"]];

/// The words that people write there.
const MISTYPED_HEADER_FIELDS: [&[&str]; 3] = [
    &["target", "targets"],
    &["factor", "factors", "function", "functions"],
    &["probability", "probabilities"],
];

const MERGE_CONFLICT_MARKERS: [&str; 3] = ["<<<<<<<", "=======", ">>>>>>>"];

/// Parses a line that has at least one token and is not a directive.
pub(super) fn parse_header_or_rule(builder: &mut LineBuilder, tokens: &mut [Token]) -> Statement {
    let span = extent(tokens);
    builder.translation.translate_separator(tokens);
    warn_of_trailing_directive(builder, span);
    if has_fields(builder.text, tokens, HEADER_FIELDS) {
        return Statement::Header(span);
    }
    let mut rule = RuleLine {
        span,
        resembles_header: has_fields(builder.text, tokens, MISTYPED_HEADER_FIELDS),
        ..RuleLine::default()
    };
    if let Err(error) = parse_rule(builder, tokens, &mut rule) {
        builder.report(error);
    }
    Statement::Rule(rule)
}

/// Whether the line is two or three words with commas between them, each from its list.
fn has_fields(text: &str, tokens: &[Token], fields: [&[&str]; 3]) -> bool {
    if tokens.len() != 3 && tokens.len() != 5 {
        return false;
    }
    for (index, token) in tokens.iter().enumerate() {
        let fits = if index % 2 == 0 {
            is_one_of(token.span.of(text), fields[index / 2])
        } else {
            token.kind == Kind::Comma
        };
        if !fits {
            return false;
        }
    }
    true
}

/// Fills in as much of `rule` as can be read.
fn parse_rule(
    builder: &mut LineBuilder,
    tokens: &mut [Token],
    rule: &mut RuleLine,
) -> Result<(), Diagnostic> {
    if tokens[0].kind != Kind::Word || kind_at(tokens, 1) != Some(Kind::Comma) {
        return Err(reject_line(builder, tokens));
    }
    let target = tokens[0].span;
    let first_comma = tokens[1].span;
    if builder.mention(target) {
        rule.target = Some(target);
    }

    let after_comma = &mut tokens[2..];
    let (body, after_body) = after_comma.split_at_mut(length_of_field(after_comma));
    rule.body = expression::parse(builder, body, first_comma);
    if rule.body.is_some() && !builder.translation.is_initial_state() {
        boolnet::warn_of_unreadable_spellings(builder, body);
    }

    let [second_comma, third_field @ ..] = after_body else {
        return Ok(());
    };
    let probability = parse_probability(builder, second_comma.span, third_field)?;
    rule.probability = Some(probability);
    if probability.value != 1.0 {
        let written = quoted(probability.span.of(builder.text));
        let message = format!(
            "This rule has probability {written}, and probabilistic rules are not analysed."
        );
        return Err(PROBABILISTIC_RULE.at(probability.span, message));
    }
    Ok(())
}

/// The number of tokens before the first comma outside brackets, or of all if there is none.
fn length_of_field(tokens: &[Token]) -> usize {
    let mut depth: isize = 0;
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open => depth += 1,
            Kind::Close => depth -= 1,
            Kind::Comma if depth == 0 => return index,
            _ => {}
        }
    }
    tokens.len()
}

/// Parses the field that follows a rule's second comma.
fn parse_probability(
    builder: &mut LineBuilder,
    comma: Span,
    field: &[Token],
) -> Result<Probability, Diagnostic> {
    if field.is_empty() {
        return Err(SYNTAX_ERROR
            .at(comma, "A rule ends without `,`.")
            .with_safe_fix("Remove it", [Edit::delete(comma)]));
    }
    let span = extent(field);
    let written = span.of(builder.text);
    if let Ok(value) = written.parse::<f64>()
        && value.is_finite()
    {
        return Ok(Probability { span, value });
    }
    builder.mention_all(field);
    let message = format!(
        "A second `,` starts a probability, but {} is no number. Join regulators with `&` or `|`.",
        quoted(written)
    );
    Err(SYNTAX_ERROR.at(span, message))
}

/// The error for a line that does not start with `name,`. Its legal names are still recorded.
fn reject_line(builder: &mut LineBuilder, tokens: &[Token]) -> Diagnostic {
    let text = builder.text;
    if MERGE_CONFLICT_MARKERS
        .iter()
        .any(|marker| text.starts_with(marker))
    {
        let message = "This is a merge conflict marker. Keep one side and delete the markers.";
        return SYNTAX_ERROR.at(extent(tokens), message);
    }
    builder.mention_all(tokens);
    // The line may be prose, so its odd words get no errors of their own.
    builder.illegal_names.clear();
    why_not_a_rule(text, tokens)
}

fn why_not_a_rule(text: &str, tokens: &[Token]) -> Diagnostic {
    let first = tokens[0];
    let name = quoted(first.span.of(text));
    if matches!(
        first.kind,
        Kind::And | Kind::Or | Kind::Not | Kind::Open | Kind::Close
    ) {
        let message = format!(
            "A line cannot start with {name}. Write each rule on one line, as `name, rule`."
        );
        return SYNTAX_ERROR.at(first.span, message);
    }
    if first.kind != Kind::Word {
        return unexpected(text, first, "the name of a node");
    }
    let Some(second) = tokens.get(1) else {
        let message =
            format!("{name} has no rule. Write `name, rule`, or start a comment with `#`.");
        return SYNTAX_ERROR.at(first.span, message);
    };
    if second.kind == Kind::Arrow {
        return SYNTAX_ERROR
            .at(extent(tokens), "An edge needs `#@` before it.")
            .with_fix(
                "Declare the edge",
                [Edit::insert(first.span.start(), "#@ ")],
            );
    }
    let message = format!(
        "Expected `,` after {name}, but found {}. A rule is `name, rule`, and a comment starts \
         with `#`.",
        quoted(second.span.of(text))
    );
    SYNTAX_ERROR
        .at(second.span, message)
        .with_fix("Insert `,`", [Edit::insert(first.span.end(), ",")])
        .with_fix(
            "Make this line a comment",
            [Edit::insert(first.span.start(), "# ")],
        )
}

/// Warns of a comment that starts with `#@` after `statement`, since it looks like a directive.
fn warn_of_trailing_directive(builder: &mut LineBuilder, statement: Span) {
    let Some(comment) = builder.line.comment else {
        return;
    };
    if !comment.of(builder.text).starts_with("#@") {
        return;
    }
    let message = "`#@` after a rule is only a comment. A directive needs a line of its own.";
    let line_break = Edit::replace(Span::new(statement.end(), comment.start()), "\n");
    let warning = TRAILING_DIRECTIVE
        .at(comment, message)
        .with_fix("Move it to a line of its own", [line_break]);
    builder.report(warning);
}
