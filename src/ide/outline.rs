//! A document's structure: its symbols, each node's neighbours, and the roles by which names are
//! coloured.

use std::ops::RangeInclusive;

use bnet_engine::logic::Sign;
use bnet_engine::network::{Edge, NodeId};
use bnet_model::formats::sif::Sif;
use bnet_model::project::{Document, Project};
use bnet_model::syntax::{ClaimSyntax, Directive, LabelKind};
use bnet_model::text::Span;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A node with a rule, or any node of a SIF.
    Regulated,
    Input,
    Uncalibrated,
    /// The state on a `fixed` line.
    FixedPoint,
    /// The name of a `condition` line.
    Condition,
    /// The name of an `initial` line.
    Start,
    /// The name of a `score` line.
    Score,
}

impl From<LabelKind> for Role {
    fn from(kind: LabelKind) -> Self {
        match kind {
            LabelKind::Condition => Self::Condition,
            LabelKind::Start => Self::Start,
            LabelKind::Score => Self::Score,
        }
    }
}

/// An entry of the outline.
#[derive(Debug)]
pub struct Symbol<'a> {
    pub name: &'a str,
    pub role: Role,
    /// The name itself.
    pub span: Span,
    /// The whole rule or line.
    pub extent: Span,
}

/// The symbols of a document, in the order of the text.
pub fn symbols(document: &Document) -> Vec<Symbol<'_>> {
    match document {
        Document::Model(project) => model_symbols(project),
        Document::Sif(_, sif) => sif_symbols(sif),
        Document::Midas(..) => Vec::new(),
    }
}

fn model_symbols(project: &Project) -> Vec<Symbol<'_>> {
    let mut symbols = Vec::new();
    for node in project.network.nodes() {
        symbols.push(node_symbol(project, node));
    }
    for (line, directive) in project.directives() {
        if let Directive::Check { claim, .. } = directive
            && let ClaimSyntax::Fixed { name, .. } = claim
        {
            let span = project.locate(line, *name);
            symbols.push(Symbol {
                name: span.of(&project.source.text),
                role: Role::FixedPoint,
                span,
                extent: project.code_span(line),
            });
        }
    }
    for label in project.labels() {
        if label.is_definition {
            let line = project.source.lines.line_of(label.span.start());
            symbols.push(Symbol {
                name: label.span.of(&project.source.text),
                role: label.kind.into(),
                span: label.span,
                extent: project.code_span(line),
            });
        }
    }
    symbols.sort_by_key(|symbol| symbol.span);
    symbols
}

fn sif_symbols(sif: &Sif) -> Vec<Symbol<'_>> {
    let mut symbols = Vec::new();
    for (name, &span) in &sif.nodes {
        symbols.push(Symbol {
            name,
            role: Role::Regulated,
            span,
            extent: span,
        });
    }
    symbols
}

pub fn node_symbol(project: &Project, node: NodeId) -> Symbol<'_> {
    let span = project.node(node).definition;
    let extent = match project.node(node).rule_line {
        Some(line) => project.code_span(line),
        None => span,
    };
    Symbol {
        name: project.network.name(node),
        role: role(project, node),
        span,
        extent,
    }
}

fn role(project: &Project, node: NodeId) -> Role {
    if project.is_input(node) {
        Role::Input
    } else if project.is_uncalibrated(node) {
        Role::Uncalibrated
    } else {
        Role::Regulated
    }
}

#[derive(Clone, Copy)]
pub enum Direction {
    /// Towards a node's regulators.
    Upstream,
    /// Towards its targets.
    Downstream,
}

/// A regulator or a target.
pub struct Neighbour {
    pub node: NodeId,
    pub sign: Sign,
    /// Where the edge is written.
    pub sites: Vec<Span>,
}

pub fn neighbours(project: &Project, node: NodeId, direction: Direction) -> Vec<Neighbour> {
    let edges = match direction {
        Direction::Upstream => project.regulators(node),
        Direction::Downstream => project.targets(node),
    };
    let mut neighbours = Vec::new();
    for edge in edges {
        // The rule `A, A` only keeps an input at its value, and is no regulation.
        if project.is_input(edge.target) {
            continue;
        }
        let other_end = match direction {
            Direction::Upstream => edge.source,
            Direction::Downstream => edge.target,
        };
        neighbours.push(Neighbour {
            node: other_end,
            sign: edge.sign,
            sites: edge_sites(project, &edge),
        });
    }
    neighbours
}

/// The regulator's mentions in the target's rule, then the lines that declare the edge.
fn edge_sites(project: &Project, edge: &Edge) -> Vec<Span> {
    let target = project.node(edge.target);
    let mut sites = Vec::new();
    if let Some(line) = target.rule_line {
        // The first name on the line is the target's own.
        for (name, span) in project.names_on_line(line).skip(1) {
            if name == project.network.name(edge.source) {
                sites.push(span);
            }
        }
    }
    for declared in &target.declared {
        if declared.source == edge.source {
            sites.push(declared.span);
        }
    }
    sites
}

/// One mention of a node, a condition or a start, with all that decides its colour.
#[derive(Debug, PartialEq, Eq)]
pub struct ColouredName {
    pub span: Span,
    pub role: Role,
    pub is_pinned: bool,
    /// Whether it is the name at the head of a node's rule, or of a condition or a start.
    pub is_definition: bool,
}

/// Every name on some lines, in order.
pub fn coloured_names(project: &Project, lines: RangeInclusive<usize>) -> Vec<ColouredName> {
    let mut names = Vec::new();
    for line in lines {
        let first_of_line = names.len();
        for (name, span) in project.names_on_line(line) {
            // A node with levels has the colour of its first part.
            let first_part = || Some(project.whole_node(name)?.parts[0]);
            let Some(node) = project.network.find(name).or_else(first_part) else {
                continue;
            };
            let written = project.node(node);
            names.push(ColouredName {
                span,
                role: role(project, node),
                is_pinned: project.pins.contains_key(&node),
                is_definition: written.rule_line.is_some() && written.definition == span,
            });
        }
        for label in project.labels_on_line(line) {
            // On a broken line, a word may have been taken for a node too.
            if names[first_of_line..]
                .iter()
                .all(|name| name.span != label.span)
            {
                names.push(ColouredName {
                    span: label.span,
                    role: label.kind.into(),
                    is_pinned: false,
                    is_definition: label.is_definition,
                });
            }
        }
        names[first_of_line..].sort_by_key(|name| name.span);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::signed_name;
    use crate::ide::testing::document;
    use bnet_model::project::testing::project;

    const MODEL: &str =
        "targets, factors\nRas, EGF & !ERK\n#@ Ras -> ERK\n#@ fixed rest: Ras=0\n#@ pin EGF=1\n";

    #[test]
    fn symbols_have_their_roles() {
        let document = document(MODEL);
        let mut found = Vec::new();
        for symbol in symbols(&document) {
            found.push((symbol.name, symbol.role));
        }
        let expected = [
            ("Ras", Role::Regulated),
            ("EGF", Role::Input),
            ("ERK", Role::Uncalibrated),
            ("rest", Role::FixedPoint),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn conditions_starts_and_levels_are_listed_and_coloured() {
        let text = "P_b1, I\nP_b2, P_b1\n#@ condition x: P=2\n#@ initial y: others=0\n\
            #@ expect no I from y when x, I=1\n";
        let document = document(text);
        let listed = symbols(&document);
        let last: Vec<_> = listed[3..].iter().map(|it| (it.name, it.role)).collect();
        assert_eq!(last, [("x", Role::Condition), ("y", Role::Start)]);

        let mut coloured = Vec::new();
        for name in coloured_names(&project(text), 2..=4) {
            coloured.push(format!("{} {:?}", name.span.of(text), name.role));
        }
        assert_eq!(
            coloured.join(", "),
            "x Condition, P Regulated, y Start, I Input, y Start, x Condition, I Input"
        );
    }

    #[test]
    fn every_mention_of_a_pinned_node_is_marked() {
        let mut pinned = Vec::new();
        for name in coloured_names(&project(MODEL), 0..=4) {
            if name.is_pinned {
                pinned.push(name.span.of(MODEL));
            }
        }
        assert_eq!(pinned, ["EGF", "EGF"]);
    }

    fn neighbours_of_ras(direction: Direction) -> Vec<String> {
        let project = project(MODEL);
        let ras = project.network.find("Ras").unwrap();
        let mut names = Vec::new();
        for neighbour in neighbours(&project, ras, direction) {
            assert_eq!(neighbour.sites.len(), 1);
            names.push(signed_name(
                project.network.name(neighbour.node),
                neighbour.sign,
            ));
        }
        names
    }

    #[test]
    fn neighbours_come_from_rules_and_edges() {
        assert_eq!(neighbours_of_ras(Direction::Upstream), ["+EGF", "-ERK"]);
        assert_eq!(neighbours_of_ras(Direction::Downstream), ["+ERK"]);
    }
}
