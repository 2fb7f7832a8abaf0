use fastrand::Rng;
use num_bigint::BigUint;

use super::*;
use crate::budget::Interrupted;
use crate::dynamics::count::counter::Counter;
use crate::dynamics::{common_values, count_fixed_points, counts_by_node, fixed_points, share};
use crate::network::testing::{random_network, random_pins};

fn count(network: &Network) -> BigUint {
    count_fixed_points(
        network,
        &Pins::new(),
        &Subspace::new(),
        &Budget::unlimited(),
    )
    .unwrap()
}

fn count_by_parts(network: &Network, max_bytes: usize) -> BigUint {
    let mut counter = Counter::new(
        network,
        &Pins::new(),
        &Subspace::new(),
        max_bytes,
        &Budget::unlimited(),
    )
    .unwrap();
    (0..100_000).find_map(|_| counter.advance()).unwrap()
}

fn listed(network: &Network) -> Vec<State> {
    fixed_points(
        network,
        &Pins::new(),
        &Subspace::new(),
        &Budget::unlimited(),
    )
    .map(Result::unwrap)
    .collect()
}

#[test]
fn lists_counts_and_common_values_agree_with_brute_force() {
    let (mut rng, budget) = (Rng::with_seed(1), &Budget::unlimited());
    for round in 0..3000 {
        let network = &random_network(&mut rng, 1 + round % 10, 1 + round % 7);
        let (pins, matching) = (
            &random_pins(&mut rng, network, 2),
            &Subspace(random_pins(&mut rng, network, 1).0),
        );
        let all = naive_fixed_points(network, pins);
        let expected = sorted(all.iter().filter(|state| has(state, matching)).cloned());
        assert_eq!(
            sorted(fixed_points(network, pins, matching, budget).map(Result::unwrap)),
            expected
        );
        assert_eq!(
            count_fixed_points(network, pins, matching, budget),
            Ok(expected.len().into())
        );

        let on = |node: NodeId| all.iter().filter(|state| state[node.index()]).count();
        let common = network
            .nodes()
            .filter(|&node| [0, all.len()].contains(&on(node)))
            .map(|node| (node, on(node) > 0));
        assert_eq!(
            common_values(network, pins, budget),
            Ok((!all.is_empty()).then(|| common.collect()))
        );
        let by_node = network.nodes().map(|node| on(node).into()).collect();
        assert_eq!(
            counts_by_node(network, pins, &all.len().into(), budget),
            Ok(by_node)
        );
    }
}

#[test]
fn listing_and_counting_agree_on_larger_networks_even_when_short_of_memory() {
    let mut rng = Rng::with_seed(2);
    for round in 0..60 {
        let network = random_network(&mut rng, 60, 3 + round % 3);
        let mut states = sorted(listed(&network));
        assert!(states.iter().all(|state| network.step(state) == *state));
        assert_eq!(
            count_by_parts(&network, if round % 3 == 0 { 50_000 } else { usize::MAX }),
            states.len().into()
        );
        states.dedup();
        assert_eq!(count(&network), states.len().into());
    }
}

#[test]
fn a_network_that_takes_many_conflicts_keeps_every_fixed_point() {
    // Each rule is a parity, so the fixed points are the kernel of a matrix, whose size elimination gives.
    let mut rng = Rng::with_seed(3);
    for size in [31, 34, 37, 40] {
        let regulators: Vec<Vec<usize>> =
            (0..size).map(|_| rng.choose_multiple(0..size, 5)).collect();
        let mut basis: Vec<u128> = Vec::new();
        for (node, others) in regulators.iter().enumerate() {
            let row = others
                .iter()
                .fold(1u128 << node, |row, other| row ^ 1 << other);
            basis.extend(
                Some(basis.iter().fold(row, |row, known| row.min(row ^ known)))
                    .filter(|&row| row != 0),
            );
        }
        let network = network_of(
            regulators
                .iter()
                .map(|others| rule_of(others, |row| row.count_ones() % 2 == 1)),
        );
        assert_eq!(listed(&network).len(), 1 << (size - basis.len()));
        assert_eq!(count(&network), (1u32 << (size - basis.len())).into());
    }
}

#[test]
fn a_long_chain_of_latches_is_counted() {
    assert_eq!(count(&chain_of_latches(30_000)), 30_001u32.into());
}

#[test]
fn counts_and_shares_outgrow_floats() {
    let network = network_of(
        (0..1100)
            .map(copy)
            .chain([rule_of(&[0, 1], |row| row == 3)]),
    );
    let total = count(&network);
    assert_eq!(total, BigUint::from(1u32) << 1100);
    let counts = counts_by_node(&network, &Pins::new(), &total, &Budget::unlimited()).unwrap();
    assert_eq!(
        [share(&counts[0], &total), share(&counts[1100], &total)],
        [0.5, 0.25]
    );
}

#[test]
fn an_interruption_ends_the_list() {
    let (network, none) = (&network_of([copy(0)]), &Pins::new());
    assert_eq!(
        fixed_points(network, none, &Subspace::new(), &cancelled()).collect::<Vec<_>>(),
        [Err(Interrupted)]
    );
    assert_eq!(
        count_fixed_points(network, none, &Subspace::new(), &cancelled()),
        Err(Interrupted)
    );
}
