use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;
use crate::completeness::Completeness;
use crate::dynamics::attractors::attractors_walking_up_to;
use crate::dynamics::{AttractorOptions, Starts, attractors};
use crate::network::testing::{random_network, random_pins};

const ALL: AttractorOptions = AttractorOptions {
    limit: usize::MAX,
    samples: 0,
    seed: 1,
};

/// Each cycle, from its least state, with the size of its basin.
fn naive_basins(network: &Network, pins: &Pins) -> BTreeMap<Vec<State>, u64> {
    let network = network.pinned(pins);
    let mut basins = BTreeMap::new();
    for mut state in all_states(network.len()).filter(|state| has(state, pins)) {
        let mut path = Vec::new();
        while !path.contains(&state) {
            path.push(state.clone());
            state = network.step(&state);
        }
        let mut cycle: Vec<State> = path
            .into_iter()
            .skip_while(|earlier| *earlier != state)
            .collect();
        let least = (0..cycle.len()).min_by_key(|&place| &cycle[place]).unwrap();
        cycle.rotate_left(least);
        *basins.entry(cycle).or_default() += 1;
    }
    basins
}

#[test]
fn walking_and_sat_agree_with_brute_force() {
    let (mut rng, budget) = (Rng::with_seed(1), &Budget::unlimited());
    for round in 0..600 {
        let network = &random_network(&mut rng, 1 + round % 11, 1 + round % 5);
        let pins = &random_pins(&mut rng, network, 2);
        let expected = naive_basins(network, pins);

        let walked = attractors(network, pins, ALL, budget);
        let Starts::All { count, ignored } = walked.starts else {
            panic!("sampled")
        };
        assert_eq!(
            (count << ignored, walked.completeness),
            (expected.values().sum(), Completeness::Complete)
        );
        assert!(walked.found.is_sorted_by_key(|attractor| !attractor.basin));
        let basins = walked
            .found
            .into_iter()
            .map(|attractor| (attractor.states, attractor.basin << ignored));
        assert_eq!(sorted(basins), sorted(expected.clone()));

        for nodes in [0, 20] {
            for (limit, cut) in [
                (expected.len(), Completeness::Complete),
                (expected.len() - 1, Completeness::Limit),
            ] {
                let options = AttractorOptions {
                    limit,
                    samples: round as u64 % 3,
                    ..ALL
                };
                let result = attractors_walking_up_to(nodes, network, pins, options, budget);
                let cycles: BTreeMap<_, _> = result
                    .found
                    .into_iter()
                    .map(|found| (found.states, ()))
                    .collect();
                assert_eq!((cycles.len(), result.completeness), (limit, cut));
                assert!(cycles.keys().all(|cycle| expected.contains_key(cycle)));
            }
        }
    }
}

#[test]
fn sampled_basins_are_near_the_exact_ones() {
    let (mut rng, budget, pins) = (Rng::with_seed(2), &Budget::unlimited(), &Pins::new());
    let mut compared = 0;
    for _ in 0..20 {
        let network = &random_network(&mut rng, 18, 6);
        let exact = attractors(network, pins, ALL, budget);
        let sampled = attractors_walking_up_to(
            0,
            network,
            pins,
            AttractorOptions {
                samples: 4000,
                ..ALL
            },
            budget,
        );
        assert_eq!(sampled.found.len(), exact.found.len());
        compared += usize::from(sampled.starts == Starts::Sampled { count: 4000 });
        for attractor in &exact.found {
            let twin = sampled
                .found
                .iter()
                .find(|other| other.states == attractor.states)
                .unwrap();
            let shares = [
                (twin.basin, sampled.starts),
                (attractor.basin, exact.starts),
            ];
            let [estimate, share] =
                shares.map(|(basin, starts)| basin as f64 / starts.count() as f64);
            assert!((estimate - share).abs() < 0.035);
        }
    }
    assert!(compared > 10);
}

#[test]
fn a_cycle_too_long_to_hold_is_reported_and_fixed_points_are_still_found() {
    // A shift register with the primitive polynomial x^23 + x^18 + 1 runs through all states but zero.
    let network = network_of(
        [rule_of(&[22, 17], |row| row == 1 || row == 2)]
            .into_iter()
            .chain((0..22).map(copy)),
    );
    let result = attractors(
        &network,
        &Pins::new(),
        AttractorOptions { samples: 10, ..ALL },
        &Budget::unlimited(),
    );
    assert_eq!(
        (result.found.len(), result.completeness),
        (1, Completeness::Size)
    );
    assert_eq!(
        attractors(&network, &Pins::new(), ALL, &cancelled()).completeness,
        Completeness::Time
    );
}

#[test]
fn an_interrupted_sampling_is_not_passed_off_as_the_limit() {
    let network = network_of((0..30).map(copy));
    let options = AttractorOptions {
        limit: 1,
        samples: 1000,
        seed: 1,
    };
    // The first batch of 64 starts already finds more attractors than the limit.
    let user = Budget::unlimited();
    let budget = user.clone().with_listener(move |progress| {
        if progress.contains("128 starts") {
            user.cancel();
        }
    });
    let result = attractors(&network, &Pins::new(), options, &budget);
    assert_eq!(result.starts, Starts::Sampled { count: 128 });
    assert_eq!(result.completeness, Completeness::Time);
}
