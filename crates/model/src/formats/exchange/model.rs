//! The form in which a model passes between formats.

use std::sync::Arc;

use super::notes::FULL_NAME;
use crate::text::{Diagnostic, Source, Span, listed};
use bnet_engine::logic::{Formula, Op, Sign};
use bnet_engine::network::Rate;

/// What every reader makes and every writer takes. A node is given by its index in `nodes`.
#[derive(Clone, Debug, Default)]
pub struct ExchangeModel {
    /// Lines of plain text about the whole model.
    pub notes: Vec<String>,
    /// A SIF file that has all the edges, so that a `.bnet` file need only name it.
    pub network: Option<String>,
    pub nodes: Vec<ExchangeNode>,
    /// Sentences for the user about what the conversion has lost so far.
    pub losses: Vec<String>,
    /// Findings about the file that was read, which do not stop the reading.
    pub warnings: Vec<Diagnostic>,
    /// The nodes that make up a phenotype, if the model names them.
    pub outputs: Vec<usize>,
    /// Whole `#@` lines, each after its comments, for what no other field holds.
    pub directives: Vec<String>,
    /// The text that the spans point into, if it came out of an archive.
    pub unpacked: Option<Arc<Source>>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExchangeNode {
    /// Legal, and distinct from the others.
    pub name: String,
    /// Where the file that was read has its rule, or else first names it.
    pub span: Option<Span>,
    pub notes: Vec<String>,
    /// Of `!`, `&` and `|` alone, with node indices as its variables. Inputs and uncalibrated nodes
    /// have none.
    pub rule: Option<Formula>,
    /// Writers need them all. Readers give only those that the rule does not show, or contradicts.
    pub regulators: Vec<Regulator>,
    /// The probability that it is on in the default start, if the model gives one.
    pub initial: Option<f64>,
    pub rate: Rate,
    /// Whether it is an input only because the file says nothing about it, as after a typo.
    pub is_only_mentioned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Regulator {
    pub source: usize,
    pub sign: Sign,
    /// Whether it has an effect in the rule. If so, an unknown sign means that it acts both ways.
    pub has_effect: bool,
}

/// The level at which the file that was read starts a node.
#[derive(Clone, Copy)]
pub(super) struct InitialValue {
    pub node: usize,
    pub is_on: bool,
}

impl Regulator {
    /// An edge that is declared, and that no rule is known to use.
    pub fn declared(source: usize, sign: Sign) -> Self {
        Self {
            source,
            sign,
            has_effect: false,
        }
    }
}

impl ExchangeModel {
    pub(super) fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    pub(super) fn rule_text(&self, rule: &Formula) -> String {
        rule.text(|node| self.name(node))
    }

    /// A short list of the nodes that pass `test`, or `None` if none does.
    pub(super) fn names_where(&self, test: impl Fn(&ExchangeNode) -> bool) -> Option<String> {
        let mut names = Vec::new();
        for node in &self.nodes {
            if test(node) {
                names.push(&node.name);
            }
        }
        if names.is_empty() {
            return None;
        }
        Some(listed(names, 8))
    }

    /// Makes these values the default start. Of two for one node, the later counts.
    pub(super) fn note_initial_values(&mut self, values: &[InitialValue]) {
        for value in values {
            self.nodes[value.node].initial = Some(f64::from(value.is_on));
        }
        self.mention_started_inputs();
    }

    pub(super) fn mention_started_inputs(&mut self) {
        let inputs = self.names_where(|node| {
            node.is_input() && node.initial.is_some_and(|chance| chance.fract() == 0.0)
        });
        if let Some(names) = inputs {
            self.add_loss(format!(
                "Initial values are the default start, and hold nothing. Stable states and \
                 attractors cover both values of these inputs, unless you pin them: {names}."
            ));
        }
    }

    pub(super) fn mention_uncalibrated(&mut self) {
        if let Some(names) = self.names_where(ExchangeNode::is_uncalibrated) {
            self.add_loss(format!(
                "These nodes have edges but no rule, and are left to calibrate: {names}."
            ));
        }
    }

    pub(super) fn mention_if_lossy(&mut self, source: &Source) {
        if source.is_lossy {
            self.add_loss(
                "The file is not UTF-8, so some characters of its names or notes are replaced.",
            );
        }
    }

    pub(super) fn add_loss(&mut self, sentence: impl Into<String>) {
        self.losses.push(sentence.into());
    }
}

impl ExchangeNode {
    /// A node with the legal `name`. If the file spells it otherwise, a note keeps that spelling.
    pub(super) fn named(name: String, spelling: &str) -> Self {
        let mut notes = Vec::new();
        if spelling != name {
            notes.push(format!("{FULL_NAME}{spelling}"));
        }
        Self {
            name,
            notes,
            ..Self::default()
        }
    }

    pub(super) fn is_input(&self) -> bool {
        self.rule.is_none() && self.regulators.is_empty()
    }

    pub fn is_uncalibrated(&self) -> bool {
        self.rule.is_none() && !self.regulators.is_empty()
    }

    /// The value of a rule that is a constant.
    pub(super) fn constant(&self) -> Option<bool> {
        match self.rule.as_ref()?.0[..] {
            [Op::Const(value)] => Some(value),
            _ => None,
        }
    }
}
