//! The search for a shortest synchronous path. Each state of the start has only one run.

use rustc_hash::FxHashSet;

use super::MAX_PATH_BYTES;
use super::destination::Destination;
use super::question::Question;
use super::thresholds::ReachThresholds;
use crate::budget::{Budget, Interrupted};
use crate::long_run::stopped::{Stopped, spend};
use crate::network::State;
use crate::sat::{Lit, Solver};

/// The most memory that the solver's clauses may take.
const MAX_SOLVER_BYTES: usize = 256 << 20;

/// The run from `start` is at the destination after so many steps, and no run is there sooner.
pub(super) struct Run {
    pub start: State,
    pub steps: usize,
}

/// Returns `None` if it is proven that no run gets to the destination.
pub(super) fn find_run(
    question: &Question,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<Option<Run>, Stopped> {
    match follow_each_start(question, thresholds, budget) {
        Err(Stopped::Size) => solve_for_start(question, budget),
        outcome => outcome,
    }
}

fn follow_each_start(
    question: &Question,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<Option<Run>, Stopped> {
    let network = question.network;
    let most_states = MAX_PATH_BYTES / network.len().max(1);
    let most_states = most_states.min(thresholds.most_listed_states);
    let starts = question.start_states(thresholds.synchronous_starts.min(most_states));
    let starts: Vec<State> = starts.ok_or(Stopped::Size)?.collect();
    // A run ends when it meets a state that it, or another run, has been in.
    let mut seen = FxHashSet::default();
    let mut runs: Vec<(&State, State)> = starts.iter().map(|it| (it, it.clone())).collect();
    let mut steps = 0;
    while !runs.is_empty() {
        spend(budget, runs.len() * network.len())?;
        let mut continued = Vec::new();
        for (start, state) in runs {
            if question.destination.is_met_by(&state) {
                let start = start.clone();
                return Ok(Some(Run { start, steps }));
            }
            let next = network.step(&state);
            if seen.insert(state) {
                continued.push((start, next));
            }
        }
        if seen.len() > most_states {
            return Err(Stopped::Size);
        }
        runs = continued;
        steps += 1;
    }
    Ok(None)
}

/// Unrolls the rules step by step, until some run arrives or every run has come round in a cycle.
fn solve_for_start(question: &Question, budget: &Budget) -> Result<Option<Run>, Stopped> {
    let stopped = |Interrupted| Stopped::by(budget);
    let mut solver = Solver::new(budget);
    let mut start = Vec::new();
    for fixed in question.start {
        start.push(fixed.map_or_else(|| solver.fresh(), Solver::constant));
    }
    let mut earlier_states: Vec<Vec<Lit>> = Vec::new();
    let mut state = start.clone();
    loop {
        spend(budget, 4 * state.len())?;
        let steps = earlier_states.len();
        let arrival = encode_arrival(&mut solver, question.destination, &state);
        if solver.solve(&arrival).map_err(stopped)? {
            let start = start.iter().map(|&it| solver.value(it)).collect();
            return Ok(Some(Run { start, steps }));
        }
        if steps.is_power_of_two() {
            let mut is_new = Vec::new();
            for earlier in &earlier_states {
                is_new.push(encode_difference(&mut solver, earlier, &state));
            }
            if !solver.solve(&is_new).map_err(stopped)? {
                return Ok(None);
            }
        }
        if solver.bytes() + steps * size_of_val(state.as_slice()) > MAX_SOLVER_BYTES {
            return Err(Stopped::Size);
        }
        let rules = question.network.rules().iter();
        let next = rules.map(|rule| solver.rule(rule, &state)).collect();
        earlier_states.push(state);
        state = next;
    }
}

/// The literals that are all true if `state` is at the destination.
fn encode_arrival(solver: &mut Solver, destination: &Destination, state: &[Lit]) -> Vec<Lit> {
    match destination {
        Destination::Values(target) => target
            .iter()
            .map(|(node, &value)| Solver::signed(state[node.index()], value))
            .collect(),
        Destination::Expression(rule) => vec![solver.rule(rule, state)],
    }
}

/// A literal that implies that the two states differ.
fn encode_difference(solver: &mut Solver, left: &[Lit], right: &[Lit]) -> Lit {
    let mut differences = Vec::new();
    for (&in_left, &in_right) in left.iter().zip(right) {
        differences.push(solver.xor(in_left, in_right));
    }
    solver.implying(differences)
}
