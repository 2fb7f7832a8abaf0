//! BooleanNet rules.
//!
//! `A = B = True` gives initial values, and `2: A* = B and not C` is a rule of rank 2. Rules of a
//! lower rank update first.

use rustc_hash::FxHashSet;

use super::codes::{BAD_FOREIGN_LINE, UNSUPPORTED_MODEL};
use super::model::{ExchangeModel, InitialValue};
use super::model_builder::ModelBuilder;
use crate::syntax::{self, Kind};
use crate::text::{Diagnostic, Source, quoted};

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    let mut builder = ModelBuilder::new(source)?;
    let mut initial_values = Vec::new();
    let mut ranks = FxHashSet::default();
    for line in source.lines.spans() {
        let line = line.of(&source.text);
        let (code, comment) = match line.split_once('#') {
            Some((code, comment)) => (code, Some(comment)),
            None => (line, None),
        };
        let rule = split_rule(code);
        if let Some(rule) = &rule {
            // With its node added, a comment on the first rule is not taken to be about the model.
            builder.add_node(rule.target);
            ranks.insert(rule.rank);
        }
        if let Some(comment) = comment {
            builder.add_comment(comment);
        }
        if code.trim().is_empty() {
            continue;
        }
        let result = match rule {
            Some(rule) => read_rule(&mut builder, &rule),
            None => read_initial_values(&mut builder, code.trim(), &mut initial_values),
        };
        if let Err(error) = result {
            builder.errors.push(error);
        }
    }
    builder.model.note_initial_values(&initial_values);
    if ranks.len() > 1 {
        builder
            .model
            .add_loss("The ranks of the rules are dropped; `--update block:...` can order them.");
    }
    builder.finish()
}

/// Whether a line has the form of a BooleanNet rule.
pub(super) fn is_rule(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    split_rule(code).is_some()
}

struct RuleParts<'a> {
    /// 1 unless the rule gives one.
    rank: u64,
    target: &'a str,
    body: &'a str,
}

fn split_rule(code: &str) -> Option<RuleParts<'_>> {
    let (left, body) = code.split_once('=')?;
    let left = left.trim().strip_suffix('*')?;
    let (rank, target) = left.split_once(':').unwrap_or(("1", left));
    let target = target.trim();
    if !is_name(target) {
        return None;
    }
    Some(RuleParts {
        rank: rank.trim().parse().ok()?,
        target,
        body,
    })
}

fn is_name(word: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|character| character.is_alphanumeric() || "_+-./".contains(character))
}

fn read_rule(builder: &mut ModelBuilder, rule: &RuleParts) -> Result<(), Diagnostic> {
    let body = rule.body;
    // Here `+` and `-` are letters, as in `Ca2+c`. Our parser sees `_` for them, which keeps every
    // offset, so that the real names can be read from `body`.
    let masked = body.replace(['+', '-'], "_");
    let body_start = builder.span(body).start();
    let (formula, name_spans) =
        syntax::parse_foreign_expression(&masked).map_err(|error| error.shifted(body_start))?;
    let names: Vec<&str> = name_spans.iter().map(|name| name.of(body)).collect();
    if let Some(random) = names.iter().find(|&&name| name == "Random") {
        let message = "Rules that use `Random` are not analysed.";
        return Err(UNSUPPORTED_MODEL.at(builder.span(random), message));
    }

    // The parser took `a-b` and `a_b` for one name. Adding each spelling reports such a collision.
    for token in syntax::tokens(&masked) {
        let word = token.span.of(body);
        if token.kind == Kind::Word && word.contains(['+', '-', '_']) {
            builder.add_node(word);
        }
    }
    builder.add_rule(rule.target, &formula, &names)
}

/// Reads a line such as `A = B = True`.
fn read_initial_values(
    builder: &mut ModelBuilder,
    code: &str,
    values: &mut Vec<InitialValue>,
) -> Result<(), Diagnostic> {
    let Some((names, value)) = code.rsplit_once('=') else {
        return Err(unknown_line(builder, code));
    };
    let names: Vec<&str> = names.split('=').map(str::trim).collect();
    if !names.iter().all(|name| is_name(name)) {
        return Err(unknown_line(builder, code));
    }
    let value = match value.trim().to_ascii_lowercase().as_str() {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        "random" => None,
        // Three numbers in brackets are for BooleanNet's differential equations.
        triple if triple.starts_with('(') && triple.matches(',').count() == 2 => None,
        _ => return Err(unknown_line(builder, code)),
    };
    for name in names {
        let node = builder.add_node(name);
        if let Some(is_on) = value {
            values.push(InitialValue { node, is_on });
        }
    }
    Ok(())
}

fn unknown_line(builder: &ModelBuilder, code: &str) -> Diagnostic {
    let message = format!(
        "Expected `A* = B and not C` or `A = True`, but found {}.",
        quoted(code)
    );
    BAD_FOREIGN_LINE.at(builder.span(code), message)
}
