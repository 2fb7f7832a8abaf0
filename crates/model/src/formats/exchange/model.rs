//! The form in which a model passes between formats.

use super::notes::{FULL_NAME, wrapped};
use crate::text::listed;
use bnet_engine::logic::{Formula, Op, Sign};

/// What every reader makes and every writer takes. A node is given by its index in `nodes`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExchangeModel {
    /// Lines of plain text about the whole model.
    pub notes: Vec<String>,
    /// A SIF file that has all the edges, so that a `.bnet` file need only name it.
    pub network: Option<String>,
    pub nodes: Vec<ExchangeNode>,
    /// Sentences for the user about what the conversion has lost so far.
    pub losses: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ExchangeNode {
    /// Legal, and distinct from the others.
    pub name: String,
    pub notes: Vec<String>,
    /// Of `!`, `&` and `|` alone, with node indices as its variables. Inputs and uncalibrated nodes
    /// have none.
    pub rule: Option<Formula>,
    /// Writers need them all. Readers give only those that the rule does not show.
    pub regulators: Vec<Regulator>,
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

    /// Our models have no initial state, so that of the file becomes a note.
    pub(super) fn note_initial_values(&mut self, values: &[InitialValue]) {
        if values.is_empty() {
            return;
        }
        let mut of_all_nodes = Vec::new();
        let mut of_inputs = Vec::new();
        for value in values {
            let assignment = format!("{}={}", self.name(value.node), u8::from(value.is_on));
            if self.nodes[value.node].is_input() {
                of_inputs.push(assignment.clone());
            }
            of_all_nodes.push(assignment);
        }
        let note = format!("Initial values: {}", of_all_nodes.join(", "));
        self.notes.extend(wrapped(&note));
        self.add_loss("Initial values are kept only as a comment.");
        if !of_inputs.is_empty() {
            let pins = listed(of_inputs, 8);
            self.add_loss(format!(
                "Inputs may take either value. To hold them as they start, pin {pins}."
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
