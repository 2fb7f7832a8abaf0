//! The fewest pins under which every synchronous run ends in the target.
//!
//! A set fails when it leaves an attractor that misses the target. Most such attractors turn up in
//! a few simulated runs. When none does, SAT either shows that every run of some length ends in the
//! target, or gives a run to follow. That proof is quick up to about 20 nodes, and often out of
//! reach above 50.

use std::collections::VecDeque;

use fastrand::Rng;

use super::answer::{DriverError, Obstruction};
use super::constraints::PinConstraint;
use super::hitting_sets::BestSets;
use super::problem::DriverProblem;
use super::refutation::{self, Refuter};
use super::unrolled::UnrolledRuns;
use crate::budget::{Budget, Interrupted};
use crate::influence::pin::{NodeValue, Pin, entries, table_index};
use crate::network::State;

/// The number of recent off-target attractors from which each new set is tried first.
const REMEMBERED_ATTRACTORS: usize = 8;
/// The number of random states from which a set is tried before SAT is asked.
const RANDOM_STARTS: usize = 8;
/// A simulated run looks at the budget once in this many steps.
const STEPS_PER_CHECK: u64 = 64;

/// Up to `solutions` cheapest sets under which every synchronous run ends in the target.
pub(super) fn minimum_sets(
    problem: &DriverProblem,
    solutions: usize,
    budget: &Budget,
) -> Result<BestSets, DriverError> {
    let refuter = SynchronousRefuter {
        problem,
        recent_attractors: VecDeque::new(),
        unrolled: None,
    };
    let best = refutation::minimum_sets(problem, refuter, solutions, budget)?;
    best.ok_or(DriverError::Obstructed(Obstruction::OffTargetSynchronous))
}

struct SynchronousRefuter<'a> {
    problem: &'a DriverProblem<'a>,
    /// A state of each of the last off-target attractors, newest first.
    recent_attractors: VecDeque<State>,
    /// It is made when simulation first fails to refute a set.
    unrolled: Option<UnrolledRuns<'a>>,
}

/// A synchronous attractor of the nodes upstream of the target, under some pins.
struct Cycle {
    /// One of its states.
    state: State,
    /// The pins that hold their nodes against their rules somewhere in the cycle, in node order.
    supporting_pins: Vec<Pin>,
    /// The candidates that contradict some state of the cycle. The cycle survives under every set
    /// that has all the supporting pins and none of these.
    breaking_pins: Vec<Pin>,
    misses_target: bool,
}

impl Refuter for SynchronousRefuter<'_> {
    /// The solver is kept from one set to the next, so it cannot have a limit for each.
    const WORK_PER_SET: u64 = u64::MAX;

    fn refute(
        &mut self,
        pins: &[Pin],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<PinConstraint>, Interrupted> {
        let Some(mut cycle) = self.find_off_target_cycle(pins, rng, budget)? else {
            return Ok(None);
        };
        // A cycle with fewer breaking pins gives a stronger constraint. Look for one by adding each
        // breaking pin until the run settles, and then releasing it.
        for (node, value) in cycle.breaking_pins.clone() {
            if !cycle.breaking_pins.contains(&(node, value)) || pins.contains(&(node, !value)) {
                continue;
            }
            let more_pins = [pins, &[(node, value)]].concat();
            let held = run_to_cycle(self.problem, &more_pins, cycle.state.clone(), budget)?;
            let released = run_to_cycle(self.problem, pins, held.state, budget)?;
            if released.misses_target && released.breaking_pins.len() < cycle.breaking_pins.len() {
                cycle = released;
            }
        }
        self.recent_attractors.truncate(REMEMBERED_ATTRACTORS - 1);
        self.recent_attractors.push_front(cycle.state);
        Ok(Some(PinConstraint {
            if_all: cycle.supporting_pins,
            then_one_of: cycle.breaking_pins,
        }))
    }
}

impl SynchronousRefuter<'_> {
    /// An attractor that misses the target, or `None` if it is proven that there is none.
    fn find_off_target_cycle(
        &mut self,
        pins: &[Pin],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Cycle>, Interrupted> {
        let problem = self.problem;
        if problem.is_forced_by(pins) {
            return Ok(None);
        }
        for attempt in 0..self.recent_attractors.len() + RANDOM_STARTS {
            let start = match self.recent_attractors.get(attempt) {
                Some(state) => state.clone(),
                None => problem.network.nodes().map(|_| rng.bool()).collect(),
            };
            let cycle = run_to_cycle(problem, pins, start, budget)?;
            if cycle.misses_target {
                return Ok(Some(cycle));
            }
        }
        let unrolled = self
            .unrolled
            .get_or_insert_with(|| UnrolledRuns::new(problem, budget));
        while let Some(state) = unrolled.off_target_end(pins, budget)? {
            let cycle = run_to_cycle(problem, pins, state, budget)?;
            if cycle.misses_target {
                return Ok(Some(cycle));
            }
            // That run only needed more steps to reach the target.
            unrolled.double_length(budget)?;
        }
        Ok(None)
    }
}

/// Follows a run to its attractor with Brent's method, which saves the state at each power of two
/// and stops when the saved state comes again.
fn run_to_cycle(
    problem: &DriverProblem,
    pins: &[Pin],
    mut state: State,
    budget: &Budget,
) -> Result<Cycle, Interrupted> {
    let network = problem.network;
    let held = problem.with_kept(pins);
    for (node, value) in entries(&held) {
        state[node.index()] = value;
    }
    let mut unpinned = problem.upstream.clone();
    unpinned.retain(|node| !held.contains_key(node));

    let mut next = state.clone();
    let mut saved = state.clone();
    // These two cover the steps since the state was saved, which in the end are the cycle.
    let mut was_taken = vec![false; 2 * state.len()];
    let mut overrode_rule = vec![false; pins.len()];
    for step in 1u64.. {
        for &node in &unpinned {
            next[node.index()] = network.rule(node).evaluate(&state);
        }
        std::mem::swap(&mut state, &mut next);
        for &node in &problem.upstream {
            was_taken[table_index((node, state[node.index()]))] = true;
        }
        for (&(node, value), overrode) in pins.iter().zip(&mut overrode_rule) {
            *overrode |= network.rule(node).evaluate(&state) != value;
        }
        if step % STEPS_PER_CHECK == 1 {
            budget.spend(step.min(STEPS_PER_CHECK) * unpinned.len() as u64)?;
        }
        if state == saved {
            break;
        }
        if step.is_power_of_two() {
            saved.clone_from(&state);
            was_taken.fill(false);
            overrode_rule.fill(false);
        }
    }

    let mut supporting_pins = Vec::new();
    for (&pin, overrode) in pins.iter().zip(overrode_rule) {
        if overrode {
            supporting_pins.push(pin);
        }
    }
    supporting_pins.sort_unstable();
    let is_contradicted = |(node, value): NodeValue| was_taken[table_index((node, !value))];
    let mut breaking_pins = problem.candidates.clone();
    breaking_pins.retain(|&pin| is_contradicted(pin));
    Ok(Cycle {
        state,
        supporting_pins,
        breaking_pins,
        misses_target: entries(problem.target).any(is_contradicted),
    })
}
