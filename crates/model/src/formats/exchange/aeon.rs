//! AEON's format: `A -> B` is a regulation, with a further `?` if it need not have an effect, and `$B: A` is a rule.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::codes::{BAD_FOREIGN_LINE, UNSUPPORTED_MODEL};
use super::listing::{ARROWS, Listing, arrow, comments};
use super::{FULL_NAME, Model, Regulator};
use crate::syntax::{self, Kind};
use crate::text::{Diagnostic, Source, quoted};
use bnet_engine::logic::{Formula, Sign};

pub fn read(source: &Source) -> Result<Model, Vec<Diagnostic>> {
    let mut listing = Listing::new(source)?;
    let lines = || {
        source
            .lines
            .spans()
            .iter()
            .map(|line| line.of(&source.text).trim())
    };
    let ends = lines()
        .filter_map(split_regulation)
        .flat_map(|(source, _, target)| [source, target]);
    let variables: FxHashSet<&str> = ends
        .chain(lines().filter_map(split_rule).map(|(target, _)| target))
        .collect();
    let is_annotation = |line: &&str| line.starts_with("#!") || line.starts_with("#position:");
    for line in lines().filter(|line| !line.is_empty() && !is_annotation(line)) {
        if let Some(name) = line.strip_prefix("#name:") {
            listing
                .model
                .notes
                .push(format!("{FULL_NAME}{}", name.trim()));
        } else if let Some(comment) = line
            .strip_prefix("#description:")
            .or(line.strip_prefix('#'))
        {
            listing.comment(comment);
        } else if let Some((source, sign, target)) = split_regulation(line) {
            let (source, target) = (listing.node(source), listing.node(target));
            listing.model.nodes[target].regulators.push(Regulator {
                source,
                sign,
                acts: false,
            });
        } else if let Some((target, body)) = split_rule(line) {
            let read = rule(&mut listing, target, body, &variables);
            listing.errors.extend(read.err());
        } else {
            let message = format!(
                "Expected `A -> B` or `$B: A & !C`, but found {}.",
                quoted(line)
            );
            listing
                .errors
                .push(BAD_FOREIGN_LINE.at(listing.span(line), message));
        }
    }
    for node in &mut listing.model.nodes {
        let named: FxHashSet<usize> = node.rule.iter().flat_map(Formula::variables).collect();
        node.regulators
            .retain(|regulator| !named.contains(&regulator.source));
    }
    if lines().any(|line| is_annotation(&line)) {
        listing
            .model
            .losses
            .push("Positions and `#!` annotations are dropped.".into());
    }
    listing.model.mention_uncalibrated();
    listing.finish()
}

fn name(text: &str) -> Option<&str> {
    let is_letter = |character: char| character.is_alphanumeric() || character == '_';
    Some(text.trim()).filter(|name| !name.is_empty() && name.chars().all(is_letter))
}

fn split_regulation(line: &str) -> Option<(&str, Sign, &str)> {
    let (source, rest) = line.split_at(line.find('-')?);
    let (sign, rest) = ARROWS
        .iter()
        .find_map(|&(arrow, sign)| Some((sign, rest.strip_prefix(arrow)?)))?;
    Some((
        name(source)?,
        sign,
        name(rest.strip_prefix('?').unwrap_or(rest))?,
    ))
}

fn split_rule(line: &str) -> Option<(&str, &str)> {
    let (target, body) = line.strip_prefix('$')?.split_once(':')?;
    Some((name(target)?, body))
}

fn rule(
    listing: &mut Listing,
    target: &str,
    body: &str,
    variables: &FxHashSet<&str>,
) -> Result<(), Diagnostic> {
    let unknown = |word: &str| {
        let advice = "Write the rule out, or remove it and calibrate the node.";
        UNSUPPORTED_MODEL.at(
            listing.span(word),
            format!("{} is a parameter, not a node. {advice}", quoted(word)),
        )
    };
    let mut pairs = syntax::tokens(body).zip(syntax::tokens(body).skip(1));
    if let Some((function, _)) =
        pairs.find(|(word, next)| [word.kind, next.kind] == [Kind::Word, Kind::Open])
    {
        return Err(unknown(function.span.of(body)));
    }
    let start = listing.span(body).start();
    let (formula, names) =
        syntax::parse_foreign_expression(body).map_err(|error| error.shifted(start))?;
    let names: Vec<&str> = names.iter().map(|name| name.of(body)).collect();
    match names.iter().find(|name| !variables.contains(*name)) {
        Some(parameter) => Err(unknown(parameter)),
        None => listing.rule(target, &formula, &names),
    }
}

pub fn write(model: &Model, losses: &mut Vec<String>) -> String {
    let mut text = comments(&model.notes);
    for node in &model.nodes {
        if !text.is_empty() {
            text.push('\n');
        }
        for &Regulator { source, sign, acts } in &node.regulators {
            _ = writeln!(
                text,
                "{} {}{} {}",
                model.name(source),
                arrow(sign),
                if acts { "" } else { "?" },
                node.name
            );
        }
        let body = match (&node.rule, node.constant()) {
            (_, Some(value)) => Some(value.to_string()),
            (Some(rule), None) => Some(model.text(rule)),
            // Without a rule, AEON would make an input a parameter rather than a part of the state.
            (None, _) if node.is_input() => {
                _ = writeln!(text, "{0} -> {0}", node.name);
                Some(node.name.clone())
            }
            (None, _) => None,
        };
        text += &comments(&node.notes);
        text.extend(body.map(|body| format!("${}: {body}\n", node.name)));
    }
    if let Some(names) = model.names_where(super::Node::is_uncalibrated) {
        losses.push(format!(
            "AEON will consider every rule that fits the edges for {names}."
        ));
    }
    text
}
