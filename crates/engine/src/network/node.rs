//! Nodes, the edges between them, and what is stored for each node.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::logic::Sign;

/// A node's position in its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    #[inline]
    pub fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value for every node, by index.
pub type State = Vec<bool>;
/// For every node, by index, its value or `None` where it is free or unknown.
pub type PartialState = Vec<Option<bool>>;
/// Node names, by index.
pub type Names = IndexSet<Arc<str>, FxBuildHasher>;

/// The effect of a regulator on one of its targets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub source: NodeId,
    pub sign: Sign,
    pub target: NodeId,
}
