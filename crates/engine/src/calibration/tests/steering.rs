//! Kept edges, default rules, and the list of repairs.

use std::collections::HashSet;

use fastrand::Rng;

use super::brute_force;
use super::optimum::{changes, compare_with_brute_force, value_in_row};
use super::random::{functions_of, problems, random_problem_with_checks};
use crate::budget::Budget;
use crate::calibration::anneal::anneal;
use crate::calibration::{Failure, Problem, Unknown, Weights, calibrate, explain, repair};
use crate::checks::Claim;
use crate::logic::{Function, Sign};
use crate::network::NodeId;

/// Random problems in which one regulator in three is kept.
fn problems_with_kept_edges(count: usize) -> impl Iterator<Item = Problem> {
    let mut rng = Rng::with_seed(7);
    problems(count).map(move |mut problem| {
        for unknown in &mut problem.unknowns {
            for &(source, _) in &unknown.regulators {
                if rng.u8(..3) == 0 {
                    unknown.kept.push(source);
                }
            }
        }
        problem
    })
}

#[test]
fn kept_edges_allow_exactly_the_networks_that_use_them() {
    let solved = compare_with_brute_force(problems_with_kept_edges(120));
    assert!(solved > 40, "{solved} solved");
}

#[test]
fn annealing_finds_networks_that_use_the_kept_edges() {
    let mut found = 0;
    for problem in problems_with_kept_edges(30) {
        if let Some(fit) = anneal(&problem, 1, &Budget::unlimited()) {
            brute_force::verify(&problem, &fit);
            found += usize::from(problem.unknowns.iter().any(|it| !it.kept.is_empty()));
        }
    }
    assert!(found > 5, "{found}");
}

#[test]
fn a_conflict_names_enough_kept_edges() {
    let mut blamed_edges = 0;
    for mut problem in problems_with_kept_edges(150) {
        let Err(Failure::Infeasible) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        let edges = explain(&problem, &Budget::unlimited()).edges;
        for Unknown { node, kept, .. } in &mut problem.unknowns {
            kept.retain(|&source| edges.contains(&(source, *node)));
        }
        assert!(brute_force::feasible(&problem).is_empty());
        blamed_edges += edges.len();
    }
    assert!(blamed_edges > 5, "{blamed_edges}");
}

/// By unknown, whether it has another function than the written one.
fn changed_rules(problem: &Problem, functions: &[Function]) -> Vec<bool> {
    let rules = problem.unknowns.iter().zip(functions);
    rules
        .map(|(unknown, function)| unknown.written.as_ref() != Some(function))
        .collect()
}

#[test]
fn all_smallest_repairs_are_listed_and_each_set_of_rules_comes_before_any_repeats() {
    let mut rng = Rng::with_seed(8);
    let mut with_several_sets = 0;
    for case in 0..700 {
        let mut problem = random_problem_with_checks(&mut rng);
        for index in 0..problem.unknowns.len() {
            let functions = brute_force::candidates(&problem, &problem.unknowns[index]);
            problem.unknowns[index].written = rng.choice(functions).filter(|_| rng.u8(..10) > 0);
        }
        if case % 3 == 0 {
            let unknown = &mut problem.unknowns[0];
            unknown.kept.push(unknown.regulators[0].0);
        }
        let mut ranked = Vec::new();
        for (functions, cost) in brute_force::feasible(&problem) {
            let objective = cost.objective(problem.options.weights);
            ranked.push(((changes(&problem, &functions), objective), functions));
        }
        let Some(least) = ranked.iter().map(|(rank, _)| rank.clone()).min() else {
            continue;
        };
        ranked.retain(|(rank, _)| *rank == least);
        let expected: HashSet<_> = ranked.into_iter().map(|(_, network)| network).collect();
        if expected.len() > 20 {
            continue;
        }

        let mut found = repair(&problem, &Budget::unlimited()).unwrap();
        let repairs = found.repairs.as_mut().unwrap();
        let solutions = repairs
            .enumerate(&found.fit, 100, &Budget::unlimited())
            .unwrap();
        assert!(solutions.completeness.is_complete());
        let networks = solutions.networks.iter();
        let listed: Vec<_> = networks.map(|it| solutions.functions_of(it)).collect();
        assert_eq!(HashSet::from_iter(listed.clone()), expected);

        let sets: Vec<_> = listed
            .iter()
            .map(|it| changed_rules(&problem, it))
            .collect();
        let distinct = sets.iter().collect::<HashSet<_>>().len();
        assert_eq!(
            sets[..distinct].iter().collect::<HashSet<_>>().len(),
            distinct
        );
        with_several_sets += usize::from(distinct > 1);
    }
    assert!(with_several_sets > 5, "{with_several_sets}");
}

#[test]
fn the_default_rule_is_any_activator_and_no_inhibitor() {
    use Sign::{Activates, Inhibits};
    let default_of = |signs: &[Sign]| {
        let unknown = Unknown {
            node: NodeId::new(0),
            regulators: (0..).map(NodeId::new).zip(signs.iter().copied()).collect(),
            kept: Vec::new(),
            written: None,
            wanted: true,
        };
        unknown.default_rule()
    };
    assert_eq!(
        default_of(&[Activates, Inhibits, Sign::Unknown, Activates]),
        Some(Function::from_table(4, |row| row & 0b1001 != 0 && row & 0b10 == 0))
    );
    let uninhibited = Function::from_table(2, |row| row == 0);
    assert_eq!(default_of(&[Inhibits, Inhibits]), Some(uninhibited));
    assert_eq!(default_of(&[Sign::Unknown]), None);
}

/// The constant rules, the signed edges that are ignored, the rules that are not the default, and
/// the rows in which they differ from it.
fn distance_from_defaults(problem: &Problem, functions: &[Function]) -> [usize; 4] {
    let (mut constants, mut edges, mut rules, mut rows) = (0, 0, 0, 0);
    for (unknown, function) in problem.unknowns.iter().zip(functions) {
        let default = unknown.default_rule().unwrap();
        constants += usize::from(function.as_constant().is_some());
        edges += function.arity() - function.support().len();
        rules += usize::from(*function != default);
        for row in 0..1 << function.arity() {
            rows += usize::from(value_in_row(function, row) != value_in_row(&default, row));
        }
    }
    [constants, edges, rules, rows]
}

#[test]
fn a_fit_to_checks_alone_is_as_near_to_the_default_rules_as_they_allow() {
    let mut rng = Rng::with_seed(9);
    let (mut at_default, mut moved) = (0, 0);
    for _ in 0..200 {
        let mut problem = random_problem_with_checks(&mut rng);
        problem.conditions.clear();
        problem.options.weights = Weights::Equal;
        problem.options.table_regulators = 4;
        // For these claims a stable state is preferred to a default rule.
        let checks = &mut problem.checks;
        checks.retain(|check| !matches!(check.claim, Claim::Some(_) | Claim::All(_)));
        for unknown in &mut problem.unknowns {
            unknown.written = None;
            for (_, sign) in &mut unknown.regulators {
                *sign = [Sign::Activates, Sign::Inhibits][rng.usize(..2)];
            }
        }
        let Ok(found) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        let feasible = brute_force::feasible(&problem);
        let distances = feasible
            .iter()
            .map(|(it, _)| distance_from_defaults(&problem, it));
        let distance = distance_from_defaults(&problem, &functions_of(&problem, &found.fit));
        assert_eq!(Some(distance), distances.min());
        if distance == [0; 4] {
            at_default += 1;
        } else {
            moved += 1;
        }
    }
    assert!(at_default > 10 && moved > 10, "{at_default}, {moved}");
}

#[test]
fn among_the_smallest_repairs_one_that_removes_the_fewest_edges_wins() {
    let mut rng = Rng::with_seed(10);
    let mut had_a_choice = 0;
    for _ in 0..400 {
        let mut problem = random_problem_with_checks(&mut rng);
        problem.conditions.clear();
        problem.options.weights = Weights::Levels;
        problem.options.table_regulators = 4;
        let checks = &mut problem.checks;
        checks.retain(|check| !matches!(check.claim, Claim::Some(_) | Claim::All(_)));
        for unknown in &mut problem.unknowns {
            for (_, sign) in &mut unknown.regulators {
                *sign = [Sign::Activates, Sign::Inhibits][rng.usize(..2)];
            }
            unknown.written = unknown.default_rule();
        }
        let Ok(found) = repair(&problem, &Budget::unlimited()) else {
            continue;
        };
        let functions = functions_of(&problem, &found.fit);
        let mut removed = Vec::new();
        for (other, cost) in brute_force::feasible(&problem) {
            if changes(&problem, &other) == found.bound[0] && cost == found.fit.cost {
                removed.push(distance_from_defaults(&problem, &other)[1]);
            }
        }
        let fewest = removed.iter().copied().min();
        assert_eq!(
            Some(distance_from_defaults(&problem, &functions)[1]),
            fewest
        );
        had_a_choice += usize::from(removed.iter().copied().max() > fewest);
    }
    assert!(had_a_choice > 5, "{had_a_choice}");
}
