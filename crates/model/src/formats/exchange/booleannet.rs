//! BooleanNet rules.
//!
//! `A = B = True` gives initial values, and `2: A* = B and not C` is a rule of rank 2. Rules of a
//! lower rank update first.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::codes::{BAD_FOREIGN_LINE, UNSUPPORTED_MODEL};
use super::model::{ExchangeModel, ExchangeNode, InitialValue};
use super::model_builder::ModelBuilder;
use super::notes::as_comments;
use crate::syntax::{self, Kind};
use crate::text::{Diagnostic, Source, listed, quoted};

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    let mut builder = ModelBuilder::new(source)?;
    // Of two lines that start one node, the later counts.
    let mut starts = BTreeMap::new();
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
            None => read_initial_values(&mut builder, code.trim(), &mut starts),
        };
        if let Err(error) = result {
            builder.errors.push(error);
        }
    }
    let mut initial_values = Vec::new();
    for (node, start) in starts {
        if let Start::Value(is_on) = start {
            initial_values.push(InitialValue { node, is_on });
        }
    }
    builder.model.note_initial_values(&initial_values);
    mention_possible_sums(&mut builder);
    if ranks.len() > 1 {
        builder
            .model
            .add_loss("The ranks of the rules are dropped; `--update block:...` can order them.");
    }
    builder.finish()
}

/// Whether a line has the form `A = B = True`.
pub fn is_initial_line(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or_default();
    split_initial_line(code).is_some()
}

/// Whether a line has the form of a BooleanNet rule.
pub fn is_rule(line: &str) -> bool {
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
    let mut masked = Cow::Borrowed(body);
    if body.contains(['+', '-']) {
        masked = body.replace(['+', '-'], "_").into();
        refuse_arithmetic(builder, body)?;
    }
    let body_start = builder.span(body).start();
    let (formula, name_spans) =
        syntax::parse_foreign_expression(&masked).map_err(|error| error.shifted(body_start))?;
    let names: Vec<&str> = name_spans.iter().map(|name| name.of(body)).collect();
    if let Some(random) = names.iter().find(|&&name| name == "Random") {
        let message = "Rules that use `Random` are not analysed.";
        return Err(UNSUPPORTED_MODEL.at(builder.span(random), message));
    }

    // The parser took `a-b` and `a_b` for one name. Adding each spelling reports such a collision.
    if masked != body {
        for token in syntax::tokens(&masked) {
            let word = token.span.of(body);
            if token.kind == Kind::Word && word.contains(['+', '-', '_']) {
                builder.add_node(word);
            }
        }
    }
    builder.add_rule(rule.target, &formula, &names)
}

/// `A + B` and `-A` are other tools' ways to write `A or B` and `not A`.
fn refuse_arithmetic(builder: &ModelBuilder, body: &str) -> Result<(), Diagnostic> {
    for word in body.split([' ', '\t', '(', ')']) {
        if word.starts_with(['+', '-']) {
            let message = format!(
                "{} is neither a name nor an operator. Write `and`, `or` or `not`.",
                quoted(word)
            );
            return Err(BAD_FOREIGN_LINE.at(builder.span(word), message));
        }
    }
    Ok(())
}

/// As in BooleanNet, `A+B` is one name. Where `A` and `B` are nodes too, an OR may be meant.
fn mention_possible_sums(builder: &mut ModelBuilder) {
    let mut sums = Vec::new();
    for (spelling, node) in builder.spellings.iter().zip(&builder.model.nodes) {
        if node.rule.is_none()
            && spelling.contains('+')
            && spelling
                .split('+')
                .all(|part| builder.spellings.contains(part))
        {
            sums.push(quoted(spelling));
        }
    }
    if !sums.is_empty() {
        builder.model.add_loss(format!(
            "Each of these is read as the name of one input. If it means either part, write \
             `or`: {}.",
            listed(sums, 8)
        ));
    }
}

/// What a line such as `A = True` says about the start.
#[derive(Clone, Copy)]
enum Start {
    Value(bool),
    Random,
}

/// Reads a line such as `A = B = True`.
fn read_initial_values(
    builder: &mut ModelBuilder,
    code: &str,
    starts: &mut BTreeMap<usize, Start>,
) -> Result<(), Diagnostic> {
    let Some((names, start)) = split_initial_line(code) else {
        return Err(unknown_line(builder, code));
    };
    for name in names {
        starts.insert(builder.add_node(name), start);
    }
    Ok(())
}

fn split_initial_line(code: &str) -> Option<(Vec<&str>, Start)> {
    let (names, value) = code.rsplit_once('=')?;
    let value = value.trim().trim_end_matches(';').to_ascii_lowercase();
    let start = match value.as_str() {
        "true" | "1" => Start::Value(true),
        "false" | "0" => Start::Value(false),
        "random" => Start::Random,
        triple => Start::Value(is_above_threshold(triple)?),
    };
    let names: Vec<&str> = names.split('=').map(str::trim).collect();
    if !names.iter().all(|name| is_name(name)) {
        return None;
    }
    Some((names, start))
}

/// The value that BooleanNet gives `(concentration, decay, threshold)` in a Boolean simulation.
fn is_above_threshold(triple: &str) -> Option<bool> {
    let mut numbers = Vec::new();
    for number in triple.strip_prefix('(')?.strip_suffix(')')?.split(',') {
        numbers.push(number.trim().parse::<f64>().ok()?);
    }
    let [concentration, decay, threshold] = numbers[..] else {
        return None;
    };
    Some(concentration > threshold / decay)
}

fn unknown_line(builder: &ModelBuilder, code: &str) -> Diagnostic {
    let message = format!(
        "Expected `A* = B and not C` or `A = True`, but found {}.",
        quoted(code)
    );
    BAD_FOREIGN_LINE.at(builder.span(code), message)
}

/// Writes a start and a rule for every node, since BooleanNet wants to know each start and other
/// readers each rule.
pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let names = model.names_avoiding(is_keyword);
    let mut text = as_comments(&model.notes);
    for (node, name) in model.nodes.iter().zip(&names) {
        let start = match node.initial {
            Some(1.0) => "True",
            Some(0.0) => "False",
            _ => "Random",
        };
        text += &format!("{name} = {start}\n");
    }
    text.push('\n');
    for (node, name) in model.nodes.iter().zip(&names) {
        let body = match (&node.rule, node.constant()) {
            (_, Some(true)) => "True".to_owned(),
            (_, Some(false)) => "False".to_owned(),
            (Some(rule), None) => {
                let symbols = rule.text(|source| &names[source]);
                symbols
                    .replace('!', "not ")
                    .replace('&', "and")
                    .replace('|', "or")
            }
            (None, None) => name.clone(),
        };
        text += &as_comments(&node.notes);
        text += &format!("{name}* = {body}\n");
    }
    add_losses(model, losses);
    text
}

/// Some readers take these words in any letter case.
fn is_keyword(name: &str) -> bool {
    let keywords = ["and", "or", "not", "random"];
    keywords.iter().any(|word| word.eq_ignore_ascii_case(name))
}

fn add_losses(model: &ExchangeModel, losses: &mut Vec<String>) {
    if let Some(names) = model.names_where(|node| is_keyword(&node.name)) {
        losses.push(format!(
            "These names are words of BooleanNet, so they now start with `_`: {names}."
        ));
    }
    if let Some(names) = model.names_where(ExchangeNode::is_uncalibrated) {
        losses.push(format!(
            "These nodes have no rule yet, so they become inputs and lose their edges: {names}."
        ));
    }
    let has_other_odds = |node: &ExchangeNode| {
        node.initial
            .is_some_and(|chance| ![0.0, 0.5, 1.0].contains(&chance))
    };
    if let Some(names) = model.names_where(has_other_odds) {
        losses.push(format!(
            "BooleanNet starts these nodes on or off with equal chances: {names}."
        ));
    }

    let mut lowercase_names = FxHashSet::default();
    let mut twins = Vec::new();
    for node in &model.nodes {
        if !lowercase_names.insert(node.name.to_ascii_lowercase()) {
            twins.push(&node.name);
        }
    }
    if !twins.is_empty() {
        losses.push(format!(
            "BooleanNet itself refuses names that differ from others in letter case alone: {}.",
            listed(twins, 8)
        ));
    }
}
