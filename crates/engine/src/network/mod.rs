//! A Boolean network: named nodes, one rule for each, and pins.

mod percolation;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod values;

use std::sync::{Arc, LazyLock, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

pub use percolation::Percolation;
pub use values::{NodeValues, Pins, Sample, Subspace, Target};

use crate::logic::{Function, Sign};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub source: NodeId,
    pub sign: Sign,
    pub target: NodeId,
}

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

    pub fn is_copy_of(&self, node: NodeId) -> bool {
        matches!(self.function.vertices(), [_, _, only] if only.high == 1 && self.regulators[only.variable as usize] == node)
    }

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

#[derive(Clone, Debug, Default)]
pub struct Network {
    names: Arc<Names>,
    rules: Vec<Rule>,
    targets: OnceLock<Vec<SmallVec<[NodeId; 4]>>>,
}

impl Network {
    pub fn new(names: impl Into<Arc<Names>>, rules: Vec<Rule>) -> Self {
        let names = names.into();
        assert_eq!(names.len(), rules.len());
        Self {
            names,
            rules,
            targets: OnceLock::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.rules.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn nodes(
        &self,
    ) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + Clone + use<> {
        (0..self.rules.len()).map(NodeId::new)
    }

    pub fn names(&self) -> &Arc<Names> {
        &self.names
    }

    pub fn name(&self, node: NodeId) -> &str {
        &self.names[node.index()]
    }

    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.names.get_index_of(name).map(NodeId::new)
    }

    #[inline]
    pub fn rule(&self, node: NodeId) -> &Rule {
        &self.rules[node.index()]
    }

    pub fn rules(&self) -> &[Rule] {
        &self.rules
    }

    /// Whether the node's rule keeps it at whatever value it has.
    pub fn is_input(&self, node: NodeId) -> bool {
        self.rule(node).is_copy_of(node)
    }

    /// The nodes whose rules name `node`.
    pub fn targets(&self, node: NodeId) -> &[NodeId] {
        let targets = self.targets.get_or_init(|| {
            let mut targets = vec![SmallVec::new(); self.len()];
            for target in self.nodes() {
                self.rule(target)
                    .regulators
                    .iter()
                    .for_each(|source| targets[source.index()].push(target));
            }
            targets
        });
        &targets[node.index()]
    }

    /// The same nodes, with some rules replaced.
    pub fn with_rules(&self, replaced: impl IntoIterator<Item = (NodeId, Rule)>) -> Network {
        let mut rules = self.rules.clone();
        replaced
            .into_iter()
            .for_each(|(node, rule)| rules[node.index()] = rule);
        Network::new(self.names.clone(), rules)
    }

    /// The same nodes, with the rule of each pinned one replaced by its constant.
    pub fn pinned(&self, pins: &Pins) -> Network {
        self.with_rules(
            pins.iter()
                .map(|(&node, &value)| (node, Rule::constant(value))),
        )
    }

    /// One synchronous update.
    pub fn step(&self, state: &[bool]) -> State {
        self.rules.iter().map(|rule| rule.evaluate(state)).collect()
    }

    /// `A=1, B=0`.
    pub fn describe(&self, values: &NodeValues) -> String {
        let parts = values
            .iter()
            .map(|(&node, &value)| format!("{}={}", self.name(node), u8::from(value)));
        parts.collect::<Vec<_>>().join(", ")
    }
}
