//! Values of nodes, with the names that an owned answer needs to show them.

use std::fmt;
use std::sync::Arc;

use bnet_engine::network::{Names, Network, NodeId, NodeValues};
use bnet_model::text::listed;
use serde::{Serialize, Serializer};

/// It displays as `A=1, B=0`, and is `{"A": 1, "B": 0}` in JSON, in the order of the model's nodes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    names: Arc<Names>,
    values: NodeValues,
}

impl Values {
    pub fn new(network: &Network, values: &NodeValues) -> Self {
        Self {
            names: network.names().clone(),
            values: values.clone(),
        }
    }

    /// A value for every node.
    pub fn of_state(network: &Network, state: &[bool]) -> Self {
        Self {
            names: network.names().clone(),
            values: network.nodes().zip(state.iter().copied()).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn by_node(&self) -> &NodeValues {
        &self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, bool)> {
        let values = self.values.iter();
        values.map(|(&node, &value)| (self.name(node), value))
    }

    /// `A=1, B=0 and 3 more`.
    pub fn text(&self, at_most: usize) -> String {
        let items = self
            .iter()
            .map(|(name, value)| format!("{name}={}", u8::from(value)));
        listed(items, at_most)
    }

    fn name(&self, node: NodeId) -> &str {
        &self.names[node.index()]
    }
}

impl fmt::Display for Values {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text(usize::MAX))
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(name, value)| (name, u8::from(value))))
    }
}
