//! What the `condition`, `initial` and `outputs` lines say: how cells are treated, how they start,
//! and what is read off them.

use std::collections::BTreeMap;

use super::Project;
use crate::syntax::{Label, LabelKind, PinSyntax};
use crate::text::{Span, listed, names, quoted};
use bnet_engine::checks::Update;
use bnet_engine::dynamics::Scheme;
use bnet_engine::network::{NodeId, NodeValues, Pins, Subspace};

/// A `condition` line.
#[derive(Clone, Debug)]
pub struct ConditionLine {
    pub line: usize,
    pub name: String,
    pub pins: Pins,
}

/// An `initial` line.
#[derive(Clone, Debug)]
pub struct InitialLine {
    pub line: usize,
    /// `None` for the default start.
    pub name: Option<String>,
    pub values: InitialValues,
}

/// The probability that each node starts on.
#[derive(Clone, Debug, PartialEq)]
pub struct InitialValues {
    pub named: BTreeMap<NodeId, f64>,
    /// For every other node.
    pub others: f64,
}

impl Default for InitialValues {
    fn default() -> Self {
        Self {
            named: BTreeMap::new(),
            others: 0.5,
        }
    }
}

impl InitialValues {
    /// By node, the probability of starting on. A pinned node starts at its pin.
    pub fn probabilities(&self, node_count: usize, pins: &Pins) -> Vec<f64> {
        let mut probabilities = vec![self.others; node_count];
        for (node, &probability) in &self.named {
            probabilities[node.index()] = probability;
        }
        for (node, &value) in pins {
            probabilities[node.index()] = f64::from(value);
        }
        probabilities
    }

    /// The states in which a cell may start, however unlikely.
    pub fn possible_states(&self, node_count: usize, pins: &Pins) -> Subspace {
        let mut states = Subspace::new();
        for (index, probability) in self.probabilities(node_count, pins).into_iter().enumerate() {
            if probability == 0.0 || probability == 1.0 {
                states.insert(NodeId::new(index), probability == 1.0);
            }
        }
        states
    }
}

/// The nodes that make up a phenotype.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outputs {
    pub nodes: Vec<NodeId>,
    pub origin: OutputsOrigin,
}

/// How the outputs were chosen. An answer says so unless the model names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputsOrigin {
    /// The `outputs` lines name them.
    Written,
    /// They are the nodes that no other rule reads.
    Unread,
    /// Every node is read by another's rule, so all are taken.
    AllNodes,
}

impl Project {
    /// The update of checks and paths. Only a written `set` line makes it synchronous.
    pub fn long_run_update(&self) -> Update {
        match self.settings.update {
            Some(Scheme::Synchronous) => Update::Synchronous,
            _ => Update::Asynchronous,
        }
    }

    pub fn condition(&self, name: &str) -> Option<&ConditionLine> {
        self.conditions.iter().find(|line| line.name == name)
    }

    /// The `initial` line of this name. `None` asks for the one without a name.
    pub fn initial(&self, name: Option<&str>) -> Option<&InitialLine> {
        self.starts.iter().find(|line| line.name.as_deref() == name)
    }

    /// What one item of a list of pins on `line` stands for. `None` if the item has an error.
    pub fn values_of_pin(&self, line: usize, item: PinSyntax) -> Option<NodeValues> {
        let text = self.source.line(line);
        match item {
            PinSyntax::Value(assignment) => {
                let whole = self.whole_node(assignment.node.of(text))?;
                whole.values_at(assignment.level).ok()
            }
            PinSyntax::Condition(name) => Some(self.condition(name.of(text))?.pins.0.clone()),
        }
    }

    pub fn outputs(&self) -> Outputs {
        if !self.written_outputs.is_empty() {
            return Outputs {
                nodes: self.written_outputs.clone(),
                origin: OutputsOrigin::Written,
            };
        }
        // A node with levels is read, or not, as a whole. Its first part stands for it.
        let mut first_part: Vec<NodeId> = self.network.nodes().collect();
        for whole in self.nodes_with_levels() {
            for part in &whole.parts {
                first_part[part.index()] = whole.parts[0];
            }
        }
        let mut is_read = vec![false; self.network.len()];
        for node in self.network.nodes() {
            for &regulator in &self.network.rule(node).regulators {
                if first_part[regulator.index()] != first_part[node.index()] {
                    is_read[first_part[regulator.index()].index()] = true;
                }
            }
        }
        for node in self.network.nodes() {
            is_read[node.index()] = is_read[first_part[node.index()].index()];
        }
        let mut nodes: Vec<NodeId> = self.network.nodes().collect();
        let mut origin = OutputsOrigin::AllNodes;
        if is_read.contains(&false) {
            nodes.retain(|node| !is_read[node.index()]);
            origin = OutputsOrigin::Unread;
        }
        Outputs { nodes, origin }
    }

    /// Every name of a condition or a start, in file order. The spans count from the start of the
    /// model.
    pub fn labels(&self) -> impl Iterator<Item = Label> {
        (0..self.lines.len()).flat_map(|line| self.labels_on_line(line))
    }

    /// The same for one line.
    pub fn labels_on_line(&self, line: usize) -> impl Iterator<Item = Label> {
        self.lines[line].labels.iter().map(move |label| Label {
            span: self.locate(line, label.span),
            ..*label
        })
    }

    /// Where the conditions, or the starts, are given their names. Broken lines count too.
    pub fn label_definitions(&self, kind: LabelKind) -> impl Iterator<Item = Span> {
        self.labels()
            .filter(move |label| label.is_definition && label.kind == kind)
            .map(|label| label.span)
    }

    /// The condition or start that `name` most likely misspells.
    pub fn similar_label(&self, kind: LabelKind, name: &str) -> Option<&str> {
        let definitions = self.label_definitions(kind);
        names::closest(name, definitions.map(|span| span.of(&self.source.text)))
    }

    /// Sentences for a name that is no condition, or no start, with what to write instead.
    pub fn describe_unknown_label(&self, kind: LabelKind, name: &str) -> String {
        let (noun, keyword) = (kind.noun(), kind.keyword());
        let problem = format!("{} is not a {noun} of this model.", quoted(name));
        if let Some(meant) = self.similar_label(kind, name) {
            return format!("{problem} Did you mean `{meant}`?");
        }
        if kind == LabelKind::Condition && self.whole_node(name).is_some() {
            return format!("`{name}` is a node, so it needs a value: `{name}=1` or `{name}=0`.");
        }
        let known: Vec<String> = self
            .label_definitions(kind)
            .map(|span| quoted(span.of(&self.source.text)))
            .collect();
        if known.is_empty() {
            return format!("{problem} A line such as `#@ {keyword} NAME: A=1, B=0` makes one.");
        }
        format!("{problem} It has {}.", listed(known, 8))
    }
}
