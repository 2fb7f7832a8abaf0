//! Named nodes with one rule for each.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::node::{Names, NodeId, PartialState, State};
use super::rule::Rule;
use super::values::{NodeValues, Pins};

/// A network never changes. Pinning a node or replacing a rule makes a new one, which shares the
/// names and the rules' diagrams with the old.
#[derive(Clone, Debug, Default)]
pub struct Network {
    names: Arc<Names>,
    rules: Vec<Rule>,
    /// By node. They are worked out when first needed, which for many networks is never.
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

    /// The number of nodes.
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

    /// The node with exactly this name.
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
                for regulator in &self.rule(target).regulators {
                    targets[regulator.index()].push(target);
                }
            }
            targets
        });
        &targets[node.index()]
    }

    /// The same nodes, with some rules replaced.
    pub fn with_rules(&self, replaced: impl IntoIterator<Item = (NodeId, Rule)>) -> Network {
        let mut rules = self.rules.clone();
        for (node, rule) in replaced {
            rules[node.index()] = rule;
        }
        Network::new(self.names.clone(), rules)
    }

    /// The same nodes, with the rule of each pinned one replaced by its constant.
    pub fn pinned(&self, pins: &Pins) -> Network {
        self.with_rules(
            pins.iter()
                .map(|(&node, &value)| (node, Rule::constant(value))),
        )
    }

    /// The same values by node index, with `None` for the other nodes.
    pub fn partial_state(&self, values: &NodeValues) -> PartialState {
        let mut state = vec![None; self.len()];
        for (node, &value) in values {
            state[node.index()] = Some(value);
        }
        state
    }

    /// One synchronous update.
    pub fn step(&self, state: &[bool]) -> State {
        self.rules.iter().map(|rule| rule.evaluate(state)).collect()
    }

    /// The values as a user writes them, such as `A=1, B=0`.
    pub fn describe(&self, values: &NodeValues) -> String {
        let mut parts = Vec::new();
        for (&node, &value) in values {
            parts.push(format!("{}={}", self.name(node), u8::from(value)));
        }
        parts.join(", ")
    }
}
