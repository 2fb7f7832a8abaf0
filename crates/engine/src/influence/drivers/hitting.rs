//! Minimum sets by implicit hitting sets.
//!
//! Every set of pins that fails teaches a lesson that all working sets obey. The cheapest set that obeys the lessons
//! so far is a lower bound; it either works or teaches another. Failed sets are also repaired into working ones,
//! which gives an upper bound and something to show when time runs out.

use fastrand::Rng;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::problem::{Problem, index};
use crate::budget::{Budget, Interrupted};
use crate::influence::Pin;
use crate::sat::{Lit, MaxSat, Solver, Totalizer};

/// The share of the time left that goes to the proof. If that fails, the rest goes to finding a better set.
const PROOF_SHARE: f64 = 0.75;
/// Between two bounds, the most attempts to improve the best set, per pin in it.
const ATTEMPTS_PER_PIN: usize = 4;
/// With the proof given up, the search ends after this many attempts in vain, per pin.
const PATIENCE_PER_PIN: usize = 2000;
/// Once the proof is given up, lessons only guide repairs, and no more than these are kept.
const MOST_LESSONS: usize = 1 << 16;

/// Judges sets of pins.
pub(super) trait Oracle {
    /// A working set near `pins`, if one is found, and a subset of `pins` if they work. If they do not, it teaches
    /// at least one lesson that they break.
    fn repair(
        &mut self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted>;
}

/// A set that has all pins of `given` works only if it has one of `needs`.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Lesson {
    pub given: Vec<Pin>,
    pub needs: Vec<Pin>,
}

pub(super) struct Lessons {
    all: IndexSet<Lesson, FxBuildHasher>,
    /// By [`index`], the number of lessons that a pin satisfies.
    uses: Vec<u32>,
    pub rng: Rng,
}

impl Lessons {
    pub fn new(problem: &Problem) -> Self {
        Self {
            all: IndexSet::default(),
            uses: vec![0; 2 * problem.network.len()],
            rng: Rng::with_seed(0),
        }
    }

    pub fn learn(&mut self, lesson: Lesson) {
        if !self.all.contains(&lesson) {
            lesson
                .needs
                .iter()
                .for_each(|&pin| self.uses[index(pin)] += 1);
            self.all.insert(lesson);
        }
    }

    /// A pin to repair a set with: off the target if possible, and more likely one that satisfies many lessons.
    pub fn promising(&mut self, problem: &Problem, pins: impl Iterator<Item = Pin>) -> Option<Pin> {
        pins.max_by_key(|&pin| {
            (
                !problem.is_named(pin.0),
                u64::from(self.uses[index(pin)] + 1) * self.rng.u64(64..192),
            )
        })
    }

    /// The number of lessons, among those whose pins all count, that can be picked with no pin in common.
    fn disjoint(&self, counts: impl Fn(Pin) -> bool) -> usize {
        let applies = |lesson: &&Lesson| {
            lesson.given.is_empty() && lesson.needs.iter().all(|&pin| counts(pin))
        };
        let mut taken = vec![false; self.uses.len()];
        let is_new = |lesson: &&Lesson| {
            let is_new = lesson.needs.iter().all(|&pin| !taken[index(pin)]);
            lesson
                .needs
                .iter()
                .for_each(|&pin| taken[index(pin)] |= is_new);
            is_new
        };
        self.all.iter().filter(applies).filter(is_new).count()
    }
}

pub(super) struct Found {
    pub sets: Vec<Vec<Pin>>,
    pub lower_bound: usize,
    pub proven: bool,
    /// False when time ran out while listing further minimum sets.
    pub complete: bool,
}

pub(super) struct Search<'a, O> {
    problem: &'a Problem<'a>,
    oracle: O,
    lessons: Lessons,
    best: Option<Vec<Pin>>,
    lower_bound: usize,
    /// Made only if counting disjoint lessons does not settle the matter.
    hitter: Option<Hitter>,
}

impl<'a, O: Oracle> Search<'a, O> {
    /// `best` is a working set, if one is known.
    pub fn new(
        problem: &'a Problem<'a>,
        oracle: O,
        lessons: Lessons,
        best: Option<Vec<Pin>>,
    ) -> Self {
        Self {
            problem,
            oracle,
            lower_bound: lessons.disjoint(|_| true),
            lessons,
            best,
            hitter: None,
        }
    }

    /// Up to `solutions` sets of least cost, or `None` if it is proven that no set works.
    pub fn run(mut self, solutions: usize, budget: &Budget) -> Result<Option<Found>, Interrupted> {
        let proof = budget.fraction(PROOF_SHARE);
        let mut sets = Vec::new();
        let outcome = self.prove(solutions, &mut sets, &proof);
        let proven = !sets.is_empty();
        if !proven {
            if outcome.is_ok() {
                return Ok(None);
            }
            self.polish(budget);
            sets.push(self.best.ok_or(Interrupted)?);
        }
        sets.iter_mut().for_each(|set| set.sort_unstable());
        sets.sort_unstable();
        Ok(Some(Found {
            sets,
            lower_bound: self.lower_bound,
            proven,
            complete: outcome.is_ok() || solutions == 1,
        }))
    }

    /// Puts only sets that are proven minimum into `sets`.
    fn prove(
        &mut self,
        solutions: usize,
        sets: &mut Vec<Vec<Pin>>,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        let problem = self.problem;
        self.try_set(&[], budget)?;
        let mut named_limit = None;
        if !problem.is_closed() {
            let bound = self.lessons.disjoint(|(node, _)| problem.is_named(node));
            let Some(least) = self.minimize(0, bound, None, &mut None, budget)? else {
                return Ok(());
            };
            named_limit = Some(least);
        }
        let mut objective = None;
        let bound = self.lower_bound.max(self.lessons.disjoint(|_| true));
        let least = self.minimize(1, bound, named_limit, &mut objective, budget);
        self.lower_bound = bound.max(objective.as_ref().map_or(0, MaxSat::lower_bound));
        let Some(least) = least? else { return Ok(()) };
        self.lower_bound = least;
        sets.extend(self.best.clone());
        while sets.len() < solutions {
            self.lessons.learn(Lesson {
                given: sets[sets.len() - 1].clone(),
                needs: Vec::new(),
            });
            loop {
                let hit = self.hit(1, named_limit, &mut objective, budget)?;
                let Some((pins, _)) = hit.filter(|&(_, cost)| cost == least) else {
                    return Ok(());
                };
                let repaired = self.oracle.repair(&pins, &mut self.lessons, budget)?;
                if repaired.is_some_and(|repaired| {
                    pins.iter().all(|pin| repaired.contains(pin)) && repaired.len() == least
                }) {
                    sets.push(pins);
                    break;
                }
            }
        }
        Ok(())
    }

    /// Brings one part of the cost to its least, which is at least `bound`, and returns that.
    fn minimize(
        &mut self,
        part: usize,
        mut bound: usize,
        named_limit: Option<usize>,
        objective: &mut Option<MaxSat>,
        budget: &Budget,
    ) -> Result<Option<usize>, Interrupted> {
        let mut attempts = 1;
        while !self.is_settled(part, bound) {
            let Some((pins, cost)) = self.hit(part, named_limit, objective, budget)? else {
                return Ok(None);
            };
            bound = bound.max(cost);
            if !self.is_settled(part, bound) {
                self.try_set(&pins, budget)?;
            }
            let size = self.best.as_ref().map_or(0, Vec::len);
            budget.report(|| format!("best set so far has {size} pins"));
            for _ in 0..attempts {
                if !self.is_settled(part, bound) {
                    self.try_nearby(budget)?;
                }
            }
            attempts = (2 * attempts).min(ATTEMPTS_PER_PIN * size).max(1);
        }
        Ok(Some(bound))
    }

    fn is_settled(&self, part: usize, bound: usize) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| self.problem.cost(best)[part] <= bound)
    }

    /// A set that obeys the lessons and is cheapest in one part of the cost, with that cost.
    fn hit(
        &mut self,
        part: usize,
        named_limit: Option<usize>,
        objective: &mut Option<MaxSat>,
        budget: &Budget,
    ) -> Result<Option<(Vec<Pin>, usize)>, Interrupted> {
        let problem = self.problem;
        let hitter = self
            .hitter
            .get_or_insert_with(|| Hitter::new(problem, budget));
        let objective = objective.get_or_insert_with(|| {
            let named = hitter.literals(problem, |(node, _)| problem.is_named(node));
            if let Some(limit) = named_limit {
                let within = Totalizer::new(&named).at_most(&mut hitter.solver, limit);
                hitter.solver.add([within]);
            }
            let counted = if part == 0 {
                named
            } else {
                hitter.literals(problem, |_| true)
            };
            MaxSat::new(counted.into_iter().map(|pinned| !pinned))
        });
        hitter.catch_up(&self.lessons);
        let cost = objective.minimize(&mut hitter.solver, &[], |_| ())?;
        let chosen = problem
            .candidates
            .iter()
            .copied()
            .filter(|&pin| hitter.solver.value(hitter.pinned[index(pin)]));
        Ok(cost.map(|cost| (chosen.collect(), cost)))
    }

    /// Keeps the repaired set unless it is worse, so that the search drifts across equally good ones.
    fn try_set(&mut self, pins: &[Pin], budget: &Budget) -> Result<(), Interrupted> {
        let repaired = self.oracle.repair(pins, &mut self.lessons, budget)?;
        self.best = repaired
            .into_iter()
            .chain(self.best.take())
            .min_by_key(|pins| self.problem.cost(pins));
        Ok(())
    }

    /// Takes a few pins out of the best set, and repairs it.
    fn try_nearby(&mut self, budget: &Budget) -> Result<(), Interrupted> {
        let Some(mut pins) = self.best.clone() else {
            return Ok(());
        };
        self.lessons.rng.shuffle(&mut pins);
        pins.truncate(pins.len().saturating_sub(self.lessons.rng.usize(1..=3)));
        self.try_set(&pins, budget)
    }

    fn polish(&mut self, budget: &Budget) {
        self.hitter = None;
        let mut attempts_in_vain = 0;
        while let Some(cost) = self.best.as_ref().map(|best| self.problem.cost(best))
            && attempts_in_vain < PATIENCE_PER_PIN * cost[1]
            && budget
                .check()
                .and_then(|()| self.try_nearby(budget))
                .is_ok()
        {
            self.lessons.all.truncate(MOST_LESSONS);
            let is_same = self
                .best
                .as_ref()
                .is_some_and(|best| self.problem.cost(best) == cost);
            attempts_in_vain = if is_same { attempts_in_vain + 1 } else { 0 };
        }
    }
}

/// The lessons as clauses.
struct Hitter {
    solver: Solver,
    /// By [`index`], whether the set has that pin.
    pinned: Vec<Lit>,
    lessons_added: usize,
}

impl Hitter {
    fn new(problem: &Problem, budget: &Budget) -> Self {
        let mut solver = Solver::with_options(budget, &[("phase", 0), ("lucky", 0)]);
        let mut pinned = vec![!Solver::TRUE; 2 * problem.network.len()];
        for &(node, value) in &problem.candidates {
            let literal = solver.fresh();
            solver.freeze(literal);
            solver.add([!literal, !pinned[index((node, !value))]]);
            pinned[index((node, value))] = literal;
        }
        Self {
            solver,
            pinned,
            lessons_added: 0,
        }
    }

    fn literals(&self, problem: &Problem, keep: impl Fn(Pin) -> bool) -> Vec<Lit> {
        problem
            .candidates
            .iter()
            .filter(|&&pin| keep(pin))
            .map(|&pin| self.pinned[index(pin)])
            .collect()
    }

    fn catch_up(&mut self, lessons: &Lessons) {
        for Lesson { given, needs } in &lessons.all[self.lessons_added..] {
            let absent = given.iter().map(|&pin| !self.pinned[index(pin)]);
            self.solver
                .add(absent.chain(needs.iter().map(|&pin| self.pinned[index(pin)])));
        }
        self.lessons_added = lessons.all.len();
    }
}
