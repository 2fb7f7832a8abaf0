//! Small random problems against brute force and against the published encoding.

mod brute_force;
mod cuts;
mod paper;
mod prediction;

use std::collections::HashSet;

use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::dynamics::{Check, Claim};
use crate::logic::testing::random_function;
use crate::logic::{Function, Sign};
use crate::network::testing::{random_network, random_pins, random_rule};
use crate::network::{NodeId, Sample};

fn random_problem(rng: &mut Rng) -> Problem {
    let network = random_network(rng, 4, 2);
    let arities: &[usize] = [&[2, 2][..], &[3], &[3, 1], &[1, 2, 1]][rng.usize(..4)];
    let unknown = |(index, &arity): (usize, &usize)| {
        let sources = rng.choose_multiple(network.nodes(), arity).into_iter();
        let regulators = sources
            .map(|node| {
                (
                    node,
                    [Sign::Activates, Sign::Inhibits, Sign::Unknown][rng.usize(..3)],
                )
            })
            .collect();
        Unknown {
            node: NodeId::new(index),
            regulators,
            written: rng.bool().then(|| random_function(rng, arity)),
            wanted: true,
        }
    };
    let unknowns = arities.iter().enumerate().map(unknown).collect();
    let condition = |_| {
        let mut condition = Condition {
            stimuli: random_pins(rng, &network, 1),
            ..Condition::default()
        };
        condition
            .inhibited
            .extend((rng.u8(..4) == 0).then(|| NodeId::new(rng.usize(..4))));
        for _ in 0..rng.usize(1..=4) {
            let mut sample = Sample(random_pins(rng, &network, 5).0);
            sample.retain(|node, _| !condition.clamps().contains_key(node));
            condition.samples.push(sample);
        }
        condition
    };
    let mut conditions: Vec<Condition> = (0..3).map(condition).collect();
    conditions.truncate(rng.usize(1..=4));
    let options = Options {
        max_steps: rng.usize(1..=3),
        max_period: rng.usize(..=4),
        max_degree: (rng.u8(..4) == 0).then(|| rng.usize(..3)),
        start: Start::ALL[rng.usize(..3)],
        weights: Weights::ALL[rng.usize(..2)],
        table_regulators: rng.usize(1..=4),
    };
    Problem {
        network,
        unknowns,
        conditions,
        checks: Vec::new(),
        options,
    }
}

fn with_checks(rng: &mut Rng) -> Problem {
    let mut problem = random_problem(rng);
    for _ in 0..rng.usize(1..=2) {
        let expression = random_rule(rng, 4, 2);
        let claim = match rng.u8(..5) {
            0 => Claim::Fixed(crate::network::Subspace(
                random_pins(rng, &problem.network, 3).0,
            )),
            1 => Claim::Some(expression),
            2 => Claim::All(expression),
            3 => Claim::No(expression),
            _ => Claim::Count(rng.u32(..4).into()),
        };
        problem.checks.push(Check {
            claim,
            when: random_pins(rng, &problem.network, 1),
        });
    }
    problem.conditions.truncate(rng.usize(..3));
    problem
}

fn problems(count: usize) -> impl Iterator<Item = Problem> {
    let mut rng = Rng::with_seed(1);
    (0..count).map(move |case| {
        if case % 3 == 0 {
            with_checks(&mut rng)
        } else {
            random_problem(&mut rng)
        }
    })
}

fn functions_of(problem: &Problem, fit: &Fit) -> Vec<Function> {
    problem
        .unknowns
        .iter()
        .map(|unknown| Function::clone(&fit.network.rule(unknown.node).function))
        .collect()
}

fn changes(problem: &Problem, functions: &[Function]) -> usize {
    problem
        .unknowns
        .iter()
        .zip(functions)
        .filter(|(unknown, function)| unknown.written.as_ref() != Some(function))
        .count()
}

fn all_networks(calibration: &mut Calibration) -> HashSet<Vec<Function>> {
    let optima = calibration.optima.as_mut().unwrap();
    let Solutions {
        functions,
        networks,
        complete,
    } = optima
        .enumerate(&calibration.fit, usize::MAX, &Budget::unlimited())
        .unwrap();
    assert!(complete);
    networks
        .iter()
        .map(|network| {
            network
                .iter()
                .zip(&functions)
                .map(|(&at, known)| known[at as usize].clone())
                .collect()
        })
        .collect()
}

#[test]
fn the_optimum_the_optimal_networks_and_the_decisions_are_those_of_brute_force() {
    let budget = Budget::unlimited();
    let (mut solved, mut refused) = (0, 0);
    for problem in problems(300) {
        let rank = |cost: &Cost| cost.objective(problem.options.weights);
        let feasible = brute_force::feasible(&problem);
        let Some(least) = feasible.iter().map(|(_, cost)| rank(cost)).min() else {
            assert!(matches!(
                calibrate(&problem, &budget),
                Err(Failure::Infeasible)
            ));
            refused += 1;
            continue;
        };
        let best: HashSet<Vec<Function>> = feasible
            .into_iter()
            .filter(|(_, cost)| rank(cost) == least)
            .map(|(choice, _)| choice)
            .collect();
        let mut found = calibrate(&problem, &budget).unwrap();
        brute_force::verify(&problem, &found.fit);
        assert_eq!(
            (found.optimal, &rank(&found.fit.cost), &found.bound),
            (true, &least, &least)
        );
        let fewest_changes = best.iter().map(|choice| changes(&problem, choice)).min();
        assert_eq!(
            Some(changes(&problem, &functions_of(&problem, &found.fit))),
            fewest_changes
        );
        for (index, unknown) in problem.unknowns.iter().enumerate() {
            let expected: HashSet<Function> =
                best.iter().map(|choice| choice[index].clone()).collect();
            let varies = |row: usize| {
                expected
                    .iter()
                    .map(|function| function.evaluate(|bit| row >> bit & 1 == 1))
                    .collect::<HashSet<_>>()
                    .len()
                    > 1
            };
            let is_hub = unknown.regulators.len() > problem.options.table_regulators;
            for limit in [2, if is_hub { 10 } else { 1000 }] {
                let decision = found
                    .optima
                    .as_mut()
                    .unwrap()
                    .decide(&found.fit, index, limit, &budget)
                    .unwrap();
                assert_eq!(decision.alternatives.len(), expected.len().min(limit));
                assert!(expected.len() == limit || decision.complete == (expected.len() < limit));
                assert!(
                    decision
                        .alternatives
                        .iter()
                        .all(|function| expected.contains(function))
                );
                if decision.complete || !is_hub {
                    assert_eq!(
                        decision.open,
                        Function::from_table(unknown.regulators.len(), varies)
                    );
                }
            }
        }
        let Committee {
            fits: committee,
            completeness,
        } = found
            .optima
            .as_mut()
            .unwrap()
            .committee(&found.fit, 4, &budget)
            .unwrap();
        assert_eq!(committee.len(), best.len().min(4));
        assert!(best.len() == 4 || completeness.is_complete() == (best.len() < 4));
        assert!(
            committee
                .iter()
                .all(|fit| best.contains(&functions_of(&problem, fit)) && rank(&fit.cost) == least)
        );
        // Showing that hubs have no further functions takes long when they have many.
        if best.len() < 20 || problem.options.table_regulators >= 3 {
            assert_eq!(all_networks(&mut found), best);
        }
        solved += 1;
    }
    assert!(
        solved > 150 && refused > 10,
        "{solved} solved, {refused} refused"
    );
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
        problem
            .unknowns
            .iter_mut()
            .flat_map(|unknown| &mut unknown.regulators)
            .for_each(|(_, sign)| *sign = Sign::Unknown);
        // A node that is never measured or held has a mirror image.
        let hidden = NodeId::new(rng.usize(..4));
        problem
            .conditions
            .iter_mut()
            .flat_map(|condition| &mut condition.samples)
            .for_each(|sample| _ = sample.remove(&hidden));
        let kept = &problem.network.rules()[problem.unknowns.len()..];
        let kept_constants = kept
            .iter()
            .filter(|rule| rule.function.as_constant().is_some())
            .count();
        let expected = paper::optima(&problem).map(|(mut cost, networks)| {
            cost[3] += kept_constants;
            (cost, HashSet::from_iter(networks))
        });
        let found = calibrate(&problem, &Budget::unlimited()).ok();
        assert_eq!(
            found.map(|mut found| (found.fit.cost.levels(), all_networks(&mut found))),
            expected
        );
    }
}

#[test]
fn a_repair_changes_the_fewest_rules_and_then_fits_best() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..100 {
        let problem = with_checks(&mut rng);
        let rank = |choice: &[Function], cost: Cost| {
            (
                changes(&problem, choice),
                cost.objective(problem.options.weights),
            )
        };
        let expected = brute_force::feasible(&problem)
            .iter()
            .map(|(choice, cost)| rank(choice, *cost))
            .min();
        let found = repair(&problem, &Budget::unlimited())
            .ok()
            .map(|found| found.fit);
        found
            .iter()
            .for_each(|fit| brute_force::verify(&problem, fit));
        assert_eq!(
            found.map(|fit| rank(&functions_of(&problem, &fit), fit.cost)),
            expected
        );
    }
}

#[test]
fn one_rule_is_the_nearest_to_the_written_one_and_then_has_the_fewest_regulators() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let mut problem = random_problem(&mut rng);
        problem
            .unknowns
            .retain(|unknown| unknown.regulators.len() == 2);
        problem.unknowns.truncate(1);
        problem.options = Options {
            weights: Weights::Levels,
            table_regulators: 2,
            ..problem.options
        };
        let Some(unknown) = problem.unknowns.first_mut() else {
            continue;
        };
        unknown.regulators = unknown
            .regulators
            .iter()
            .map(|&(node, _)| (node, Sign::Activates))
            .collect();
        let written = unknown.written.clone();
        let rank = |function: &Function, cost: Cost| {
            let at = |function: &Function, row: usize| function.evaluate(|bit| row >> bit & 1 == 1);
            let distance = written.as_ref().map(|written| {
                (0..4)
                    .filter(|&row| at(written, row) != at(function, row))
                    .count()
            });
            (cost.levels(), distance, function.support().len())
        };
        let expected = brute_force::feasible(&problem)
            .iter()
            .map(|(choice, cost)| rank(&choice[0], *cost))
            .min();
        let found = calibrate(&problem, &Budget::unlimited()).ok();
        assert_eq!(
            found.map(|found| rank(&functions_of(&problem, &found.fit)[0], found.fit.cost)),
            expected
        );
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
        let checks = conflict
            .checks
            .iter()
            .map(|&index| problem.checks[index].clone())
            .collect();
        let conditions = conflict
            .conditions
            .iter()
            .map(|&index| problem.conditions[index].clone())
            .collect();
        assert!(
            brute_force::feasible(&Problem {
                checks,
                conditions,
                ..problem.clone()
            })
            .is_empty()
        );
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
        let rank = |cost: Cost| cost.objective(problem.options.weights);
        let found = score(&problem, &problem.network, &Budget::unlimited()).ok();
        found.iter().for_each(|found| {
            brute_force::verify(&problem.runs_of(problem.network.clone()), &found.fit)
        });
        assert_eq!(
            found.map(|found| rank(found.fit.cost)),
            brute_force::cost(&problem, &problem.network).map(rank)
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
        let fit = anneal::anneal(&problem, 4, &Budget::unlimited());
        fit.iter()
            .for_each(|fit| brute_force::verify(&problem, fit));
        tried += 1;
        reached += usize::from(
            fit.is_some_and(|fit| fit.cost.objective(problem.options.weights) == optimum.bound),
        );
    }
    assert!(reached * 2 > tried, "{reached} of {tried}");
}

#[test]
fn the_wcnf_file_has_the_same_optimum() {
    use crate::sat::{Lit, MaxSat, Solver};
    for problem in problems(60) {
        let text = wcnf(&problem, &Budget::unlimited()).unwrap();
        let mut solver = Solver::new(&Budget::unlimited());
        let (mut variables, mut soft) = (
            Vec::new(),
            std::collections::BTreeMap::<u64, Vec<Lit>>::new(),
        );
        for line in text.lines().filter(|line| !line.starts_with('c')) {
            let (weight, rest) = line.split_once(' ').unwrap();
            let mut literal = |number: i32| {
                let variable = number.unsigned_abs() as usize;
                variables.resize_with(variables.len().max(variable), || solver.fresh());
                Solver::signed(variables[variable - 1], number > 0)
            };
            let clause: Vec<Lit> = rest
                .split(' ')
                .map(|word| word.parse().unwrap())
                .take_while(|&number| number != 0)
                .map(&mut literal)
                .collect();
            match weight.parse() {
                Ok(weight) => soft.entry(weight).or_default().extend(clause),
                Err(_) => solver.add(clause),
            }
        }
        let mut total = solver.solve(&[]).unwrap().then_some(0);
        for (weight, level) in soft.into_iter().rev() {
            let mut search = MaxSat::new(level);
            total = total
                .zip(search.minimize(&mut solver, &[], |_| {}).unwrap())
                .map(|(total, count)| total + weight * count as u64);
            search.harden(&mut solver);
        }
        let weights = text
            .lines()
            .find_map(|line| line.strip_prefix("c weights "))
            .unwrap()
            .split(' ');
        let weighted = |bound: Vec<usize>| {
            weights
                .zip(bound)
                .map(|(weight, count)| weight.parse::<u64>().unwrap() * count as u64)
                .sum()
        };
        assert_eq!(
            total,
            calibrate(&problem, &Budget::unlimited())
                .ok()
                .map(|found| weighted(found.bound))
        );
    }
}
