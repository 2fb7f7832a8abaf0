//! Values of nodes, each with the place where it is written.

use std::collections::BTreeMap;

use bnet_engine::network::{NodeId, Pins};

use crate::text::Span;

/// The value that a node is given, and the item of a list that gives it.
#[derive(Clone, Copy)]
pub(super) struct WrittenValue {
    pub value: bool,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct WrittenValues(pub BTreeMap<NodeId, WrittenValue>);

impl WrittenValues {
    pub fn to_pins(&self) -> Pins {
        let values = self.0.iter();
        values
            .map(|(&node, written)| (node, written.value))
            .collect()
    }
}
