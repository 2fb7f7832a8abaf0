//! The problem solved by trying every network, start and number of updates.

use super::naive_judge::holds;
use super::naive_steady;
use crate::calibration::{Condition, Cost, Fit, FitTo, Problem, Unknown};
use crate::logic::{Function, Sign};
use crate::network::testing::all_states;
use crate::network::{Network, State};

/// The functions that an unknown may have.
pub fn candidates(problem: &Problem, unknown: &Unknown) -> Vec<Function> {
    let arity = unknown.regulators.len();
    let max_degree = problem.options.max_degree.unwrap_or(arity);
    let mut functions = Vec::new();
    for table in all_states(1 << arity) {
        if obeys_signs(&table, unknown)
            && uses_kept_regulators(&table, unknown)
            && degree(&table) <= max_degree
        {
            functions.push(Function::from_table(arity, |row| table[row]));
        }
    }
    functions
}

fn uses_kept_regulators(table: &[bool], unknown: &Unknown) -> bool {
    for (bit, (source, _)) in unknown.regulators.iter().enumerate() {
        let is_ignored = (0..table.len()).all(|row| table[row] == table[row ^ 1 << bit]);
        if is_ignored && unknown.kept.contains(source) {
            return false;
        }
    }
    true
}

fn obeys_signs(table: &[bool], unknown: &Unknown) -> bool {
    for (bit, &(_, sign)) in unknown.regulators.iter().enumerate() {
        for (row, &before) in table.iter().enumerate() {
            let after = table[row | 1 << bit];
            let is_obeyed = match sign {
                Sign::Activates => before <= after,
                Sign::Inhibits => before >= after,
                Sign::Unknown => true,
            };
            if !is_obeyed {
                return false;
            }
        }
    }
    true
}

/// The most regulators in one term of the Zhegalkin polynomial. A term occurs when an odd number
/// of the rows that use only its regulators are true.
fn degree(table: &[bool]) -> usize {
    let mut degree = 0;
    for term in 0..table.len() {
        let true_rows = (0..table.len()).filter(|&row| row & term == row && table[row]);
        if true_rows.count() % 2 == 1 {
            degree = degree.max(term.count_ones() as usize);
        }
    }
    degree
}

/// Every choice of functions that meets the constraints, with its cost.
pub fn feasible(problem: &Problem) -> Vec<(Vec<Function>, Cost)> {
    let mut choices: Vec<Vec<Function>> = vec![Vec::new()];
    for unknown in &problem.unknowns {
        let functions = candidates(problem, unknown);
        let mut longer_choices = Vec::new();
        for choice in &choices {
            for function in &functions {
                let mut longer = choice.clone();
                longer.push(function.clone());
                longer_choices.push(longer);
            }
        }
        choices = longer_choices;
    }
    let mut feasible = Vec::new();
    for choice in choices {
        let network = problem.network_with(choice.clone());
        if let Some(cost) = cost(problem, &network)
            && passes_checks(problem, &network)
        {
            feasible.push((choice, cost));
        }
    }
    feasible
}

fn passes_checks(problem: &Problem, network: &Network) -> bool {
    problem.checks.iter().all(|check| holds(network, check))
}

/// The cost of a network's best runs, if it has any.
pub fn cost(problem: &Problem, network: &Network) -> Option<Cost> {
    if problem.options.fit_to == FitTo::SteadyState {
        return naive_steady::cost(problem, network);
    }
    let mut total = Cost::default();
    for rule in network.rules() {
        if rule.function.as_constant().is_some() {
            total.constant_rules += 1;
        }
    }
    for group in conditions_by_start(problem) {
        let costs = all_states(network.len())
            .filter_map(|start| cost_from_start(problem, network, &group, &start));
        total = sum(total, least(problem, costs)?);
    }
    Some(total)
}

/// The numbers of the conditions that share each start.
fn conditions_by_start(problem: &Problem) -> Vec<Vec<usize>> {
    let mut members: Vec<Vec<usize>> = Vec::new();
    let groups = problem.options.start.groups(&problem.conditions);
    for (index, group) in groups.into_iter().enumerate() {
        if group == members.len() {
            members.push(Vec::new());
        }
        members[group].push(index);
    }
    members
}

/// The cost of the best runs of these conditions from one start, if each has a run that settles.
fn cost_from_start(
    problem: &Problem,
    network: &Network,
    conditions: &[usize],
    start: &State,
) -> Option<Cost> {
    let mut total = Cost::default();
    for &index in conditions {
        let condition = &problem.conditions[index];
        let clamps = condition.clamps();
        let mut state = start.clone();
        for (node, &value) in &clamps {
            state[node.index()] = value;
        }
        let pinned = network.pinned(&clamps);
        total = sum(total, cost_from(problem, &pinned, condition, 0, &state)?);
    }
    Some(total)
}

/// The least cost from one time point on, of the runs that are then in `state` and settle.
fn cost_from(
    problem: &Problem,
    network: &Network,
    condition: &Condition,
    time: usize,
    state: &State,
) -> Option<Cost> {
    let sample = &condition.samples[time];
    let missed = sample
        .iter()
        .filter(|&(node, &value)| state[node.index()] != value)
        .count();
    let mut cost = Cost::default();
    if time + 1 == condition.samples.len() {
        cost.last = missed;
        return settles(problem, network, state).then_some(cost);
    }
    if time == 0 {
        cost.first = missed;
    } else {
        cost.between = missed;
    }
    let later_costs = later_states(network, state, problem.options.max_steps)
        .into_iter()
        .filter_map(|next| cost_from(problem, network, condition, time + 1, &next));
    Some(sum(cost, least(problem, later_costs)?))
}

fn least(problem: &Problem, costs: impl Iterator<Item = Cost>) -> Option<Cost> {
    costs.min_by_key(|cost| cost.objective(problem.options.weights))
}

fn sum(left: Cost, right: Cost) -> Cost {
    Cost {
        last: left.last + right.last,
        first: left.first + right.first,
        between: left.between + right.between,
        constant_rules: left.constant_rules + right.constant_rules,
        penalty: None,
    }
}

/// The states after 1 to `updates` updates.
fn later_states(network: &Network, state: &State, updates: usize) -> Vec<State> {
    let mut states: Vec<State> = Vec::new();
    for _ in 0..updates {
        states.push(network.step(states.last().unwrap_or(state)));
    }
    states
}

/// Whether a run may end in this state.
fn settles(problem: &Problem, network: &Network, state: &State) -> bool {
    let max_period = problem.options.max_period;
    max_period == 0 || later_states(network, state, max_period).contains(state)
}

/// Panics unless the fit's rules are allowed, its runs are runs of its network, conditions share
/// their starts as they should, and the checks hold.
pub fn verify(problem: &Problem, fit: &Fit) {
    for unknown in &problem.unknowns {
        assert!(candidates(problem, unknown).contains(&fit.network.rule(unknown.node).function));
    }
    assert!(passes_checks(problem, &fit.network));
    if problem.options.fit_to == FitTo::SteadyState {
        return naive_steady::verify(problem, fit);
    }
    for (condition, run) in problem.conditions.iter().zip(&fit.runs) {
        let clamps = condition.clamps();
        let network = fit.network.pinned(&clamps);
        assert_eq!(run.len(), condition.samples.len());
        for (node, &value) in &clamps {
            assert_eq!(run[0][node.index()], value);
        }
        for pair in run.windows(2) {
            assert!(later_states(&network, &pair[0], problem.options.max_steps).contains(&pair[1]));
        }
        assert!(settles(problem, &network, &run[run.len() - 1]));
    }
    for group in conditions_by_start(problem) {
        for node in fit.network.nodes() {
            let mut starts = Vec::new();
            for &index in &group {
                if !problem.conditions[index].clamps().contains_key(&node) {
                    starts.push(fit.runs[index][0][node.index()]);
                }
            }
            assert!(starts.iter().all(|&value| value == starts[0]));
        }
    }
}
