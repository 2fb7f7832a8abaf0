//! Comparisons against the state graphs of both versions.

use fastrand::Rng;

use super::proofs::Attempt;
use super::rules::is_same_function;
use super::search::Search;
use super::*;
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::dynamics::tests::{cancelled, copy, rule_of};
use crate::long_run::Update;
use crate::long_run::testing::naive_phenotypes;
use crate::network::testing::{all_states, network_of, random_network, random_rule};
use crate::network::{Network, NodeId, Pins, Rule};

const INPUTS: usize = 3;

fn inputs(count: usize) -> Vec<Input> {
    let mut inputs = Vec::new();
    for node in (0..count).map(NodeId::new) {
        let choices = vec![[(node, false)].into(), [(node, true)].into()];
        inputs.push(Input { choices });
    }
    inputs
}

fn asynchronous(network: Network) -> Version {
    Version {
        network,
        update: Update::Asynchronous,
    }
}

/// The new version has one rule redrawn, and may have one node more.
fn random_versions(rng: &mut Rng) -> (Version, Version) {
    let size = rng.usize(INPUTS + 2..=7);
    let mut rules = random_network(rng, size, 3).rules().to_vec();
    for (index, rule) in rules.iter_mut().enumerate().take(INPUTS) {
        *rule = copy(index);
    }
    let mut old = asynchronous(network_of(rules.clone()));
    if rng.bool() {
        rules.push(random_rule(rng, size + 1, 2));
    }
    let redrawn = rng.usize(INPUTS..size);
    rules[redrawn] = random_rule(rng, rules.len(), 3);
    let mut new = asynchronous(network_of(rules));
    match rng.u8(..8) {
        0 => old.update = Update::Synchronous,
        1 | 2 => (old.update, new.update) = (Update::Synchronous, Update::Synchronous),
        _ => {}
    }
    if rng.bool() { (old, new) } else { (new, old) }
}

#[test]
fn every_method_agrees_with_the_state_graphs() {
    let mut rng = Rng::with_seed(16);
    let (budget, inputs, no_pins) = (Budget::unlimited(), inputs(INPUTS), Pins::new());
    let mut rows = Vec::new();
    for state in all_states(INPUTS) {
        rows.push((0..INPUTS).map(NodeId::new).zip(state).collect::<Pins>());
    }
    let mut proofs = 0;
    for _ in 0..500 {
        let (old, new) = random_versions(&mut rng);
        let shared = old.network.len().min(new.network.len());
        let count = rng.usize(1..=2);
        let outputs = rng.choose_multiple((INPUTS..shared).map(NodeId::new), count);
        let mut expected = Vec::new();
        for pins in &rows {
            let before = naive_phenotypes(&old.network, pins, &outputs, old.update);
            let after = naive_phenotypes(&new.network, pins, &outputs, new.update);
            expected.extend(Difference::between(pins, before, after));
        }

        let versions = Versions::new(&old, &new, &budget).unwrap();
        let compared = versions.compare_each(&rows, &outputs, &budget);
        let found: Vec<Difference> = compared.into_iter().filter_map(Result::unwrap).collect();
        assert_eq!(found, expected, "{versions:?}");

        let searched = versions.search(&no_pins, &inputs, &outputs, 5, &budget);
        assert_eq!(searched.completeness, Completeness::Complete);
        let mut exact = Search::new(&versions, &inputs, &outputs);
        exact.branch(&no_pins, &budget).unwrap();
        for found in [searched.found, exact.found] {
            assert_eq!(found.is_empty(), expected.is_empty(), "{versions:?}");
            assert!(found.iter().all(|it| expected.contains(it)), "{versions:?}");
        }
        for prove in [
            Versions::prove_same_attractors,
            Versions::prove_same_outputs,
        ] {
            let attempt = prove(&versions, &no_pins, &outputs, &budget);
            if old.update == new.update && matches!(attempt, Attempt::Proven) {
                assert_eq!(expected, [], "{versions:?}");
                proofs += 1;
            }
        }
    }
    assert!(proofs > 100, "{proofs}");
}

#[test]
fn rules_are_compared_as_functions() {
    let mut rng = Rng::with_seed(2);
    let budget = Budget::unlimited();
    for round in 0..200 {
        let left = random_rule(&mut rng, 10, 10);
        // The same function of all ten nodes in another order, with one row changed or not.
        let mut order: Vec<usize> = (0..10).collect();
        rng.shuffle(&mut order);
        let changed_row = (round % 2 == 0).then(|| rng.usize(..1 << 10));
        let right = rule_of(&order, |row| {
            let mut state = vec![false; 10];
            for (variable, &node) in order.iter().enumerate() {
                state[node] = (row >> variable) & 1 == 1;
            }
            left.evaluate(&state) != (changed_row == Some(row))
        });
        assert_eq!(
            is_same_function(&left, &right, &budget),
            Ok(changed_row.is_none())
        );
    }
}

/// Sixty inputs, a chain that is on only if they alternate from off to on, and one output.
fn with_output(rule: Rule) -> Version {
    let mut rules: Vec<Rule> = (0..60).map(copy).collect();
    rules.push(rule_of(&[0], |row| row == 0));
    for input in 1..60 {
        rules.push(rule_of(&[59 + input, input], |row| {
            row == 1 + 2 * (input % 2)
        }));
    }
    rules.push(rule);
    asynchronous(network_of(rules))
}

#[test]
fn one_combination_among_very_many_is_found_and_sameness_is_proven() {
    let budget = Budget::unlimited().with_work_limit(WORK_PER_SECOND);
    let search = |old: Rule, new: Rule, budget: &Budget| {
        let versions = Versions::new(&with_output(old), &with_output(new), budget).unwrap();
        versions.search(&Pins::new(), &inputs(60), &[NodeId::new(120)], 5, budget)
    };
    let rare = search(Rule::constant(false), copy(119), &budget);
    let alternating: Pins = (0..60).map(|it| (NodeId::new(it), it % 2 == 1)).collect();
    assert_eq!(rare.found.len(), 1);
    assert_eq!(rare.found[0].pins, alternating);

    let redundant = || rule_of(&[119, 100], |row| row == 3);
    let same = search(copy(119), redundant(), &budget);
    assert_eq!(
        (same.found.len(), same.completeness),
        (0, Completeness::Complete)
    );
    let cut = search(copy(119), redundant(), &cancelled());
    assert_eq!((cut.found.len(), cut.completeness), (0, Completeness::Time));
}
