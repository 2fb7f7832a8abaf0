//! Values for some of a network's nodes. Each meaning has its own type, so that one cannot pass
//! for another.

use std::collections::{BTreeMap, btree_map};
use std::ops::{Deref, DerefMut};

use super::node::NodeId;

/// Values for some nodes, whatever they mean. Each type below can be read as this.
pub type NodeValues = BTreeMap<NodeId, bool>;

/// Declares a type that wraps [`NodeValues`], and that is built and read like them.
macro_rules! node_values {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub NodeValues);

        impl $name {
            pub const fn new() -> Self {
                Self(NodeValues::new())
            }
        }

        impl Deref for $name {
            type Target = NodeValues;

            fn deref(&self) -> &NodeValues {
                &self.0
            }
        }

        impl DerefMut for $name {
            fn deref_mut(&mut self) -> &mut NodeValues {
                &mut self.0
            }
        }

        impl<const N: usize> From<[(NodeId, bool); N]> for $name {
            fn from(values: [(NodeId, bool); N]) -> Self {
                Self(values.into())
            }
        }

        impl FromIterator<(NodeId, bool)> for $name {
            fn from_iter<I: IntoIterator<Item = (NodeId, bool)>>(values: I) -> Self {
                Self(values.into_iter().collect())
            }
        }

        impl IntoIterator for $name {
            type Item = (NodeId, bool);
            type IntoIter = btree_map::IntoIter<NodeId, bool>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.into_iter()
            }
        }

        impl<'a> IntoIterator for &'a $name {
            type Item = (&'a NodeId, &'a bool);
            type IntoIter = btree_map::Iter<'a, NodeId, bool>;

            fn into_iter(self) -> Self::IntoIter {
                self.0.iter()
            }
        }
    };
}

node_values! {
    /// Nodes that are held at a value in place of their rules: knock-outs, over-expressions and
    /// stimuli.
    Pins
}

node_values! {
    /// Values that the network is wanted to take. The rules stay as they are.
    Target
}

node_values! {
    /// What was measured at one time point.
    Sample
}

node_values! {
    /// The states that have these values. The other nodes are free.
    Subspace
}

impl Subspace {
    /// The values that a partial state fixes.
    pub fn of(space: &[Option<bool>]) -> Self {
        let mut values = Self::new();
        for (index, &value) in space.iter().enumerate() {
            if let Some(value) = value {
                values.insert(NodeId::new(index), value);
            }
        }
        values
    }
}
