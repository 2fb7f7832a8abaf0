use fastrand::Rng;

use crate::budget::Budget;
use crate::checks::{Blame, Check, Claim, Judge, Verdict, judge};
use crate::completeness::Completeness;
use crate::dynamics::tests::{
    cancelled, chain_of_latches, copy, has, naive_fixed_points, random_subspace, rule_of, work_of,
};
use crate::long_run::Stopped;
use crate::network::testing::{all_states, network_of, random_network, random_pins, random_rule};
use crate::network::{Network, NodeId, Pins, State, Subspace};

const SIZE: usize = 7;

fn random_check(rng: &mut Rng, network: &Network) -> Check {
    let when = random_pins(rng, network, 2);
    let values = random_subspace(rng, network, 3);
    let expression = random_rule(rng, SIZE, 3);
    let claim = match rng.u32(..5) {
        0 => Claim::Fixed(values),
        1 => Claim::Some(expression),
        2 => Claim::All(expression),
        3 => Claim::No(expression),
        _ => Claim::Count(rng.u32(..4).into()),
    };
    Check::of_fixed_points(claim, when)
}

/// Whether the claim wants this state or, for `All` and `No`, is broken by it.
fn is_sought(claim: &Claim, state: &State) -> bool {
    match claim {
        Claim::Fixed(values) => has(state, values),
        Claim::Some(expression) | Claim::No(expression) => expression.evaluate(state),
        Claim::All(expression) => !expression.evaluate(state),
        _ => false,
    }
}

/// Whether some sought state obeys the rules of these nodes.
fn rules_allow(network: &Network, check: &Check, rules: &[NodeId]) -> bool {
    all_states(SIZE).any(|state| {
        let next = network.step(&state);
        has(&state, &check.when)
            && is_sought(&check.claim, &state)
            && rules
                .iter()
                .all(|node| next[node.index()] == state[node.index()])
    })
}

fn assert_blame_is_true(network: &Network, check: &Check, blame: &Blame) {
    assert!(!rules_allow(network, check, &blame.rules));
    assert!(!blame.rules.iter().any(|node| check.when.contains_key(node)));
    if blame.completeness.is_complete() {
        for left_out in 0..blame.rules.len() {
            let mut others = blame.rules.clone();
            others.remove(left_out);
            assert!(rules_allow(network, check, &others));
        }
    }
}

fn assert_verdict_is_true(network: &Network, check: &Check, verdict: &Verdict) {
    let fixed = naive_fixed_points(network, &check.when);
    let is_found = fixed.iter().any(|state| is_sought(&check.claim, state));
    match (verdict, &check.claim) {
        (Verdict::Holds, Claim::Fixed(_) | Claim::Some(_)) => assert!(is_found),
        (Verdict::Holds, Claim::All(_)) => assert!(!fixed.is_empty() && !is_found),
        (Verdict::Holds, Claim::No(_)) => assert!(!is_found),
        (Verdict::Holds, Claim::Count(expected)) => assert_eq!(*expected, fixed.len().into()),
        (Verdict::WrongCount { count, .. }, Claim::Count(expected)) => {
            assert_eq!(*count, fixed.len().into());
            assert_ne!(count, expected);
        }
        (Verdict::NoFixedPoint, Claim::All(_)) => assert!(fixed.is_empty()),
        (Verdict::Counterexample(state), Claim::All(_) | Claim::No(_)) => {
            assert!(fixed.contains(state) && is_sought(&check.claim, state));
        }
        (Verdict::RuledOut(blame), Claim::Fixed(_) | Claim::Some(_)) => {
            assert_blame_is_true(network, check, blame);
        }
        mismatch => panic!("{mismatch:?}"),
    }
}

/// Each node copies the one before it, and the check wants the last on while the first is off.
fn blocked_cascade(length: usize) -> (Network, Check) {
    let network = network_of((0..length).map(|index| copy(index.saturating_sub(1))));
    let check = Check::of_fixed_points(
        Claim::Fixed(Subspace::from([(NodeId::new(length - 1), true)])),
        Pins::from([(NodeId::new(0), false)]),
    );
    (network, check)
}

#[test]
fn verdicts_agree_with_brute_force_and_blame_is_minimal() {
    let mut rng = Rng::with_seed(1);
    let mut blamed_rules = 0;
    for _ in 0..200 {
        let network = random_network(&mut rng, SIZE, 3);
        let checks: Vec<Check> = (0..10).map(|_| random_check(&mut rng, &network)).collect();
        let checks: Vec<&Check> = checks.iter().collect();
        let verdicts = Judge::new(&network).judge_all(&checks, &Budget::unlimited());
        for (check, verdict) in checks.into_iter().zip(verdicts) {
            let verdict = verdict.unwrap();
            assert_verdict_is_true(&network, check, &verdict);
            if let Verdict::RuledOut(blame) = verdict {
                assert!(blame.completeness.is_complete());
                blamed_rules += blame.rules.len();
            }
        }
    }
    assert!(blamed_rules > 300);
}

#[test]
fn a_failure_stays_proven_wherever_blaming_is_interrupted() {
    let mut rng = Rng::with_seed(2);
    let mut interrupted = 0;
    for _ in 0..300 {
        let network = random_network(&mut rng, SIZE, 3);
        let check = random_check(&mut rng, &network);
        if !matches!(check.claim, Claim::Fixed(_) | Claim::Some(_)) {
            continue;
        }
        for work in (50..800).step_by(50) {
            let budget = Budget::unlimited().with_work_limit(work);
            let decided = Judge::new(&network).decide(&check, &budget);
            let verdict = judge(&network, &check, &Budget::unlimited().with_work_limit(work));
            assert_eq!(verdict.is_ok(), decided.is_ok());
            if let Ok(Verdict::RuledOut(blame)) = verdict {
                assert_blame_is_true(&network, &check, &blame);
                if blame.completeness == Completeness::Work {
                    interrupted += 1;
                }
            }
        }
    }
    assert!(interrupted > 100);
}

#[test]
fn blaming_one_check_leaves_no_other_undecided() {
    let (network, check) = blocked_cascade(100);
    let work_to_decide = work_of(|budget| {
        let mut judge = Judge::new(&network);
        judge.decide(&check, budget).unwrap();
        judge.decide(&check, budget).unwrap();
    });

    let budget = Budget::unlimited().with_work_limit(work_to_decide);
    let unminimised = Ok(Verdict::RuledOut(Blame {
        rules: network.nodes().skip(1).rev().collect(),
        completeness: Completeness::Work,
    }));
    assert_eq!(
        Judge::new(&network).judge_all(&[&check, &check], &budget),
        [unminimised.clone(), unminimised]
    );
}

#[test]
fn a_count_fails_once_too_many_are_found_even_if_counting_is_interrupted() {
    let network = chain_of_latches(30_000);
    let expecting = |count: u32| Check::of_fixed_points(Claim::Count(count.into()), Pins::new());
    let all_work = work_of(|budget| {
        assert_eq!(
            judge(&network, &expecting(30_001), budget),
            Ok(Verdict::Holds)
        );
    });
    let most_of_the_work = all_work / 10 * 9;

    let budget = Budget::unlimited().with_work_limit(most_of_the_work);
    let verdict = judge(&network, &expecting(1), &budget);
    let Ok(Verdict::WrongCount {
        count,
        completeness,
    }) = verdict
    else {
        panic!("{verdict:?}");
    };
    assert!(count > 1u32.into() && count < 30_001u32.into());
    assert_eq!(completeness, Completeness::Work);

    let budget = Budget::unlimited().with_work_limit(most_of_the_work);
    assert_eq!(
        judge(&network, &expecting(30_000), &budget),
        Err(Stopped::Work)
    );
}

#[test]
fn a_long_cascade_is_blamed_link_by_link() {
    let (network, check) = blocked_cascade(20_000);
    let blame = Blame {
        rules: network.nodes().skip(1).rev().collect(),
        completeness: Completeness::Complete,
    };
    assert_eq!(
        judge(&network, &check, &Budget::unlimited()),
        Ok(Verdict::RuledOut(blame))
    );
}

#[test]
fn a_judge_outlives_an_interruption() {
    let network = network_of([rule_of(&[0], |row| row == 0)]);
    let check = Check::of_fixed_points(Claim::All(copy(0)), Pins::new());
    let mut judge = Judge::new(&network);
    assert_eq!(judge.judge(&check, &cancelled()), Err(Stopped::Time));
    assert_eq!(
        judge.judge(&check, &Budget::unlimited()),
        Ok(Verdict::NoFixedPoint)
    );
}
