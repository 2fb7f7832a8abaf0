//! The fewest pins under which every synchronous run ends in the target.
//!
//! A set fails when it leaves a rival: an attractor that misses the target. Most rivals turn up in a few simulated
//! runs. When none does, SAT either shows that every run of some length ends in the target, or gives a run to follow.

use std::collections::VecDeque;

use super::hitting::{Found, Lesson, Lessons, Oracle, Search};
use super::problem::{Problem, index, listed};
use super::{DriverError, Obstruction, forcing};
use crate::budget::{Budget, Interrupted};
use crate::influence::Pin;
use crate::network::State;
use crate::sat::{Lit, Solver};

const REMEMBERED_RIVALS: usize = 8;
const RANDOM_STARTS: usize = 8;
/// Diagram vertices, over all steps unrolled, past which the proof is given up.
const MAX_UNROLLED: usize = 1 << 21;

pub(super) fn minimum(
    problem: &Problem,
    solutions: usize,
    budget: &Budget,
) -> Result<Found, DriverError> {
    let quarter = budget.fraction(0.25);
    let forcing_set = forcing::minimum(problem, 1, &quarter)
        .ok()
        .and_then(|found| found.sets.into_iter().next());
    let oracle = Rivals {
        problem,
        recent: VecDeque::new(),
        unrolled: None,
    };
    let found =
        Search::new(problem, oracle, Lessons::new(problem), forcing_set).run(solutions, budget)?;
    found.ok_or(DriverError::Obstructed(Obstruction::RivalAttractor))
}

struct Rivals<'a> {
    problem: &'a Problem<'a>,
    /// A state of each of the last rivals.
    recent: VecDeque<State>,
    unrolled: Option<Unrolled>,
}

/// An attractor of the nodes upstream of the target.
struct Cycle {
    state: State,
    /// The cycle survives in any set that keeps the pins it depends on and has none that it contradicts.
    lesson: Lesson,
    is_rival: bool,
}

impl Oracle for Rivals<'_> {
    fn repair(
        &mut self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let mut pins = pins.to_vec();
        while let Some(needs) = self.refute(&pins, lessons, budget)? {
            let free = needs
                .into_iter()
                .filter(|&(node, value)| !pins.contains(&(node, !value)));
            let Some(pin) = lessons.promising(self.problem, free) else {
                return Ok(None);
            };
            pins.push(pin);
        }
        pins.sort_by_key(|&(node, _)| self.problem.is_named(node));
        for place in (0..pins.len()).rev() {
            let pin = pins.remove(place);
            if self.refute(&pins, lessons, budget)?.is_some() {
                pins.insert(place, pin);
            }
        }
        Ok(Some(pins))
    }
}

impl Rivals<'_> {
    /// If the pins fail, learns from a rival and returns the pins that would end it.
    fn refute(
        &mut self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let Some(mut rival) = self.rival(pins, &mut lessons.rng, budget)? else {
            return Ok(None);
        };
        // A rival that fewer pins would end teaches more. Look for one by holding each of those pins for a while.
        for pin in rival.lesson.needs.clone() {
            if rival.lesson.needs.contains(&pin) && !pins.contains(&(pin.0, !pin.1)) {
                let held = self.settle(&[pins, &[pin]].concat(), rival.state.clone(), budget)?;
                let released = self.settle(pins, held.state, budget)?;
                if released.is_rival && released.lesson.needs.len() < rival.lesson.needs.len() {
                    rival = released;
                }
            }
        }
        self.recent.truncate(REMEMBERED_RIVALS - 1);
        self.recent.push_front(rival.state);
        let needs = rival.lesson.needs.clone();
        lessons.learn(rival.lesson);
        Ok(Some(needs))
    }

    fn rival(
        &mut self,
        pins: &[Pin],
        rng: &mut fastrand::Rng,
        budget: &Budget,
    ) -> Result<Option<Cycle>, Interrupted> {
        let problem = self.problem;
        if problem.is_forced_by(pins) {
            return Ok(None);
        }
        let random =
            (0..RANDOM_STARTS).map(|_| problem.network.nodes().map(|_| rng.bool()).collect());
        for start in self.recent.iter().cloned().chain(random) {
            let cycle = self.settle(pins, start, budget)?;
            if cycle.is_rival {
                return Ok(Some(cycle));
            }
        }
        loop {
            let unrolled = self
                .unrolled
                .get_or_insert_with(|| Unrolled::new(problem, budget));
            let Some(stray) = unrolled.stray(problem, pins, budget)? else {
                return Ok(None);
            };
            let cycle = self.settle(pins, stray, budget)?;
            if cycle.is_rival {
                return Ok(Some(cycle));
            }
            self.unrolled
                .as_mut()
                .expect("it was just used")
                .deepen(problem, budget)?;
        }
    }

    /// Follows a run to its attractor with Brent's method, which keeps only two states.
    fn settle(
        &self,
        pins: &[Pin],
        mut state: State,
        budget: &Budget,
    ) -> Result<Cycle, Interrupted> {
        let Problem {
            network, upstream, ..
        } = self.problem;
        let held = self.problem.with_kept(pins);
        listed(&held).for_each(|(node, value)| state[node.index()] = value);
        let free: Vec<_> = upstream
            .iter()
            .filter(|node| !held.contains_key(node))
            .collect();
        let (mut next, mut milestone) = (state.clone(), state.clone());
        // What has happened since the milestone: by `index`, the values taken, and by pin, whether its rule disagreed.
        let (mut taken, mut overrides) = (vec![false; 2 * state.len()], vec![false; pins.len()]);
        for step in 1u64.. {
            free.iter()
                .for_each(|&&node| next[node.index()] = network.rule(node).evaluate(&state));
            std::mem::swap(&mut state, &mut next);
            upstream
                .iter()
                .for_each(|&node| taken[index((node, state[node.index()]))] = true);
            for (&(node, value), overrides) in pins.iter().zip(&mut overrides) {
                *overrides |= network.rule(node).evaluate(&state) != value;
            }
            if state == milestone {
                break;
            }
            if step.is_power_of_two() {
                milestone.clone_from(&state);
                taken.fill(false);
                overrides.fill(false);
            }
            if step % 64 == 1 {
                budget.check()?;
            }
        }
        let is_contradicted = |&(node, value): &Pin| taken[index((node, !value))];
        let mut given: Vec<Pin> = pins
            .iter()
            .zip(overrides)
            .filter_map(|(&pin, is)| is.then_some(pin))
            .collect();
        given.sort_unstable();
        let needs = self
            .problem
            .candidates
            .iter()
            .copied()
            .filter(is_contradicted)
            .collect();
        let is_rival = listed(self.problem.target).any(|pin| is_contradicted(&pin));
        Ok(Cycle {
            state,
            lesson: Lesson { given, needs },
            is_rival,
        })
    }
}

/// All runs of some length, for any set of pins.
struct Unrolled {
    solver: Solver,
    /// By node, whether it is pinned. If so, it keeps its first value.
    is_pinned: Vec<Lit>,
    first: Vec<Lit>,
    last: Vec<Lit>,
    steps: usize,
    /// Implies that `last` misses the target.
    misses: Lit,
}

impl Unrolled {
    fn new(problem: &Problem, budget: &Budget) -> Self {
        let mut solver = Solver::new(budget);
        let mut is_pinned = vec![!Solver::TRUE; problem.network.len()];
        let mut first = is_pinned.clone();
        for node in &problem.upstream {
            (is_pinned[node.index()], first[node.index()]) = match problem.kept.get(node) {
                Some(&value) => (Solver::TRUE, Solver::constant(value)),
                None => (solver.fresh(), solver.fresh()),
            };
        }
        let mut unrolled = Self {
            solver,
            is_pinned,
            last: first.clone(),
            first,
            steps: 0,
            misses: Solver::TRUE,
        };
        unrolled.require_miss(problem);
        unrolled
    }

    /// Doubles the length of the runs.
    fn deepen(&mut self, problem: &Problem, budget: &Budget) -> Result<(), Interrupted> {
        let rules = problem
            .upstream
            .iter()
            .map(|&node| (node.index(), problem.network.rule(node)));
        let added = self.steps.max(4);
        if (self.steps + added)
            * rules
                .clone()
                .map(|(_, rule)| rule.function.vertices().len())
                .sum::<usize>()
            > MAX_UNROLLED
        {
            return Err(Interrupted);
        }
        for _ in 0..added {
            budget.check()?;
            let before = self.last.clone();
            for (node, rule) in rules.clone() {
                let updated = self.solver.rule(rule, &before);
                self.last[node] =
                    self.solver
                        .choose(self.is_pinned[node], self.first[node], updated);
            }
            self.steps += 1;
        }
        self.require_miss(problem);
        Ok(())
    }

    fn require_miss(&mut self, problem: &Problem) {
        self.misses = self.solver.fresh();
        let wrong = listed(problem.target)
            .map(|(node, value)| Solver::signed(self.last[node.index()], !value));
        self.solver.add(wrong.chain([!self.misses]));
    }

    /// A state off the target that ends a run. With none, every longer run ends on the target too, and stays there.
    fn stray(
        &mut self,
        problem: &Problem,
        pins: &[Pin],
        budget: &Budget,
    ) -> Result<Option<State>, Interrupted> {
        let held = problem.with_kept(pins);
        let mut assumed = vec![self.misses];
        for node in problem
            .upstream
            .iter()
            .filter(|node| !problem.kept.contains_key(node))
        {
            assumed.push(Solver::signed(
                self.is_pinned[node.index()],
                held.contains_key(node),
            ));
            assumed.extend(
                held.get(node)
                    .map(|&value| Solver::signed(self.first[node.index()], value)),
            );
        }
        self.solver.set_budget(budget);
        Ok(self.solver.solve(&assumed)?.then(|| {
            self.last
                .iter()
                .map(|&literal| self.solver.value(literal))
                .collect()
        }))
    }
}
