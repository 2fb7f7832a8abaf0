//! Builds a model line by line, for the readers of AEON and BooleanNet.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::codes::BAD_FOREIGN_LINE;
use super::model::{ExchangeModel, ExchangeNode};
use super::rules;
use crate::formats::spellings::Spellings;
use crate::text::{Diagnostic, Source, Span, quoted};
use bnet_engine::logic::{Formula, Op};

/// Its methods take names as slices of the source's text, and find their spans from that.
#[derive(Default)]
pub(super) struct ModelBuilder<'a> {
    text: &'a str,
    pub model: ExchangeModel,
    pub errors: Vec<Diagnostic>,
    /// The comments since the last rule, which go to the next.
    unassigned_comments: Vec<String>,
    /// The legal name of each node.
    names: IndexSet<String, FxBuildHasher>,
    spellings: Spellings,
    /// For each node with a rule, where that rule names it.
    rule_targets: FxHashMap<usize, Span>,
}

impl<'a> ModelBuilder<'a> {
    /// Fails on a binary file.
    pub fn new(source: &'a Source) -> Result<Self, Vec<Diagnostic>> {
        match source.not_text() {
            Some(error) => Err(vec![error]),
            None => Ok(Self {
                text: &source.text,
                ..Self::default()
            }),
        }
    }

    /// Where a slice of the text lies.
    pub fn span(&self, part: &str) -> Span {
        Span::within(self.text, part)
    }

    /// `text` is what follows the `#`. Comments before the first node are about the whole model.
    pub fn add_comment(&mut self, text: &str) {
        let note = text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned();
        if self.names.is_empty() {
            self.model.notes.push(note);
        } else {
            self.unassigned_comments.push(note);
        }
    }

    /// The node of this spelling, which is added if it is new.
    pub fn add_node(&mut self, spelling: &str) -> usize {
        let span = self.span(spelling);
        let name = self.spellings.legal_name(spelling, span, &mut self.errors);
        let (node, is_new) = self.names.insert_full(name);
        if is_new {
            let name = self.names[node].clone();
            self.model.nodes.push(ExchangeNode {
                span: Some(span),
                ..ExchangeNode::named(name, spelling)
            });
        }
        node
    }

    /// Variable `i` of the formula is spelled `names[i]`.
    pub fn add_rule(
        &mut self,
        target: &str,
        formula: &Formula,
        names: &[&str],
    ) -> Result<(), Diagnostic> {
        let node = self.add_node(target);
        let span = self.span(target);
        if let Some(earlier) = self.rule_targets.insert(node, span) {
            let message = format!("{} has a rule already.", quoted(target));
            return Err(BAD_FOREIGN_LINE
                .at(span, message)
                .with_related(earlier, "another rule"));
        }
        let sources: Vec<usize> = names.iter().map(|name| self.add_node(name)).collect();
        let rule = rules::plain(formula).map_err(|_| rules::too_large(span, target))?;
        let node = &mut self.model.nodes[node];
        node.span = Some(span);
        node.rule = Some(rules::renumbered(&rule, |variable| sources[variable]));
        node.notes.append(&mut self.unassigned_comments);
        Ok(())
    }

    /// The model, with the nodes that have no rule first and the others in the order of their
    /// rules.
    pub fn finish(mut self) -> Result<ExchangeModel, Vec<Diagnostic>> {
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.span);
            return Err(self.errors);
        }
        let mut model = self.model;
        model.notes.append(&mut self.unassigned_comments);

        let mut old_nodes = std::mem::take(&mut model.nodes);
        let mut order: Vec<usize> = (0..old_nodes.len()).collect();
        order.sort_by_key(|old_index| self.rule_targets.get(old_index));
        let mut new_indices = vec![0; order.len()];
        for (new_index, &old_index) in order.iter().enumerate() {
            new_indices[old_index] = new_index;
        }

        for old_index in order {
            let mut node = std::mem::take(&mut old_nodes[old_index]);
            node.is_only_mentioned = node.is_input() && node.initial.is_none();
            if let Some(rule) = node.rule.take() {
                // A node that only copies itself is an input, and an input has no rule.
                let is_input = rule.0 == [Op::Var(old_index as u32)] && node.regulators.is_empty();
                if !is_input {
                    node.rule = Some(rules::renumbered(&rule, |source| new_indices[source]));
                }
            }
            for regulator in &mut node.regulators {
                regulator.source = new_indices[regulator.source];
            }
            model.nodes.push(node);
        }
        Ok(model)
    }
}
