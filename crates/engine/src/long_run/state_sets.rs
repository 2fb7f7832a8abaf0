//! Sets of whole states as decision diagrams.
//!
//! A set of 10^20 states is cheap if the wiring is like a chain or a tree, and a set of a million
//! can be too large if it is tangled. Every operation polls the budget and has a size limit.

use biodivine_lib_bdd::{
    Bdd, BddPartialValuation, BddValuation, BddVariable, BddVariableSet, op_function,
};
use num_bigint::BigUint;

use super::stopped::{Stopped, spend};
use super::variable_order::along_the_wiring;
use crate::budget::Budget;
use crate::network::{Network, NodeId, PartialState, Rule, State};

/// The most vertices in one set. It then takes 12 MB, and an operation on it about 150 MB.
const MAX_VERTICES: usize = 1 << 20;
/// The most vertices in the diagrams of all rules together.
const MAX_RULE_VERTICES: usize = 1 << 22;
/// The library numbers its variables with 16 bits.
const MAX_NODES: usize = 65_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

/// A set of states. It has a meaning only with the [`StateSets`] that made it.
#[derive(Clone, Debug)]
pub struct StateSet(Bdd);

impl StateSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_false()
    }

    /// The number of states.
    pub fn count(&self) -> BigUint {
        self.0.exact_cardinality()
    }

    /// The size of the diagram, at 12 bytes a vertex.
    pub fn vertices(&self) -> usize {
        self.0.size()
    }
}

/// Makes and combines sets of the states of one network.
pub struct StateSets<'a> {
    network: &'a Network,
    budget: Budget,
    variables: BddVariableSet,
    /// The nodes in the order of their variables.
    order: Vec<NodeId>,
    /// By node.
    variable_of: Vec<BddVariable>,
    /// By node, the states in which its rule disagrees with it.
    can_change: Vec<StateSet>,
}

impl<'a> StateSets<'a> {
    pub fn new(network: &'a Network, budget: &Budget) -> Result<Self, Stopped> {
        if network.len() > MAX_NODES {
            return Err(Stopped::Size);
        }
        // Regulators come last, so saturation lets them take all their values before their targets
        // follow. On long chains that needs up to six times less work than the opposite order.
        let mut order = along_the_wiring(network);
        order.reverse();
        let mut variable_of = vec![BddVariable::from_index(0); network.len()];
        for (position, node) in order.iter().enumerate() {
            variable_of[node.index()] = BddVariable::from_index(position);
        }
        let mut sets = Self {
            network,
            budget: budget.clone(),
            variables: BddVariableSet::new_anonymous(network.len() as u16),
            order,
            variable_of,
            can_change: Vec::new(),
        };
        let mut vertices = 0;
        for node in network.nodes() {
            let rule_is_on = sets.where_true(network.rule(node))?;
            let disagrees = sets.combine(&rule_is_on, &sets.where_on(node), op_function::xor)?;
            vertices += disagrees.vertices();
            if vertices > MAX_RULE_VERTICES {
                return Err(Stopped::Size);
            }
            sets.can_change.push(disagrees);
        }
        Ok(sets)
    }

    pub fn network(&self) -> &'a Network {
        self.network
    }

    pub(super) fn order(&self) -> &[NodeId] {
        &self.order
    }

    pub fn empty(&self) -> StateSet {
        StateSet(self.variables.mk_false())
    }

    pub fn of_state(&self, state: &[bool]) -> StateSet {
        let space: PartialState = state.iter().copied().map(Some).collect();
        self.of_space(&space)
    }

    /// The states that have every value that `space` fixes.
    pub fn of_space(&self, space: &[Option<bool>]) -> StateSet {
        let mut values = BddPartialValuation::empty();
        for (&variable, &fixed) in self.variable_of.iter().zip(space) {
            if let Some(value) = fixed {
                values.set_value(variable, value);
            }
        }
        StateSet(self.variables.mk_conjunctive_clause(&values))
    }

    /// The states in which the expression is true.
    pub fn where_true(&self, expression: &Rule) -> Result<StateSet, Stopped> {
        let mut by_vertex = vec![self.empty(), StateSet(self.variables.mk_true())];
        let mut vertices = 0;
        for vertex in &expression.function.vertices()[2..] {
            let on = self.where_on(expression.regulators[vertex.variable as usize]);
            let high = self.intersection(&by_vertex[vertex.high as usize], &on)?;
            let low = self.difference(&by_vertex[vertex.low as usize], &on)?;
            let either = self.union(&high, &low)?;
            vertices += either.vertices();
            if vertices > MAX_RULE_VERTICES {
                return Err(Stopped::Size);
            }
            by_vertex.push(either);
        }
        Ok(by_vertex.swap_remove(expression.function.root() as usize))
    }

    fn where_on(&self, node: NodeId) -> StateSet {
        StateSet(self.variables.mk_var(self.variable_of[node.index()]))
    }

    pub fn union(&self, left: &StateSet, right: &StateSet) -> Result<StateSet, Stopped> {
        self.combine(left, right, op_function::or)
    }

    pub fn intersection(&self, left: &StateSet, right: &StateSet) -> Result<StateSet, Stopped> {
        self.combine(left, right, op_function::and)
    }

    /// The states of `left` that are not in `right`.
    pub fn difference(&self, left: &StateSet, right: &StateSet) -> Result<StateSet, Stopped> {
        self.combine(left, right, op_function::and_not)
    }

    /// The states one change of `node` after, or before, a state of `set`.
    pub fn step(
        &self,
        set: &StateSet,
        node: NodeId,
        direction: Direction,
    ) -> Result<StateSet, Stopped> {
        let variable = Some(self.variable_of[node.index()]);
        let can_change = &self.can_change[node.index()];
        let (flip_before, flip_after) = match direction {
            Direction::Forwards => (None, variable),
            Direction::Backwards => (variable, None),
        };
        let result = Bdd::fused_binary_flip_op_with_limit(
            MAX_VERTICES,
            (&set.0, flip_before),
            (&can_change.0, None),
            flip_after,
            op_function::and,
        );
        self.account_for(set, can_change, result)
    }

    pub fn contains(&self, set: &StateSet, state: &[bool]) -> bool {
        let values = self.order.iter().map(|node| state[node.index()]);
        set.0.eval_in(&BddValuation::new(values.collect()))
    }

    /// One state of the set, and always the same one.
    pub fn pick(&self, set: &StateSet) -> Option<State> {
        let values = set.0.first_valuation()?;
        Some(self.variable_of.iter().map(|&it| values[it]).collect())
    }

    /// The values that all states of the set share. The set must not be empty.
    pub fn steady(&self, set: &StateSet) -> PartialState {
        let shared = set.0.necessary_clause().expect("the set has a state");
        let values = self.variable_of.iter().map(|&it| shared.get_value(it));
        values.collect()
    }

    fn combine(
        &self,
        left: &StateSet,
        right: &StateSet,
        operation: impl Fn(Option<bool>, Option<bool>) -> Option<bool>,
    ) -> Result<StateSet, Stopped> {
        let result = Bdd::binary_op_with_limit(MAX_VERTICES, &left.0, &right.0, operation);
        self.account_for(left, right, result)
    }

    /// Charges an operation to the budget. Its `result` is missing if it grew too large.
    fn account_for(
        &self,
        left: &StateSet,
        right: &StateSet,
        result: Option<Bdd>,
    ) -> Result<StateSet, Stopped> {
        let made = result.as_ref().map_or(MAX_VERTICES, Bdd::size);
        spend(&self.budget, left.vertices().max(right.vertices()) + made)?;
        result.map(StateSet).ok_or(Stopped::Size)
    }
}
