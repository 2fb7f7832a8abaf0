//! From a SIF network to rules, and from a model to its edges.

use rustc_hash::FxHashSet;

use super::model::{ExchangeModel, ExchangeNode, Regulator};
use super::rules::{push_literal, shortened, without_constants};
use crate::formats::sif::{Sif, Term, is_gate};
use crate::text::{Diagnostic, Source};
use bnet_engine::logic::{Formula, Op, Sign};

/// What a node gets when no gate leads into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ungated {
    /// It is on when any activator is on and no inhibitor is.
    DefaultRule,
    NoRule,
}

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    from_sif(source, &Sif::parse(source), Ungated::DefaultRule)
}

/// A node with a gate gets an OR over its gates and plain edges, unless one of them lacks a sign.
pub fn from_sif(
    source: &Source,
    sif: &Sif,
    ungated: Ungated,
) -> Result<ExchangeModel, Vec<Diagnostic>> {
    if sif.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(sif.diagnostics.clone());
    }
    let mut model = ExchangeModel::default();
    for (name, first_mention) in &sif.nodes {
        model.nodes.push(ExchangeNode::named(
            name.clone(),
            first_mention.of(&source.text),
        ));
    }
    for (&(source, target), edge) in &sif.edges {
        model.nodes[target]
            .regulators
            .push(Regulator::declared(source, edge.sign));
    }
    let mut terms_by_target = vec![Vec::new(); model.nodes.len()];
    for term in &sif.terms {
        terms_by_target[term.target].push(term);
    }

    let mut has_default_rule = false;
    for (node, terms) in model.nodes.iter_mut().zip(terms_by_target) {
        if terms.iter().any(|term| term.is_gate) {
            node.rule = rule_from_terms(&terms);
        } else if ungated == Ungated::DefaultRule {
            node.rule = default_rule(&node.regulators);
            has_default_rule |= node.rule.is_some();
        }
        drop_edges_that_the_rule_shows(node);
    }

    if has_default_rule {
        let note = "Without a gate, a node is on when any of its activators is and none of its \
            inhibitors.";
        model.notes.push(note.to_owned());
    }
    if let Some(names) = model.names_where(has_rule_and_unsigned_edge) {
        model.add_loss(format!(
            "Edges of unknown sign are left out of the rules of {names}."
        ));
    }
    model.mention_uncalibrated();
    Ok(model)
}

/// An input of a gate can be absorbed, as `B` is in `A | A & B`. Its edge stays, to keep the sign.
fn drop_edges_that_the_rule_shows(node: &mut ExchangeNode) {
    let Some(rule) = &node.rule else {
        return;
    };
    let shown: FxHashSet<usize> = match shortened(rule) {
        Ok(short) => short.variables().collect(),
        Err(_) => rule.variables().collect(),
    };
    node.regulators
        .retain(|regulator| !shown.contains(&regulator.source));
}

fn has_rule_and_unsigned_edge(node: &ExchangeNode) -> bool {
    node.rule.is_some()
        && node
            .regulators
            .iter()
            .any(|regulator| regulator.sign == Sign::Unknown)
}

/// The OR of the distinct terms, or `None` if an input has no sign.
fn rule_from_terms(terms: &[&Term]) -> Option<Formula> {
    let mut distinct = FxHashSet::default();
    let mut steps = Vec::new();
    for term in terms {
        if !distinct.insert(&term.inputs) {
            continue;
        }
        for &(source, sign) in &term.inputs {
            if sign == Sign::Unknown {
                return None;
            }
            push_literal(&mut steps, source, sign == Sign::Activates);
        }
        steps.push(Op::And(term.inputs.len() as u32));
    }
    steps.push(Op::Or(distinct.len() as u32));
    Some(without_constants(&Formula(steps)))
}

/// `(A | B) & !C & !D` for the activators `A` and `B` and the inhibitors `C` and `D`, or `None` if
/// no edge has a sign.
fn default_rule(regulators: &[Regulator]) -> Option<Formula> {
    let activators = sources_with_sign(regulators, Sign::Activates);
    let inhibitors = sources_with_sign(regulators, Sign::Inhibits);
    if activators.is_empty() && inhibitors.is_empty() {
        return None;
    }
    let mut steps = Vec::new();
    for &activator in &activators {
        push_literal(&mut steps, activator, true);
    }
    if activators.is_empty() {
        // Such a node is on unless it is inhibited.
        steps.push(Op::Const(true));
    } else {
        steps.push(Op::Or(activators.len() as u32));
    }
    for &inhibitor in &inhibitors {
        push_literal(&mut steps, inhibitor, false);
    }
    steps.push(Op::And(inhibitors.len() as u32 + 1));
    Some(without_constants(&Formula(steps)))
}

fn sources_with_sign(regulators: &[Regulator], sign: Sign) -> Vec<usize> {
    regulators
        .iter()
        .filter(|regulator| regulator.sign == sign)
        .map(|regulator| regulator.source)
        .collect()
}

/// Writes tabs, numeric signs and no comments, which both CellNOpt and Cytoscape read.
pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let names = names_that_are_no_gates(model);
    let mut text = String::new();
    let mut has_edge = vec![false; names.len()];
    for (target, node) in model.nodes.iter().enumerate() {
        for regulator in &node.regulators {
            let source = regulator.source;
            let sign = regulator.sign.number();
            text += &format!("{}\t{sign}\t{}\n", names[source], names[target]);
            has_edge[source] = true;
            has_edge[target] = true;
        }
    }
    for (name, has_edge) in names.iter().zip(has_edge) {
        if !has_edge {
            text += &format!("{name}\n");
        }
    }

    losses.push("SIF holds signed edges only: rules and comments are dropped.".into());
    if let Some(names) = model.names_where(|node| is_gate(&node.name)) {
        losses.push(format!(
            "These names would be read as gates, so they now start with `_`: {names}."
        ));
    }
    text
}

/// The name of each node, with enough `_` before one such as `and1` to make it new.
fn names_that_are_no_gates(model: &ExchangeModel) -> Vec<String> {
    let taken: FxHashSet<&str> = model.nodes.iter().map(|node| node.name.as_str()).collect();
    let mut names = Vec::new();
    for node in &model.nodes {
        let mut name = node.name.clone();
        if is_gate(&name) {
            while taken.contains(name.as_str()) {
                name.insert(0, '_');
            }
        }
        names.push(name);
    }
    names
}
