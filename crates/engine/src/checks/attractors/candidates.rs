//! A SAT solver whose solutions cover the asynchronous attractors that are not yet ruled out.
//!
//! A solution is a state and a trap space around it. Each attractor has one: a state of its own in
//! which only the nodes that cut the negative cycles may disagree with their rules, and the
//! smallest trap space around the attractor. Other solutions are false leads, which the caller
//! removes by stating more that is true of attractors.

use crate::budget::{Budget, Interrupted};
use crate::long_run::{Stopped, cut_negative_cycles, usual_value};
use crate::network::{Network, NodeId, NodeValues, PartialState, Rule, State};
use crate::sat::{Lit, Solver};

/// The memory that the clauses may take.
const MAX_BYTES: usize = 256 << 20;

pub(super) struct Candidate {
    pub state: State,
    /// It fixes exactly the nodes whose rules are constant in it.
    pub trap_space: PartialState,
}

/// The literals that say that a trap space fixes a node. For a free node both are false.
#[derive(Clone, Copy)]
struct Fixing {
    off: Lit,
    on: Lit,
}

impl Fixing {
    fn never_free(on: Lit) -> Self {
        Self { off: !on, on }
    }

    fn at(self, value: bool) -> Lit {
        if value { self.on } else { self.off }
    }
}

pub(super) struct Candidates<'a> {
    network: &'a Network,
    budget: &'a Budget,
    solver: Solver,
    state: Vec<Lit>,
    trap_space: Vec<Fixing>,
    /// For each node that may disagree with its rule, the literal that says that it does.
    disagreements: Vec<Lit>,
}

impl<'a> Candidates<'a> {
    pub fn new(network: &'a Network, budget: &'a Budget) -> Result<Self, Stopped> {
        // On published models, simplifying the clauses first takes longer than solving them.
        let mut solver = Solver::with_options(budget, &[("preprocesslight", 0)]);
        let state: Vec<Lit> = network.nodes().map(|_| solver.fresh()).collect();
        let mut trap_space = Vec::new();
        for (node, &is_on) in network.nodes().zip(&state) {
            if network.is_input(node) {
                trap_space.push(Fixing::never_free(is_on));
                continue;
            }
            let (off, on) = (solver.fresh(), solver.fresh());
            solver.add([!off, !is_on]);
            solver.add([!on, is_on]);
            trap_space.push(Fixing { off, on });
        }
        let mut candidates = Self {
            network,
            budget,
            solver,
            state,
            trap_space,
            disagreements: Vec::new(),
        };
        let cut = cut_negative_cycles(network, budget)?;
        for node in network.nodes().filter(|&node| !network.is_input(node)) {
            candidates.check_limits()?;
            candidates.encode_node(node, &cut);
        }
        Ok(candidates)
    }

    fn encode_node(&mut self, node: NodeId, cut: &[NodeId]) {
        let rule = self.network.rule(node);
        for value in [false, true] {
            let is_constant = self.is_constant(rule, value);
            let is_fixed = self.trap_space[node.index()].at(value);
            self.solver.equal_if(Solver::TRUE, is_fixed, is_constant);
        }
        let is_on = self.state[node.index()];
        let next = self.solver.rule(rule, &self.state);
        if cut.binary_search(&node).is_err() {
            self.solver.equal_if(Solver::TRUE, is_on, next);
            return;
        }
        let disagrees = self.solver.xor(is_on, next);
        let is_at_rest = Solver::signed(is_on, usual_value(rule));
        self.solver.add([!disagrees, is_at_rest]);
        self.disagreements.push(disagrees);
    }

    /// A solution in which the `assumptions` are true.
    pub fn next(&mut self, assumptions: &[Lit]) -> Result<Option<Candidate>, Stopped> {
        self.check_limits()?;
        let outcome = self.solver.solve(assumptions);
        if !outcome.map_err(|Interrupted| Stopped::by(self.budget))? {
            return Ok(None);
        }
        let mut candidate = Candidate {
            state: Vec::new(),
            trap_space: Vec::new(),
        };
        for (&is_on, fixing) in self.state.iter().zip(&self.trap_space) {
            let value = self.solver.value(is_on);
            let is_fixed = self.solver.value(fixing.at(value));
            candidate.state.push(value);
            candidate.trap_space.push(is_fixed.then_some(value));
        }
        Ok(Some(candidate))
    }

    fn check_limits(&self) -> Result<(), Stopped> {
        if self.solver.bytes() > MAX_BYTES {
            return Err(Stopped::Size);
        }
        let outcome = self.budget.check();
        outcome.map_err(|Interrupted| Stopped::by(self.budget))
    }

    /// The literal that says that the rule has this value all over the trap space.
    pub fn is_constant(&mut self, rule: &Rule, value: bool) -> Lit {
        is_constant_in(&mut self.solver, rule, value, &self.trap_space)
    }

    /// Rules out the trap spaces in which the expression is constant, and so all fixed points.
    pub fn require_undecided(&mut self, expression: &Rule) {
        for value in [false, true] {
            let is_constant = self.is_constant(expression, value);
            self.solver.add([!is_constant]);
        }
        self.solver.add(self.disagreements.iter().copied());
    }

    /// Rules out the states from which these steps end with the expression not at `value`.
    pub fn require_after(&mut self, steps: &[NodeId], expression: &Rule, value: bool) {
        let end = self.state_after(steps);
        let is_true = self.solver.rule(expression, &end);
        self.solver.add([Solver::signed(is_true, value)]);
    }

    /// Rules out the solutions whose trap space fixes `fixed` and whose state has `in_state`.
    pub fn exclude(&mut self, fixed: &NodeValues, in_state: &NodeValues) {
        let mut clause = Vec::new();
        for (node, &value) in fixed {
            clause.push(!self.trap_space[node.index()].at(value));
        }
        for (node, &value) in in_state {
            clause.push(Solver::signed(self.state[node.index()], !value));
        }
        self.solver.add(clause);
    }

    /// States that the trap space fixes the motif wherever these steps lead into the motif and it
    /// then sustains itself. That is true of an attractor, which can return to each of its states.
    pub fn learn_motif(&mut self, steps: &[NodeId], motif: &NodeValues) {
        let end = self.state_after(steps);
        let mut narrowed = self.trap_space.clone();
        for (node, &value) in motif {
            narrowed[node.index()] = Fixing::never_free(Solver::constant(value));
        }
        let is_locked_in = self.solver.fresh();
        let mut clause = vec![is_locked_in];
        for (&node, &value) in motif {
            let rule = self.network.rule(node);
            clause.push(Solver::signed(end[node.index()], !value));
            clause.push(!is_constant_in(&mut self.solver, rule, value, &narrowed));
            let is_fixed = self.trap_space[node.index()].at(value);
            self.solver.add([!is_locked_in, is_fixed]);
        }
        self.solver.add(clause);
    }

    /// The state after updating these nodes in turn. It is reachable whatever the
    /// first state is, so one walk teaches something about all of them.
    fn state_after(&mut self, steps: &[NodeId]) -> Vec<Lit> {
        let mut state = self.state.clone();
        for &node in steps {
            state[node.index()] = self.solver.rule(self.network.rule(node), &state);
        }
        state
    }
}

/// Each branch of a vertex must have the value, unless the space fixes its node the other way.
fn is_constant_in(solver: &mut Solver, rule: &Rule, value: bool, space: &[Fixing]) -> Lit {
    let leaves = [Solver::constant(!value), Solver::constant(value)];
    rule.function.fold(leaves, |variable, low, high| {
        let node = space[rule.regulators[variable].index()];
        if low == !Solver::TRUE {
            return solver.choose(node.on, high, low);
        }
        if high == !Solver::TRUE {
            return solver.choose(node.off, low, high);
        }
        let low_agrees = solver.choose(node.on, Solver::TRUE, low);
        let high_agrees = solver.choose(node.off, Solver::TRUE, high);
        if low_agrees == Solver::TRUE {
            return high_agrees;
        }
        solver.choose(high_agrees, low_agrees, !Solver::TRUE)
    })
}
