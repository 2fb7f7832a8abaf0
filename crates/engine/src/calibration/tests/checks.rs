//! Each kind of check as the only evidence, and networks that cannot be judged.

use fastrand::Rng;

use super::brute_force;
use super::naive_judge::holds;
use super::optimum::{Networks, all_optimal_networks, changes, compare_with_brute_force};
use super::random::{KINDS_OF_CLAIM, NODES, functions_of, random_check, random_problem};
use crate::budget::Budget;
use crate::calibration::{Failure, Options, Problem, Unknown, Weights, calibrate, repair, wcnf};
use crate::checks::{Among, Check, Claim, Comparison, ProbabilityClaim, Update, Verdict, judge};
use crate::logic::{Function, Sign};
use crate::network::testing::{network_of, random_rule};
use crate::network::{NodeId, Pins, Rates, Rule, Subspace};

/// Problems with no data and one check of this kind.
fn problems_of_kind(kind: usize, count: usize) -> impl Iterator<Item = Problem> {
    let mut rng = Rng::with_seed(kind as u64);
    (0..count).map(move |_| {
        let mut problem = random_problem(&mut rng);
        problem.conditions.clear();
        problem.checks = vec![random_check(&mut rng, &problem.network, kind)];
        problem
    })
}

/// With no data, every network that passes is optimal or differs only in its constant rules. So a
/// clause that rules out too much shows as a network that is missing from the list.
#[test]
fn each_kind_of_check_allows_exactly_the_networks_that_pass_it() {
    for kind in 0..KINDS_OF_CLAIM {
        let solved = compare_with_brute_force(problems_of_kind(kind, 40));
        assert!(solved >= 4, "{solved} solved of kind {kind}");
    }
}

#[test]
fn a_check_on_a_probability_allows_exactly_the_networks_that_its_judge_passes() {
    let mut rng = Rng::with_seed(12);
    let budget = Budget::unlimited();
    let mut telling = 0;
    for _ in 0..30 {
        let mut problem = random_problem(&mut rng);
        problem.conditions.clear();
        problem.unknowns.retain(|it| it.regulators.len() <= 2);
        problem.unknowns.truncate(1);
        problem.options.weights = Weights::Equal;
        let allowed = brute_force::feasible(&problem);
        let check = Check {
            claim: Claim::Probability(ProbabilityClaim {
                expression: random_rule(&mut rng, NODES, 2),
                comparison: [Comparison::Above, Comparison::Below][rng.usize(..2)],
                bound: 0.57,
                start: vec![0.5, 0.5, 0.5, 0.0],
                rates: Rates::default(),
            }),
            among: Among::ReachedFrom(Subspace::from([(NodeId::new(3), false)])),
            when: Pins::new(),
            update: Update::Asynchronous,
        };
        let mut passing = Networks::new();
        for (functions, _) in &allowed {
            let network = problem.network_with(functions.clone());
            if judge(&network, &check, &budget).unwrap() == Verdict::Holds {
                passing.insert(functions.clone());
            }
        }
        problem.checks = vec![check];
        match calibrate(&problem, &budget) {
            Ok(mut found) => assert_eq!(all_optimal_networks(&mut found), passing),
            Err(failure) => assert_eq!((failure, passing.len()), (Failure::Infeasible, 0)),
        }
        telling += usize::from((1..allowed.len()).contains(&passing.len()));
    }
    assert!(telling > 3, "{telling}");
}

#[test]
fn a_repair_of_each_kind_of_check_changes_the_fewest_rules() {
    for kind in 0..KINDS_OF_CLAIM {
        for problem in problems_of_kind(kind, 80) {
            let feasible = brute_force::feasible(&problem);
            let counts = feasible.iter().map(|(it, _)| changes(&problem, it));
            let outcome = repair(&problem, &Budget::unlimited());
            let Some(fewest) = counts.min() else {
                assert_eq!(outcome.err(), Some(Failure::Infeasible));
                continue;
            };
            let found = outcome.unwrap();
            brute_force::verify(&problem, &found.fit);
            assert!(found.optimal);
            assert_eq!(
                changes(&problem, &functions_of(&problem, &found.fit)),
                fewest
            );
        }
    }
}

#[test]
fn among_equal_repairs_one_that_meets_the_check_in_a_stable_state_wins() {
    let mut had_a_choice = 0;
    for mut problem in problems_of_kind(2, 150) {
        problem.options.weights = Weights::Equal;
        problem.checks[0].among = Among::Attractors;
        let Ok(found) = repair(&problem, &Budget::unlimited()) else {
            continue;
        };
        let in_fixed_points = Check {
            among: Among::FixedPoints,
            ..problem.checks[0].clone()
        };
        let mut are_stable = Vec::new();
        for (functions, _) in brute_force::feasible(&problem) {
            if changes(&problem, &functions) == found.bound[0] {
                are_stable.push(holds(&problem.network_with(functions), &in_fixed_points));
            }
        }
        let is_stable = holds(&found.fit.network, &in_fixed_points);
        assert_eq!(is_stable, are_stable.contains(&true));
        had_a_choice += usize::from(is_stable && are_stable.contains(&false));
    }
    assert!(had_a_choice > 5, "{had_a_choice}");
}

/// `Prolif, Prolif | Growth` with `Growth` an input, and `expect no Prolif when Growth=1`.
fn proliferation_problem() -> Problem {
    let (prolif, growth) = (NodeId::new(0), NodeId::new(1));
    let written = Function::from_table(2, |row| row != 0);
    Problem {
        initial: Default::default(),
        network: network_of([
            Rule::new([prolif, growth], written.clone()),
            Rule::copy_of(growth),
        ]),
        unknowns: vec![Unknown {
            node: prolif,
            regulators: vec![(prolif, Sign::Unknown), (growth, Sign::Unknown)],
            kept: Vec::new(),
            written: Some(written),
            wanted: true,
        }],
        conditions: Vec::new(),
        checks: vec![Check {
            claim: Claim::No(Rule::copy_of(prolif)),
            among: Among::Attractors,
            when: Pins::from([(growth, true)]),
            update: Update::Asynchronous,
        }],
        options: Options::PUBLISHED,
    }
}

#[test]
fn a_repair_does_not_get_rid_of_a_phenotype_by_making_it_oscillate() {
    let mut problem = proliferation_problem();
    let repaired = |problem: &Problem| {
        let found = repair(problem, &Budget::unlimited()).unwrap();
        functions_of(problem, &found.fit).remove(0)
    };
    // `Prolif & !Growth` differs in two rows.
    assert_eq!(repaired(&problem), Function::from_table(2, |row| row == 1));

    // `!Prolif & Growth` takes the fixed point away too, but `Prolif` then oscillates.
    problem.checks[0].among = Among::FixedPoints;
    let oscillating = Function::from_table(2, |row| row == 2);
    assert_eq!(repaired(&problem), oscillating);
}

/// There are 16 to the power of 20 networks, far too many to refute row by row.
#[test]
fn a_cascade_without_feedback_is_proven_unable_to_oscillate() {
    let nodes: Vec<NodeId> = (0..22).map(NodeId::new).collect();
    let mut problem = proliferation_problem();
    problem.network = network_of(nodes.iter().map(|&node| Rule::copy_of(node)));
    problem.unknowns.clear();
    for three in nodes.windows(3) {
        problem.unknowns.push(Unknown {
            node: three[2],
            regulators: vec![(three[0], Sign::Unknown), (three[1], Sign::Unknown)],
            kept: Vec::new(),
            written: None,
            wanted: true,
        });
    }
    problem.checks[0].claim = Claim::Oscillating(Rule::copy_of(nodes[21]));
    let outcome = repair(&problem, &Budget::unlimited().with_work_limit(1_000_000));
    assert_eq!(outcome.err(), Some(Failure::Infeasible));
}

#[test]
fn a_network_that_cannot_be_judged_is_no_pass_and_spoils_every_proof() {
    let (mut unproven, mut undecided) = (0, 0);
    for kind in 0..KINDS_OF_CLAIM {
        for mut problem in problems_of_kind(kind, 15) {
            problem.options.judging_work = 1;
            let feasible = brute_force::feasible(&problem);
            let fewest = feasible.iter().map(|(it, _)| changes(&problem, it)).min();
            match repair(&problem, &Budget::unlimited()) {
                Ok(found) => {
                    brute_force::verify(&problem, &found.fit);
                    assert!(Some(found.bound[0]) <= fewest);
                    assert_eq!(found.optimal, !found.has_skipped_networks);
                    if found.optimal {
                        let functions = functions_of(&problem, &found.fit);
                        assert_eq!(Some(changes(&problem, &functions)), fewest);
                    } else {
                        unproven += 1;
                    }
                }
                Err(Failure::Undecided) => undecided += 1,
                Err(failure) => assert_eq!((failure, fewest), (Failure::Infeasible, None)),
            }
        }
    }
    assert!(unproven > 5 && undecided > 5, "{unproven}, {undecided}");
}

#[test]
fn a_wcnf_file_says_when_it_leaves_out_part_of_a_check() {
    let mut problem = proliferation_problem();
    let file = wcnf(&problem, &Budget::unlimited()).unwrap();
    assert!(!file.is_exact);
    assert!(
        file.text
            .contains("c A solution of this file may fail a check")
    );

    problem.checks[0].claim = Claim::Some(Rule::copy_of(NodeId::new(0)));
    problem.checks[0].among = Among::FixedPoints;
    assert!(wcnf(&problem, &Budget::unlimited()).unwrap().is_exact);
}
