//! Builds the network: its nodes, their rules and their declared edges.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::codes::DUPLICATE_RULE;
use super::{DeclaredEdge, Project, WrittenNode};
use crate::formats::sif::conflicting_signs;
use crate::syntax::codes::TOO_LARGE;
use crate::syntax::{Directive, Kind, RuleLine, tokens};
use crate::text::{Diagnostic, Edit, Span, listed};
use bnet_engine::limits;
use bnet_engine::logic::Sign;
use bnet_engine::network::{Names, Network, NodeId, Rule};

impl Project {
    pub(super) fn build_network(&mut self) {
        let mut builder = NetworkBuilder::new(self);
        // The targets are added first, so that nodes with a rule are numbered in file order.
        let repeated_rules = builder.add_targets();
        for line in 0..self.lines.len() {
            builder.add_line(line);
        }
        let NetworkBuilder {
            names,
            nodes,
            rules,
            diagnostics,
            ..
        } = builder;
        self.network = Network::new(names, rules);
        self.nodes = nodes;
        self.diagnostics.extend(diagnostics);

        for (node, lines) in repeated_rules {
            self.report_duplicate_rules(node, &lines);
            self.rules_are_sound = false;
        }
        if let Some(first_too_many) = self.nodes.get(limits::NODES) {
            let message = format!("A model may have at most {} nodes.", limits::NODES);
            self.diagnostics
                .push(TOO_LARGE.at(first_too_many.definition, message));
            self.rules_are_sound = false;
        }
    }

    /// Reports each of the rules that `node` has on `lines`.
    fn report_duplicate_rules(&mut self, node: NodeId, lines: &[usize]) {
        let message = format!(
            "`{}` has {} rules, on lines {}. Keep one, or join them with `|`.",
            self.network.name(node),
            lines.len(),
            listed(lines.iter().map(|line| (line + 1).to_string()), 8)
        );
        for &line in lines {
            // A probabilistic network has several rules by design, and gets its own error.
            let probability = self.rule_on(line).and_then(|rule| rule.probability);
            if probability.is_some_and(|probability| probability.value != 1.0) {
                continue;
            }
            let other_line = if line == lines[0] { lines[1] } else { lines[0] };
            let comment_out = Edit::insert(self.source.line_span(line).start(), "# ");
            let error = DUPLICATE_RULE
                .at(self.target_span(line), message.clone())
                .with_related(self.target_span(other_line), "another rule")
                .with_fix("Make this rule a comment", [comment_out]);
            self.diagnostics.push(error);
        }
    }

    /// Where the name stands on a line that is known to start with one.
    fn target_span(&self, line: usize) -> Span {
        let target = self.rule_on(line).and_then(|rule| rule.target);
        self.locate(line, target.expect("a rule with a name"))
    }
}

/// `names`, `nodes` and `rules` each have one entry for each node.
struct NetworkBuilder<'a> {
    project: &'a Project,
    names: Names,
    nodes: Vec<WrittenNode>,
    rules: Vec<Rule>,
    /// By source and target.
    edges: FxHashMap<(NodeId, NodeId), KnownEdge>,
    diagnostics: Vec<Diagnostic>,
}

/// An edge that has been declared at least once.
struct KnownEdge {
    /// Its index among the declared edges of its target.
    index: usize,
    /// The distinct signs that it has been given.
    signs: SmallVec<[Sign; 3]>,
}

impl<'a> NetworkBuilder<'a> {
    fn new(project: &'a Project) -> Self {
        let mut names = Names::default();
        // Most lines define a node. The limit is for a file of millions of blank lines.
        names.reserve(project.lines.len().min(1 << 17));
        Self {
            project,
            names,
            nodes: Vec::new(),
            rules: Vec::new(),
            edges: FxHashMap::default(),
            diagnostics: Vec::new(),
        }
    }

    /// Adds the target of each rule. Returns the nodes with several rules, and the lines of those.
    fn add_targets(&mut self) -> BTreeMap<NodeId, Vec<usize>> {
        let mut repeated_rules = BTreeMap::new();
        for line in 0..self.project.lines.len() {
            let Some(target) = self.project.rule_on(line).and_then(|rule| rule.target) else {
                continue;
            };
            let node = self.add_mention(line, target);
            let first_line = *self.nodes[node.index()].rule_line.get_or_insert(line);
            if first_line != line {
                repeated_rules
                    .entry(node)
                    .or_insert_with(|| vec![first_line])
                    .push(line);
            }
        }
        repeated_rules
    }

    fn add_line(&mut self, line: usize) {
        let project = self.project;
        if let Some(rule) = project.rule_on(line) {
            self.add_rule(line, rule);
            return;
        }
        match project.lines[line].directive() {
            Some(&Directive::Edge {
                source,
                sign,
                target,
            }) => {
                let edge = DeclaredEdge {
                    source: self.add_mention(line, source),
                    sign,
                    span: project.locate(line, target),
                };
                let target = self.add_mention(line, target);
                self.add_edge(edge, target);
            }
            Some(Directive::Network(_)) => self.add_prior_network(line),
            None if looks_like_an_edge(project.source.line(line)) => self.add_broken_line(line),
            _ => {}
        }
    }

    fn add_rule(&mut self, line: usize, rule: &RuleLine) {
        let (Some(target), Some(body)) = (rule.target, &rule.body) else {
            self.add_broken_line(line);
            return;
        };
        let mut named_nodes: SmallVec<[NodeId; 8]> = SmallVec::with_capacity(body.names.len());
        for &name in &body.names {
            named_nodes.push(self.add_mention(line, name));
        }
        let target = self.add_mention(line, target).index();
        // Of several rules for one node, the first counts.
        if self.nodes[target].rule_line == Some(line) {
            let regulators = body
                .meaning
                .order
                .iter()
                .map(|&variable| named_nodes[variable]);
            self.rules[target] = Rule::new(regulators, body.meaning.function.clone());
        }
    }

    /// A broken rule or edge still makes nodes, or each later use of its names would be an error.
    fn add_broken_line(&mut self, line: usize) {
        for &name in &self.project.lines[line].mentions {
            self.add_mention(line, name);
        }
    }

    /// Adds the nodes and edges of the SIF file that a `network` line names, if it could be read.
    fn add_prior_network(&mut self, line: usize) {
        let Some(prior) = self.project.priors.iter().find(|prior| prior.line == line) else {
            return;
        };
        let mut nodes = Vec::with_capacity(prior.content.nodes.len());
        for name in prior.content.nodes.keys() {
            nodes.push(self.add_node(name, prior.span));
        }
        for (&(source, target), in_file) in &prior.content.edges {
            let edge = DeclaredEdge {
                source: nodes[source],
                sign: in_file.sign,
                span: prior.span,
            };
            self.add_edge(edge, nodes[target]);
        }
    }

    /// The node that a span within a line names, which is added if it is new.
    fn add_mention(&mut self, line: usize, name: Span) -> NodeId {
        let project = self.project;
        let span = project.locate(line, name);
        self.add_node(span.of(&project.source.text), span)
    }

    /// The node of this name. A new one keeps its value until it is given a rule.
    fn add_node(&mut self, name: &str, definition: Span) -> NodeId {
        if let Some(index) = self.names.get_index_of(name) {
            return NodeId::new(index);
        }
        let node = NodeId::new(self.nodes.len());
        self.names.insert(name.into());
        self.nodes.push(WrittenNode {
            definition,
            ..WrittenNode::default()
        });
        self.rules.push(Rule::copy_of(node));
        node
    }

    /// An edge that is declared again with another sign gets a warning, and its sign is unknown.
    fn add_edge(&mut self, edge: DeclaredEdge, target: NodeId) {
        let declared = &mut self.nodes[target.index()].declared;
        let known = self
            .edges
            .entry((edge.source, target))
            .or_insert(KnownEdge {
                index: declared.len(),
                signs: SmallVec::new(),
            });
        if known.signs.contains(&edge.sign) {
            return;
        }
        known.signs.push(edge.sign);
        if known.signs.len() == 1 {
            declared.push(edge);
            return;
        }
        let first = &mut declared[known.index];
        first.sign = Sign::Unknown;
        let source_name = &self.names[edge.source.index()];
        let target_name = &self.names[target.index()];
        let warning = conflicting_signs(edge.span, source_name, target_name)
            .with_related(first.span, "declared here with another sign");
        self.diagnostics.push(warning);
    }
}

/// Whether a line has an arrow where `#@ A -> B` has.
fn looks_like_an_edge(line: &str) -> bool {
    tokens(line)
        .nth(2)
        .is_some_and(|third| third.kind == Kind::Arrow)
}
