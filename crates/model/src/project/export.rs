//! Prepares a model for other tools. Everything here needs a project without errors.

use std::path::Path;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::{Project, path_from};
use crate::formats::exchange::{ExchangeModel, ExchangeNode, Format, Regulator, rules};
use crate::syntax::{Directive, HEADER, Statement, tokens};
use crate::text::{Diagnostic, Span, listed};
use bnet_engine::logic::Formula;
use bnet_engine::network::{NodeId, Pins};

/// A rule that is deeper or longer than this is shortened. libxml2 stops at 256 open elements, and
/// other readers recurse once for each operator.
const MAX_DEPTH: usize = 100;
const MAX_STEPS: usize = 4000;

/// A model's comments as lines of text without their `#`, sorted by what they are about.
pub struct Comments {
    /// Those above the header, and those that nothing follows.
    pub model: Vec<String>,
    /// For each node, those on or above its rule and its edges.
    pub nodes: Vec<Vec<String>>,
    /// The directives that no other format has a place for, as written, each after its comments.
    pub directives: Vec<String>,
}

impl Project {
    /// The rules, edges, comments and `#@` lines, ready for the writer of `format`.
    pub fn to_exchange(&self, format: Format) -> Result<ExchangeModel, Diagnostic> {
        let comments = self.comments();
        let mut model = ExchangeModel {
            notes: comments.model,
            ..ExchangeModel::default()
        };
        self.export_directives(format, comments.directives, &mut model);
        let start = self
            .initial(None)
            .map(|line| line.values.probabilities(self.network.len(), &Pins::new()));
        let mut shortened_names = Vec::new();
        for (node, notes) in self.network.nodes().zip(comments.nodes) {
            let mut exported = self.export_node(node)?;
            exported.notes = notes;
            exported.rate = self.rates.get(&node).copied().unwrap_or_default();
            exported.initial = start.as_ref().map(|start| start[node.index()]);
            // One half is what a node gets without a value.
            exported.initial.take_if(|probability| *probability == 0.5);
            if let Some(shorter) = exported.rule.as_ref().and_then(shortened_if_too_large) {
                exported.rule = Some(shorter);
                shortened_names.push(self.network.name(node));
            }
            model.nodes.push(exported);
        }

        if !shortened_names.is_empty() {
            let names = listed(shortened_names, 8);
            let loss = format!("Very long rules are rewritten with the same truth table: {names}.");
            model.losses.push(loss);
        }
        Ok(model)
    }

    /// Gives `model` the `#@` lines that `format` can carry. The others stay among the comments
    /// `with_directives`, which become notes.
    fn export_directives(
        &self,
        format: Format,
        mut with_directives: Vec<String>,
        model: &mut ExchangeModel,
    ) {
        let mut carried = Vec::new();
        let mut lost_keywords = IndexSet::new();
        for (number, directive) in self.directives() {
            let text = self.code_span(number).of(&self.source.text);
            if is_carried_by(format, directive) {
                carried.push(text);
            } else if has_no_place_in_other_formats(directive) {
                let keyword = tokens(text).nth(1).map_or("", |word| word.span.of(text));
                lost_keywords.insert(format!("`#@ {keyword}`"));
            }
        }
        let is_carried: FxHashSet<&str> = carried.iter().copied().collect();
        with_directives.retain(|line| !is_carried.contains(line.as_str()));
        model.notes.append(&mut with_directives);
        if !lost_keywords.is_empty() {
            let keywords = listed(lost_keywords, 12);
            let loss = format!("These lines have no effect in the new format: {keywords}.");
            model.losses.push(loss);
        }

        if format == Format::Sbml && !carried.is_empty() {
            model.directives = carried.into_iter().map(str::to_owned).collect();
            let loss = "The `#@` lines are in an annotation, which bnet reads back and other \
                tools ignore.";
            model.losses.push(loss.to_owned());
        } else if format == Format::MaBoss {
            for node in self.outputs().nodes {
                model.outputs.push(node.index());
            }
        }
    }

    fn export_node(&self, node: NodeId) -> Result<ExchangeNode, Diagnostic> {
        let mut exported = ExchangeNode {
            name: self.network.name(node).to_owned(),
            ..Default::default()
        };
        if self.is_input(node) {
            return Ok(exported);
        }

        // The names in the rule are the first regulators, in the order of their effects.
        let effects = self
            .body(node)
            .map(|body| body.meaning.effects())
            .unwrap_or_default();
        let mut idle_sources = FxHashSet::default();
        for (index, edge) in self.regulators(node).into_iter().enumerate() {
            let source = edge.source.index();
            let mut regulator = Regulator::declared(source, edge.sign);
            if let Some(effect) = effects.get(index)
                && !effect.is_none()
            {
                // The rule's own sign counts, whatever an edge declares.
                regulator.sign = effect.sign();
                regulator.has_effect = true;
            } else {
                idle_sources.insert(source);
            }
            exported.regulators.push(regulator);
        }

        if let Some(formula) = self.formula(node) {
            // A regulator without effect may take any value, and so drops out of the rule.
            let formula = rules::with_known_values(&formula, |source| {
                idle_sources.contains(&source).then_some(false)
            });
            exported.rule = Some(self.without_functions(node, &formula)?);
        }
        Ok(exported)
    }

    /// A node's rule as written, with node indices as its variables.
    fn formula(&self, node: NodeId) -> Option<Formula> {
        let body = self.body(node)?;
        let regulators = &self.network.rule(node).regulators;
        let mut node_of_variable = vec![0; body.names.len()];
        for (&variable, regulator) in body.meaning.order.iter().zip(regulators) {
            node_of_variable[variable] = regulator.index();
        }
        Some(rules::renumbered(&body.formula, |variable| {
            node_of_variable[variable]
        }))
    }

    /// The rule of `node` with only `!`, `&` and `|`, or an error if that would be too large.
    fn without_functions(&self, node: NodeId, rule: &Formula) -> Result<Formula, Diagnostic> {
        rules::plain(rule)
            .map_err(|_| rules::too_large(self.node(node).definition, self.network.name(node)))
    }

    /// A comment belongs to the rule, edge or directive on its line, or else to the next one.
    pub fn comments(&self) -> Comments {
        let mut comments = Comments {
            model: Vec::new(),
            nodes: vec![Vec::new(); self.network.len()],
            directives: Vec::new(),
        };
        let mut unassigned = Vec::new();
        for (number, line) in self.lines.iter().enumerate() {
            if let Some(comment) = line.comment {
                let text = comment.of(self.source.line(number)).trim_start_matches('#');
                unassigned.push(text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned());
            }
            let node = match line.directive() {
                Some(&Directive::Edge { target, .. }) => self.node_at(number, target),
                _ => self.target_on(number),
            };
            if let Some(node) = node {
                comments.nodes[node.index()].append(&mut unassigned);
            } else if self.header == Some(number) {
                comments.model.append(&mut unassigned);
            } else if line.directive().is_some_and(has_no_place_in_other_formats) {
                comments.directives.append(&mut unassigned);
                let directive = self.code_span(number).of(&self.source.text);
                comments.directives.push(directive.to_owned());
            }
        }
        comments.model.append(&mut unassigned);
        comments
    }

    /// The same lines in the part of the language that every tool reads, for a file in `folder`.
    pub fn to_portable(&self, folder: &Path) -> Result<String, Diagnostic> {
        let mut lines = Vec::new();
        if self.header.is_none() {
            lines.push(HEADER.to_owned());
        }
        for (number, line) in self.lines.iter().enumerate() {
            if let Statement::Header(_) = line.statement {
                lines.extend(self.comment_as_a_line(number));
                lines.push(HEADER.to_owned());
            } else if let Some(node) = self.target_on(number) {
                lines.extend(self.comment_as_a_line(number));
                lines.push(self.portable_rule(node)?);
            } else if let Some(Directive::Network(path) | Directive::Data(path)) = line.directive()
            {
                lines.push(self.line_with_path_from(folder, number, *path));
            } else {
                lines.push(self.source.line(number).trim().to_owned());
            }
        }
        lines.pop_if(|last| last.is_empty());

        // Some tools refuse a name that has no rule.
        for node in self.network.nodes() {
            if self.is_input(node) && self.body(node).is_none() {
                let name = self.network.name(node);
                lines.push(format!("{name}, {name}"));
            }
        }
        let line_end = self.source.line_end();
        Ok(lines.join(line_end) + line_end)
    }

    fn portable_rule(&self, node: NodeId) -> Result<String, Diagnostic> {
        let formula = self.formula(node).expect("a rule without errors");
        let formula = self.without_functions(node, &formula)?;
        let expression = formula.text(|source| self.network.name(NodeId::new(source)));
        Ok(format!("{}, {expression}", self.network.name(node)))
    }

    /// The comment at the end of a line, fit to stand on a line of its own.
    fn comment_as_a_line(&self, line: usize) -> Option<String> {
        let comment = self.lines[line].comment?.of(self.source.line(line));
        if comment.starts_with("#@") {
            // It would start a directive there.
            return Some(format!("# {comment}"));
        }
        Some(comment.to_owned())
    }

    /// A `network` or `data` line whose path, if relative, leads from `folder` to the same file.
    fn line_with_path_from(&self, folder: &Path, line: usize, path: Span) -> String {
        let mut text = self.source.line(line).to_owned();
        if Path::new(path.of(&text)).is_relative()
            && let Some(new_path) = path_from(folder, &self.resolve(self.locate(line, path)))
        {
            text.replace_range(path.range(), &new_path);
        }
        text
    }
}

/// A shorter or shallower formula for a rule that other tools could not read.
fn shortened_if_too_large(rule: &Formula) -> Option<Formula> {
    let is_too_deep = rules::depth(rule) > MAX_DEPTH;
    if !is_too_deep && rule.0.len() <= MAX_STEPS {
        return None;
    }
    let shortened = rules::shortened(rule).ok()?;
    (is_too_deep || shortened.0.len() < rule.0.len()).then_some(shortened)
}

/// Whether a line means the same again when a file in this format is read.
fn is_carried_by(format: Format, directive: &Directive) -> bool {
    let is_default_start = matches!(directive, Directive::Initial { name: None, .. });
    match format {
        // A path would lead elsewhere from the new file.
        Format::Sbml => {
            has_no_place_in_other_formats(directive) && !matches!(directive, Directive::Data(_))
        }
        Format::MaBoss => {
            is_default_start || matches!(directive, Directive::Rate { .. } | Directive::Outputs(_))
        }
        Format::BooleanNet => is_default_start,
        _ => false,
    }
}

/// Edges become part of the exported model, and `allow` lines say nothing about it.
fn has_no_place_in_other_formats(directive: &Directive) -> bool {
    !matches!(
        directive,
        Directive::Edge { .. } | Directive::Network(_) | Directive::Allow(_)
    )
}
