//! The calibration problem as clauses.
//!
//! Each unknown rule gets variables that stand for its function ([`unknown`]). Each condition gets
//! a run, unrolled update by update, in which every update applies those same variables ([`runs`]).
//! The measurements are literals that the search tries to make true. Some constraints would take
//! too many clauses to write in full, so [`Encoding::refine`] adds them as solutions break them.

mod checks;
mod pairs;
mod polynomial;
mod runs;
mod symmetry;
mod truth_table;
mod unknown;

use rustc_hash::FxHashMap;

pub use unknown::RuleVariables;

use super::options::Weights;
use super::problem::{Failure, Fit, Problem};
use crate::budget::Budget;
use crate::logic::Function;
use crate::network::{NodeId, Pins};
use crate::sat::{Assignment, Lit, Solver};

/// The most memory that the clauses may take.
const MAX_BYTES: usize = 1 << 30;

/// CaDiCaL's options. The search makes hundreds of short calls, so preprocessing does not pay, and
/// keeping the trail between calls does. Staying in stable mode, with its rare restarts, halves
/// the time of hard fits.
const SOLVER_OPTIONS: &[(&str, i32)] = &[
    ("lucky", 0),
    ("phase", 0),
    ("preprocesslight", 0),
    ("ilb", 2),
    ("stabilizeonly", 1),
];

/// What the clauses are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A run may miss measurements, and [`Encoding::objective`] counts those that it does.
    Soft,
    /// A run must match every measurement. Measured nodes are then constants, which saves most of
    /// the clauses.
    Exact,
    /// As `Soft`, and the solver keeps a copy of the clauses, to be written to a file.
    Recorded,
    /// Each [`Constraint`] holds only while a literal of its own, its guard, is true. Assuming the
    /// guards shows which constraints are in conflict.
    Guarded,
}

/// A constraint that can share the blame for a conflict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Constraint {
    /// The check with this number must hold.
    Check(usize),
    /// The condition with this number must end on a short cycle.
    Settles(usize),
    /// This node must follow its written rule.
    Kept(NodeId),
}

/// A solver that holds the clauses of a problem, and the meaning of its variables.
pub struct Encoding<'a> {
    pub problem: &'a Problem,
    pub solver: Solver,
    /// One for each unknown.
    pub rules: Vec<RuleVariables<'a>>,
    /// Empty unless the mode is [`Mode::Guarded`].
    pub guards: FxHashMap<Constraint, Lit>,
    pub budget: Budget,
    mode: Mode,
    /// By node, its place in `rules`. It is `None` for a node whose rule is kept.
    rule_of_node: Vec<Option<usize>>,
    /// The value of each node, by condition, time point and node.
    runs: Vec<Vec<Vec<Lit>>>,
    matches: MatchLiterals,
}

/// For each measurement, a literal that is true when the run matches it.
#[derive(Default)]
struct MatchLiterals {
    last: Vec<Lit>,
    first: Vec<Lit>,
    between: Vec<Lit>,
}

impl<'a> Encoding<'a> {
    /// An exact encoding is given up as [`Failure::Infeasible`] as soon as propagation refutes it.
    pub fn new(problem: &'a Problem, mode: Mode, budget: &Budget) -> Result<Self, Failure> {
        let mut solver = Solver::with_options(budget, SOLVER_OPTIONS);
        if mode == Mode::Recorded {
            solver.record();
        }
        let mut encoding = Self {
            problem,
            solver,
            rules: Vec::new(),
            guards: FxHashMap::default(),
            budget: budget.clone(),
            mode,
            rule_of_node: vec![None; problem.network.len()],
            runs: Vec::new(),
            matches: MatchLiterals::default(),
        };
        for unknown in &problem.unknowns {
            encoding.check_limits()?;
            let rule = RuleVariables::new(&mut encoding.solver, unknown, &problem.options)?;
            encoding.rule_of_node[unknown.node.index()] = Some(encoding.rules.len());
            encoding.rules.push(rule);
        }
        let mut starts: Vec<Vec<Lit>> = Vec::new();
        let groups = problem.options.start.groups(&problem.conditions);
        for (condition, group) in groups.into_iter().enumerate() {
            if group == starts.len() {
                starts.push(encoding.fresh_state(&Pins::new()));
            }
            encoding.add_run(condition, &starts[group])?;
            if mode == Mode::Exact && encoding.solver.refutes_quickly(&[], 0, 0)? {
                return Err(Failure::Infeasible);
            }
        }
        for check in 0..problem.checks.len() {
            encoding.add_witness(check)?;
        }
        Ok(encoding)
    }

    pub fn set_budget(&mut self, budget: &Budget) {
        self.budget = budget.clone();
        self.solver.set_budget(budget);
    }

    /// Gives a truth table to every rule that is no hub.
    pub fn tabulate(&mut self) {
        for rule in &mut self.rules {
            rule.tabulate(&mut self.solver);
        }
    }

    /// For each level of the cost, most important first, the literals that cost 1 when false.
    pub fn objective(&self) -> Vec<Vec<Lit>> {
        let MatchLiterals {
            last,
            first,
            between,
        } = &self.matches;
        if self.problem.options.weights == Weights::Equal {
            return vec![[last.as_slice(), first, between].concat()];
        }
        let network = &self.problem.network;
        let mut not_constant: Vec<Lit> = self.rules.iter().map(|rule| rule.varies).collect();
        for node in network.nodes() {
            if self.is_kept(node) && network.rule(node).function.as_constant().is_some() {
                not_constant.push(Solver::constant(false));
            }
        }
        vec![last.clone(), first.clone(), between.clone(), not_constant]
    }

    /// Whether every solution of the clauses so far is a solution of the problem.
    pub fn is_complete(&self) -> bool {
        self.rules.iter().all(RuleVariables::is_complete) && !self.has_lazy_checks()
    }

    /// A solution of the whole problem under these assumptions, if there is one.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Assignment>, Failure> {
        while self.solver.solve(assumptions)? {
            let solution = self.solver.assignment();
            if !self.refine(&solution)? {
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }

    /// Adds clauses against a solution that breaks a constraint which is still left out. Returns
    /// whether it had to.
    pub fn refine(&mut self, solution: &Assignment) -> Result<bool, Failure> {
        self.check_limits()?;
        let mut has_refined = false;
        for rule in &mut self.rules {
            has_refined |= rule.refine(&mut self.solver, solution)?;
        }
        // The checks can be judged only once every rule is a function.
        if has_refined {
            return Ok(true);
        }
        self.refute_checks(solution)
    }

    /// The function of each unknown in a solution that [`Self::refine`] accepts.
    pub fn functions(&self, solution: &Assignment) -> Result<Vec<Function>, Failure> {
        let mut functions = Vec::with_capacity(self.rules.len());
        for rule in &self.rules {
            functions.push(rule.function(solution)?);
        }
        Ok(functions)
    }

    /// The solution's runs, under functions that agree with it wherever the runs use them.
    pub fn fit(&self, solution: &Assignment, functions: Vec<Function>) -> Fit {
        let mut runs = Vec::with_capacity(self.runs.len());
        for run in &self.runs {
            runs.push(run.iter().map(|state| solution.values(state)).collect());
        }
        self.problem.fit(self.problem.network_with(functions), runs)
    }

    /// Whether a node's rule is given, and not to be found.
    fn is_kept(&self, node: NodeId) -> bool {
        self.rule_of_node[node.index()].is_none()
    }

    /// A state with a new variable for each node that is not pinned.
    fn fresh_state(&mut self, pins: &Pins) -> Vec<Lit> {
        let mut state = Vec::with_capacity(self.problem.network.len());
        for node in self.problem.network.nodes() {
            state.push(match pins.get(&node) {
                Some(&value) => Solver::constant(value),
                None => self.solver.fresh(),
            });
        }
        state
    }

    /// The literal under which a constraint holds. Outside [`Mode::Guarded`] that is always.
    fn guard(&mut self, constraint: Constraint) -> Lit {
        if self.mode != Mode::Guarded {
            return Solver::TRUE;
        }
        *self
            .guards
            .entry(constraint)
            .or_insert_with(|| self.solver.fresh())
    }

    /// Fails when the budget is spent or the clauses have grown too large.
    fn check_limits(&self) -> Result<(), Failure> {
        self.budget.check()?;
        if self.solver.bytes() > MAX_BYTES {
            return Err(Failure::TooLarge);
        }
        Ok(())
    }
}
