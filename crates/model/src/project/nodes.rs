//! Nodes, their rules and their declared edges.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::codes::DUPLICATE_RULE;
use super::{Declared, Node, Project};
use crate::formats::sif::conflicting_signs;
use crate::syntax::codes::TOO_LARGE;
use crate::syntax::{Directive, Kind, RuleLine, tokens};
use crate::text::{Diagnostic, Span, listed};
use bnet_engine::limits;
use bnet_engine::logic::Sign;
use bnet_engine::network::{Names, Network, NodeId, Rule};

#[derive(Default)]
struct Table {
    names: Names,
    nodes: Vec<Node>,
    rules: Vec<Rule>,
    /// By `(source, target)`: the edge's place in its target's list, and the signs declared so far as bits.
    edges: FxHashMap<(NodeId, NodeId), (usize, u8)>,
    diagnostics: Vec<Diagnostic>,
}

impl Project {
    pub(super) fn lower_nodes(&mut self) {
        let mut table = Table::default();
        table.names.reserve(self.lines.len().min(1 << 17));
        let mut repeated: BTreeMap<NodeId, Vec<usize>> = BTreeMap::new();
        for (number, rule) in
            (0..self.lines.len()).filter_map(|number| Some((number, self.rule_on(number)?)))
        {
            let Some(target) = rule.target else { continue };
            let node = table.node(&self.source.text, self.locate(number, target));
            let first = *table.nodes[node.index()].rule_line.get_or_insert(number);
            if first != number {
                repeated
                    .entry(node)
                    .or_insert_with(|| vec![first])
                    .push(number);
            }
        }
        for number in 0..self.lines.len() {
            self.lower_line(number, &mut table);
        }
        self.rules_are_sound &= repeated.is_empty();
        for (node, lines) in repeated {
            table
                .diagnostics
                .extend(self.duplicates(&table.names[node.index()], &lines));
        }
        if let Some(excess) = table.nodes.get(limits::NODES) {
            let message = format!("A model may have at most {} nodes.", limits::NODES);
            table
                .diagnostics
                .push(TOO_LARGE.at(excess.definition, message));
            self.rules_are_sound = false;
        }
        self.diagnostics.append(&mut table.diagnostics);
        (self.network, self.nodes) = (Network::new(table.names, table.rules), table.nodes);
    }

    /// The rule on a line, unless that line is a mistyped header.
    pub fn rule_on(&self, line: usize) -> Option<&RuleLine> {
        self.lines[line]
            .rule()
            .filter(|_| self.header != Some(line))
    }

    fn lower_line(&self, number: usize, table: &mut Table) {
        let mut node = |span: Span| table.node(&self.source.text, self.locate(number, span));
        match (self.rule_on(number), self.lines[number].directive()) {
            (
                Some(RuleLine {
                    target: Some(target),
                    body: Some(body),
                    ..
                }),
                _,
            ) => {
                let named: smallvec::SmallVec<[NodeId; 8]> =
                    body.names.iter().map(|&name| node(name)).collect();
                let target = node(*target).index();
                if table.nodes[target].rule_line == Some(number) {
                    let regulators = body.meaning.order.iter().map(|&variable| named[variable]);
                    table.rules[target] = Rule::new(regulators, body.meaning.function.clone());
                }
            }
            // A broken rule still makes nodes, or each later use of its names would be an error too.
            (Some(_), _) => self.lines[number]
                .mentions
                .iter()
                .for_each(|&name| _ = node(name)),
            (
                _,
                Some(&Directive::Edge {
                    source,
                    sign,
                    target,
                }),
            ) => {
                let (source, span, target) =
                    (node(source), self.locate(number, target), node(target));
                table.declare(source, sign, target, span);
            }
            (_, Some(Directive::Network(_))) => {
                let Some(prior) = self.priors.iter().find(|prior| prior.line == number) else {
                    return;
                };
                let nodes: Vec<NodeId> = prior
                    .content
                    .nodes
                    .keys()
                    .map(|name| table.named(name, prior.span))
                    .collect();
                for (&(source, target), &(sign, _)) in &prior.content.edges {
                    table.declare(nodes[source], sign, nodes[target], prior.span);
                }
            }
            // So does a broken edge.
            (None, None)
                if tokens(self.source.line(number))
                    .nth(2)
                    .is_some_and(|third| third.kind == Kind::Arrow) =>
            {
                self.lines[number]
                    .mentions
                    .iter()
                    .for_each(|&name| _ = node(name));
            }
            _ => {}
        }
    }

    fn duplicates(&self, name: &str, lines: &[usize]) -> Vec<Diagnostic> {
        let rule = |line: usize| self.rule_on(line).expect("a rule");
        let span = |line: usize| self.locate(line, rule(line).target.expect("a named rule"));
        let numbers = listed(lines.iter().map(|line| (line + 1).to_string()), 8);
        let message = format!(
            "`{name}` has {} rules, on lines {numbers}. Keep one, or join them with `|`.",
            lines.len()
        );
        let certain = lines.iter().filter(|&&line| {
            rule(line)
                .probability
                .is_none_or(|(_, probability)| probability == 1.0)
        });
        let error = |&line: &usize| {
            let other = if line == lines[0] { lines[1] } else { lines[0] };
            let comment = crate::text::Edit::insert(self.source.line_span(line).start(), "# ");
            let error = DUPLICATE_RULE
                .at(span(line), message.clone())
                .with_related(span(other), "another rule");
            error.with_fix("Make this rule a comment", [comment])
        };
        certain.map(error).collect()
    }
}

impl Table {
    fn node(&mut self, text: &str, name: Span) -> NodeId {
        self.named(name.of(text), name)
    }

    fn named(&mut self, name: &str, definition: Span) -> NodeId {
        NodeId::new(self.names.get_index_of(name).unwrap_or_else(|| {
            self.rules
                .push(Rule::copy_of(NodeId::new(self.nodes.len())));
            self.nodes.push(Node {
                definition,
                ..Node::default()
            });
            self.names.insert_full(name.into()).0
        }))
    }

    fn declare(&mut self, source: NodeId, sign: Sign, target: NodeId, span: Span) {
        let (declared, bit) = (&mut self.nodes[target.index()].declared, 1 << sign as u8);
        let (place, signs) = self.edges.entry((source, target)).or_insert_with(|| {
            declared.push(Declared { source, sign, span });
            (declared.len() - 1, bit)
        });
        if *signs & bit == 0 {
            *signs |= bit;
            declared[*place].sign = Sign::Unknown;
            let warning = conflicting_signs(
                span,
                &self.names[source.index()],
                &self.names[target.index()],
            );
            self.diagnostics.push(
                warning.with_related(declared[*place].span, "declared here with another sign"),
            );
        }
    }
}
