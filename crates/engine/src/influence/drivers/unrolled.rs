//! All synchronous runs of some length, under any set of pins, as one SAT problem.

use super::problem::DriverProblem;
use crate::budget::{Budget, Interrupted};
use crate::influence::pin::{Pin, entries};
use crate::network::State;
use crate::sat::{Lit, Solver};

/// The most diagram vertices to encode, summed over all steps.
const MAX_VERTICES: usize = 1 << 21;
/// The length of the first runs that take any steps.
const FIRST_LENGTH: usize = 4;

pub(super) struct UnrolledRuns<'a> {
    problem: &'a DriverProblem<'a>,
    solver: Solver,
    /// By node, whether it is pinned. A pinned node keeps its first value.
    is_pinned: Vec<Lit>,
    first_state: Vec<Lit>,
    last_state: Vec<Lit>,
    steps: usize,
    /// When this is assumed, the last state misses the target.
    ends_off_target: Lit,
}

impl<'a> UnrolledRuns<'a> {
    /// Starts with runs of no steps.
    pub fn new(problem: &'a DriverProblem<'a>, budget: &Budget) -> Self {
        let mut solver = Solver::new(budget);
        let mut is_pinned = vec![!Solver::TRUE; problem.network.len()];
        let mut first_state = vec![!Solver::TRUE; problem.network.len()];
        for node in &problem.upstream {
            if let Some(&value) = problem.kept.get(node) {
                is_pinned[node.index()] = Solver::TRUE;
                first_state[node.index()] = Solver::constant(value);
            } else {
                is_pinned[node.index()] = solver.fresh();
                first_state[node.index()] = solver.fresh();
            }
        }
        let mut runs = Self {
            problem,
            solver,
            is_pinned,
            last_state: first_state.clone(),
            first_state,
            steps: 0,
            ends_off_target: Solver::TRUE,
        };
        runs.define_off_target_end();
        runs
    }

    /// Fails, with the budget intact, if the longer runs would be too large to encode.
    pub fn double_length(&mut self, budget: &Budget) -> Result<(), Interrupted> {
        let network = self.problem.network;
        let mut vertices_per_step = 0;
        for &node in &self.problem.upstream {
            vertices_per_step += network.rule(node).function.vertices().len();
        }
        let length = (2 * self.steps).max(FIRST_LENGTH);
        if length * vertices_per_step > MAX_VERTICES {
            return Err(Interrupted);
        }
        while self.steps < length {
            budget.spend(vertices_per_step as u64)?;
            let before = self.last_state.clone();
            for &node in &self.problem.upstream {
                let updated = self.solver.rule(network.rule(node), &before);
                let is_pinned = self.is_pinned[node.index()];
                let first_value = self.first_state[node.index()];
                self.last_state[node.index()] = self.solver.choose(is_pinned, first_value, updated);
            }
            self.steps += 1;
        }
        self.define_off_target_end();
        Ok(())
    }

    /// A state off the target in which some run ends. If there is none, then every longer run ends
    /// on the target too, so every attractor lies on it.
    pub fn off_target_end(
        &mut self,
        pins: &[Pin],
        budget: &Budget,
    ) -> Result<Option<State>, Interrupted> {
        let held = self.problem.with_kept(pins);
        let mut assumed = vec![self.ends_off_target];
        for node in &self.problem.upstream {
            if self.problem.kept.contains_key(node) {
                continue;
            }
            let is_pinned = self.is_pinned[node.index()];
            if let Some(&value) = held.get(node) {
                assumed.push(is_pinned);
                assumed.push(Solver::signed(self.first_state[node.index()], value));
            } else {
                assumed.push(!is_pinned);
            }
        }
        self.solver.set_budget(budget);
        if !self.solver.solve(&assumed)? {
            return Ok(None);
        }
        let values = self
            .last_state
            .iter()
            .map(|&is_on| self.solver.value(is_on));
        Ok(Some(values.collect()))
    }

    fn define_off_target_end(&mut self) {
        self.ends_off_target = self.solver.fresh();
        let mut clause = Vec::new();
        for (node, value) in entries(self.problem.target) {
            clause.push(Solver::signed(self.last_state[node.index()], !value));
        }
        clause.push(!self.ends_off_target);
        self.solver.add(clause);
    }
}
