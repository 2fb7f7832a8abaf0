//! What a network costs as a fit to steady states, found by running the whole of it from every
//! start that is allowed.

use crate::calibration::{Condition, Cost, Feedback, Fit, Problem};
use crate::network::testing::all_states;
use crate::network::{Network, NodeId, State};

/// The least penalty over all values of the fitted inputs. `None` if a new edge lies on a loop.
pub fn cost(problem: &Problem, network: &Network) -> Option<Cost> {
    if has_new_loop(problem, network) {
        return None;
    }
    let starts = all_states(network.len()).filter(|start| is_allowed_start(problem, start));
    let penalty = starts.map(|start| penalty(problem, network, &start)).min();
    Some(Cost {
        penalty,
        ..Cost::default()
    })
}

/// Panics unless the fit's states and penalty are those of its network and its inputs.
pub fn verify(problem: &Problem, fit: &Fit) {
    assert!(!has_new_loop(problem, &fit.network));
    let start = problem.resting_state(&problem.fitted_inputs(fit));
    assert!(is_allowed_start(problem, &start));
    assert_eq!(
        fit.cost.penalty,
        Some(penalty(problem, &fit.network, &start))
    );
    for (condition, run) in problem.conditions.iter().zip(&fit.runs) {
        let state = state_at_rest(&fit.network, &start, condition);
        for node in condition.measured_nodes() {
            assert!(run.iter().all(|it| it[node.index()] == state[node.index()]));
        }
    }
}

fn is_allowed_start(problem: &Problem, start: &State) -> bool {
    problem.network.nodes().all(|node| {
        let is_unknown = problem.unknowns.iter().any(|it| it.node == node);
        match problem.initial.get(&node) {
            Some(&value) => start[node.index()] == value,
            None => !start[node.index()] || (problem.network.is_input(node) && !is_unknown),
        }
    })
}

fn penalty(problem: &Problem, network: &Network, start: &State) -> usize {
    let mut total = 0;
    for condition in &problem.conditions {
        let state = state_at_rest(network, start, condition);
        for (time, sample) in condition.samples.iter().enumerate() {
            for &node in sample.keys() {
                let value = condition.value(time, node);
                let squared_error = (f64::from(state[node.index()]) - value).powi(2);
                let least_error = value.min(1.0 - value).powi(2);
                total += (10.0 * (squared_error - least_error)).round() as usize;
            }
        }
    }
    total
}

/// Each node as it is in at least half of the cycle that the run ends in.
pub fn state_at_rest(network: &Network, start: &State, condition: &Condition) -> State {
    let clamps = condition.clamps();
    let network = network.pinned(&clamps);
    let mut state = start.clone();
    for (node, &value) in &clamps {
        state[node.index()] = value;
    }
    let mut run: Vec<State> = Vec::new();
    while !run.contains(&state) {
        let next = network.step(&state);
        run.push(state);
        state = next;
    }
    let cycle: Vec<State> = run.into_iter().skip_while(|it| *it != state).collect();
    let times_on = |node: usize| cycle.iter().filter(|state| state[node]).count();
    (0..network.len())
        .map(|node| 2 * times_on(node) >= cycle.len())
        .collect()
}

fn has_new_loop(problem: &Problem, network: &Network) -> bool {
    if problem.options.feedback == Feedback::Any {
        return false;
    }
    let may_feed = paths(problem, |source, target| {
        match problem.unknowns.iter().find(|it| it.node == target) {
            Some(unknown) => unknown.regulators.iter().any(|&(it, _)| it == source),
            None => reads(network, source, target),
        }
    });
    let feeds = paths(problem, |source, target| reads(network, source, target));
    for unknown in &problem.unknowns {
        let node = unknown.node;
        let readouts = problem.readouts();
        let matters = readouts
            .iter()
            .any(|&it| it == node || may_feed[node.index()][it.index()]);
        if !matters || is_always_clamped(problem, node) {
            continue;
        }
        for (variable, &(source, _)) in unknown.regulators.iter().enumerate() {
            let is_written = unknown
                .written
                .as_ref()
                .is_some_and(|it| it.support().contains(&variable));
            let is_new = !is_written && !unknown.kept.contains(&source);
            if is_new && reads(network, source, node) && feeds[node.index()][source.index()] {
                return true;
            }
        }
    }
    false
}

fn reads(network: &Network, source: NodeId, target: NodeId) -> bool {
    let rule = network.rule(target);
    let support = rule.function.support();
    support
        .iter()
        .any(|&variable| rule.regulators[variable] == source)
}

fn is_always_clamped(problem: &Problem, node: NodeId) -> bool {
    problem
        .conditions
        .iter()
        .all(|it| it.clamps().contains_key(&node))
}

/// By source and target, whether there is a path, by Warshall's algorithm.
fn paths(problem: &Problem, is_edge: impl Fn(NodeId, NodeId) -> bool) -> Vec<Vec<bool>> {
    let nodes = problem.network.nodes();
    let mut paths = Vec::new();
    for source in nodes.clone() {
        let row = nodes
            .clone()
            .map(|it| is_edge(source, it) && !is_always_clamped(problem, it));
        paths.push(row.collect::<Vec<bool>>());
    }
    for via in 0..paths.len() {
        for source in 0..paths.len() {
            for target in 0..paths.len() {
                paths[source][target] |= paths[source][via] && paths[via][target];
            }
        }
    }
    paths
}
