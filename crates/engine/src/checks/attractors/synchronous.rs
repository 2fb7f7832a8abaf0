//! Finds a wanted cycle of the synchronous update, or proves that there is none.
//!
//! A wanted cycle has runs of every length that end with the wanted value, or that have it all
//! along. So the solver looks for such a run. If that leads to no wanted cycle, runs must be
//! longer, and when there is no such run, there is no such cycle. This follows Dubrova and Teslenko
//! (2011). It is quick where runs settle in a few steps, and blows up where they take long.

use rustc_hash::FxHashSet;

use super::Wanted;
use super::scope::Scope;
use crate::budget::{Budget, Interrupted};
use crate::checks::cycles::cycle_from;
use crate::long_run::Stopped;
use crate::network::{Rule, State, Subspace};
use crate::sat::{Lit, Solver};

/// The memory that the clauses may take.
const MAX_BYTES: usize = 128 << 20;
/// A state that counts, and whose run ends in a cycle of a wanted kind.
pub(super) fn find(
    scope: &Scope,
    kinds: &[Wanted],
    budget: &Budget,
) -> Result<Option<State>, Stopped> {
    for start in scope.sampled_starts() {
        let cycle = cycle_from(scope.network(), &start, budget)?;
        let is_of_kind = |&wanted: &Wanted| is_wanted(&cycle, &scope.expression, wanted);
        if kinds.iter().any(is_of_kind) {
            return Ok(Some(start));
        }
    }
    if scope.few_starts().is_some() {
        return Ok(None);
    }
    for &wanted in kinds {
        if let Some(state) = search(scope, wanted, budget)? {
            return Ok(Some(state));
        }
    }
    Ok(None)
}

fn search(scope: &Scope, wanted: Wanted, budget: &Budget) -> Result<Option<State>, Stopped> {
    let mut runs = Runs::new(scope, wanted, budget);
    let mut out_of_reach = FxHashSet::default();
    while let Some(end) = runs.find_end()? {
        let cycle = cycle_from(scope.network(), &end, budget)?;
        if !is_wanted(&cycle, &scope.expression, wanted) || out_of_reach.contains(&cycle[0]) {
            runs.double_length()?;
            continue;
        }
        let region: Subspace = (scope.network().nodes())
            .zip(cycle[0].iter().copied())
            .collect();
        if let Some(state) = scope.enter(&region, budget)? {
            return Ok(Some(state));
        }
        for state in cycle {
            runs.exclude_end(&state);
            out_of_reach.insert(state);
        }
    }
    Ok(None)
}

fn is_wanted(cycle: &[State], expression: &Rule, wanted: Wanted) -> bool {
    let mut values = cycle.iter().map(|state| expression.evaluate(state));
    match wanted {
        Wanted::Somewhere(value) => values.any(|it| it == value),
        Wanted::Throughout(value) => values.all(|it| it == value),
    }
}

/// The runs of one length that could lie on a wanted cycle. They grow backwards, so that what is
/// known of their last state stays valid.
struct Runs<'a> {
    scope: &'a Scope,
    wanted: Wanted,
    budget: &'a Budget,
    solver: Solver,
    first_state: Vec<Lit>,
    last_state: Vec<Lit>,
    steps: usize,
}

impl<'a> Runs<'a> {
    fn new(scope: &'a Scope, wanted: Wanted, budget: &'a Budget) -> Self {
        let mut solver = Solver::with_options(budget, &[("preprocesslight", 0)]);
        let last_state: Vec<Lit> = scope.network().nodes().map(|_| solver.fresh()).collect();
        let mut runs = Self {
            scope,
            wanted,
            budget,
            solver,
            first_state: last_state.clone(),
            last_state,
            steps: 0,
        };
        runs.require_wanted_value_at_first();
        runs
    }

    fn find_end(&mut self) -> Result<Option<State>, Stopped> {
        let outcome = self.solver.solve(&[]);
        if !outcome.map_err(|Interrupted| Stopped::by(self.budget))? {
            return Ok(None);
        }
        let values = self.last_state.iter().map(|&it| self.solver.value(it));
        Ok(Some(values.collect()))
    }

    fn exclude_end(&mut self, state: &[bool]) {
        let values = self.last_state.iter().zip(state);
        self.solver
            .add(values.map(|(&literal, &value)| Solver::signed(literal, !value)));
    }

    /// Runs of no steps get two.
    fn double_length(&mut self) -> Result<(), Stopped> {
        for _ in 0..self.steps.max(2) {
            self.budget
                .check()
                .map_err(|Interrupted| Stopped::by(self.budget))?;
            if self.solver.bytes() > MAX_BYTES {
                return Err(Stopped::Size);
            }
            self.prepend_step();
        }
        Ok(())
    }

    fn prepend_step(&mut self) {
        let network = self.scope.network();
        let mut earlier_state = self.first_state.clone();
        // An input has one value all along a run, so it keeps its variable.
        for node in network.nodes().filter(|&node| !network.is_input(node)) {
            earlier_state[node.index()] = self.solver.fresh();
        }
        for (rule, &is_on) in network.rules().iter().zip(&self.first_state) {
            let next = self.solver.rule(rule, &earlier_state);
            self.solver.equal_if(Solver::TRUE, is_on, next);
        }
        self.first_state = earlier_state;
        self.steps += 1;
        if matches!(self.wanted, Wanted::Throughout(_)) {
            self.require_wanted_value_at_first();
        }
    }

    fn require_wanted_value_at_first(&mut self) {
        let is_true = self.solver.rule(&self.scope.expression, &self.first_state);
        self.solver
            .add([Solver::signed(is_true, self.wanted.value())]);
    }
}
