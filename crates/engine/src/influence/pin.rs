//! One node with one value.

use crate::network::{NodeId, NodeValues};

/// A node and a value that it has, or is wanted to have: one entry of [`NodeValues`].
pub type NodeValue = (NodeId, bool);

/// A node that is held at a value: one entry of [`Pins`](crate::network::Pins).
pub type Pin = NodeValue;

/// The entries in node order.
pub(super) fn entries(values: &NodeValues) -> impl Iterator<Item = NodeValue> {
    values.iter().map(|(&node, &value)| (node, value))
}

/// The place of a node's value in a table that has two entries for each node.
pub(super) fn table_index((node, value): NodeValue) -> usize {
    2 * node.index() + usize::from(value)
}
