//! What is returned, and claimed, when the budget ends early. Work limits stand in for timeouts.

use std::thread;

use super::brute_force;
use super::random::{functions_of, problems};
use crate::budget::Budget;
use crate::calibration::{
    Failure, Options, Problem, Recipe, Unknown, Weights, calibrate, explain, repair, score, suggest,
};
use crate::completeness::Completeness;
use crate::logic::Sign;

/// Work limits from nothing up to more than a small problem needs.
fn work_limits() -> impl Iterator<Item = u64> {
    let limits = std::iter::successors(Some(0), |limit| Some(limit * 3 / 2 + 100));
    limits.take(16)
}

/// Data so noisy that no test could wait for the proof.
fn hard_problem() -> Problem {
    let recipe = Recipe {
        nodes: 30,
        stimuli: 4,
        regulators: 3,
        training: 10,
        held_out: 1,
        times: 8,
        noise: 0.3,
        hidden: 0.2,
        seed: 1,
    };
    let toy = recipe.generate(&Budget::unlimited()).unwrap();
    let mut unknowns = Vec::new();
    for node in toy.truth.nodes() {
        let rule = toy.truth.rule(node);
        if !rule.is_copy_of(node) {
            let sources = rule.regulators.iter();
            unknowns.push(Unknown {
                node,
                regulators: sources.map(|&source| (source, Sign::Unknown)).collect(),
                kept: Vec::new(),
                written: None,
                wanted: true,
            });
        }
    }
    Problem {
        initial: Default::default(),
        network: toy.truth,
        unknowns,
        conditions: toy.training,
        checks: Vec::new(),
        options: Options {
            weights: Weights::Equal,
            ..Options::PUBLISHED
        },
    }
}

#[test]
fn a_fit_that_reports_no_cut_is_that_of_an_unlimited_run_and_any_other_meets_the_constraints() {
    let (mut unproven, mut cut_tie_breaks, mut whole) = (0, 0, 0);
    for problem in problems(30) {
        let Ok(unlimited) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        assert_eq!(unlimited.tie_break, Completeness::Complete);
        for limit in work_limits() {
            let budget = Budget::unlimited().with_work_limit(limit);
            let found = match calibrate(&problem, &budget) {
                Ok(found) => found,
                Err(failure) => {
                    assert_eq!(failure, Failure::Interrupted);
                    continue;
                }
            };
            brute_force::verify(&problem, &found.fit);
            assert!(found.bound <= unlimited.bound);
            if !found.optimal {
                unproven += 1;
            } else if found.tie_break == Completeness::Work {
                cut_tie_breaks += 1;
            } else {
                let expected = functions_of(&problem, &unlimited.fit);
                assert_eq!(functions_of(&problem, &found.fit), expected);
                whole += 1;
            }
        }
    }
    assert!(unproven > 5 && cut_tie_breaks > 5 && whole > 5);
}

#[test]
fn under_a_work_limit_the_speed_of_the_annealing_thread_changes_nothing() {
    let problem = hard_problem();
    // Only the annealing thread reports progress, so this listener holds up that thread alone.
    let slowed = Budget::unlimited().with_listener(|_| {
        for _ in 0..50 {
            thread::yield_now();
        }
    });
    let [plain, slowed] = [Budget::unlimited(), slowed].map(|budget| {
        let found = calibrate(&problem, &budget.with_work_limit(1_000_000)).unwrap();
        assert!(!found.optimal);
        (functions_of(&problem, &found.fit), found.fit.runs)
    });
    assert_eq!(plain, slowed);
}

#[test]
fn cancelling_returns_the_best_fit_so_far() {
    let problem = hard_problem();
    let budget = Budget::unlimited();
    let handle = budget.clone();
    let budget = budget.with_listener(move |_| handle.cancel());
    let found = calibrate(&problem, &budget).unwrap();
    assert_eq!(
        (found.optimal, found.tie_break),
        (false, Completeness::Time)
    );
    assert!(found.bound[0] <= found.fit.cost.mismatches());
}

#[test]
fn a_repair_that_is_cut_short_meets_the_constraints() {
    let mut unproven = 0;
    for problem in problems(30) {
        for limit in work_limits() {
            if let Ok(found) = repair(&problem, &Budget::unlimited().with_work_limit(limit)) {
                brute_force::verify(&problem, &found.fit);
                unproven += usize::from(!found.optimal);
            }
        }
    }
    assert!(unproven > 5);
}

#[test]
fn a_score_that_is_cut_short_has_true_runs_for_every_condition() {
    let mut unproven = 0;
    for problem in problems(60) {
        let problem = problem.runs_of(problem.network.clone());
        let Ok(best) = score(&problem, &problem.network, &Budget::unlimited()) else {
            continue;
        };
        for limit in work_limits() {
            let budget = Budget::unlimited().with_work_limit(limit);
            let Ok(found) = score(&problem, &problem.network, &budget) else {
                continue;
            };
            brute_force::verify(&problem, &found.fit);
            if found.optimal {
                assert_eq!(found.fit.runs, best.fit.runs);
            } else {
                unproven += 1;
            }
        }
    }
    assert!(unproven > 5);
}

#[test]
fn an_explanation_says_when_it_was_cut_short() {
    let mut cuts = 0;
    for problem in problems(60) {
        let Err(Failure::Infeasible) = calibrate(&problem, &Budget::unlimited()) else {
            continue;
        };
        let whole = explain(&problem, &Budget::unlimited());
        assert_eq!(whole.completeness, Completeness::Complete);
        for limit in work_limits() {
            let conflict = explain(&problem, &Budget::unlimited().with_work_limit(limit));
            if conflict.completeness == Completeness::Work {
                cuts += 1;
            } else {
                assert_eq!(conflict, whole);
            }
        }
    }
    assert!(cuts > 5);
}

#[test]
fn a_committee_and_its_suggestions_say_when_they_were_cut_short() {
    let unlimited = Budget::unlimited();
    let mut cut_suggestions = 0;
    for problem in problems(30) {
        let Ok(found) = calibrate(&problem, &unlimited) else {
            continue;
        };
        let mut optima = found.optima.unwrap();
        let spent = unlimited.with_work_limit(0);
        let committee = optima.committee(&found.fit, 4, &spent).unwrap();
        assert_eq!(committee.completeness, Completeness::Work);

        let nodes: Vec<_> = problem.network.nodes().collect();
        let whole = suggest(&problem, &committee.fits, &nodes, &unlimited).unwrap();
        let brief = unlimited.with_work_limit(1);
        let part = suggest(&problem, &committee.fits, &nodes, &brief).unwrap();
        let is_cut = part.compared < whole.compared;
        assert_eq!(part.completeness == Completeness::Work, is_cut);
        cut_suggestions += usize::from(is_cut);
    }
    assert!(cut_suggestions > 5);
}

#[test]
fn deciding_all_rules_agrees_with_deciding_each_alone() {
    let budget = Budget::unlimited();
    for problem in problems(30) {
        let Ok(found) = calibrate(&problem, &budget) else {
            continue;
        };
        let mut optima = found.optima.unwrap();
        let none = optima.decide_each(&found.fit, 5, &budget.with_work_limit(0));
        assert!(none.iter().all(Option::is_none));
        let decisions = optima.decide_each(&found.fit, 5, &budget);
        for (index, decision) in decisions.into_iter().enumerate() {
            let alone = optima.decide(&found.fit, index, 5, &budget).unwrap();
            assert_eq!(
                decision.unwrap().alternatives.len(),
                alone.alternatives.len()
            );
        }
    }
}
