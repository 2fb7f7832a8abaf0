//! How quickly nodes follow their rules in continuous time.

use std::collections::BTreeMap;

use super::node::NodeId;

/// Flips in a unit of time, while the node disagrees with its rule. Both are positive and finite,
/// so rates change how likely a path is, and never which paths there are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub up: f64,
    pub down: f64,
}

impl Default for Rate {
    fn default() -> Self {
        Self { up: 1.0, down: 1.0 }
    }
}

/// A node that is not listed has the default rate.
pub type Rates = BTreeMap<NodeId, Rate>;
