//! A Boolean function whose variables are nodes.

use std::sync::{Arc, LazyLock};

use smallvec::SmallVec;

use super::node::NodeId;
use crate::logic::{Builder, FALSE, Function, TRUE};

/// A function of some nodes: a node's update rule, or the expression in a check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Distinct nodes, one for each variable of the function. Some may have no effect.
    pub regulators: SmallVec<[NodeId; 4]>,
    pub function: Arc<Function>,
}

impl Rule {
    pub fn new(
        regulators: impl IntoIterator<Item = NodeId>,
        function: impl Into<Arc<Function>>,
    ) -> Self {
        let rule = Self {
            regulators: regulators.into_iter().collect(),
            function: function.into(),
        };
        debug_assert_eq!(rule.regulators.len(), rule.function.arity());
        rule
    }

    pub fn constant(value: bool) -> Self {
        Self::new([], Function::constant(value))
    }

    /// The rule that copies `node`; as that node's own rule, it makes an input.
    pub fn copy_of(node: NodeId) -> Self {
        static IDENTITY: LazyLock<Arc<Function>> = LazyLock::new(|| Function::identity().into());
        Self::new([node], IDENTITY.clone())
    }

    pub fn negation_of(node: NodeId) -> Self {
        Self::new([node], Function::from_table(1, |row| row == 0))
    }

    /// The rule that is true where all the values hold. Their nodes must be distinct.
    pub fn conjunction(values: &[(NodeId, bool)]) -> Self {
        let mut builder = Builder::unlimited();
        let mut root = TRUE;
        for (variable, &(_, value)) in values.iter().enumerate().rev() {
            root = if value {
                builder.vertex(variable as u32, FALSE, root)
            } else {
                builder.vertex(variable as u32, root, FALSE)
            };
        }
        let nodes = values.iter().map(|&(node, _)| node);
        Self::new(nodes, builder.finish(root, values.len()))
    }

    /// Whether the rule equals `node`, even if it names other regulators that have no effect.
    pub fn is_copy_of(&self, node: NodeId) -> bool {
        // Such a diagram has one vertex besides the two constants.
        let [_, _, only] = self.function.vertices() else {
            return false;
        };
        only.high == TRUE && self.regulators[only.variable as usize] == node
    }

    /// The value in a state, which has a value for every node.
    pub fn evaluate(&self, state: &[bool]) -> bool {
        self.function
            .evaluate(|variable| state[self.regulators[variable].index()])
    }

    /// The value, if it is the same however the unknown nodes are set.
    pub fn evaluate_partial(&self, known: &[Option<bool>]) -> Option<bool> {
        self.function
            .evaluate_partial(|variable| known[self.regulators[variable].index()])
    }
}
