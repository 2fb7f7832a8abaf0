//! The fewest pins that force a target.
//!
//! When pins leave a target value unforced, there is a core near it: a small group of candidates of
//! which every working set has one. More rarely, pins fail because one of them overrides a value
//! that the others force and the target relies on.

use fastrand::Rng;

use super::answer::{DriverError, Obstruction};
use super::consequences::Consequences;
use super::constraints::{PinConstraint, PinConstraints};
use super::hitting_sets::{BestSets, MinimumSearch, Verifier};
use super::problem::DriverProblem;
use crate::budget::{Budget, Interrupted};
use crate::influence::pin::{NodeValue, Pin, entries};
use crate::network::Target;

/// Up to `solutions` cheapest sets that force the target.
pub(super) fn minimum_sets(
    problem: &DriverProblem,
    solutions: usize,
    budget: &Budget,
) -> Result<BestSets, DriverError> {
    check_target_can_be_forced(problem)?;
    let best = prepare_search(problem, budget).run(solutions, budget)?;
    best.ok_or(DriverError::Obstructed(Obstruction::Conflict))
}

/// A small set that forces the target, if one is found within the budget.
pub(super) fn small_set(problem: &DriverProblem, budget: &Budget) -> Option<Vec<Pin>> {
    check_target_can_be_forced(problem).ok()?;
    let mut pins = prepare_search(problem, budget).best_set_within(budget)?;
    pins.sort_unstable();
    Some(pins)
}

/// Fails if part of the target is not forced even by all candidates at once.
pub(super) fn check_target_can_be_forced(problem: &DriverProblem) -> Result<(), DriverError> {
    let mut consequences = Consequences::new(problem);
    consequences.add(&problem.candidates);
    let unforced: Target = entries(problem.target)
        .filter(|&wanted| !consequences.include(wanted))
        .collect();
    if unforced.is_empty() {
        return Ok(());
    }
    Err(DriverError::Obstructed(Obstruction::NotForced(unforced)))
}

/// A search that starts with a working set, if an obvious one exists, and with a lower bound.
fn prepare_search<'a>(
    problem: &'a DriverProblem,
    budget: &Budget,
) -> MinimumSearch<'a, ForcingVerifier<'a>> {
    let verifier = ForcingVerifier {
        problem,
        consequences: Consequences::new(problem),
        wanted: entries(problem.target).collect(),
    };
    let mut search = MinimumSearch::new(problem, verifier);
    search.best = search.verifier.set_on_target_nodes();
    search
        .verifier
        .add_disjoint_cores(&mut search.constraints, &mut search.rng, budget);
    search
}

struct ForcingVerifier<'a> {
    problem: &'a DriverProblem<'a>,
    /// Between calls, these are the consequences of the kept pins alone.
    consequences: Consequences<'a>,
    /// The target's values, in node order.
    wanted: Vec<NodeValue>,
}

impl Verifier for ForcingVerifier<'_> {
    fn repair(
        &mut self,
        pins: &[Pin],
        constraints: &mut PinConstraints,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let start = self.consequences.checkpoint();
        let extended = self.extend_from_cores(pins, constraints, rng, budget);
        self.consequences.undo_to(start);
        let Some(extended) = extended? else {
            return Ok(None);
        };
        if self.really_forces(&extended) {
            return Ok(Some(self.without_spare_pins(extended, budget)));
        }
        constraints.add(self.constraint_from_override(&extended, rng, budget)?);
        Ok(None)
    }
}

impl ForcingVerifier<'_> {
    /// The obvious set, which holds nodes of the target itself, if that works.
    fn set_on_target_nodes(&mut self) -> Option<Vec<Pin>> {
        let mut pins = self.wanted.clone();
        pins.retain(|&pin| self.problem.is_candidate(pin));
        if !self.problem.is_forced_by(&pins) {
            return None;
        }
        let fewer = self.consequences.without_implied_pins(&pins);
        if self.really_forces(&fewer) {
            return Some(fewer);
        }
        Some(pins)
    }

    /// Adds cores that share no pin, as far as the budget goes. Their number is a lower bound, and
    /// on most published models it is the minimum.
    fn add_disjoint_cores(
        &mut self,
        constraints: &mut PinConstraints,
        rng: &mut Rng,
        budget: &Budget,
    ) {
        // An input's core is that input alone. Taking inputs first keeps them out of larger cores.
        let mut inputs = Vec::new();
        for &(node, value) in &self.wanted {
            let is_input = self.problem.network.rule(node).is_copy_of(node);
            if is_input && !self.problem.kept.contains_key(&node) {
                inputs.push((node, value));
                constraints.add(PinConstraint::core(vec![(node, value)]));
            }
        }
        let start = self.consequences.checkpoint();
        self.consequences.add(&inputs);
        for (node, value) in self.wanted_from_random_start(rng) {
            while !self.consequences.include((node, value)) && budget.check().is_ok() {
                let core = self.consequences.find_core(self.problem, node, rng, budget);
                // With all of its pins added, no later core can contain one of them.
                self.consequences.add(&core);
                constraints.add(PinConstraint::core(core));
            }
        }
        self.consequences.undo_to(start);
    }

    /// Extends `pins` by one pin from each core that they miss, until their consequences include
    /// the target. Returns `None` if that would take both values of some node.
    fn extend_from_cores(
        &mut self,
        pins: &[Pin],
        constraints: &mut PinConstraints,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let problem = self.problem;
        let mut extended = pins.to_vec();
        let mut is_consistent = true;
        self.consequences.add(pins);
        for (node, value) in self.wanted_from_random_start(rng) {
            while !self.consequences.include((node, value)) {
                budget.check()?;
                let core = self.consequences.find_core(problem, node, rng, budget);
                // A node of the target has only one candidate, so it needs no search for the other.
                let usable = core.iter().copied().filter(|&(node, value)| {
                    problem.is_in_target(node) || !extended.contains(&(node, !value))
                });
                if let Some(pin) = constraints.promising_pin(problem, usable, rng) {
                    extended.push(pin);
                    self.consequences.add(&[pin]);
                } else {
                    // The repair has failed, but the cores that follow are still worth having.
                    is_consistent = false;
                    self.consequences.add(&core);
                }
                constraints.add(PinConstraint::core(core));
            }
        }
        Ok(is_consistent.then_some(extended))
    }

    /// The target's values, starting at a random one so that each repair finds different cores.
    fn wanted_from_random_start(&self, rng: &mut Rng) -> Vec<NodeValue> {
        let start = rng.u32(..=self.wanted.len() as u32) as usize;
        [&self.wanted[start..], &self.wanted[..start]].concat()
    }

    /// Whether pins whose consequences include the target also force it as real pins.
    fn really_forces(&self, pins: &[Pin]) -> bool {
        !self.problem.has_free_nodes() || self.problem.is_forced_by(pins)
    }

    /// A working set without the pins that it can spare. Pins on the target are dropped first.
    fn without_spare_pins(&mut self, mut pins: Vec<Pin>, budget: &Budget) -> Vec<Pin> {
        pins.sort_by_key(|&(node, _)| !self.problem.is_in_target(node));
        let needed = self.consequences.without_spare_pins(&pins, budget);
        if self.really_forces(&needed) {
            return needed;
        }
        pins
    }

    /// A constraint for pins that fail only because some of them override values that the target
    /// relies on. It names as few overriding pins as it can, so that it applies to many sets.
    fn constraint_from_override(
        &self,
        pins: &[Pin],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<PinConstraint, Interrupted> {
        let mut overriding = pins.to_vec();
        for place in (0..overriding.len()).rev() {
            budget.spend(self.problem.upstream.len() as u64)?;
            let pin = overriding.remove(place);
            let mut consequences = Consequences::with_overrides(self.problem, &overriding);
            consequences.add(pins);
            if consequences.include_target() {
                overriding.insert(place, pin);
            }
        }
        let mut consequences = Consequences::with_overrides(self.problem, &overriding);
        consequences.add(pins);
        let (missing_node, _) = entries(self.problem.target)
            .find(|&wanted| !consequences.include(wanted))
            .expect("the pins fail");
        let core = consequences.find_core(self.problem, missing_node, rng, budget);
        overriding.sort_unstable();
        Ok(PinConstraint {
            if_all: overriding,
            then_one_of: core,
        })
    }
}
