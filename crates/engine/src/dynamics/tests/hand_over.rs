//! No result is lost or repeated, wherever CaDiCaL takes over from the small solver.

use super::*;
use crate::dynamics::comparison::{Listing, Method, list};
use crate::dynamics::fixed_points::FixedPointSearch;
use crate::network::testing::random_network;

/// With 0 CaDiCaL finds every result, and with the others the two solvers alternate.
const METHODS: [Method; 4] = [
    Method::HandOverAfter(0),
    Method::HandOverAfter(1),
    Method::HandOverAfter(3),
    Method::Cadical,
];

fn all_results(network: &Network, listing: Listing, method: Method) -> Vec<PartialState> {
    list(network, listing, method, usize::MAX, &Budget::unlimited()).unwrap()
}

#[test]
fn every_method_agrees_with_brute_force() {
    let mut rng = Rng::with_seed(1);
    for round in 0..300 {
        let network = random_network(&mut rng, 1 + round % 10, 1 + round % 7);
        let trap_spaces = naive_minimal_trap_spaces(&network);
        let mut fixed_points = trap_spaces.clone();
        fixed_points.retain(|space| !space.contains(&None));
        for method in METHODS {
            assert_eq!(
                sorted(all_results(&network, Listing::FixedPoints, method)),
                fixed_points
            );
            assert_eq!(
                sorted(all_results(&network, Listing::TrapSpaces, method)),
                trap_spaces
            );
        }
    }
}

#[test]
fn every_method_agrees_where_the_solvers_alternate_deep_in_a_listing() {
    let mut rng = Rng::with_seed(2);
    let mut reordered = 0;
    for _ in 0..25 {
        let network = random_network(&mut rng, 30, 5);
        for listing in [Listing::FixedPoints, Listing::TrapSpaces] {
            let alone = all_results(&network, listing, Method::SMALL_SOLVER);
            for method in METHODS {
                let results = all_results(&network, listing, method);
                if method == Method::HandOverAfter(3) && results != alone {
                    reordered += 1;
                }
                assert_eq!(sorted(results), sorted(alone.clone()));
            }
        }
    }
    // Another order shows that CaDiCaL did take over.
    assert!(reordered > 10);
}

#[test]
fn cadical_goes_on_after_the_small_solver_has_forgotten_clauses() {
    let mut rng = Rng::with_seed(3);
    for size in [37] {
        let (network, count) = parity_network(&mut rng, size);
        for method in [Method::SMALL_SOLVER, Method::HandOverAfter(2500)] {
            let mut states = sorted(all_results(&network, Listing::FixedPoints, method));
            assert_eq!(states.len(), count);
            states.dedup();
            assert_eq!(states.len(), count);
        }
    }
}

#[test]
fn clauses_that_are_added_later_reach_cadical() {
    let mut rng = Rng::with_seed(4);
    for round in 0..300 {
        let network = random_network(&mut rng, 10, 5);
        let pins = random_pins(&mut rng, &network, 2);
        let search = FixedPointSearch::new(&network, &pins, &Subspace::new(), round % 2);
        let expected = naive_common_values(&naive_fixed_points(&network, &pins));
        assert_eq!(search.common_values(&Budget::unlimited()), Ok(expected));
    }
}
