use fastrand::Rng;

use super::*;
use crate::budget::{Budget, Interrupted};
use crate::dynamics::{Blame, Check, Claim, Judge, Verdict, judge};
use crate::network::testing::{random_network, random_pins, random_rule};

#[test]
fn verdicts_agree_with_brute_force_and_blame_is_minimal() {
    let mut rng = Rng::with_seed(1);
    let mut blamed = 0;
    for _ in 0..200 {
        let network = random_network(&mut rng, 7, 3);
        let mut judge = Judge::new(&network);
        for _ in 0..10 {
            let when = random_pins(&mut rng, &network, 2);
            let (values, expression) = (
                random_pins(&mut rng, &network, 3),
                random_rule(&mut rng, 7, 3),
            );
            let claim = match rng.u32(..5) {
                0 => Claim::Fixed(Subspace(values.0)),
                1 => Claim::Some(expression),
                2 => Claim::All(expression),
                3 => Claim::No(expression),
                _ => Claim::Count(rng.u32(..4).into()),
            };
            let sought = |state: &State| match &claim {
                Claim::Fixed(values) => has(state, values),
                Claim::Some(expression) | Claim::No(expression) => expression.evaluate(state),
                Claim::All(expression) => !expression.evaluate(state),
                Claim::Count(_) => false,
            };
            let allows = |rules: &[NodeId]| {
                let obeys = |state: &State| {
                    rules
                        .iter()
                        .all(|&n| network.rule(n).evaluate(state) == state[n.index()])
                };
                all_states(7).any(|state| has(&state, &when) && sought(&state) && obeys(&state))
            };
            let fixed = naive_fixed_points(&network, &when);
            let check = Check {
                claim: claim.clone(),
                when: when.clone(),
            };
            match (judge.judge(&check, &Budget::unlimited()).unwrap(), &claim) {
                (Verdict::Holds, Claim::Fixed(_) | Claim::Some(_)) => {
                    assert!(fixed.iter().any(sought))
                }
                (Verdict::Holds, Claim::All(_)) => {
                    assert!(!fixed.is_empty() && !fixed.iter().any(sought))
                }
                (Verdict::Holds, Claim::No(_)) => assert!(!fixed.iter().any(sought)),
                (Verdict::Holds, Claim::Count(count)) => assert_eq!(*count, fixed.len().into()),
                (Verdict::WrongCount(found), Claim::Count(count)) => {
                    assert!(found == fixed.len().into() && found != *count);
                }
                (Verdict::NoFixedPoint, Claim::All(_)) => assert!(fixed.is_empty()),
                (Verdict::Counterexample(state), Claim::All(_) | Claim::No(_)) => {
                    assert!(fixed.contains(&state) && sought(&state));
                }
                (Verdict::RuledOut(Blame { rules, .. }), Claim::Fixed(_) | Claim::Some(_)) => {
                    assert!(!allows(&rules) && !rules.iter().any(|node| when.contains_key(node)));
                    assert!((0..rules.len()).all(|left_out| allows(
                        &[&rules[..left_out], &rules[left_out + 1..]].concat()
                    )));
                    blamed += rules.len();
                }
                mismatch => panic!("{mismatch:?}"),
            }
        }
    }
    assert!(blamed > 300);
}

#[test]
fn a_long_cascade_is_blamed_link_by_link() {
    let network = network_of((0..20_000usize).map(|index| copy(index.saturating_sub(1))));
    let check = Check {
        claim: Claim::Fixed(Subspace(pins_of([(19_999, true)]).0)),
        when: pins_of([(0, false)]),
    };
    let rules = network.nodes().skip(1).rev().collect();
    assert_eq!(
        judge(&network, &check, &Budget::unlimited()),
        Ok(Verdict::RuledOut(Blame {
            rules,
            completeness: Default::default()
        }))
    );
}

#[test]
fn a_judge_outlives_an_interruption() {
    let network = network_of([rule_of(&[0], |row| row == 0)]);
    let check = Check {
        claim: Claim::All(copy(0)),
        when: Pins::new(),
    };
    let mut judge = Judge::new(&network);
    assert_eq!(judge.judge(&check, &spent()), Err(Interrupted));
    assert_eq!(
        judge.judge(&check, &Budget::unlimited()),
        Ok(Verdict::NoFixedPoint)
    );
}
