use fastrand::Rng;

use super::*;
use crate::budget::Budget;
use crate::dynamics::{Scheme, SchemeError, Simulation};
use crate::network::testing::{random_network, random_pins};

#[test]
fn deterministic_schemes_agree_with_one_run_at_a_time() {
    let mut rng = Rng::with_seed(1);
    for (seed, scheme) in (0..90).zip(["sync", "fixed-order", "block:n3+n1/n0"].iter().cycle()) {
        let network = random_network(&mut rng, 8, 3);
        let pins = random_pins(&mut rng, &network, 2);
        let schedule = scheme
            .parse::<Scheme>()
            .unwrap()
            .schedule(&network, seed)
            .unwrap();
        let mut state: State = network.nodes().map(|_| rng.bool()).collect();
        let initial: Vec<f64> = state.iter().map(|&on| on.into()).collect();
        pins.iter()
            .for_each(|(node, &value)| state[node.index()] = value);
        let (network, pins, schedule) = (&network, &pins, &schedule);
        let runs = Simulation {
            network,
            pins,
            release_after: Some(3),
            initial: &initial,
            schedule,
            runs: 70,
            seed,
        };
        for (step, counts) in runs
            .counts(6, &Budget::unlimited())
            .unwrap()
            .into_iter()
            .enumerate()
        {
            assert_eq!(
                counts,
                state
                    .iter()
                    .map(|&on| 70 * u32::from(on))
                    .collect::<Vec<_>>()
            );
            for block in schedule.blocks() {
                let next = if step < 3 {
                    network.pinned(pins).step(&state)
                } else {
                    network.step(&state)
                };
                block
                    .iter()
                    .for_each(|node| state[node.index()] = next[node.index()]);
            }
        }
    }
}

#[test]
fn each_run_draws_its_own_schedule_and_start() {
    let network = network_of([Rule::constant(true), copy(0), copy(2)]);
    let after_one_step = [
        (Scheme::Asynchronous, [1.0 / 3.0, 0.0, 0.2]),
        (Scheme::RandomOrder, [1.0, 0.5, 0.2]),
        (Scheme::RandomNodes, [19.0 / 27.0, 7.0 / 27.0, 0.2]),
    ];
    for (scheme, expected) in after_one_step {
        let (network, pins, schedule) = (
            &network,
            &Pins::new(),
            &scheme.schedule(&network, 0).unwrap(),
        );
        for (runs, tolerance) in [(64, 0.19), (400_000, 0.005)] {
            let initial = &[0.0, 0.0, 0.2];
            let simulation = Simulation {
                network,
                pins,
                release_after: None,
                initial,
                schedule,
                runs,
                seed: 1,
            };
            let counts = simulation.counts(1, &Budget::unlimited()).unwrap();
            assert_eq!(simulation.counts(1, &Budget::unlimited()).unwrap(), counts);
            for (&count, share) in counts[1].iter().zip(expected) {
                assert!(
                    (f64::from(count) / runs as f64 - share).abs() < tolerance,
                    "{scheme}: {counts:?}"
                );
            }
        }
    }
}

#[test]
fn schemes_read_back_and_bad_ones_are_refused() {
    for text in [
        "synchronous",
        "asynchronous",
        "fixed-order",
        "random-order",
        "random-nodes",
        "block:A+B/C",
    ] {
        assert_eq!(text.parse::<Scheme>().unwrap().to_string(), text);
    }
    let schedule = |text: &str| {
        text.parse::<Scheme>()?
            .schedule(&network_of([copy(0), copy(1), copy(2)]), 0)
    };
    assert_eq!(
        schedule("block:n0//n1"),
        Err(SchemeError::Unknown("block:n0//n1".into()))
    );
    assert_eq!(
        schedule("block:n0/n7"),
        Err(SchemeError::NoSuchNode("n7".into()))
    );
    assert_eq!(
        schedule("block:n0/n0"),
        Err(SchemeError::Repeated("n0".into()))
    );
    let [n0, n1, n2] = [0, 1, 2].map(NodeId::new);
    assert_eq!(
        schedule("block:n1").unwrap().blocks().collect::<Vec<_>>(),
        [&[n1][..], &[n0, n2]]
    );
}
