//! Asking CaDiCaL for a state that has some property and obeys some of the rules.

use rustc_hash::FxHashSet;

use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, Pins, Rule, State, Subspace};
use crate::sat::{Lit, Solver};

/// The property of a state that is looked for.
pub struct Query<'a> {
    pub pins: &'a Pins,
    /// The nodes that the property reads.
    pub named_nodes: Vec<NodeId>,
    /// The pins and the property, as literals.
    assumptions: Vec<Lit>,
}

pub struct QuerySolver<'a> {
    network: &'a Network,
    solver: Solver,
    /// By node, the literal that says that it is on.
    state: Vec<Lit>,
    /// By node, the assumption that enforces its rule. It is made when first needed.
    guards: Vec<Option<Lit>>,
}

impl<'a> QuerySolver<'a> {
    pub fn new(network: &'a Network) -> Self {
        // On published models, simplifying the clauses first takes longer than solving them.
        let mut solver = Solver::with_options(&Budget::unlimited(), &[("preprocesslight", 0)]);
        let state = network.nodes().map(|_| solver.fresh()).collect();
        Self {
            network,
            solver,
            state,
            guards: vec![None; network.len()],
        }
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.solver.set_budget(budget);
    }

    /// The query for any state that has the pinned values.
    pub fn any_state<'p>(&self, pins: &'p Pins) -> Query<'p> {
        self.state_in(&Subspace::new(), pins)
    }

    /// The query for a state that also lies in a subspace.
    pub fn state_in<'p>(&self, subspace: &Subspace, pins: &'p Pins) -> Query<'p> {
        let mut assumptions = Vec::new();
        for (node, &value) in pins.iter().chain(subspace) {
            assumptions.push(Solver::signed(self.state[node.index()], value));
        }
        Query {
            pins,
            named_nodes: subspace.keys().copied().collect(),
            assumptions,
        }
    }

    /// The query for a state in which an expression has a value.
    pub fn state_where<'p>(&mut self, expression: &Rule, value: bool, pins: &'p Pins) -> Query<'p> {
        let is_true = self.solver.rule(expression, &self.state);
        let mut query = self.any_state(pins);
        query.assumptions.push(Solver::signed(is_true, value));
        query.named_nodes.extend(&expression.regulators);
        query
    }

    /// Whether a state has the property and obeys the rules of all unpinned nodes.
    pub fn has_fixed_point(&mut self, query: &Query) -> Result<bool, Interrupted> {
        let mut rules: Vec<NodeId> = self.network.nodes().collect();
        rules.retain(|node| !query.pins.contains_key(node));
        self.has_state(query, &rules)
    }

    /// Whether a state has the property and obeys the rules of these nodes.
    pub fn has_state(&mut self, query: &Query, rules: &[NodeId]) -> Result<bool, Interrupted> {
        let mut assumptions = query.assumptions.clone();
        for &node in rules {
            assumptions.push(self.guard(node));
        }
        self.solver.solve(&assumptions)
    }

    /// The state that the last query found.
    pub fn state_found(&self) -> State {
        self.state
            .iter()
            .map(|&literal| self.solver.value(literal))
            .collect()
    }

    /// Those of `rules` that the proof used, after a query has found no state.
    pub fn rules_in_proof(&mut self, rules: &[NodeId]) -> Vec<NodeId> {
        let core: FxHashSet<Lit> = self.solver.core().into_iter().collect();
        let mut used = rules.to_vec();
        used.retain(|node| self.guards[node.index()].is_some_and(|guard| core.contains(&guard)));
        used
    }

    /// The unpinned nodes: first those that the query names, then their regulators by distance,
    /// and then the others.
    pub fn nearest_first(&self, query: &Query) -> Vec<NodeId> {
        let mut is_placed = vec![false; self.network.len()];
        for node in query.pins.keys() {
            is_placed[node.index()] = true;
        }
        let mut order = Vec::new();
        push_unplaced(&query.named_nodes, &mut is_placed, &mut order);
        let mut next = 0;
        while let Some(&node) = order.get(next) {
            push_unplaced(
                &self.network.rule(node).regulators,
                &mut is_placed,
                &mut order,
            );
            next += 1;
        }
        order.extend(self.network.nodes().filter(|node| !is_placed[node.index()]));
        order
    }

    fn guard(&mut self, node: NodeId) -> Lit {
        if let Some(guard) = self.guards[node.index()] {
            return guard;
        }
        let rule_value = self.solver.rule(self.network.rule(node), &self.state);
        let guard = self.solver.fresh();
        self.solver
            .equal_if(guard, self.state[node.index()], rule_value);
        self.guards[node.index()] = Some(guard);
        guard
    }
}

fn push_unplaced(nodes: &[NodeId], is_placed: &mut [bool], order: &mut Vec<NodeId>) {
    for &node in nodes {
        if !is_placed[node.index()] {
            is_placed[node.index()] = true;
            order.push(node);
        }
    }
}
