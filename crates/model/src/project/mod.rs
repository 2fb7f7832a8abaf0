//! A model with the SIF and MIDAS files that it names, lowered to a network that remembers where everything was written.
//!
//! Lines count from 0, and spans from the start of the model, unless they come from a [`Line`].

pub mod codes;
mod directives;
mod document;
mod edit;
mod files;
mod goals;
pub mod import;
mod links;
mod mentions;
mod nodes;
mod settings;
mod structure;

use std::path::Path;
use std::sync::Arc;

pub use crate::output::write_atomically;
pub use document::{Document, FileKind};
pub use files::{
    Disk, Files, Memory, ReadError, default_trusted_folders, is_visible_in, path_from, read_stream,
};
pub use links::Linked;
pub use settings::{SETTINGS, Setting, Settings, Stimuli};

use crate::formats::midas::Midas;
use crate::formats::sif::Sif;
use crate::syntax::{self, Directive, Expression, Line};
use crate::text::{Diagnostic, Source, Span};
use bnet_engine::dynamics::Check;
use bnet_engine::logic::Sign;
use bnet_engine::network::{Edge, Network, NodeId, Pins};

#[derive(Debug)]
pub struct Project {
    pub source: Arc<Source>,
    /// One for each line of the source.
    pub lines: Vec<Arc<Line>>,
    pub header: Option<usize>,
    /// Nodes with a rule come first, in file order. A node without a sound rule keeps its value.
    pub network: Network,
    nodes: Vec<Node>,
    /// From the `pin` lines.
    pub pins: Pins,
    /// Those without errors.
    pub checks: Vec<CheckLine>,
    pub settings: Settings,
    pub priors: Vec<Linked<Sif>>,
    pub data: Vec<Linked<Midas>>,
    /// What reading the model found; lints and failed checks are added by `ide`.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether no rule has an error, so that checks can be judged.
    pub rules_are_sound: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub rule_line: Option<usize>,
    /// The name in its rule, else its first mention, else the path of the SIF that has it.
    pub definition: Span,
    /// The edges into it, one for each source.
    pub declared: Vec<Declared>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declared {
    pub source: NodeId,
    pub sign: Sign,
    /// The target's name on an edge line, or the path on a `network` line.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct CheckLine {
    pub line: usize,
    /// The name of a `fixed` line.
    pub name: Option<String>,
    pub check: Check,
}

impl Project {
    /// Never fails: what is wrong goes into `diagnostics`. Whatever `earlier` has parsed already is reused.
    pub fn new(source: Arc<Source>, files: &dyn Files, earlier: Option<&Project>) -> Project {
        let not_text = source.not_text();
        let lines = match not_text {
            Some(_) => vec![Arc::default(); source.lines.spans().len()],
            None => syntax::parse(
                &source,
                earlier
                    .filter(|old| old.source.not_text().is_none())
                    .map(|old| (&*old.source, &*old.lines)),
            ),
        };
        let mut project = Project {
            source,
            lines,
            header: None,
            network: Network::default(),
            nodes: Vec::new(),
            pins: Pins::new(),
            checks: Vec::new(),
            settings: Settings::default(),
            priors: Vec::new(),
            data: Vec::new(),
            diagnostics: not_text.into_iter().collect(),
            rules_are_sound: true,
        };
        project.read_structure();
        let knows_all_nodes = project.link_priors(files, earlier);
        project.lower_nodes();
        project.link_data(files, earlier, knows_all_nodes);
        project.lower_directives(knows_all_nodes);
        project
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.span.start());
        project
    }

    /// A model of nothing but a `network` line, standing beside the SIF that it names.
    pub fn from_sif(sif: &Path, files: &dyn Files) -> Project {
        let name = sif.file_name().unwrap_or_default().to_string_lossy();
        let text = format!("{}\n#@ network \"{name}\"\n", syntax::HEADER);
        Project::new(
            Source::new(sif.with_extension("bnet"), text).into(),
            files,
            None,
        )
    }

    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }

    /// It has incoming edges and no rule.
    pub fn is_uncalibrated(&self, node: NodeId) -> bool {
        self.node(node).rule_line.is_none() && !self.node(node).declared.is_empty()
    }

    pub fn uncalibrated(&self) -> impl Iterator<Item = NodeId> {
        self.network
            .nodes()
            .filter(|&node| self.is_uncalibrated(node))
    }

    /// It has no declared edge into it, and no rule or the rule `A, A`.
    pub fn is_input(&self, node: NodeId) -> bool {
        let keeps_its_value = match (self.node(node).rule_line, self.body(node)) {
            (None, _) => true,
            (_, body) => {
                body.is_some_and(|body| body.names.len() == 1)
                    && self.network.rule(node).is_copy_of(node)
            }
        };
        keeps_its_value && self.node(node).declared.is_empty()
    }

    /// The expression of a node's rule, if it has a sound one.
    pub fn body(&self, node: NodeId) -> Option<&Expression> {
        self.lines[self.node(node).rule_line?].rule()?.body.as_ref()
    }

    /// The edges into a node: the names in its rule, then the other declared ones. A declared sign wins.
    pub fn regulators(&self, target: NodeId) -> Vec<Edge> {
        let mut signs: indexmap::IndexMap<NodeId, Sign, rustc_hash::FxBuildHasher> =
            Default::default();
        if let Some(body) = self.body(target) {
            let effects = body.meaning.effects().iter().map(|effect| effect.sign());
            signs.extend(
                self.network
                    .rule(target)
                    .regulators
                    .iter()
                    .copied()
                    .zip(effects),
            );
        }
        signs.extend(
            self.node(target)
                .declared
                .iter()
                .map(|edge| (edge.source, edge.sign)),
        );
        signs
            .into_iter()
            .map(|(source, sign)| Edge {
                source,
                sign,
                target,
            })
            .collect()
    }

    pub fn edges(&self) -> impl Iterator<Item = Edge> {
        self.network.nodes().flat_map(|node| self.regulators(node))
    }

    /// The edges out of a node.
    pub fn targets(&self, source: NodeId) -> Vec<Edge> {
        let is_target = |&node: &NodeId| {
            self.network.rule(node).regulators.contains(&source)
                || self
                    .node(node)
                    .declared
                    .iter()
                    .any(|edge| edge.source == source)
        };
        let edges = self
            .network
            .nodes()
            .filter(is_target)
            .flat_map(|node| self.regulators(node));
        edges.filter(|edge| edge.source == source).collect()
    }

    /// The directives without syntax errors, each with its line.
    pub fn directives(&self) -> impl DoubleEndedIterator<Item = (usize, &Directive)> {
        self.lines
            .iter()
            .enumerate()
            .filter_map(|(number, line)| Some((number, line.directive()?)))
    }

    /// Turns a span within a line into one within the model.
    pub fn locate(&self, line: usize, span: Span) -> Span {
        span.shifted(self.source.line_span(line).start())
    }

    /// A line without its comment and outer blanks.
    pub fn code_span(&self, line: usize) -> Span {
        let text = self.source.line(line);
        let code = &text[..self.lines[line].comment.map_or(text.len(), Span::start)];
        Span::within(&self.source.text, code.trim())
    }

    /// Where findings about the whole model belong: the header, or else the first line that says something.
    pub fn first_line(&self) -> usize {
        self.header
            .or_else(|| {
                (0..self.lines.len()).find(|&line| !self.code_span(line).range().is_empty())
            })
            .unwrap_or(0)
    }

    /// What reading found in the model and in each file that it names.
    pub fn findings(&self) -> impl Iterator<Item = (&Arc<Source>, &[Diagnostic])> {
        let priors = self
            .priors
            .iter()
            .map(|sif| (&sif.source, &*sif.content.diagnostics));
        let data = self
            .data
            .iter()
            .map(|table| (&table.source, &*table.content.diagnostics));
        [(&self.source, &*self.diagnostics)]
            .into_iter()
            .chain(priors)
            .chain(data)
    }

    /// Whether analyses must stop.
    pub fn has_errors(&self) -> bool {
        self.findings()
            .any(|(_, diagnostics)| diagnostics.iter().any(Diagnostic::is_error))
    }
}

#[cfg(any(test, feature = "testing"))]
pub mod testing;
#[cfg(test)]
mod tests;
