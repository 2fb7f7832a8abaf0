//! The problem solved by trying every network, start and number of updates.

use crate::budget::Budget;
use crate::calibration::{Condition, Cost, Fit, Problem, Unknown};
use crate::logic::{Function, Sign};
use crate::network::testing::all_states;
use crate::network::{Network, State};

/// The functions that an unknown may have.
pub fn candidates(problem: &Problem, unknown: &Unknown) -> Vec<Function> {
    let arity = unknown.regulators.len();
    let obeys_signs = |table: &State| {
        unknown
            .regulators
            .iter()
            .enumerate()
            .all(|(bit, &(_, sign))| {
                (0..table.len()).all(|row| match sign {
                    Sign::Activates => table[row] <= table[row | 1 << bit],
                    Sign::Inhibits => table[row] >= table[row | 1 << bit],
                    Sign::Unknown => true,
                })
            })
    };
    let obeys_degree = |table: &State| {
        let occurs = |term: usize| {
            (0..table.len())
                .filter(|&row| row & term == row && table[row])
                .count()
                % 2
                == 1
        };
        (0..table.len()).all(|term| {
            problem
                .options
                .max_degree
                .is_none_or(|most| term.count_ones() as usize <= most)
                || !occurs(term)
        })
    };
    let lawful = all_states(1 << arity).filter(|table| obeys_signs(table) && obeys_degree(table));
    lawful
        .map(|table| Function::from_table(arity, |row| table[row]))
        .collect()
}

/// Every choice of functions that meets the constraints, with its cost.
pub fn feasible(problem: &Problem) -> Vec<(Vec<Function>, Cost)> {
    let choices =
        problem
            .unknowns
            .iter()
            .fold(vec![Vec::new()], |choices: Vec<Vec<Function>>, unknown| {
                let functions = candidates(problem, unknown);
                let extended = choices.iter().flat_map(|choice| {
                    functions
                        .iter()
                        .map(|last| [choice, std::slice::from_ref(last)].concat())
                });
                extended.collect()
            });
    let scored = choices.into_iter().filter_map(|choice| {
        let network = problem.network_with(choice.clone());
        let cost = cost(problem, &network)?;
        problem
            .passes_checks(&network, &Budget::unlimited())
            .unwrap()
            .then_some((choice, cost))
    });
    scored.collect()
}

/// The cost of a network's best runs, if it has any.
pub fn cost(problem: &Problem, network: &Network) -> Option<Cost> {
    let groups = problem.options.start.groups(&problem.conditions);
    let rank = |cost: &Cost| cost.objective(problem.options.weights);
    let add = |left: Cost, right: Cost| Cost {
        last: left.last + right.last,
        first: left.first + right.first,
        between: left.between + right.between,
        constant_rules: left.constant_rules + right.constant_rules,
    };
    let mut total = Cost::default();
    for rule in network.rules() {
        if rule.function.as_constant().is_some() {
            total.constant_rules += 1;
        }
    }
    for group in 0..groups.iter().max().map_or(0, |last| last + 1) {
        let from = |start: State| {
            let mut members = problem
                .conditions
                .iter()
                .zip(&groups)
                .filter(|&(_, &other)| other == group);
            members.try_fold(Cost::default(), |sum, (condition, _)| {
                let mut costs = Vec::new();
                let (pinned, mut start) = (network.pinned(&condition.clamps()), start.clone());
                condition
                    .clamps()
                    .iter()
                    .for_each(|(node, &value)| start[node.index()] = value);
                walk(
                    problem,
                    &pinned,
                    condition,
                    0,
                    start,
                    Cost::default(),
                    &mut costs,
                );
                Some(add(sum, costs.into_iter().min_by_key(rank)?))
            })
        };
        total = add(
            total,
            all_states(network.len())
                .filter_map(from)
                .min_by_key(rank)?,
        );
    }
    Some(total)
}

fn walk(
    problem: &Problem,
    network: &Network,
    condition: &Condition,
    time: usize,
    state: State,
    mut cost: Cost,
    costs: &mut Vec<Cost>,
) {
    let is_last = time + 1 == condition.samples.len();
    let count = if is_last {
        &mut cost.last
    } else if time == 0 {
        &mut cost.first
    } else {
        &mut cost.between
    };
    *count += condition.samples[time]
        .iter()
        .filter(|&(node, &value)| state[node.index()] != value)
        .count();
    if !is_last {
        later(network, &state, problem.options.max_steps)
            .for_each(|next| walk(problem, network, condition, time + 1, next, cost, costs));
    } else if settles(problem, network, &state) {
        costs.push(cost);
    }
}

fn later(network: &Network, state: &State, updates: usize) -> impl Iterator<Item = State> {
    std::iter::successors(Some(network.step(state)), |state| Some(network.step(state)))
        .take(updates)
}

fn settles(problem: &Problem, network: &Network, state: &State) -> bool {
    problem.options.max_period == 0
        || later(network, state, problem.options.max_period).any(|next| next == *state)
}

/// Panics unless the fit's rules are lawful and its runs are runs of its network.
pub fn verify(problem: &Problem, fit: &Fit) {
    for unknown in &problem.unknowns {
        assert!(candidates(problem, unknown).contains(&fit.network.rule(unknown.node).function));
    }
    let groups = problem.options.start.groups(&problem.conditions);
    for (index, (condition, run)) in problem.conditions.iter().zip(&fit.runs).enumerate() {
        let (clamps, network) = (condition.clamps(), fit.network.pinned(&condition.clamps()));
        assert_eq!(run.len(), condition.samples.len());
        assert!(
            clamps
                .iter()
                .all(|(node, &value)| run[0][node.index()] == value)
        );
        assert!(run.windows(2).all(|pair| {
            later(&network, &pair[0], problem.options.max_steps).any(|next| next == pair[1])
        }));
        assert!(settles(problem, &network, &run[run.len() - 1]));
        for other in (0..index).filter(|&other| groups[other] == groups[index]) {
            let mut free = network.nodes().filter(|node| {
                !clamps.contains_key(node) && !problem.conditions[other].clamps().contains_key(node)
            });
            assert!(free.all(|node| run[0][node.index()] == fit.runs[other][0][node.index()]));
        }
    }
    assert_eq!(
        problem.passes_checks(&fit.network, &Budget::unlimited()),
        Ok(true)
    );
}
