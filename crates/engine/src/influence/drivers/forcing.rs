//! The fewest pins that force a target.

use super::closure::Closure;
use super::hitting::{Found, Lesson, Lessons, Oracle, Search};
use super::problem::{Problem, listed};
use super::{DriverError, Obstruction};
use crate::budget::{Budget, Interrupted};
use crate::influence::Pin;
use crate::network::Pins;

pub(super) fn minimum(
    problem: &Problem,
    solutions: usize,
    budget: &Budget,
) -> Result<Found, DriverError> {
    check_reach(problem)?;
    let mut oracle = Forcing {
        problem,
        closure: Closure::new(problem, &[]),
        wanted: listed(problem.target).collect(),
    };
    let named: Vec<Pin> = listed(problem.target)
        .filter(|&pin| problem.is_candidate(pin))
        .collect();
    let fallback = problem.is_forced_by(&named).then(|| {
        let fewer = oracle.closure.sufficient(&named);
        if oracle.works(&fewer) { fewer } else { named }
    });
    let mut lessons = Lessons::new(problem);
    // If time runs out here, the search finds the same and falls back.
    let _ = oracle.learn_disjoint_cores(&mut lessons, budget);
    let found = Search::new(problem, oracle, lessons, fallback).run(solutions, budget)?;
    found.ok_or(DriverError::Obstructed(Obstruction::Conflict))
}

/// Fails if part of the target is not forced even by all candidates at once.
pub(super) fn check_reach(problem: &Problem) -> Result<(), DriverError> {
    let mut closure = Closure::new(problem, &[]);
    closure.add(&problem.candidates);
    let missing: Pins = listed(problem.target)
        .filter(|&pin| !closure.knows(pin))
        .collect();
    if missing.is_empty() {
        Ok(())
    } else {
        Err(DriverError::Obstructed(Obstruction::OutOfReach(missing)))
    }
}

struct Forcing<'a> {
    problem: &'a Problem<'a>,
    /// Between calls, the closure of the kept pins alone.
    closure: Closure<'a>,
    wanted: Vec<Pin>,
}

impl Oracle for Forcing<'_> {
    fn repair(
        &mut self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let (problem, mut chosen) = (self.problem, pins.to_vec());
        let mut is_consistent = true;
        self.complete(pins, lessons, budget, |core, lessons| {
            let is_free =
                |&(node, value): &Pin| problem.is_named(node) || !chosen.contains(&(node, !value));
            let pick = lessons.promising(problem, core.iter().copied().filter(is_free));
            is_consistent &= pick.is_some();
            chosen.extend(pick);
            pick.map_or_else(|| core.to_vec(), |pin| vec![pin])
        })?;
        if !is_consistent {
            return Ok(None);
        }
        if self.works(&chosen) {
            return Ok(Some(self.trimmed(chosen, budget)));
        }
        self.learn_from_override(&chosen, lessons, budget)?;
        Ok(None)
    }
}

impl Forcing<'_> {
    /// Their number is a lower bound, and on most published models the least size itself.
    fn learn_disjoint_cores(
        &mut self,
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        // An input's core is that input alone. Taking those first keeps them out of larger cores.
        let network = self.problem.network;
        let is_input = |&(node, _): &Pin| {
            network.rule(node).is_copy_of(node) && !self.problem.kept.contains_key(&node)
        };
        let inputs: Vec<Pin> = self.wanted.iter().copied().filter(is_input).collect();
        inputs.iter().for_each(|&pin| {
            lessons.learn(Lesson {
                given: Vec::new(),
                needs: vec![pin],
            })
        });
        self.complete(&inputs, lessons, budget, |core, _| core.to_vec())
    }

    /// From `pins` on, learns a core and adds what `choose` takes from it, until the closure holds the target.
    fn complete(
        &mut self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
        mut choose: impl FnMut(&[Pin], &mut Lessons) -> Vec<Pin>,
    ) -> Result<(), Interrupted> {
        let mark = self.closure.mark();
        self.closure.add(pins);
        let (late, early) = self
            .wanted
            .split_at(lessons.rng.u32(..=self.wanted.len() as u32) as usize);
        let result = early.iter().chain(late).try_for_each(|&wanted| {
            while !self.closure.knows(wanted) {
                budget.check()?;
                let core = self
                    .closure
                    .core(self.problem, wanted.0, &mut lessons.rng, budget);
                self.closure.add(&choose(&core, lessons));
                lessons.learn(Lesson {
                    given: Vec::new(),
                    needs: core,
                });
            }
            Ok(())
        });
        self.closure.undo(mark);
        result
    }

    /// Whether pins whose closure holds the target really force it.
    fn works(&self, pins: &[Pin]) -> bool {
        self.problem.is_closed() || self.problem.is_forced_by(pins)
    }

    /// A working set without the pins that it can spare, dropping those on named nodes first.
    fn trimmed(&mut self, mut pins: Vec<Pin>, budget: &Budget) -> Vec<Pin> {
        pins.sort_by_key(|&(node, _)| !self.problem.is_named(node));
        let needed = self.closure.needed(&pins, budget);
        if self.works(&needed) { needed } else { pins }
    }

    /// The pins fail only because some of them override values that the target relies on.
    fn learn_from_override(
        &self,
        pins: &[Pin],
        lessons: &mut Lessons,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        let closure_with = |overriding: &[Pin]| {
            let mut closure = Closure::new(self.problem, overriding);
            closure.add(pins);
            closure
        };
        let mut given = pins.to_vec();
        for place in (0..given.len()).rev() {
            budget.check()?;
            let pin = given.remove(place);
            if closure_with(&given).is_complete() {
                given.insert(place, pin);
            }
        }
        let mut closure = closure_with(&given);
        let (seed, _) = *self
            .wanted
            .iter()
            .find(|&&pin| !closure.knows(pin))
            .expect("the pins fail");
        let needs = closure.core(self.problem, seed, &mut lessons.rng, budget);
        given.sort_unstable();
        lessons.learn(Lesson { given, needs });
        Ok(())
    }
}
