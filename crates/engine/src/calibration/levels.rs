//! Minimising a cost of several levels, each of which outweighs all later ones.

use super::encoding::Encoding;
use super::problem::Failure;
use crate::sat::{Assignment, Lit, MaxSat, Solver};

/// The soft literals of each level, and what is known of their optimum. A level costs the number
/// of its literals that are false.
pub(super) struct Levels {
    soft: Vec<Vec<Lit>>,
    bound: Vec<usize>,
    best: Option<Best>,
}

/// The best solution so far, with its cost at each level.
struct Best {
    cost: Vec<usize>,
    solution: Assignment,
}

/// How the solver is held to the optimum of a finished level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Restriction {
    /// By clauses, so that every later solution is optimal. This is only for the levels of the
    /// cost itself: it leaves out mirror images, which cost the same but have other rules.
    Permanent,
    /// By assumptions, which end with the search.
    Temporary,
}

impl Levels {
    /// The most important level comes first.
    pub fn new(soft: Vec<Vec<Lit>>) -> Self {
        Self {
            bound: vec![0; soft.len()],
            soft,
            best: None,
        }
    }

    /// The proven least cost of each level, given that the earlier ones are at theirs.
    pub fn bound(&self) -> &[usize] {
        &self.bound
    }

    /// The best solution found. If [`Self::minimize`] has finished without one, there is none.
    pub fn into_best(self) -> Option<Assignment> {
        Some(self.best?.solution)
    }

    /// Minimises each level in turn. After an interruption, the bound and the best solution so far
    /// are still valid.
    pub fn minimize(
        &mut self,
        encoding: &mut Encoding,
        restriction: Restriction,
    ) -> Result<(), Failure> {
        // Annealing does little for a problem with checks, and nothing for one without unknown
        // rules. Those need some solution early, in case the budget ends.
        let lacks_annealing = !encoding.problem.checks.is_empty() || encoding.rules.is_empty();
        if self.best.is_none() && lacks_annealing {
            match encoding.solve(&[])? {
                Some(solution) => self.keep_if_best(&solution),
                None => return Ok(()),
            }
        }
        let mut assumptions = match restriction {
            Restriction::Permanent => encoding.without_mirrors(),
            Restriction::Temporary => Vec::new(),
        };
        for level in 0..self.soft.len() {
            let Some(search) = self.minimize_level(level, encoding, &assumptions)? else {
                return Ok(());
            };
            match restriction {
                Restriction::Permanent => search.harden(&mut encoding.solver),
                Restriction::Temporary => assumptions.extend(search.optimality()),
            }
        }
        Ok(())
    }

    /// The finished search of one level, or `None` if the problem has no solution.
    fn minimize_level(
        &mut self,
        level: usize,
        encoding: &mut Encoding,
        assumptions: &[Lit],
    ) -> Result<Option<MaxSat>, Failure> {
        let mut search = MaxSat::new(self.soft[level].iter().copied());
        if self.best.as_ref().is_some_and(|best| best.cost[level] == 0) {
            return Ok(Some(search));
        }
        loop {
            // While some clauses are left out, a solution of the solver may not be a true one.
            let has_all_clauses = encoding.is_complete();
            let outcome = search.minimize(&mut encoding.solver, assumptions, |solver| {
                if has_all_clauses {
                    self.keep_current_if_best(solver);
                }
            });
            self.bound[level] = search.lower_bound();
            if outcome?.is_none() {
                return Ok(None);
            }
            if has_all_clauses {
                return Ok(Some(search));
            }
            let solution = encoding.solver.assignment();
            if !encoding.refine(&solution)? {
                self.keep_if_best(&solution);
                return Ok(Some(search));
            }
        }
    }

    pub fn keep_if_best(&mut self, solution: &Assignment) {
        if let Some(cost) = self.cost_if_best(|literal| solution.value(literal)) {
            let solution = solution.clone();
            self.best = Some(Best { cost, solution });
        }
    }

    /// As [`Self::keep_if_best`] for the solver's solution, which is copied only if it is kept.
    fn keep_current_if_best(&mut self, solver: &Solver) {
        if let Some(cost) = self.cost_if_best(|literal| solver.value(literal)) {
            let solution = solver.assignment();
            self.best = Some(Best { cost, solution });
        }
    }

    /// The cost of a solution with these values, if it is better than the best so far.
    fn cost_if_best(&self, value: impl Fn(Lit) -> bool) -> Option<Vec<usize>> {
        let mut cost = Vec::new();
        for level in &self.soft {
            cost.push(level.iter().filter(|&&literal| !value(literal)).count());
        }
        match &self.best {
            Some(best) if best.cost <= cost => None,
            _ => Some(cost),
        }
    }
}
