//! A document's structure: its symbols, each node's neighbours, and the roles that names are coloured by.

use std::ops::RangeInclusive;

use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;
use bnet_model::project::{Document, Project};
use bnet_model::syntax::{ClaimSyntax, Directive};
use bnet_model::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ruled,
    Input,
    Uncalibrated,
    /// A `fixed` line.
    State,
}

#[derive(Debug)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The name itself.
    pub span: Span,
    /// The whole rule or line.
    pub extent: Span,
}

fn role(project: &Project, node: NodeId) -> Role {
    match node {
        _ if project.is_input(node) => Role::Input,
        _ if project.is_uncalibrated(node) => Role::Uncalibrated,
        _ => Role::Ruled,
    }
}

pub fn node_symbol(project: &Project, node: NodeId) -> Symbol<'_> {
    let span = project.node(node).definition;
    let extent = project
        .node(node)
        .rule_line
        .map_or(span, |line| project.code_span(line));
    Symbol {
        name: project.network.name(node),
        role: role(project, node),
        span,
        extent,
    }
}

/// In the order of the text.
pub fn symbols(document: &Document) -> Vec<Symbol<'_>> {
    let plain = |(name, span)| Symbol {
        name,
        role: Role::Ruled,
        span,
        extent: span,
    };
    let project = match document {
        Document::Model(project) => project,
        Document::Sif(_, sif) => {
            return sif
                .nodes
                .iter()
                .map(|(name, &span)| (name.as_str(), span))
                .map(plain)
                .collect();
        }
        Document::Midas(..) => return Vec::new(),
    };
    let states = project.directives().filter_map(|(line, directive)| {
        let Directive::Check {
            claim: ClaimSyntax::Fixed { name, .. },
            ..
        } = directive
        else {
            return None;
        };
        let span = project.locate(line, *name);
        Some(Symbol {
            name: span.of(&project.source.text),
            role: Role::State,
            span,
            extent: project.code_span(line),
        })
    });
    let mut symbols: Vec<Symbol> = project
        .network
        .nodes()
        .map(|node| node_symbol(project, node))
        .chain(states)
        .collect();
    symbols.sort_by_key(|symbol| symbol.span);
    symbols
}

/// A regulator or a target.
pub struct Neighbour {
    pub node: NodeId,
    pub sign: Sign,
    /// Where the edge is written.
    pub sites: Vec<Span>,
}

/// The regulators of a node, or its targets. An input's hold on its own value is no edge.
pub fn neighbours(project: &Project, node: NodeId, upstream: bool) -> Vec<Neighbour> {
    let edges = if upstream {
        project.regulators(node)
    } else {
        project.targets(node)
    };
    let neighbour = |edge: bnet_engine::network::Edge| {
        let target = project.node(edge.target);
        let in_rule = target
            .rule_line
            .into_iter()
            .flat_map(|line| project.names_on_line(line).skip(1));
        let in_rule = in_rule
            .filter(|&(name, _)| name == project.network.name(edge.source))
            .map(|(_, span)| span);
        let declared = target
            .declared
            .iter()
            .filter(|declared| declared.source == edge.source)
            .map(|declared| declared.span);
        Neighbour {
            node: if upstream { edge.source } else { edge.target },
            sign: edge.sign,
            sites: in_rule.chain(declared).collect(),
        }
    };
    edges
        .into_iter()
        .filter(|edge| !project.is_input(edge.target))
        .map(neighbour)
        .collect()
}

#[derive(Debug, PartialEq, Eq)]
pub struct Highlight {
    pub span: Span,
    pub role: Role,
    pub is_pinned: bool,
    /// Whether it is the name at the head of the node's rule.
    pub is_definition: bool,
}

/// Every node name on some lines, in order.
pub fn highlights(
    project: &Project,
    lines: RangeInclusive<usize>,
) -> impl Iterator<Item = Highlight> {
    lines
        .flat_map(|line| project.names_on_line(line))
        .filter_map(|(name, span)| {
            let node = project.network.find(name)?;
            let is_definition =
                project.node(node).rule_line.is_some() && project.node(node).definition == span;
            Some(Highlight {
                span,
                role: role(project, node),
                is_pinned: project.pins.contains_key(&node),
                is_definition,
            })
        })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::testing::document;

    const MODEL: &str =
        "targets, factors\nRas, EGF & !ERK\n#@ Ras -> ERK\n#@ fixed rest: Ras=0\n#@ pin EGF=1\n";

    #[test]
    fn symbols_have_their_roles() {
        let document = document(MODEL);
        let found: Vec<_> = symbols(&document)
            .iter()
            .map(|symbol| (symbol.name, symbol.role))
            .collect();
        assert_eq!(
            found,
            [
                ("Ras", Role::Ruled),
                ("EGF", Role::Input),
                ("ERK", Role::Uncalibrated),
                ("rest", Role::State)
            ]
        );
        let pinned = highlights(document.project().unwrap(), 0..=4).filter(|name| name.is_pinned);
        assert_eq!(
            pinned.map(|name| name.span.of(MODEL)).collect::<Vec<_>>(),
            ["EGF", "EGF"]
        );
    }

    #[test]
    fn neighbours_come_from_rules_and_edges() {
        let project = bnet_model::project::testing::project(MODEL);
        let show = |upstream| {
            let found = neighbours(&project, project.network.find("Ras").unwrap(), upstream);
            found
                .iter()
                .map(|found| {
                    (
                        project.network.name(found.node),
                        found.sign.number(),
                        found.sites.len(),
                    )
                })
                .collect::<Vec<_>>()
        };
        assert_eq!(
            (show(true), show(false)),
            (vec![("EGF", 1, 1), ("ERK", -1, 1)], vec![("ERK", 1, 1)])
        );
    }
}
