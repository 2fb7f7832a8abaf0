//! SIF networks: lines of `source relation target...`, or a table whose header names its columns.
//!
//! As in CellNOpt, a name such as `and1` is a gate and no node: the sources that lead into it act
//! together on the targets that it leads to.

mod fields;
mod reader;
mod table;
#[cfg(test)]
mod tests;
mod titles;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use fields::is_gate;
pub use reader::conflicting_signs;

use super::codes::{DOUBTFUL_SIF, NOT_A_NODE, UNKNOWN_RELATION};
use crate::text::{Diagnostic, Source, Span};
use bnet_engine::logic::Sign;

/// A parsed SIF file. A node is given by its index in `nodes`.
#[derive(Debug, Default)]
pub struct Sif {
    /// The legal name of each node, with its first mention.
    pub nodes: IndexMap<String, Span, FxBuildHasher>,
    /// Every place that names a node.
    pub mentions: Vec<(usize, Span)>,
    /// By source and target. A gate gives an edge from each of its inputs to each of its outputs.
    pub edges: IndexMap<(usize, usize), SifEdge, FxBuildHasher>,
    /// Each plain edge as it is written, and each gate once for each of its outputs.
    pub terms: Vec<Term>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug)]
pub struct SifEdge {
    /// Unknown if the file gives the edge several signs.
    pub sign: Sign,
    /// The line that first declares it.
    pub line: Span,
}

/// Sources, each with its sign, that act together on a target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub inputs: Vec<(usize, Sign)>,
    pub target: usize,
    pub is_gate: bool,
}

impl Sif {
    /// This never fails: what is wrong goes into `diagnostics`.
    pub fn parse(source: &Source) -> Sif {
        match source.not_text() {
            Some(error) => Sif {
                diagnostics: vec![error],
                ..Sif::default()
            },
            None => reader::read(source),
        }
    }

    /// Whether a file starts with a header that names a source and a target column.
    pub fn has_edge_header(source: &Source) -> bool {
        table::Header::find(source).is_some_and(|header| header.names_both_ends)
    }

    /// Whether such a header stands above an edge with a sign. Other tables have sources and
    /// targets too, such as those of translations.
    pub fn is_signed_table(source: &Source) -> bool {
        table::Header::find(source)
            .is_some_and(|header| header.names_both_ends && header.has_signed_row(source))
    }

    /// Whether a line is clearly one edge, as `EGF 1 Ras` is.
    pub fn is_signed_edge(line: &str) -> bool {
        let fields = fields::split(line, Span::new(0, line.len()));
        let [source, relation, target, ref rest @ ..] = fields.spans[..] else {
            return false;
        };
        let is_name = |field: Span| field.of(line).contains(char::is_alphabetic);
        let relation = relation.of(line);
        let is_plain_sign = fields::is_one(relation)
            || (fields::sign_of_relation(relation).is_some() && relation.parse::<f64>().is_err());
        is_plain_sign
            && is_name(source)
            && is_name(target)
            && (fields.is_tab_separated || (rest.is_empty() && !line.contains(',')))
    }

    /// The warnings about what the file holds and the network may lack.
    pub fn omissions(&self) -> impl Iterator<Item = &Diagnostic> {
        let codes = [&NOT_A_NODE, &DOUBTFUL_SIF, &UNKNOWN_RELATION];
        let diagnostics = self.diagnostics.iter();
        diagnostics.filter(move |found| codes.contains(&found.code))
    }

    pub fn has_gates(&self) -> bool {
        self.terms.iter().any(|term| term.is_gate)
    }

    pub fn name(&self, node: usize) -> &str {
        self.nodes.get_index(node).expect("a node of this file").0
    }
}
