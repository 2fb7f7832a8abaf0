//! The problem as clauses: every run unrolled over shared unknown rules.

mod checks;
mod hub;
mod mirror;
mod table;
mod unknown;

use rustc_hash::FxHashMap;

pub use unknown::Variables;

use super::{Condition, Failure, Fit, Problem, Weights};
use crate::budget::Budget;
use crate::logic::Function;
use crate::network::{NodeId, Pins};
use crate::sat::{Assignment, Lit, Solver};

/// The most memory that the clauses may take.
const MAX_BYTES: usize = 1 << 30;

/// The search makes hundreds of short calls: preprocessing does not pay, and keeping the trail between them does.
/// Staying in stable mode, with its rare restarts, halves the time of hard fits.
const SOLVER_OPTIONS: &[(&str, i32)] = &[
    ("lucky", 0),
    ("phase", 0),
    ("preprocesslight", 0),
    ("ilb", 2),
    ("stabilizeonly", 1),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Measurements are soft.
    Soft,
    /// Measurements are hard, which folds most of the clauses away.
    Exact,
    /// As `Soft`, and the solver keeps a transcript.
    Recorded,
    /// Each constraint holds only under a guard of its own.
    Guarded,
}

/// A constraint that can share the blame for a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Constraint {
    Check(usize),
    /// This condition must end on a short cycle.
    Settles(usize),
    Kept(NodeId),
}

pub struct Encoding<'a> {
    pub problem: &'a Problem,
    pub solver: Solver,
    /// One for each unknown.
    pub rules: Vec<Variables<'a>>,
    pub guards: FxHashMap<Constraint, Lit>,
    pub budget: Budget,
    mode: Mode,
    /// By node, its place in `rules`.
    slots: Vec<Option<usize>>,
    /// By condition, time point and node.
    runs: Vec<Vec<Vec<Lit>>>,
    /// True where a run matches a measurement: at the last time point, at the first, and between.
    matches: [Vec<Lit>; 3],
}

/// The literal that a node should have after an update, where one is known.
type Wishes<'w> = &'w dyn Fn(NodeId) -> Option<Lit>;

impl<'a> Encoding<'a> {
    /// An exact encoding is given up as [`Failure::Infeasible`] as soon as propagation refutes it.
    pub fn new(problem: &'a Problem, mode: Mode, budget: &Budget) -> Result<Self, Failure> {
        let mut solver = Solver::with_options(budget, SOLVER_OPTIONS);
        if mode == Mode::Recorded {
            solver.record();
        }
        let (rules, guards, runs, matches) = Default::default();
        let slots = vec![None; problem.network.len()];
        let mut encoding = Self {
            problem,
            solver,
            rules,
            guards,
            budget: budget.clone(),
            mode,
            slots,
            runs,
            matches,
        };
        for unknown in &problem.unknowns {
            encoding.check_limits()?;
            encoding.slots[unknown.node.index()] = Some(encoding.rules.len());
            encoding.rules.push(Variables::new(
                &mut encoding.solver,
                unknown,
                &problem.options,
            )?);
        }
        let mut starts: Vec<Vec<Lit>> = Vec::new();
        for (index, group) in problem
            .options
            .start
            .groups(&problem.conditions)
            .into_iter()
            .enumerate()
        {
            if group == starts.len() {
                starts.push(encoding.fresh_state(&Pins::new()));
            }
            encoding.add_run(index, &starts[group])?;
            if mode == Mode::Exact && encoding.solver.refutes_quickly(&[], 0, 0)? {
                return Err(Failure::Infeasible);
            }
        }
        (0..problem.checks.len()).try_for_each(|index| encoding.add_witness(index))?;
        Ok(encoding)
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.solver.set_budget(budget);
    }

    /// Gives a table to every rule that is no hub.
    pub fn tabulate(&mut self) {
        self.rules
            .iter_mut()
            .for_each(|rule| rule.tabulate(&mut self.solver));
    }

    /// The soft literals of each level of the cost, most important first.
    pub fn objective(&self) -> Vec<Vec<Lit>> {
        match self.problem.options.weights {
            Weights::Equal => vec![self.matches.concat()],
            Weights::Levels => {
                let kept = self
                    .problem
                    .network
                    .nodes()
                    .filter(|node| self.slots[node.index()].is_none());
                let constant = kept.filter(|&node| {
                    self.problem
                        .network
                        .rule(node)
                        .function
                        .as_constant()
                        .is_some()
                });
                let varying = self
                    .rules
                    .iter()
                    .map(|rule| rule.varies)
                    .chain(constant.map(|_| !Solver::TRUE));
                self.matches
                    .iter()
                    .cloned()
                    .chain([varying.collect()])
                    .collect()
            }
        }
    }

    /// Whether every solution of the clauses so far is a solution of the problem.
    pub fn is_complete(&self) -> bool {
        self.rules.iter().all(Variables::is_complete) && !self.has_lazy_checks()
    }

    /// A true solution under these assumptions, if there is one.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Assignment>, Failure> {
        while self.solver.solve(assumptions)? {
            let solution = self.solver.assignment();
            if !self.refine(&solution)? {
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }

    /// Adds clauses against a solution that breaks a constraint still left out. Returns whether it had to.
    pub fn refine(&mut self, solution: &Assignment) -> Result<bool, Failure> {
        self.check_limits()?;
        let mut refined = false;
        for rule in &mut self.rules {
            refined |= rule.refine(&mut self.solver, solution)?;
        }
        Ok(refined || self.refute_checks(solution)?)
    }

    pub fn functions(&self, solution: &Assignment) -> Result<Vec<Function>, Failure> {
        self.rules
            .iter()
            .map(|rule| Ok(rule.function(solution)?))
            .collect()
    }

    /// The solution's runs, under functions that agree with it wherever it reads them.
    pub fn fit(&self, solution: &Assignment, functions: Vec<Function>) -> Fit {
        let runs = self
            .runs
            .iter()
            .map(|run| run.iter().map(|state| solution.values(state)).collect());
        self.problem
            .fit(self.problem.network_with(functions), runs.collect())
    }

    fn add_run(&mut self, index: usize, start: &[Lit]) -> Result<(), Failure> {
        let (condition, options) = (&self.problem.conditions[index], self.problem.options);
        let clamps = condition.clamps();
        let mut state = start.to_vec();
        clamps
            .iter()
            .for_each(|(node, &value)| state[node.index()] = Solver::constant(value));
        let mut run = Vec::new();
        for (time, sample) in condition.samples.iter().enumerate() {
            if time > 0 {
                let exact = self.mode == Mode::Exact;
                let wishes = |node| {
                    sample
                        .get(&node)
                        .filter(|_| exact)
                        .map(|&value| Solver::constant(value))
                };
                state = self.advance(state, &clamps, 1..=options.max_steps, &wishes)?;
            }
            self.compare(condition, time, &mut state);
            run.push(state.clone());
        }
        if options.max_period > 0 {
            let guard = self.guard(Constraint::Settles(index));
            let wishes = |node: NodeId| (guard == Solver::TRUE).then_some(state[node.index()]);
            let later = self.advance(state.clone(), &clamps, options.periods(), &wishes)?;
            state
                .iter()
                .zip(later)
                .for_each(|(&now, later)| self.solver.equal_if(guard, now, later));
        }
        self.runs.push(run);
        Ok(())
    }

    fn compare(&mut self, condition: &Condition, time: usize, state: &mut [Lit]) {
        for (node, &value) in &condition.samples[time] {
            let matches = Solver::signed(state[node.index()], value);
            if self.mode == Mode::Exact {
                self.solver.add([matches]);
                state[node.index()] = Solver::constant(value);
            } else {
                // Later levels then come nearly for free in the solutions met on the way.
                if Solver::as_constant(matches).is_none() {
                    self.solver.prefer(matches);
                }
                self.matches[condition.level(time)].push(matches);
            }
        }
    }

    /// The state after some number of updates. Each optional one has a selector, and comes before the last.
    fn advance(
        &mut self,
        mut state: Vec<Lit>,
        clamps: &Pins,
        updates: std::ops::RangeInclusive<usize>,
        wishes: Wishes,
    ) -> Result<Vec<Lit>, Failure> {
        let mut previous = Solver::TRUE;
        for update in 1..*updates.end() {
            let next = self.step(&state, clamps, &|_| None)?;
            let taken = if update < *updates.start() {
                Solver::TRUE
            } else {
                self.solver.implying([previous])
            };
            state = next
                .into_iter()
                .zip(state)
                .map(|(next, now)| self.either(taken, next, now))
                .collect();
            previous = taken;
        }
        self.step(&state, clamps, wishes)
    }

    /// A choice that is known, whatever its selector says, once both sides agree.
    fn either(&mut self, taken: Lit, next: Lit, now: Lit) -> Lit {
        let chosen = self.solver.choose(taken, next, now);
        if chosen != next
            && Solver::as_constant(next)
                .or(Solver::as_constant(now))
                .is_none()
        {
            self.solver.add([!next, !now, chosen]);
            self.solver.add([next, now, !chosen]);
        }
        chosen
    }

    fn step(&mut self, state: &[Lit], clamps: &Pins, wishes: Wishes) -> Result<Vec<Lit>, Failure> {
        self.check_limits()?;
        let nodes = self.problem.network.nodes();
        let next = |node: NodeId| match clamps.contains_key(&node) {
            true => state[node.index()],
            false => self.guarded_update(node, state, wishes(node)),
        };
        Ok(nodes.map(next).collect())
    }

    fn guarded_update(&mut self, node: NodeId, state: &[Lit], wish: Option<Lit>) -> Lit {
        let value = self.update(node, state, wish);
        let is_kept = self.slots[node.index()].is_none();
        if self.mode != Mode::Guarded
            || !is_kept
            || self.problem.network.rule(node).is_copy_of(node)
        {
            return value;
        }
        let (guard, loose) = (self.guard(Constraint::Kept(node)), self.solver.fresh());
        self.solver.equal_if(guard, loose, value);
        loose
    }

    fn update(&mut self, node: NodeId, state: &[Lit], wish: Option<Lit>) -> Lit {
        match self.slots[node.index()] {
            Some(slot) => self.rules[slot].apply(&mut self.solver, state, wish),
            None => self.solver.rule(self.problem.network.rule(node), state),
        }
    }

    fn fresh_state(&mut self, known: &Pins) -> Vec<Lit> {
        let literal = |node| {
            known
                .get(&node)
                .map_or_else(|| self.solver.fresh(), |&value| Solver::constant(value))
        };
        self.problem.network.nodes().map(literal).collect()
    }

    fn guard(&mut self, constraint: Constraint) -> Lit {
        match self.mode {
            Mode::Guarded => *self
                .guards
                .entry(constraint)
                .or_insert_with(|| self.solver.fresh()),
            _ => Solver::TRUE,
        }
    }

    fn check_limits(&self) -> Result<(), Failure> {
        self.budget.check()?;
        if self.solver.bytes() > MAX_BYTES {
            Err(Failure::TooLarge)
        } else {
            Ok(())
        }
    }
}
