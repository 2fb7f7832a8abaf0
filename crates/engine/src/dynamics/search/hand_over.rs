//! Letting CaDiCaL find the next solution when the small solver struggles.
//!
//! CaDiCaL gets the same clauses, and the small solver's kept literals as assumptions. So it is
//! asked about just the part of the search that is under way. If it finds a solution, the small
//! solver adopts it. If it proves that there is none, the small solver skips that part. Only the
//! small solver records what is done, so no solution is lost or found twice.

use rustc_hash::FxHashSet;

use super::cdcl::{Cdcl, KeptLiteral, Progress, Solutions};
use crate::budget::{Budget, Interrupted};
use crate::sat::{Lit, Solver};

/// The conflicts of CaDiCaL's first turn. Each turn without an answer doubles them, since a pause
/// disturbs its search.
const FIRST_TURN_CONFLICTS: u32 = 20_000;
const MAX_TURN_CONFLICTS: u32 = 1 << 30;

pub struct HandOver {
    cadical: Solver,
    /// By variable of the small solver, CaDiCaL's literal for it.
    variables: Vec<Lit>,
    /// How many of the given clauses, and of the kept literals of level 0, CaDiCaL has.
    copied_clauses: usize,
    copied_units: usize,
    turn_conflicts: u32,
}

impl HandOver {
    pub fn new(budget: &Budget) -> Self {
        Self {
            // Both shortcuts run in every call, and a problem that gets here is too hard for them.
            cadical: Solver::with_options(budget, &[("preprocesslight", 0), ("lucky", 0)]),
            variables: vec![Solver::TRUE],
            copied_clauses: 0,
            copied_units: 0,
            turn_conflicts: FIRST_TURN_CONFLICTS,
        }
    }

    /// The conflicts that CaDiCaL has met so far.
    pub fn conflicts(&self) -> u64 {
        self.cadical.conflicts() as u64
    }

    /// Gives CaDiCaL a turn at the small solver's problem, and moves that on by the answer.
    pub fn advance(&mut self, cdcl: &mut Cdcl, budget: &Budget) -> Result<Progress, Interrupted> {
        if cdcl.is_exhausted() {
            return Ok(Progress::Exhausted);
        }
        self.cadical.set_budget(budget);
        let kept = cdcl.kept_literals();
        let (units, assumed) = kept.split_at(kept.partition_point(|kept| kept.level == 0));
        self.copy_what_is_new(cdcl, units);

        let assumptions: Vec<Lit> = assumed
            .iter()
            .map(|kept| self.translate(kept.literal))
            .collect();
        let Some(has_solution) = self
            .cadical
            .solve_briefly(&assumptions, self.turn_conflicts)?
        else {
            self.turn_conflicts = (2 * self.turn_conflicts).min(MAX_TURN_CONFLICTS);
            return Ok(Progress::Paused);
        };
        if !has_solution {
            cdcl.skip_level(self.highest_level_in_proof(assumed));
            return Ok(Progress::Paused);
        }
        let mut solution = self.solution();
        if cdcl.solutions() == Solutions::Maximal {
            solution = self.maximise(solution)?;
        }
        cdcl.adopt(&solution);
        Ok(Progress::Solution)
    }

    fn copy_what_is_new(&mut self, cdcl: &Cdcl, units: &[KeptLiteral]) {
        while self.variables.len() < cdcl.variable_count() {
            let variable = self.cadical.fresh();
            self.variables.push(variable);
            if cdcl.solutions() == Solutions::Maximal {
                // That leaves `maximise` less to do.
                self.cadical.prefer(variable);
            }
        }
        for clause in cdcl.given_clauses().skip(self.copied_clauses) {
            let clause: Vec<Lit> = clause
                .iter()
                .map(|&literal| self.translate(literal))
                .collect();
            self.cadical.add(clause);
            self.copied_clauses += 1;
        }
        for unit in &units[self.copied_units..] {
            self.cadical.add([self.translate(unit.literal)]);
        }
        self.copied_units = units.len();
    }

    fn translate(&self, literal: Lit) -> Lit {
        Solver::signed(self.variables[literal.vidx()], literal.is_pos())
    }

    /// After a failure: the levels up to this one already leave no solution.
    fn highest_level_in_proof(&mut self, assumed: &[KeptLiteral]) -> usize {
        let core: FxHashSet<Lit> = self.cadical.core().into_iter().collect();
        assumed
            .iter()
            .rfind(|kept| core.contains(&self.translate(kept.literal)))
            .map_or(0, |kept| kept.level)
    }

    /// By variable of the small solver, its value in the solution just found.
    fn solution(&self) -> Vec<bool> {
        self.variables
            .iter()
            .map(|&variable| self.cadical.value(variable))
            .collect()
    }

    /// Asks for a solution with the same true variables and one more, until there is none.
    fn maximise(&mut self, mut solution: Vec<bool>) -> Result<Vec<bool>, Interrupted> {
        loop {
            let mut assumptions = Vec::new();
            let mut false_variables = Vec::new();
            for (&variable, &value) in self.variables.iter().zip(&solution) {
                if value {
                    assumptions.push(variable);
                } else {
                    false_variables.push(variable);
                }
            }
            let one_more = self.cadical.implying(false_variables);
            assumptions.push(one_more);
            let has_larger = self.cadical.solve(&assumptions)?;
            if has_larger {
                solution = self.solution();
            }
            self.cadical.add([!one_more]);
            if !has_larger {
                return Ok(solution);
            }
        }
    }
}
