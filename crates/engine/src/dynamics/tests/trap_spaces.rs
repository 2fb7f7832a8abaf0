use super::*;
use crate::dynamics::minimal_trap_spaces;
use crate::network::testing::random_network;

#[test]
fn minimal_trap_spaces_agree_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    let mut with_free_nodes = 0;
    for round in 0..2500 {
        let network = random_network(&mut rng, 1 + round % 10, 1 + round % 7);
        let pins = random_pins(&mut rng, &network, 2);
        let expected = naive_minimal_trap_spaces(&network.pinned(&pins));
        let listed = minimal_trap_spaces(&network, &pins, &Budget::unlimited());
        assert_eq!(sorted(listed.map(Result::unwrap)), expected);
        with_free_nodes += expected
            .iter()
            .filter(|space| space.contains(&None))
            .count();
    }
    assert!(with_free_nodes > 1000);
}

#[test]
fn larger_spaces_follow_more_fixed_points_than_are_kept() {
    // Eight inputs, and a node that oscillates while the first is on.
    let mut rules: Vec<Rule> = (0..8).map(copy).collect();
    rules.push(rule_of(&[0, 8], |row| row == 0b01));
    let network = network_of(rules);
    let listed = minimal_trap_spaces(&network, &Pins::new(), &Budget::unlimited());
    assert_eq!(
        sorted(listed.map(Result::unwrap)),
        naive_minimal_trap_spaces(&network)
    );
}
