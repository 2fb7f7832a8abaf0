//! SIF networks: lines of `source relation target...`.
//!
//! As in CellNOpt, a name such as `and1` is a gate and no node: the sources that lead into it act
//! together on the targets that it leads to.

mod fields;
mod reader;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use fields::is_gate;
pub use reader::conflicting_signs;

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

    pub fn name(&self, node: usize) -> &str {
        self.nodes.get_index(node).expect("a node of this file").0
    }
}
