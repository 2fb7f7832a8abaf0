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
    /// In a file with any gate, that is [`Self::AnyEdge`]. In others, the node is on when any
    /// activator is on and no inhibitor is.
    DefaultRule,
    /// It is on when any activator is on or any inhibitor is off, as in CellNOptR.
    AnyEdge,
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
    let ungated = match ungated {
        Ungated::DefaultRule if sif.has_gates() => Ungated::AnyEdge,
        other => other,
    };
    let mut model = ExchangeModel {
        warnings: sif.omissions().cloned().collect(),
        ..ExchangeModel::default()
    };
    for (name, first_mention) in &sif.nodes {
        model.nodes.push(ExchangeNode {
            span: Some(*first_mention),
            ..ExchangeNode::named(name.clone(), first_mention.of(&source.text))
        });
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
        if terms.is_empty() {
            continue;
        }
        if ungated == Ungated::AnyEdge || terms.iter().any(|term| term.is_gate) {
            node.rule = rule_from_terms(&terms);
            drop_edges_that_the_rule_shows(node);
        } else if ungated == Ungated::DefaultRule {
            node.rule = default_rule(&node.regulators);
            has_default_rule |= node.rule.is_some();
            // The default rule shows every edge that has a sign.
            node.regulators
                .retain(|regulator| regulator.sign == Sign::Unknown);
        }
    }

    if has_default_rule {
        let note = "Without a gate, a node is on when any of its activators is and none of its \
            inhibitors.";
        model.notes.push(note.to_owned());
    }
    if let Some(names) = model.names_where(|node| node.rule.is_some() && has_unsigned_edge(node)) {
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

fn has_unsigned_edge(node: &ExchangeNode) -> bool {
    let mut regulators = node.regulators.iter();
    regulators.any(|regulator| regulator.sign == Sign::Unknown)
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

/// Writes the signed edges.
pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let mut writer = SifWriter::new(model, losses);
    for (target, node) in model.nodes.iter().enumerate() {
        writer.add_edges(&node.regulators, target);
    }
    losses.push("SIF holds signed edges only: rules and comments are dropped.".into());
    if let Some(names) = model.names_where(has_unsigned_edge) {
        losses.push(format!(
            "An edge into these nodes has both signs or none, and is written once with each sign: \
             {names}."
        ));
    }
    writer.finish()
}

/// Writes tabs, numeric signs and no comments, which both CellNOpt and Cytoscape read.
pub(super) struct SifWriter {
    names: Vec<String>,
    has_edge: Vec<bool>,
    text: String,
}

impl SifWriter {
    pub fn new(model: &ExchangeModel, losses: &mut Vec<String>) -> Self {
        if let Some(names) = model.names_where(|node| is_gate(&node.name)) {
            losses.push(format!(
                "These names would be read as gates, so they now start with `_`: {names}."
            ));
        }
        Self {
            names: model.names_avoiding(is_gate),
            has_edge: vec![false; model.nodes.len()],
            text: String::new(),
        }
    }

    /// CellNOptR takes the sign `0` for activation, so an edge without one sign gets both.
    pub fn add_edges(&mut self, regulators: &[Regulator], target: usize) {
        for regulator in regulators {
            if regulator.sign != Sign::Inhibits {
                self.add_edge((regulator.source, true), target);
            }
            if regulator.sign != Sign::Activates {
                self.add_edge((regulator.source, false), target);
            }
        }
    }

    /// `literal` is the source, and the value of it that turns the target on.
    pub fn add_edge(&mut self, literal: (usize, bool), target: usize) {
        let target = self.mention(target);
        self.add_line(literal, &target);
    }

    pub fn add_gate(&mut self, gate: &str, literals: &[(usize, bool)], target: usize) {
        for &literal in literals {
            self.add_line(literal, gate);
        }
        let target = self.mention(target);
        self.text += &format!("{gate}\t1\t{target}\n");
    }

    fn add_line(&mut self, (source, value): (usize, bool), target: &str) {
        let source = self.mention(source);
        let sign = if value { 1 } else { -1 };
        self.text += &format!("{source}\t{sign}\t{target}\n");
    }

    /// The name of a node, which from now on needs no line of its own.
    fn mention(&mut self, node: usize) -> String {
        self.has_edge[node] = true;
        self.names[node].clone()
    }

    pub fn finish(mut self) -> String {
        for (name, has_edge) in self.names.iter().zip(self.has_edge) {
            if !has_edge {
                self.text += &format!("{name}\n");
            }
        }
        self.text
    }
}

impl ExchangeModel {
    /// The name of each node, with enough `_` before a word of the format to make it new.
    pub(super) fn names_avoiding(&self, is_special: fn(&str) -> bool) -> Vec<String> {
        let taken: FxHashSet<&str> = self.nodes.iter().map(|node| node.name.as_str()).collect();
        let mut names = Vec::new();
        for node in &self.nodes {
            let mut name = node.name.clone();
            if is_special(&name) {
                while taken.contains(name.as_str()) {
                    name.insert(0, '_');
                }
            }
            names.push(name);
        }
        names
    }
}
