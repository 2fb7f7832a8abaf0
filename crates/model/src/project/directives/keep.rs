//! Reads the `keep` lines.

use super::DirectiveReader;
use crate::project::codes::NOTHING_TO_KEEP;
use crate::project::{KeptEdge, KeptRule, Project, WholeNode};
use crate::syntax::{EdgeSyntax, KeepSyntax};
use crate::text::{Diagnostic, Edit, Span};
use bnet_engine::logic::Sign;
use bnet_engine::network::{Edge, NodeId};

impl DirectiveReader<'_> {
    pub(super) fn read_keep_line(&mut self, line: usize, items: &[KeepSyntax]) {
        for &item in items {
            match item {
                KeepSyntax::Rule(name) => self.keep_rule(line, name),
                KeepSyntax::Edge(edge) => self.keep_edge(line, edge),
            }
        }
    }

    fn keep_rule(&mut self, line: usize, name: Span) {
        let Some(whole) = self.whole_node(line, name) else {
            return;
        };
        for node in whole.parts {
            if self.project.is_uncalibrated(node) {
                let message = format!(
                    "`{0}` has no rule to keep. Write one, or keep an edge: `#@ keep A -> {0}`.",
                    self.project.network.name(node)
                );
                let span = self.project.locate(line, name);
                self.diagnostics.push(NOTHING_TO_KEEP.at(span, message));
                return;
            }
            self.kept_rules.push(KeptRule { line, node });
        }
    }

    fn keep_edge(&mut self, line: usize, written: EdgeSyntax) {
        let project = self.project;
        let source = self.whole_node(line, written.source);
        let target = self.whole_node(line, written.target);
        let (Some(source), Some(target)) = (source, target) else {
            return;
        };
        let edges = edges_between(project, &source, written.sign, &target);
        // A broken rule or SIF file may well have the edge, and has its own error.
        let knows_all_edges =
            self.knows_all_nodes && !target.parts.iter().any(|&part| is_broken(project, part));
        if edges.is_empty() && knows_all_edges {
            let error = missing_edge(project, line, written, &source, &target);
            self.diagnostics.push(error);
        }
        for edge in edges {
            self.kept_edges.push(KeptEdge { line, edge });
        }
    }
}

fn is_broken(project: &Project, node: NodeId) -> bool {
    project.node(node).rule_line.is_some() && project.body(node).is_none()
}

/// The edges of this sign from a part of one node to a part of the other.
fn edges_between(
    project: &Project,
    source: &WholeNode,
    sign: Sign,
    target: &WholeNode,
) -> Vec<Edge> {
    let mut edges = Vec::new();
    for &target in &target.parts {
        for &source in &source.parts {
            let edge = Edge {
                source,
                sign,
                target,
            };
            if is_declared(project, edge) || is_in_effect(project, edge) {
                edges.push(edge);
            }
        }
    }
    edges
}

/// An edge of unknown sign, be it kept or declared, agrees with either sign.
fn is_declared(project: &Project, edge: Edge) -> bool {
    project.node(edge.target).declared.iter().any(|declared| {
        let is_unsigned = declared.sign == Sign::Unknown || edge.sign == Sign::Unknown;
        declared.source == edge.source && (is_unsigned || declared.sign == edge.sign)
    })
}

fn is_in_effect(project: &Project, edge: Edge) -> bool {
    let Some(body) = project.body(edge.target) else {
        return false;
    };
    let regulators = &project.network.rule(edge.target).regulators;
    let Some(variable) = regulators.iter().position(|&node| node == edge.source) else {
        return false;
    };
    let effect = body.meaning.effects()[variable];
    match edge.sign {
        Sign::Activates => effect.raises,
        Sign::Inhibits => effect.lowers,
        Sign::Unknown => !effect.is_none(),
    }
}

fn missing_edge(
    project: &Project,
    line: usize,
    written: EdgeSyntax,
    source: &WholeNode,
    target: &WholeNode,
) -> Diagnostic {
    let span = project.locate(line, written.source.to(written.target));
    let describe = |sign: Sign| format!("{} {} {}", source.name, sign.arrow(), target.name);
    let problem = format!("The model has no edge `{}`.", describe(written.sign));
    for sign in [Sign::Activates, Sign::Inhibits] {
        if !edges_between(project, source, sign, target).is_empty() {
            let meant = describe(sign);
            return NOTHING_TO_KEEP
                .at(span, format!("{problem} It has `{meant}`."))
                .with_fix(format!("Keep `{meant}`"), [Edit::replace(span, meant)]);
        }
    }
    let message = format!(
        "{problem} `{}` has no effect on the rule of `{}`, and no line or file declares the edge.",
        source.name, target.name
    );
    NOTHING_TO_KEEP.at(span, message)
}
