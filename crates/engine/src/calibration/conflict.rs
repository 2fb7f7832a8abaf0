//! Why no network meets the constraints, and which setting would help.

use super::encoding::{Constraint, Encoding, Mode};
use super::options::Start;
use super::problem::{Failure, Problem};
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::logic::Sign;
use crate::network::NodeId;
use crate::sat::Lit;

/// The conflicts, and decisions, spent on showing that one constraint has no part in the conflict.
const SHRINKING_EFFORT: u32 = 1_000_000;
/// Longer cycles are tried up to this length, before the demand is lifted altogether.
const LONGEST_PERIOD: usize = 12;
/// More updates between time points are tried up to this number.
const MOST_STEPS: usize = 8;

/// Constraints that cannot all be met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conflict {
    pub checks: Vec<usize>,
    /// These must end on a cycle within `max_period`.
    pub conditions: Vec<usize>,
    /// These rules were to be kept.
    pub rules: Vec<NodeId>,
    /// These edges, each a source and its target, were to stay in effect.
    pub edges: Vec<(NodeId, NodeId)>,
    /// Each of these alone would end the conflict.
    pub remedies: Vec<Remedy>,
    /// After a cut, the constraints may be missing altogether, and further remedies may exist.
    pub completeness: Completeness,
}

/// A change of one setting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    MaxPeriod(usize),
    MaxSteps(usize),
    FreeStart,
    IgnoreSigns,
    AnyDegree,
}

/// Explains a problem that is known to have no solution, as far as the budget allows.
pub fn explain(problem: &Problem, budget: &Budget) -> Conflict {
    let mut search = Explanation {
        problem,
        budget,
        conflict: Conflict::default(),
    };
    if let Err(failure) = search.find_constraints() {
        search.note_cut(failure);
    }
    search.find_remedies();
    search.conflict
}

/// A conflict while it is being explained.
struct Explanation<'a> {
    problem: &'a Problem,
    budget: &'a Budget,
    conflict: Conflict,
}

impl Explanation<'_> {
    /// Assumes the guard of every constraint, and lists those that the solver needs to fail.
    fn find_constraints(&mut self) -> Result<(), Failure> {
        let mut encoding = Encoding::new(self.problem, Mode::Guarded, self.budget)?;
        loop {
            // The guards are listed anew each time, because a counterexample can add some.
            let guards = sorted_guards(&encoding);
            let assumptions: Vec<Lit> = guards.iter().map(|&(_, guard)| guard).collect();
            if !encoding.solver.solve(&assumptions)? {
                break;
            }
            let was_refuted = encoding.refine(&encoding.solver.assignment())?;
            assert!(was_refuted, "the problem was said to have no solution");
            encoding.ensure_nothing_was_skipped()?;
        }
        let core = encoding.solver.core();
        let core = encoding.solver.shrink(&[], core, SHRINKING_EFFORT)?;
        for (constraint, guard) in sorted_guards(&encoding) {
            if !core.contains(&guard) {
                continue;
            }
            match constraint {
                Constraint::Check(index) => self.conflict.checks.push(index),
                Constraint::Settles(index) => self.conflict.conditions.push(index),
                Constraint::Kept(node) => self.conflict.rules.push(node),
                Constraint::Edge { source, target } => self.conflict.edges.push((source, target)),
            }
        }
        Ok(())
    }

    fn find_remedies(&mut self) {
        let options = self.problem.options;
        // Periods, steps and starts matter only if the demand to end on a cycle is to blame.
        if options.max_period > 0 && self.helps(Remedy::MaxPeriod(0)) {
            let longer_periods = (options.max_period + 1..=LONGEST_PERIOD).map(Remedy::MaxPeriod);
            let remedy = self.first_that_helps(longer_periods);
            let remedy = remedy.unwrap_or(Remedy::MaxPeriod(0));
            self.conflict.remedies.push(remedy);
            if options.start != Start::Free {
                let more_steps = (options.max_steps + 1..=MOST_STEPS).map(Remedy::MaxSteps);
                if let Some(remedy) = self.first_that_helps(more_steps) {
                    self.conflict.remedies.push(remedy);
                }
                self.list_if_it_helps(Remedy::FreeStart);
            }
        }
        if !self.problem.unknowns.is_empty() {
            self.list_if_it_helps(Remedy::IgnoreSigns);
            if options.max_degree.is_some() {
                self.list_if_it_helps(Remedy::AnyDegree);
            }
        }
    }

    fn list_if_it_helps(&mut self, remedy: Remedy) {
        if self.helps(remedy) {
            self.conflict.remedies.push(remedy);
        }
    }

    fn first_that_helps(&mut self, mut remedies: impl Iterator<Item = Remedy>) -> Option<Remedy> {
        remedies.find(|&remedy| self.helps(remedy))
    }

    /// Whether the problem is shown to have a solution under the remedy.
    fn helps(&mut self, remedy: Remedy) -> bool {
        match has_solution(&remedy.applied(self.problem), self.budget) {
            Ok(answer) => answer,
            Err(failure) => {
                self.note_cut(failure);
                false
            }
        }
    }

    fn note_cut(&mut self, failure: Failure) {
        let cut = match failure {
            Failure::Interrupted => self.budget.cause_of_cut(),
            Failure::TooLarge | Failure::TooManyRegulators(_) => Completeness::Size,
            Failure::Undecided => Completeness::Work,
            Failure::Infeasible => Completeness::Complete,
        };
        self.conflict.completeness = self.conflict.completeness.and(cut);
    }
}

fn sorted_guards(encoding: &Encoding) -> Vec<(Constraint, Lit)> {
    let mut guards: Vec<(Constraint, Lit)> = encoding.guards.clone().into_iter().collect();
    guards.sort_unstable();
    guards
}

fn has_solution(problem: &Problem, budget: &Budget) -> Result<bool, Failure> {
    let mut encoding = Encoding::new(problem, Mode::Soft, budget)?;
    Ok(encoding.solve(&[])?.is_some())
}

impl Remedy {
    /// The problem with this setting changed.
    pub(super) fn applied(self, problem: &Problem) -> Problem {
        let mut eased = problem.clone();
        match self {
            Remedy::MaxPeriod(period) => eased.options.max_period = period,
            Remedy::MaxSteps(steps) => eased.options.max_steps = steps,
            Remedy::FreeStart => eased.options.start = Start::Free,
            Remedy::AnyDegree => eased.options.max_degree = None,
            Remedy::IgnoreSigns => {
                for unknown in &mut eased.unknowns {
                    for (source, sign) in &mut unknown.regulators {
                        if !unknown.kept.contains(source) {
                            *sign = Sign::Unknown;
                        }
                    }
                }
            }
        }
        eased
    }
}
