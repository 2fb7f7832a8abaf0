//! What a search that is not cut short finds.

use std::collections::HashSet;

use fastrand::Rng;

use super::random::{NODES, functions_of, problems, random_problem, random_problem_with_checks};
use super::{brute_force, paper};
use crate::budget::Budget;
use crate::calibration::anneal::anneal;
use crate::calibration::{
    Calibration, Cost, Failure, Options, Problem, Start, Weights, calibrate, explain, repair, score,
};
use crate::logic::{Function, Sign};
use crate::network::NodeId;

/// Networks, each as one function for each unknown.
pub type Networks = HashSet<Vec<Function>>;

fn objective(problem: &Problem, cost: Cost) -> Vec<usize> {
    cost.objective(problem.options.weights)
}

/// The number of rules that are not as written.
pub fn changes(problem: &Problem, functions: &[Function]) -> usize {
    let rules = problem.unknowns.iter().zip(functions);
    rules
        .filter(|(unknown, function)| unknown.written.as_ref() != Some(function))
        .count()
}

pub fn value_in_row(function: &Function, row: usize) -> bool {
    function.evaluate(|bit| (row >> bit) & 1 == 1)
}

pub fn all_optimal_networks(calibration: &mut Calibration) -> Networks {
    let optima = calibration.optima.as_mut().unwrap();
    let solutions = optima
        .enumerate(&calibration.fit, usize::MAX, &Budget::unlimited())
        .unwrap();
    assert!(solutions.completeness.is_complete());
    let networks = solutions.networks.iter();
    networks
        .map(|network| solutions.functions_of(network))
        .collect()
}

#[test]
fn the_optimum_the_optimal_networks_and_the_decisions_are_those_of_brute_force() {
    let solved = compare_with_brute_force(problems(300));
    assert!((150..290).contains(&solved), "{solved} solved");
}

/// Panics unless calibration agrees with brute force. Returns how many problems have a solution.
pub fn compare_with_brute_force(problems: impl Iterator<Item = Problem>) -> usize {
    let mut solved = 0;
    for problem in problems {
        let outcome = calibrate(&problem, &Budget::unlimited());
        let feasible = brute_force::feasible(&problem);
        let costs = feasible.iter().map(|&(_, cost)| objective(&problem, cost));
        let Some(least) = costs.min() else {
            assert!(matches!(outcome, Err(Failure::Infeasible)));
            continue;
        };
        let mut best = Networks::new();
        for (functions, cost) in feasible {
            if objective(&problem, cost) == least {
                best.insert(functions);
            }
        }

        let mut found = outcome.unwrap();
        brute_force::verify(&problem, &found.fit);
        assert!(found.optimal);
        assert_eq!(objective(&problem, found.fit.cost), least);
        assert_eq!(found.bound, least);
        let fewest_changes = best.iter().map(|network| changes(&problem, network)).min();
        let found_changes = changes(&problem, &functions_of(&problem, &found.fit));
        assert_eq!(Some(found_changes), fewest_changes);
        for index in 0..problem.unknowns.len() {
            check_decision(&problem, &mut found, index, &best);
        }
        check_committee(&problem, &mut found, &best);
        // Showing that hubs have no further functions takes long when they have many.
        if best.len() < 20 || problem.options.table_regulators >= 3 {
            assert_eq!(all_optimal_networks(&mut found), best);
        }
        solved += 1;
    }
    solved
}

fn check_decision(problem: &Problem, found: &mut Calibration, index: usize, best: &Networks) {
    let expected: HashSet<&Function> = best.iter().map(|network| &network[index]).collect();
    let arity = problem.unknowns[index].regulators.len();
    let expected_open = Function::from_table(arity, |row| {
        let on = expected.iter().filter(|&&rule| value_in_row(rule, row));
        (1..expected.len()).contains(&on.count())
    });
    let is_hub = arity > problem.options.table_regulators;
    let optima = found.optima.as_mut().unwrap();
    for limit in [2, if is_hub { 10 } else { 1000 }] {
        let decision = optima
            .decide(&found.fit, index, limit, &Budget::unlimited())
            .unwrap();
        assert_eq!(decision.alternatives.len(), expected.len().min(limit));
        if expected.len() != limit {
            assert_eq!(decision.completeness.is_complete(), expected.len() < limit);
        }
        for function in &decision.alternatives {
            assert!(expected.contains(function));
        }
        if decision.completeness.is_complete() || !is_hub {
            assert_eq!(decision.open, expected_open);
        }
    }
}

fn check_committee(problem: &Problem, found: &mut Calibration, best: &Networks) {
    const SIZE: usize = 4;
    let optima = found.optima.as_mut().unwrap();
    let committee = optima
        .committee(&found.fit, SIZE, &Budget::unlimited())
        .unwrap();
    assert_eq!(committee.fits.len(), best.len().min(SIZE));
    if best.len() != SIZE {
        assert_eq!(committee.completeness.is_complete(), best.len() < SIZE);
    }
    for fit in &committee.fits {
        assert!(best.contains(&functions_of(problem, fit)));
        assert_eq!(objective(problem, fit.cost), found.bound);
    }
}

fn set_all_signs(problem: &mut Problem, new_sign: Sign) {
    for unknown in &mut problem.unknowns {
        for (_, sign) in &mut unknown.regulators {
            *sign = new_sign;
        }
    }
}

#[test]
fn the_optimum_and_the_optimal_networks_are_those_of_the_published_encoding() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let mut problem = random_problem(&mut rng);
        problem.options = Options {
            max_degree: None,
            start: Start::Free,
            weights: Weights::Levels,
            table_regulators: 3,
            ..problem.options
        };
        set_all_signs(&mut problem, Sign::Unknown);
        // A node that is never measured or held has a mirror image.
        let hidden = NodeId::new(rng.usize(..NODES));
        for condition in &mut problem.conditions {
            for sample in &mut condition.samples {
                sample.remove(&hidden);
            }
        }

        let outcome = calibrate(&problem, &Budget::unlimited());
        let Some((mut cost, networks)) = paper::optima(&problem) else {
            assert!(outcome.is_err());
            continue;
        };
        // The paper counts only the constant rules that it fits.
        for kept in &problem.network.rules()[problem.unknowns.len()..] {
            if kept.function.as_constant().is_some() {
                cost[3] += 1;
            }
        }
        let mut found = outcome.unwrap();
        assert_eq!(found.fit.cost.levels(), cost);
        let expected = Networks::from_iter(networks);
        assert_eq!(all_optimal_networks(&mut found), expected);
    }
}

#[test]
fn a_repair_changes_the_fewest_rules_and_then_fits_best() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let problem = random_problem_with_checks(&mut rng);
        let mut ranks = Vec::new();
        for (functions, cost) in brute_force::feasible(&problem) {
            ranks.push((changes(&problem, &functions), objective(&problem, cost)));
        }
        let Ok(Calibration { fit, .. }) = repair(&problem, &Budget::unlimited()) else {
            assert!(ranks.is_empty());
            continue;
        };
        brute_force::verify(&problem, &fit);
        let found_changes = changes(&problem, &functions_of(&problem, &fit));
        let rank = (found_changes, objective(&problem, fit.cost));
        assert_eq!(Some(rank), ranks.into_iter().min());
    }
}

#[test]
fn one_rule_is_the_nearest_to_the_written_one_and_then_has_the_fewest_regulators() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let mut problem = random_problem(&mut rng);
        let unknowns = &mut problem.unknowns;
        unknowns.retain(|unknown| unknown.regulators.len() == 2);
        unknowns.truncate(1);
        if unknowns.is_empty() {
            continue;
        }
        problem.options.weights = Weights::Levels;
        problem.options.table_regulators = 2;
        set_all_signs(&mut problem, Sign::Activates);
        if problem.default_rules()[0].is_some() {
            continue;
        }
        let rank = |function: &Function, cost: Cost| {
            let changed_rows = problem.unknowns[0].written.as_ref().map(|written| {
                (0..4)
                    .filter(|&row| value_in_row(written, row) != value_in_row(function, row))
                    .count()
            });
            (cost.levels(), changed_rows, function.support().len())
        };
        let mut ranks = Vec::new();
        for (functions, cost) in brute_force::feasible(&problem) {
            ranks.push(rank(&functions[0], cost));
        }
        let Ok(Calibration { fit, .. }) = calibrate(&problem, &Budget::unlimited()) else {
            assert!(ranks.is_empty());
            continue;
        };
        let found = rank(&functions_of(&problem, &fit)[0], fit.cost);
        assert_eq!(Some(found), ranks.into_iter().min());
    }
}

#[test]
fn the_constraints_blamed_conflict_by_themselves_and_each_remedy_helps() {
    let mut remedies = 0;
    for problem in problems(400) {
        let Err(Failure::Infeasible) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        let conflict = explain(&problem, &Budget::unlimited());
        let mut blamed = Problem {
            checks: Vec::new(),
            conditions: Vec::new(),
            ..problem.clone()
        };
        for index in conflict.checks {
            blamed.checks.push(problem.checks[index].clone());
        }
        for index in conflict.conditions {
            blamed.conditions.push(problem.conditions[index].clone());
        }
        assert!(brute_force::feasible(&blamed).is_empty());
        for remedy in conflict.remedies {
            assert!(!brute_force::feasible(&remedy.applied(&problem)).is_empty());
            remedies += 1;
        }
    }
    assert!(remedies > 10);
}

#[test]
fn a_written_network_is_scored_by_its_best_runs() {
    for problem in problems(200) {
        let expected = brute_force::cost(&problem, &problem.network);
        let Ok(found) = score(&problem, &problem.network, &Budget::unlimited()) else {
            assert_eq!(expected, None);
            continue;
        };
        brute_force::verify(&problem.runs_of(problem.network.clone()), &found.fit);
        assert_eq!(
            objective(&problem, found.fit.cost),
            objective(&problem, expected.unwrap())
        );
    }
}

#[test]
fn annealing_returns_true_runs_and_mostly_the_optimum() {
    let (mut tried, mut reached) = (0, 0);
    for problem in problems(45).filter(|problem| problem.checks.is_empty()) {
        let Ok(optimum) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        tried += 1;
        let Some(fit) = anneal(&problem, 4, &Budget::unlimited()) else {
            continue;
        };
        brute_force::verify(&problem, &fit);
        if objective(&problem, fit.cost) == optimum.bound {
            reached += 1;
        }
    }
    assert!(reached * 2 > tried, "{reached} of {tried}");
}
