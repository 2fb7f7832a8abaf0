//! Making as few soft literals false as possible, by core-guided search (OLL).
//!
//! Every soft literal is assumed true. Each failure names a core, of which one literal must be false: that raises
//! the lower bound, and the core gives way to the softer wish "at most one of these is false". The search is fast when
//! cores are small and mostly disjoint, and slow when the optimum is a large share of the soft literals.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Lit, Solver, Totalizer};
use crate::budget::Interrupted;

/// The least conflicts, and decisions, spent on each attempt to drop a literal from a core.
const SHRINKING_EFFORT: usize = 30;

/// One objective over one solver. Clauses may be added between calls; the bound proven so far is kept.
pub struct MaxSat {
    /// What is still assumed true, and what it would cost if false.
    soft: IndexMap<Lit, Wish, FxBuildHasher>,
    /// Cores wait here, with their weights, until no further disjoint one is found.
    cores: Vec<(Vec<Lit>, usize)>,
    sums: Vec<Sum>,
    lower_bound: usize,
}

#[derive(Default)]
struct Wish {
    weight: usize,
    /// The sum that this literal bounds.
    sum: Option<usize>,
}

/// The false literals of a core, of which `allowed` are already paid for.
struct Sum {
    totalizer: Totalizer,
    allowed: usize,
    weight: usize,
}

impl MaxSat {
    /// The cost is the number of false literals in `soft`, which may hold constants and repeats.
    pub fn new(soft: impl IntoIterator<Item = Lit>) -> Self {
        let mut search = Self {
            soft: IndexMap::default(),
            cores: Vec::new(),
            sums: Vec::new(),
            lower_bound: 0,
        };
        for literal in soft {
            match (Solver::as_constant(literal), search.soft.get_mut(&!literal)) {
                (Some(value), _) => search.lower_bound += usize::from(!value),
                (None, Some(opposite)) if opposite.weight > 0 => {
                    opposite.weight -= 1;
                    search.lower_bound += 1;
                }
                (None, _) => search.soft.entry(literal).or_default().weight += 1,
            }
        }
        search.soft.retain(|_, wish| wish.weight > 0);
        search
    }

    /// No solution costs less. Still valid after an interruption.
    pub fn lower_bound(&self) -> usize {
        self.lower_bound
    }

    /// The least cost, with the solver left holding such a solution; `None` if there is no solution at all.
    ///
    /// `given` are hard assumptions, which later calls must repeat. `found` sees the solutions met on the way, the
    /// optimal one last: keep the best of them to have an answer when time runs out.
    pub fn minimize(
        &mut self,
        solver: &mut Solver,
        given: &[Lit],
        mut found: impl FnMut(&Solver),
    ) -> Result<Option<usize>, Interrupted> {
        loop {
            let assumed: Vec<Lit> = given.iter().chain(self.soft.keys()).copied().collect();
            let before = solver.conflicts();
            if solver.solve(&assumed)? {
                found(solver);
                if self.cores.is_empty() {
                    return Ok(Some(self.lower_bound));
                }
                self.relax_cores(solver);
                continue;
            }
            let mut core = solver.core();
            core.retain(|literal| self.soft.contains_key(literal) && !given.contains(literal));
            // A core that was hard to find deserves more effort: a smaller one leaves room for more.
            let share = 2 * (solver.conflicts() - before) / core.len().max(1);
            let core = solver.shrink(given, core, share.clamp(SHRINKING_EFFORT, 10_000) as u32)?;
            if core.is_empty() {
                return Ok(None);
            }
            self.pay_for(solver, core);
        }
    }

    /// After `minimize`: assumptions that allow exactly the optimal solutions. Pass them as `given` to the next
    /// objective of a lexicographic cost, or use [`Self::harden`].
    pub fn optimality(&self) -> impl Iterator<Item = Lit> {
        self.soft.keys().copied()
    }

    /// After `minimize`: forbids for good all but the optimal solutions.
    pub fn harden(self, solver: &mut Solver) {
        self.optimality().for_each(|literal| solver.add([literal]));
    }

    fn pay_for(&mut self, solver: &mut Solver, core: Vec<Lit>) {
        let weight = core
            .iter()
            .map(|literal| self.soft[literal].weight)
            .min()
            .expect("a core is not empty");
        self.lower_bound += weight;
        // The literals before the core's last one got along, so the next core is sooner found after it.
        let passed = core
            .iter()
            .filter_map(|literal| self.soft.get_index_of(literal))
            .max()
            .unwrap_or(0);
        let moved: Vec<(Lit, Wish)> = self.soft.drain(..passed).collect();
        self.soft.extend(moved);
        for literal in &core {
            let wish = &mut self.soft[literal];
            wish.weight -= weight;
            if let (0, Some(sum)) = (wish.weight, wish.sum) {
                self.allow_one_more(solver, sum);
            }
        }
        self.soft.retain(|_, wish| wish.weight > 0);
        if core.len() > 1 {
            self.cores.push((core, weight));
        }
    }

    fn relax_cores(&mut self, solver: &mut Solver) {
        for (core, weight) in std::mem::take(&mut self.cores) {
            let broken: Vec<Lit> = core.iter().map(|&literal| !literal).collect();
            self.sums.push(Sum {
                totalizer: Totalizer::new(&broken),
                allowed: 0,
                weight,
            });
            self.allow_one_more(solver, self.sums.len() - 1);
            // A new bound is the likeliest to fail, so it is assumed first.
            self.soft.move_index(self.soft.len() - 1, 0);
        }
    }

    fn allow_one_more(&mut self, solver: &mut Solver, index: usize) {
        let sum = &mut self.sums[index];
        sum.allowed += 1;
        let bound = sum.totalizer.at_most(solver, sum.allowed);
        if bound != Solver::TRUE {
            self.soft.insert(
                bound,
                Wish {
                    weight: sum.weight,
                    sum: Some(index),
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn finds_the_optimum_and_exactly_the_optimal_solutions_as_clauses_are_added() {
        const VARIABLES: usize = 8;
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..150 {
            let mut solver = Solver::new(&Budget::unlimited());
            let variables = [(); VARIABLES].map(|()| solver.fresh());
            let mut literals = |count: usize| -> Vec<Lit> {
                (0..count)
                    .map(|_| Solver::signed(variables[rng.usize(..VARIABLES)], rng.bool()))
                    .collect()
            };
            let (soft, given) = (
                [literals(14), vec![Solver::TRUE, !Solver::TRUE]].concat(),
                literals(1),
            );
            let mut solutions: Vec<Vec<Lit>> = (0..1 << VARIABLES)
                .map(|bits| {
                    (0..VARIABLES)
                        .map(|at| Solver::signed(variables[at], bits >> at & 1 == 1))
                        .collect()
                })
                .filter(|solution: &Vec<Lit>| solution.contains(&given[0]))
                .collect();
            let cost = |solution: &Vec<Lit>| {
                1 + soft
                    .iter()
                    .filter(|&&wish| solution.contains(&!wish))
                    .count()
            };
            let mut search = MaxSat::new(soft.clone());
            for _ in 0..4 {
                for clause in literals(18).chunks(3) {
                    solver.add(clause.iter().copied());
                    solutions
                        .retain(|solution| clause.iter().any(|literal| solution.contains(literal)));
                }
                let mut last = None;
                let count = |solver: &Solver| {
                    last = Some(soft.iter().filter(|&&wish| !solver.value(wish)).count())
                };
                let least = search.minimize(&mut solver, &given, count).unwrap();
                assert_eq!(least, solutions.iter().map(cost).min());
                assert!(least.is_none() || last == least);
                for solution in &solutions {
                    let assumed: Vec<Lit> = search
                        .optimality()
                        .chain(solution.iter().copied())
                        .collect();
                    assert_eq!(solver.solve(&assumed), Ok(Some(cost(solution)) == least));
                }
            }
        }
    }
}
