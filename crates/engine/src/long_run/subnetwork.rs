//! A smaller network made of some nodes of a larger one, with the map back.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::logic::{Builder, FALSE, Function, TRUE};
use crate::network::{Names, Network, NodeId, PartialState, Pins, Rule, State};

/// Some nodes of an outer network, in the same order. Each other node either has a constant value,
/// which is written into the rules, or is left out because no kept node reads it.
#[derive(Clone, Debug)]
pub struct Subnetwork {
    /// Every regulator that a rule lists here has an effect.
    pub network: Network,
    /// For each inner node, the outer node. These increase.
    outer_nodes: Vec<NodeId>,
    /// For each outer node, its value if it is constant. Empty when none is.
    constants: PartialState,
}

impl Subnetwork {
    /// The nodes that are still open once the pins and constant rules have forced all they can.
    /// It has the attractors of the pinned network, but not its paths.
    pub fn spread(outer: &Network, pins: &Pins) -> Self {
        Self::within(outer, outer.percolate(pins, usize::MAX).values)
    }

    /// The free nodes of `space`, with the others held at their values. If `space` is a trap
    /// space, this has exactly the steps that the outer network has there.
    pub fn within(outer: &Network, space: PartialState) -> Self {
        let free = outer.nodes().filter(|node| space[node.index()].is_none());
        Self::of_nodes(outer, free.collect(), space)
    }

    /// The `nodes` and all that regulate them, directly or not. No other node can affect them, so
    /// their paths and attractors are those of the outer network with the other nodes hidden.
    pub fn feeding(outer: &Network, nodes: impl IntoIterator<Item = NodeId>) -> Self {
        let mut is_kept = vec![false; outer.len()];
        let mut pending: Vec<NodeId> = nodes.into_iter().collect();
        while let Some(node) = pending.pop() {
            if !is_kept[node.index()] {
                is_kept[node.index()] = true;
                pending.extend(&outer.rule(node).regulators);
            }
        }
        let kept = outer.nodes().filter(|node| is_kept[node.index()]);
        Self::of_nodes(outer, kept.collect(), Vec::new())
    }

    /// The parts that no edge joins. An attractor of the whole is one attractor of each part.
    pub fn unconnected_parts(outer: &Network) -> Vec<Self> {
        let mut is_placed = vec![false; outer.len()];
        let mut parts = Vec::new();
        for first in outer.nodes() {
            let mut members = Vec::new();
            let mut pending = vec![first];
            while let Some(node) = pending.pop() {
                if !is_placed[node.index()] {
                    is_placed[node.index()] = true;
                    members.push(node);
                    pending.extend(&outer.rule(node).regulators);
                    pending.extend(outer.targets(node));
                }
            }
            if !members.is_empty() {
                members.sort_unstable();
                parts.push(Self::of_nodes(outer, members, Vec::new()));
            }
        }
        parts
    }

    /// The rules of `outer_nodes` must read only each other and the `constants`.
    fn of_nodes(outer: &Network, outer_nodes: Vec<NodeId>, constants: PartialState) -> Self {
        let mut subnetwork = Self {
            network: Network::default(),
            outer_nodes,
            constants,
        };
        let mut names = Names::default();
        names.reserve(subnetwork.outer_nodes.len());
        let mut rules = Vec::with_capacity(subnetwork.outer_nodes.len());
        for &node in &subnetwork.outer_nodes {
            names.insert(Arc::clone(&outer.names()[node.index()]));
            rules.push(subnetwork.inner_rule(outer.rule(node)));
        }
        subnetwork.network = Network::new(names, rules);
        subnetwork
    }

    pub fn outer_node(&self, inner: NodeId) -> NodeId {
        self.outer_nodes[inner.index()]
    }

    /// The node here, unless it is constant or left out.
    pub fn inner_node(&self, outer: NodeId) -> Option<NodeId> {
        self.outer_nodes.binary_search(&outer).ok().map(NodeId::new)
    }

    /// The value of an outer node that is held constant.
    pub fn constant(&self, outer: NodeId) -> Option<bool> {
        self.constants.get(outer.index()).copied().flatten()
    }

    /// An outer rule or expression over the inner nodes. It must read no node that is left out.
    pub fn inner_rule(&self, outer: &Rule) -> Rule {
        let mut rule = restrict_rule(outer, |node| self.constant(node));
        for regulator in &mut rule.regulators {
            *regulator = self
                .inner_node(*regulator)
                .expect("the rule reads only kept and constant nodes");
        }
        rule
    }

    /// The values of the inner nodes in an outer state or partial state.
    pub fn project<T: Copy>(&self, outer: &[T]) -> Vec<T> {
        let values = self.outer_nodes.iter().map(|node| outer[node.index()]);
        values.collect()
    }

    /// Writes an inner state or partial state into an outer one, and leaves its other nodes alone.
    pub fn write_into<T: Copy>(&self, inner: &[T], outer: &mut [T]) {
        for (node, &value) in self.outer_nodes.iter().zip(inner) {
            outer[node.index()] = value;
        }
    }

    /// The outer state with these inner values and the constants. Only for a subnetwork from
    /// [`Self::spread`] or [`Self::within`], which leave no node out.
    pub fn outer_state(&self, inner: &[bool]) -> State {
        let mut outer: State = self.constants.iter().map(|&on| on == Some(true)).collect();
        self.write_into(inner, &mut outer);
        outer
    }

    /// As [`Self::outer_state`], for a partial state.
    pub fn outer_space(&self, inner: &[Option<bool>]) -> PartialState {
        let mut outer = self.constants.clone();
        self.write_into(inner, &mut outer);
        outer
    }
}

/// The rules of a network without its names, as a key for remembering what was worked out.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RulesKey {
    regulators: Vec<NodeId>,
    functions: Vec<Arc<Function>>,
}

impl RulesKey {
    pub fn of(network: &Network) -> Self {
        let mut key = Self {
            regulators: Vec::new(),
            functions: Vec::new(),
        };
        for rule in network.rules() {
            key.regulators.extend(&rule.regulators);
            key.functions.push(Arc::clone(&rule.function));
        }
        key
    }

    pub fn vertices(&self) -> usize {
        self.functions.iter().map(|it| it.vertices().len()).sum()
    }
}

/// The rule with the known nodes replaced by their values, and without the regulators that then
/// have no effect.
pub(super) fn restrict_rule(rule: &Rule, known: impl Fn(NodeId) -> Option<bool>) -> Rule {
    if rule.regulators.iter().all(|&node| known(node).is_none()) {
        return without_idle_regulators(rule.clone());
    }
    let function = rule
        .function
        .restricted(|variable| known(rule.regulators[variable]));
    without_idle_regulators(Rule::new(rule.regulators.iter().copied(), function))
}

/// The same rule, listing only the regulators that have an effect.
pub(super) fn without_idle_regulators(rule: Rule) -> Rule {
    let mut has_effect: SmallVec<[bool; 32]> = SmallVec::from_elem(false, rule.regulators.len());
    for vertex in &rule.function.vertices()[2..] {
        has_effect[vertex.variable as usize] = true;
    }
    if !has_effect.contains(&false) {
        return rule;
    }
    let mut regulators: SmallVec<[NodeId; 4]> = SmallVec::new();
    let mut new_variables: SmallVec<[u32; 32]> = SmallVec::new();
    for (variable, &regulator) in rule.regulators.iter().enumerate() {
        new_variables.push(regulators.len() as u32);
        if has_effect[variable] {
            regulators.push(regulator);
        }
    }
    let mut builder = Builder::unlimited();
    let root = rule.function.fold([FALSE, TRUE], |variable, low, high| {
        builder.vertex(new_variables[variable], low, high)
    });
    let function = builder.finish(root, regulators.len());
    Rule::new(regulators, function)
}
