//! From a SIF network to rules, and from a model to its edges.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::rules::{folded, literal, shortened};
use super::{Model, Node, Regulator};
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

/// A node with a gate gets an OR over its gates and plain edges, unless one of them lacks a sign.
pub fn from_sif(source: &Source, sif: &Sif, ungated: Ungated) -> Result<Model, Vec<Diagnostic>> {
    if sif.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(sif.diagnostics.clone());
    }
    let nodes = sif
        .nodes
        .iter()
        .map(|(name, first)| Node::named(name.clone(), first.of(&source.text)));
    let mut model = Model {
        nodes: nodes.collect(),
        ..Model::default()
    };
    for (&(source, target), &(sign, _)) in &sif.edges {
        model.nodes[target].regulators.push(Regulator {
            source,
            sign,
            acts: false,
        });
    }
    let mut terms: Vec<Vec<&Term>> = vec![Vec::new(); model.nodes.len()];
    sif.terms
        .iter()
        .for_each(|term| terms[term.target].push(term));
    let mut has_default = false;
    for (node, terms) in model.nodes.iter_mut().zip(terms) {
        if terms.iter().any(|term| term.is_gate) {
            node.rule = gated_rule(&terms);
        } else if ungated == Ungated::DefaultRule {
            node.rule = default_rule(&node.regulators);
            has_default |= node.rule.is_some();
        }
        // An input of a gate can be absorbed, as in `A | A & B`. Its edge then stays, to keep the sign.
        let essential = node
            .rule
            .as_ref()
            .map(|rule| shortened(rule).unwrap_or_else(|_| rule.clone()));
        let shown: FxHashSet<usize> = essential.iter().flat_map(Formula::variables).collect();
        node.regulators
            .retain(|regulator| !shown.contains(&regulator.source));
    }
    if has_default {
        model
            .notes
            .push("Without a gate, a node is on when any of its activators is and none of its inhibitors.".into());
    }
    if let Some(names) =
        model.names_where(|node| node.rule.is_some() && node.regulators.iter().any(is_unsigned))
    {
        model.losses.push(format!(
            "Edges of unknown sign are left out of the rules of {names}."
        ));
    }
    model.mention_uncalibrated();
    Ok(model)
}

fn is_unsigned(regulator: &Regulator) -> bool {
    regulator.sign == Sign::Unknown
}

fn gated_rule(terms: &[&Term]) -> Option<Formula> {
    let mut seen = FxHashSet::default();
    let mut ops = Vec::new();
    for term in terms.iter().filter(|term| seen.insert(&term.inputs)) {
        for &(source, sign) in &term.inputs {
            ops.extend(literal(
                source,
                (sign != Sign::Unknown).then_some(sign == Sign::Activates)?,
            ));
        }
        ops.push(Op::And(term.inputs.len() as u32));
    }
    ops.push(Op::Or(seen.len() as u32));
    Some(folded(&Formula(ops), |_| None))
}

fn default_rule(regulators: &[Regulator]) -> Option<Formula> {
    let with = |sign: Sign| {
        regulators
            .iter()
            .filter(move |regulator| regulator.sign == sign)
    };
    let [activators, inhibitors] =
        [Sign::Activates, Sign::Inhibits].map(|sign| with(sign).count() as u32);
    let mut ops: Vec<Op> = with(Sign::Activates)
        .flat_map(|regulator| literal(regulator.source, true))
        .collect();
    ops.push(if activators == 0 {
        Op::Const(true)
    } else {
        Op::Or(activators)
    });
    ops.extend(with(Sign::Inhibits).flat_map(|regulator| literal(regulator.source, false)));
    ops.push(Op::And(inhibitors + 1));
    (activators + inhibitors > 0).then(|| folded(&Formula(ops), |_| None))
}

/// Tabs, numeric signs and no comments: what both CellNOpt and Cytoscape read.
pub fn write(model: &Model, losses: &mut Vec<String>) -> String {
    let taken: FxHashSet<&str> = model.nodes.iter().map(|node| &*node.name).collect();
    let spelling = |node: &Node| {
        let mut name = node.name.clone();
        while is_gate(&name) || (name != node.name && taken.contains(&*name)) {
            name.insert(0, '_');
        }
        name
    };
    let names: Vec<String> = model.nodes.iter().map(spelling).collect();
    let (mut text, mut has_edge) = (String::new(), vec![false; names.len()]);
    for (target, node) in model.nodes.iter().enumerate() {
        for &Regulator { source, sign, .. } in &node.regulators {
            _ = writeln!(
                text,
                "{}\t{}\t{}",
                names[source],
                sign.number(),
                names[target]
            );
            (has_edge[source], has_edge[target]) = (true, true);
        }
    }
    text.extend(
        names
            .iter()
            .zip(has_edge)
            .filter(|(_, has_edge)| !has_edge)
            .map(|(name, _)| format!("{name}\n")),
    );
    losses.push("SIF holds signed edges only: rules and comments are dropped.".into());
    if let Some(names) = model.names_where(|node| is_gate(&node.name)) {
        losses.push(format!(
            "These names would be read as gates, so they now start with `_`: {names}."
        ));
    }
    text
}
