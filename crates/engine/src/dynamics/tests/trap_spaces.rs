use fastrand::Rng;

use super::*;
use crate::dynamics::minimal_trap_spaces;
use crate::network::PartialState;
use crate::network::testing::{random_network, random_pins};

/// The least trap space around a state.
fn closure(network: &Network, state: State) -> PartialState {
    let mut space: PartialState = state.into_iter().map(Some).collect();
    let leaks = |space: &PartialState, index: usize| {
        space[index].is_some() && network.rules()[index].evaluate_partial(space) != space[index]
    };
    while let Some(index) = (0..space.len()).find(|&index| leaks(&space, index)) {
        space[index] = None;
    }
    space
}

#[test]
fn agrees_with_the_least_closures_of_all_states() {
    let mut rng = Rng::with_seed(1);
    let mut with_free_nodes = 0;
    for round in 0..2500 {
        let network = random_network(&mut rng, 1 + round % 10, 1 + round % 7);
        let pins = random_pins(&mut rng, &network, 2);
        let pinned = network.pinned(&pins);
        let mut closures = sorted(all_states(network.len()).map(|state| closure(&pinned, state)));
        closures.dedup();
        let contains = |outer: &PartialState, inner: &PartialState| {
            outer.iter().zip(inner).all(|(a, b)| a.is_none() || a == b)
        };
        let is_minimal = |space: &&PartialState| {
            closures
                .iter()
                .all(|other| other == *space || !contains(space, other))
        };
        let expected: Vec<PartialState> = closures.iter().filter(is_minimal).cloned().collect();
        assert_eq!(
            sorted(minimal_trap_spaces(&network, &pins, &Budget::unlimited()).map(Result::unwrap)),
            expected
        );
        with_free_nodes += expected
            .iter()
            .filter(|space| space.contains(&None))
            .count();
    }
    assert!(with_free_nodes > 1000);
}
