//! AEON's format.
//!
//! `A -> B` is a regulation, with a further `?` if it need not have an effect. `$B: A` is a rule.

use rustc_hash::FxHashSet;

use super::codes::{BAD_FOREIGN_LINE, UNSUPPORTED_MODEL};
use super::model::{ExchangeModel, ExchangeNode, Regulator};
use super::model_builder::ModelBuilder;
use super::notes::{FULL_NAME, as_comments};
use super::signs::WrittenSigns;
use crate::syntax::{self, Kind, Token};
use crate::text::{Diagnostic, Source, quoted};
use bnet_engine::logic::Sign;

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    let mut builder = ModelBuilder::new(source)?;
    let lines: Vec<&str> = source
        .lines
        .spans()
        .iter()
        .map(|line| line.of(&source.text).trim())
        .collect();
    let node_names = node_names(&lines);
    for line in &lines {
        if let Err(error) = read_line(&mut builder, line, &node_names) {
            builder.errors.push(error);
        }
    }

    let model = &mut builder.model;
    for node in &mut model.nodes {
        // AEON declares every edge. We keep those that the rule does not show, or may contradict.
        if let Some(rule) = &node.rule {
            let written = WrittenSigns::of(rule);
            node.regulators
                .retain(|edge| !written.names(edge.source) || written.may_contradict(edge));
        }
    }
    if lines.iter().any(|line| is_annotation(line)) {
        model.add_loss("Positions and `#!` annotations are dropped.");
    }
    model.mention_uncalibrated();
    builder.finish()
}

/// The names that have a regulation or a rule. Any other name in a rule is a parameter.
fn node_names<'a>(lines: &[&'a str]) -> FxHashSet<&'a str> {
    let mut names = FxHashSet::default();
    for line in lines {
        if let Some(regulation) = parse_regulation(line) {
            names.insert(regulation.source);
            names.insert(regulation.target);
        } else if let Some((target, _)) = split_rule(line) {
            names.insert(target);
        }
    }
    names
}

fn read_line(
    builder: &mut ModelBuilder,
    line: &str,
    node_names: &FxHashSet<&str>,
) -> Result<(), Diagnostic> {
    if line.is_empty() || is_annotation(line) {
        return Ok(());
    }
    if let Some(name) = line.strip_prefix("#name:") {
        builder
            .model
            .notes
            .push(format!("{FULL_NAME}{}", name.trim()));
    } else if let Some(comment) = line
        .strip_prefix("#description:")
        .or(line.strip_prefix('#'))
    {
        builder.add_comment(comment);
    } else if let Some(regulation) = parse_regulation(line) {
        let source = builder.add_node(regulation.source);
        let target = builder.add_node(regulation.target);
        let regulator = Regulator::declared(source, regulation.sign);
        builder.model.nodes[target].regulators.push(regulator);
    } else if let Some((target, body)) = split_rule(line) {
        read_rule(builder, target, body, node_names)?;
    } else {
        let message = format!(
            "Expected `A -> B` or `$B: A & !C`, but found {}.",
            quoted(line)
        );
        return Err(BAD_FOREIGN_LINE.at(builder.span(line), message));
    }
    Ok(())
}

fn is_annotation(line: &str) -> bool {
    line.starts_with("#!") || line.starts_with("#position:")
}

struct Regulation<'a> {
    source: &'a str,
    sign: Sign,
    target: &'a str,
}

fn parse_regulation(line: &str) -> Option<Regulation<'_>> {
    let (source, from_arrow) = line.split_at(line.find('-')?);
    for sign in [Sign::Activates, Sign::Inhibits, Sign::Unknown] {
        if let Some(rest) = from_arrow.strip_prefix(sign.arrow()) {
            let target = rest.strip_prefix('?').unwrap_or(rest);
            return Some(Regulation {
                source: as_name(source)?,
                sign,
                target: as_name(target)?,
            });
        }
    }
    None
}

/// The target and the expression of `$B: A`.
fn split_rule(line: &str) -> Option<(&str, &str)> {
    let (target, body) = line.strip_prefix('$')?.split_once(':')?;
    Some((as_name(target)?, body))
}

/// The text without outer blanks, if AEON allows that as a name.
fn as_name(text: &str) -> Option<&str> {
    let name = text.trim();
    if name.is_empty()
        || !name
            .chars()
            .all(|character| character.is_alphanumeric() || character == '_')
    {
        return None;
    }
    Some(name)
}

fn read_rule(
    builder: &mut ModelBuilder,
    target: &str,
    body: &str,
    node_names: &FxHashSet<&str>,
) -> Result<(), Diagnostic> {
    if let Some(function) = first_called_name(body) {
        return Err(parameter_error(builder, function));
    }
    let body_start = builder.span(body).start();
    let (formula, name_spans) =
        syntax::parse_foreign_expression(body).map_err(|error| error.shifted(body_start))?;
    let names: Vec<&str> = name_spans.iter().map(|name| name.of(body)).collect();
    if let Some(parameter) = names.iter().find(|name| !node_names.contains(*name)) {
        return Err(parameter_error(builder, parameter));
    }
    builder.add_rule(target, &formula, &names)
}

/// In AEON every call is of an unknown function, even one named `all` or `maj`.
fn first_called_name(body: &str) -> Option<&str> {
    if !body.contains('(') {
        return None;
    }
    let tokens: Vec<Token> = syntax::tokens(body).collect();
    for pair in tokens.windows(2) {
        if pair[0].kind == Kind::Word && pair[1].kind == Kind::Open {
            return Some(pair[0].span.of(body));
        }
    }
    None
}

fn parameter_error(builder: &ModelBuilder, name: &str) -> Diagnostic {
    let message = format!(
        "{} is a parameter, not a node. Write the rule out, or remove it and calibrate the node.",
        quoted(name)
    );
    UNSUPPORTED_MODEL.at(builder.span(name), message)
}

pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let mut text = as_comments(&model.notes);
    for node in &model.nodes {
        if !text.is_empty() {
            text.push('\n');
        }
        write_node(&mut text, model, node);
    }
    if let Some(names) = model.names_where(ExchangeNode::is_uncalibrated) {
        losses.push(format!(
            "AEON will consider every rule that fits the edges for {names}."
        ));
    }
    text
}

fn write_node(text: &mut String, model: &ExchangeModel, node: &ExchangeNode) {
    let name = &node.name;
    if node.is_input() {
        // Without a rule, AEON would make an input a parameter rather than a part of the state.
        let comments = as_comments(&node.notes);
        text.push_str(&format!("{name} -> {name}\n{comments}${name}: {name}\n"));
        return;
    }
    for regulator in &node.regulators {
        let source = model.name(regulator.source);
        let arrow = regulator.sign.arrow();
        let optional = if regulator.has_effect { "" } else { "?" };
        text.push_str(&format!("{source} {arrow}{optional} {name}\n"));
    }
    text.push_str(&as_comments(&node.notes));
    if let Some(value) = node.constant() {
        // AEON spells the constants `true` and `false`.
        text.push_str(&format!("${name}: {value}\n"));
    } else if let Some(rule) = &node.rule {
        text.push_str(&format!("${name}: {}\n", model.rule_text(rule)));
    }
}
