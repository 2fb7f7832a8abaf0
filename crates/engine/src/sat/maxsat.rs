//! Making as few soft literals false as possible, by core-guided search (OLL).
//!
//! Every soft literal is assumed true. Each failure names a core: a set of them of which one must
//! be false. That raises the lower bound, and the core is replaced by the new soft literal "at most
//! one of these is false". The search is fast when cores are small and mostly disjoint, and slow
//! when the optimum is a large share of the soft literals.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use rustsat::types::Lit;

use super::solver::Solver;
use super::totalizer::Totalizer;
use crate::budget::Interrupted;

/// The least and the most conflicts, and decisions, for each try to drop a literal from a core.
const LEAST_SHRINKING_EFFORT: usize = 30;
const MOST_SHRINKING_EFFORT: usize = 10_000;
/// Shrinking takes a call of the solver for each literal, with all the others assumed. So its time
/// grows with the square of a core, such as the rules along one long chain.
const LARGEST_CORE_TO_SHRINK: usize = 500;

/// One objective over one solver. Clauses may be added between calls; the bound proven so far is
/// kept.
pub struct MaxSat {
    /// The literals that are still assumed true, in the order in which they are assumed.
    soft: IndexMap<Lit, SoftLiteral, FxBuildHasher>,
    /// Cores wait here until no further disjoint one is found.
    waiting_cores: Vec<Core>,
    relaxed_cores: Vec<RelaxedCore>,
    lower_bound: usize,
}

#[derive(Default)]
struct SoftLiteral {
    /// What it costs when false.
    weight: usize,
    /// The place of the relaxed core whose false literals it limits, if it does.
    limits_core: Option<usize>,
}

struct Core {
    literals: Vec<Lit>,
    /// What each of its false literals costs.
    weight: usize,
}

/// A core whose false literals are counted.
struct RelaxedCore {
    false_literals: Totalizer,
    /// So many false literals are in the lower bound already.
    allowed: usize,
    /// What each further one costs.
    weight: usize,
}

impl MaxSat {
    /// The cost is the number of false literals in `soft`, which may hold constants and repeats.
    pub fn new(soft: impl IntoIterator<Item = Lit>) -> Self {
        let mut search = Self {
            soft: IndexMap::default(),
            waiting_cores: Vec::new(),
            relaxed_cores: Vec::new(),
            lower_bound: 0,
        };
        for literal in soft {
            search.add_soft(literal);
        }
        search.soft.retain(|_, soft| soft.weight > 0);
        search
    }

    fn add_soft(&mut self, literal: Lit) {
        if let Some(value) = Solver::as_constant(literal) {
            if !value {
                self.lower_bound += 1;
            }
        } else if let Some(opposite) = self.soft.get_mut(&!literal)
            && opposite.weight > 0
        {
            // Exactly one of a literal and its negation is false, so the pair always costs 1.
            opposite.weight -= 1;
            self.lower_bound += 1;
        } else {
            self.soft.entry(literal).or_default().weight += 1;
        }
    }

    /// No solution costs less. This is still valid after an interruption.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// The least cost, with the solver left holding such a solution. `None` if there is no solution
    /// at all.
    ///
    /// `given` are hard assumptions, which later calls must repeat. `on_solution` sees the
    /// solutions met on the way, the optimal one last: keep the best of them to have an answer if
    /// the budget ends.
    pub fn minimize(
        &mut self,
        solver: &mut Solver,
        given: &[Lit],
        mut on_solution: impl FnMut(&Solver),
    ) -> Result<Option<usize>, Interrupted> {
        loop {
            let assumptions: Vec<Lit> = given.iter().chain(self.soft.keys()).copied().collect();
            let conflicts_before = solver.conflicts();
            if solver.solve(&assumptions)? {
                on_solution(solver);
                if self.waiting_cores.is_empty() {
                    return Ok(Some(self.lower_bound));
                }
                self.relax_waiting_cores(solver);
                continue;
            }
            let mut core = solver.core();
            core.retain(|literal| self.soft.contains_key(literal) && !given.contains(literal));
            // A core that was hard to find deserves more effort: a small one leaves room for more.
            let effort = 2 * (solver.conflicts() - conflicts_before) / core.len().max(1);
            let effort = effort.clamp(LEAST_SHRINKING_EFFORT, MOST_SHRINKING_EFFORT);
            if core.len() <= LARGEST_CORE_TO_SHRINK {
                core = solver.shrink(given, core, effort as u32)?;
            }
            if core.is_empty() {
                return Ok(None);
            }
            self.add_core(solver, core);
        }
    }

    /// After `minimize`: assumptions that allow exactly the optimal solutions. Pass them as `given`
    /// to the next objective of a lexicographic cost, or use [`Self::harden`].
    pub fn optimality(&self) -> impl Iterator<Item = Lit> {
        self.soft.keys().copied()
    }

    /// After `minimize`: forbids for good all but the optimal solutions.
    pub fn harden(self, solver: &mut Solver) {
        for literal in self.optimality() {
            solver.add([literal]);
        }
    }

    /// Moves the least weight in a core from each of its literals into the lower bound.
    fn add_core(&mut self, solver: &mut Solver, literals: Vec<Lit>) {
        let weights = literals.iter().map(|literal| self.soft[literal].weight);
        let weight = weights.min().expect("a core is not empty");
        self.lower_bound += weight;
        self.rotate_assumptions_to(&literals);
        for literal in &literals {
            let soft = &mut self.soft[literal];
            soft.weight -= weight;
            if soft.weight == 0
                && let Some(core) = soft.limits_core
            {
                self.allow_one_more(solver, core);
            }
        }
        self.soft.retain(|_, soft| soft.weight > 0);
        if literals.len() > 1 {
            self.waiting_cores.push(Core { literals, weight });
        }
    }

    /// The literals assumed before a core's last one could all be true together, so the next core
    /// is found sooner if they go to the end.
    fn rotate_assumptions_to(&mut self, core: &[Lit]) {
        let places = core
            .iter()
            .filter_map(|literal| self.soft.get_index_of(literal));
        let last_place = places.max().unwrap_or(0);
        let earlier: Vec<(Lit, SoftLiteral)> = self.soft.drain(..last_place).collect();
        self.soft.extend(earlier);
    }

    /// Gives each waiting core the soft literal "at most one of these is false".
    fn relax_waiting_cores(&mut self, solver: &mut Solver) {
        for core in std::mem::take(&mut self.waiting_cores) {
            let negations: Vec<Lit> = core.literals.iter().map(|&literal| !literal).collect();
            self.relaxed_cores.push(RelaxedCore {
                false_literals: Totalizer::new(&negations),
                allowed: 0,
                weight: core.weight,
            });
            self.allow_one_more(solver, self.relaxed_cores.len() - 1);
            // A new limit is the likeliest to fail, so it is assumed first.
            self.soft.move_index(self.soft.len() - 1, 0);
        }
    }

    /// Raises the limit on the false literals of a relaxed core, and makes the new limit soft.
    fn allow_one_more(&mut self, solver: &mut Solver, index: usize) {
        let core = &mut self.relaxed_cores[index];
        core.allowed += 1;
        let limit = core.false_literals.at_most(solver, core.allowed);
        if limit != Solver::TRUE {
            let soft = SoftLiteral {
                weight: core.weight,
                limits_core: Some(index),
            };
            self.soft.insert(limit, soft);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::budget::Budget;

    fn random_literals(rng: &mut Rng, variables: &[Lit], count: usize) -> Vec<Lit> {
        let mut literals = Vec::new();
        for _ in 0..count {
            let variable = variables[rng.usize(..variables.len())];
            literals.push(Solver::signed(variable, rng.bool()));
        }
        literals
    }

    /// Each assignment of the variables, as the literals that it makes true.
    fn all_assignments(variables: &[Lit]) -> Vec<Vec<Lit>> {
        let mut assignments = Vec::new();
        for values in 0..1 << variables.len() {
            let mut literals = vec![Solver::TRUE];
            for (bit, &variable) in variables.iter().enumerate() {
                literals.push(Solver::signed(variable, (values >> bit) & 1 == 1));
            }
            assignments.push(literals);
        }
        assignments
    }

    fn cost(soft: &[Lit], is_true: impl Fn(Lit) -> bool) -> usize {
        soft.iter().filter(|&&literal| !is_true(literal)).count()
    }

    #[test]
    fn finds_the_optimum_and_exactly_the_optimal_solutions_as_clauses_are_added() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..150 {
            let mut solver = Solver::new(&Budget::unlimited());
            let variables: Vec<Lit> = (0..8).map(|_| solver.fresh()).collect();
            let mut soft = random_literals(&mut rng, &variables, 14);
            soft.extend([Solver::TRUE, !Solver::TRUE]);
            let given = random_literals(&mut rng, &variables, 1);
            let mut solutions = all_assignments(&variables);
            solutions.retain(|solution| solution.contains(&given[0]));
            let cost_of = |solution: &Vec<Lit>| cost(&soft, |literal| solution.contains(&literal));

            let mut search = MaxSat::new(soft.clone());
            for _ in 0..4 {
                for clause in random_literals(&mut rng, &variables, 18).chunks(3) {
                    solver.add(clause.iter().copied());
                    solutions
                        .retain(|solution| clause.iter().any(|literal| solution.contains(literal)));
                }
                let mut last_cost = None;
                let outcome = search.minimize(&mut solver, &given, |solver| {
                    last_cost = Some(cost(&soft, |literal| solver.value(literal)));
                });
                let least = outcome.unwrap();
                assert_eq!(least, solutions.iter().map(cost_of).min());
                assert!(least.is_none() || last_cost == least);
                for solution in &solutions {
                    let mut assumptions: Vec<Lit> = search.optimality().collect();
                    assumptions.extend(solution);
                    let is_optimal = Some(cost_of(solution)) == least;
                    assert_eq!(solver.solve(&assumptions), Ok(is_optimal));
                }
            }
        }
    }
}
