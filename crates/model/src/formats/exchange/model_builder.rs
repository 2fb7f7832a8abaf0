//! Builds a model line by line, for the readers of AEON and BooleanNet.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::codes::BAD_FOREIGN_LINE;
use super::model::{ExchangeModel, ExchangeNode};
use super::rules;
use crate::formats::spellings::report_collisions;
use crate::text::{Diagnostic, Source, Span, names, quoted};
use bnet_engine::logic::{Formula, Op};

/// Its methods take names as slices of the source's text, and find their spans from that.
#[derive(Default)]
pub(super) struct ModelBuilder<'a> {
    text: &'a str,
    pub model: ExchangeModel,
    pub errors: Vec<Diagnostic>,
    /// The comments since the last rule, which go to the next.
    unassigned_comments: Vec<String>,
    /// The first mention of each node.
    pub spellings: IndexSet<&'a str, FxBuildHasher>,
    /// For each node, where its rule names it.
    rule_targets: Vec<Option<Span>>,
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
        if self.model.nodes.is_empty() {
            self.model.notes.push(note);
        } else {
            self.unassigned_comments.push(note);
        }
    }

    /// The node of this spelling, which is added if it is new.
    pub fn add_node(&mut self, spelling: &str) -> usize {
        let span = self.span(spelling);
        let (node, is_new) = self.spellings.insert_full(span.of(self.text));
        if !is_new {
            return node;
        }
        // If another spelling has this name already, `finish` fails.
        let name = names::legalised(spelling).into_owned();
        self.rule_targets.push(None);
        self.model.nodes.push(ExchangeNode {
            span: Some(span),
            ..ExchangeNode::named(name, spelling)
        });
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
        if let Some(earlier) = self.rule_targets[node].replace(span) {
            let message = format!("{} has a rule already.", quoted(target));
            return Err(BAD_FOREIGN_LINE
                .at(span, message)
                .with_related(earlier, "another rule"));
        }
        let sources: Vec<usize> = names.iter().map(|name| self.add_node(name)).collect();
        let mut rule = rules::plain(formula).map_err(|_| rules::too_large(span, target))?;
        rules::renumber(&mut rule, |variable| sources[variable]);
        let node = &mut self.model.nodes[node];
        node.span = Some(span);
        node.rule = Some(rule);
        node.notes.append(&mut self.unassigned_comments);
        Ok(())
    }

    /// The model, with the nodes that have no rule first and the others in the order of their
    /// rules.
    pub fn finish(mut self) -> Result<ExchangeModel, Vec<Diagnostic>> {
        report_collisions(self.text, self.spellings.iter().copied(), &mut self.errors);
        if !self.errors.is_empty() {
            self.errors.sort_by_key(|error| error.span);
            return Err(self.errors);
        }
        let mut model = self.model;
        model.notes.append(&mut self.unassigned_comments);

        let mut old_nodes = std::mem::take(&mut model.nodes);
        let mut order: Vec<usize> = (0..old_nodes.len()).collect();
        order.sort_by_key(|&old_index| self.rule_targets[old_index]);
        let mut new_indices = vec![0; order.len()];
        for (new_index, &old_index) in order.iter().enumerate() {
            new_indices[old_index] = new_index;
        }

        model.nodes.reserve(order.len());
        for old_index in order {
            let mut node = std::mem::take(&mut old_nodes[old_index]);
            node.is_only_mentioned = node.is_input() && node.initial.is_none();
            if let Some(mut rule) = node.rule.take() {
                // A node that only copies itself is an input, and an input has no rule.
                let is_input = rule.0 == [Op::Var(old_index as u32)] && node.regulators.is_empty();
                if !is_input {
                    rules::renumber(&mut rule, |source| new_indices[source]);
                    node.rule = Some(rule);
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
