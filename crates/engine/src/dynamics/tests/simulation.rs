use super::*;
use crate::dynamics::{Schedule, Scheme, SchemeError, Simulation};
use crate::network::testing::random_network;

fn schedule(scheme: &str, network: &Network, seed: u64) -> Result<Schedule, SchemeError> {
    scheme.parse::<Scheme>()?.schedule(network, seed)
}

fn naive_step(network: &Network, schedule: &Schedule, state: &mut State) {
    for block in schedule.blocks() {
        let next = network.step(state);
        for node in block {
            state[node.index()] = next[node.index()];
        }
    }
}

#[test]
fn deterministic_schemes_agree_with_one_run_at_a_time() {
    const RUNS: u32 = 70;
    const RELEASE_AFTER: usize = 3;
    let schemes = ["sync", "fixed-order", "block:n3+n1/n0"];
    let mut rng = Rng::with_seed(1);
    for seed in 0..90 {
        let network = &random_network(&mut rng, 8, 3);
        let pins = &random_pins(&mut rng, network, 2);
        let schedule = &schedule(schemes[seed as usize % 3], network, seed).unwrap();
        let mut state: State = network.nodes().map(|_| rng.bool()).collect();
        let initial: Vec<f64> = state.iter().map(|&is_on| f64::from(is_on)).collect();
        let simulation = Simulation {
            network,
            pins,
            release_after: Some(RELEASE_AFTER),
            initial: &initial,
            schedule,
            runs: RUNS as usize,
            seed,
        };
        let counts = simulation.counts(6, &Budget::unlimited()).unwrap();
        assert_eq!(counts.len(), 7);

        for (node, &value) in pins {
            state[node.index()] = value;
        }
        for (step, counts) in counts.into_iter().enumerate() {
            let expected: Vec<u32> = state.iter().map(|&is_on| RUNS * u32::from(is_on)).collect();
            assert_eq!(counts, expected);
            if step < RELEASE_AFTER {
                naive_step(&network.pinned(pins), schedule, &mut state);
            } else {
                naive_step(network, schedule, &mut state);
            }
        }
    }
}

#[test]
fn each_run_draws_its_own_schedule_and_start() {
    let network = &network_of([Rule::constant(true), copy(0), copy(2)]);
    let shares_after_one_step = [
        ("asynchronous", [1.0 / 3.0, 0.0, 0.2]),
        ("random-order", [1.0, 0.5, 0.2]),
        ("random-nodes", [19.0 / 27.0, 7.0 / 27.0, 0.2]),
    ];
    for (scheme, expected) in shares_after_one_step {
        for (runs, tolerance) in [(64, 0.19), (400_000, 0.005)] {
            let simulation = Simulation {
                network,
                pins: &Pins::new(),
                release_after: None,
                initial: &[0.0, 0.0, 0.2],
                schedule: &schedule(scheme, network, 0).unwrap(),
                runs,
                seed: 1,
            };
            let counts = simulation.counts(1, &Budget::unlimited()).unwrap();
            assert_eq!(simulation.counts(1, &Budget::unlimited()).unwrap(), counts);
            for (&count, share) in counts[1].iter().zip(expected) {
                let error = (f64::from(count) / runs as f64 - share).abs();
                assert!(error < tolerance, "{scheme}: {counts:?}");
            }
        }
    }
}

#[test]
fn schemes_read_back() {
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
    assert_eq!("sync".parse(), Ok(Scheme::Synchronous));
    assert_eq!("async".parse(), Ok(Scheme::Asynchronous));
}

#[test]
fn blocks_name_each_node_at_most_once_and_the_others_come_last() {
    let network = &network_of([copy(0), copy(1), copy(2)]);
    let refused = [
        ("block:n0//n1", SchemeError::Unknown("block:n0//n1".into())),
        ("block:n0/n7", SchemeError::NoSuchNode("n7".into())),
        ("block:n0/n0", SchemeError::Repeated("n0".into())),
    ];
    for (scheme, error) in refused {
        assert_eq!(schedule(scheme, network, 0), Err(error));
    }
    let schedule = schedule("block:n1", network, 0).unwrap();
    let blocks: Vec<Vec<NodeId>> = schedule.blocks().map(<[NodeId]>::to_vec).collect();
    assert_eq!(
        blocks,
        [vec![NodeId::new(1)], vec![NodeId::new(0), NodeId::new(2)]]
    );
}
