use fastrand::Rng;

use super::screen::Screen;
use super::*;
use crate::budget::Budget;
use crate::dynamics::Scheme;
use crate::network::testing::{all_states, random_network, random_pins};
use crate::network::{Network, NodeId, Pins, Rule};

fn random_settings(rng: &mut Rng, network: &Network) -> MeanField {
    let blocks = Scheme::Block(vec![vec!["n3".into(), "n1".into()], vec!["n0".into()]]);
    let schemes = [
        Scheme::Synchronous,
        Scheme::FixedOrder,
        Scheme::RandomOrder,
        Scheme::RandomNodes,
        Scheme::Asynchronous,
        blocks,
    ];
    let initial = network
        .nodes()
        .step_by(2)
        .map(|node| (node, rng.f64()))
        .collect();
    MeanField {
        steps: rng.usize(..7),
        scheme: rng.choice(schemes).unwrap(),
        seed: rng.u64(..),
        draws: 3,
        initial,
    }
}

/// Eq. 2 as it is printed.
fn sum_over_rows(rule: &Rule, state: &[f64]) -> f64 {
    let chance = |(node, &on): (&NodeId, &bool)| {
        if on {
            state[node.index()]
        } else {
            1.0 - state[node.index()]
        }
    };
    let rows = all_states(rule.regulators.len())
        .filter(|row| rule.function.evaluate(|variable| row[variable]));
    rows.map(|row| {
        rule.regulators
            .iter()
            .zip(&row)
            .map(chance)
            .product::<f64>()
    })
    .sum()
}

#[test]
fn the_mean_field_is_the_sum_over_rows_along_the_schedule() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let network = random_network(&mut rng, 10, 5);
        let (pins, settings) = (
            random_pins(&mut rng, &network, 2),
            random_settings(&mut rng, &network),
        );
        let schedule = settings.scheme.schedule(&network, settings.seed).unwrap();
        let draws = if schedule.is_random() {
            settings.draws
        } else {
            1
        };
        let (mut seeds, mut expected) = (Rng::with_seed(settings.seed), vec![0.0; network.len()]);
        let pinned = network.pinned(&pins);
        for _ in 0..draws {
            let (mut schedule, mut rng, mut state) =
                (schedule.clone(), seeds.fork(), settings.start(&network));
            pins.iter()
                .for_each(|(node, &value)| state[node.index()] = f64::from(u8::from(value)));
            for _ in 0..settings.steps {
                schedule.draw(&mut rng);
                for block in schedule.blocks() {
                    let before = state.clone();
                    block.iter().for_each(|&node| {
                        state[node.index()] = sum_over_rows(pinned.rule(node), &before)
                    });
                }
            }
            expected
                .iter_mut()
                .zip(state)
                .for_each(|(mean, value)| *mean += value / draws as f64);
        }
        let estimate = settings
            .estimate(&network, &pins, &Budget::unlimited())
            .unwrap();
        assert!(
            network
                .nodes()
                .all(|node| (estimate.probability(node) - expected[node.index()]).abs() < 1e-11)
        );
        let entropy = expected
            .iter()
            .map(|p| binary_entropy(p.clamp(0.0, 1.0)))
            .sum::<f64>()
            / 10.0;
        assert!((estimate.entropy() - entropy).abs() < 1e-10);
    }
}

#[test]
fn lanes_agree_with_one_run_per_set() {
    let (mut rng, budget) = (Rng::with_seed(2), Budget::unlimited());
    for _ in 0..60 {
        let network = random_network(&mut rng, 30, 3);
        let (pins, settings) = (
            random_pins(&mut rng, &network, 4),
            random_settings(&mut rng, &network),
        );
        let mut sets: Vec<Vec<Pin>> = (0..70)
            .map(|_| random_pins(&mut rng, &network, 3).into_iter().collect())
            .collect();
        sets.iter_mut()
            .for_each(|set| set.retain(|(node, _)| !pins.contains_key(node)));
        let screen = Screen::new(&network, &settings).unwrap();
        let readout = NodeId::new(5);
        let outcomes = screen
            .under(&pins)
            .entropies(&budget)
            .unwrap()
            .outcomes(&sets, &[readout], &budget)
            .unwrap();
        let unforced = screen
            .under(&pins)
            .forcing(&budget)
            .unwrap()
            .unforced(&sets, &budget)
            .unwrap();
        for ((set, outcome), unforced) in sets.iter().zip(outcomes).zip(unforced) {
            let all: Pins = pins
                .clone()
                .into_iter()
                .chain(set.iter().copied())
                .collect();
            let estimate = settings.estimate(&network, &all, &budget).unwrap();
            assert!((outcome.entropy - estimate.entropy()).abs() < 1e-13);
            assert!((outcome.readouts[0] - estimate.probability(readout)).abs() < 1e-13);
            assert_eq!(
                unforced,
                screen
                    .forced(&all, &budget)
                    .unwrap()
                    .iter()
                    .filter(|v| v.is_none())
                    .count()
            );
        }
    }
}

#[test]
fn a_probability_that_rounds_to_zero_is_not_forced() {
    let both = Rule::new(
        [0, 1].map(NodeId::new),
        crate::logic::Function::from_table(2, |row| row == 3),
    );
    let network = Network::new(
        crate::network::Names::from_iter(["A".into(), "B".into()]),
        vec![both; 2],
    );
    let settings = MeanField {
        steps: 12,
        ..MeanField::default()
    };
    let estimate = settings
        .estimate(&network, &Pins::new(), &Budget::unlimited())
        .unwrap();
    assert_eq!((estimate.entropy(), estimate.forced), (0.0, vec![None; 2]));
}

#[test]
fn the_first_step_has_only_sampling_error() {
    let network = Family {
        size: 400,
        in_degree: 3,
        bias: 0.5,
    }
    .generate(1)
    .unwrap();
    let (settings, pins, budget) = (MeanField::default(), Pins::new(), Budget::unlimited());
    let estimate = settings.estimate(&network, &pins, &budget).unwrap();
    let Comparison {
        error, baseline, ..
    } = settings
        .compare(&network, &pins, &estimate, 100, &budget)
        .unwrap();
    assert!((baseline[0] - 0.25 * 100.0 / 99.0).abs() < 0.002);
    assert!((error[1] / (baseline[1] / 100.0) - 1.0).abs() < 0.3);
    assert!(error[10] > 2.0 * error[1] && error[10] < baseline[10]);
}

#[test]
fn a_ranking_holds_every_set_once_and_in_order() {
    let (mut rng, budget) = (Rng::with_seed(3), Budget::unlimited());
    for readouts in [
        Pins::new(),
        Pins::from([(NodeId::new(0), true), (NodeId::new(1), false)]),
    ] {
        let network = random_network(&mut rng, 6, 3);
        let (settings, pins) = (MeanField::default(), Pins::new());
        let options = RankOptions {
            size: 3,
            readouts,
            limit: usize::MAX,
            ..RankOptions::best_pin(&network, &pins)
        };
        let ranking = rank(&network, &pins, &settings, &options, &budget).unwrap();
        let distinct: std::collections::BTreeSet<&Pins> =
            ranking.sets.iter().map(|set| &set.pins).collect();
        assert_eq!(
            [ranking.tried, distinct.len()],
            [6 * 2 + 15 * 4 + 20 * 8; 2]
        );
        let score = |pins: &Pins| {
            let estimate = settings.estimate(&network, pins, &budget).unwrap();
            let [on, off] = [0, 1].map(|node| estimate.probability(NodeId::new(node)));
            if options.readouts.is_empty() {
                -estimate.entropy()
            } else {
                (on - off) / 2.0
            }
        };
        assert!(
            ranking
                .sets
                .iter()
                .all(|set| (score(&set.pins) - score(&pins) - set.effect).abs() < 1e-12)
        );
        assert!(
            ranking
                .sets
                .is_sorted_by(|a, b| a.effect > b.effect - 2e-12)
        );
        let top = rank(
            &network,
            &pins,
            &settings,
            &RankOptions {
                limit: 5,
                ..options.clone()
            },
            &budget,
        )
        .unwrap();
        assert_eq!(top.sets, ranking.sets[..5]);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let network = Family {
        size: 600,
        in_degree: 3,
        bias: 0.5,
    }
    .generate(1)
    .unwrap();
    let options = RankOptions {
        limit: usize::MAX,
        ..RankOptions::best_pin(&network, &Pins::new())
    };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            rank(
                &network,
                &Pins::new(),
                &MeanField::default(),
                &options,
                &Budget::unlimited(),
            )
            .unwrap()
        })
    });
    assert_eq!(one, three);
}

#[test]
fn too_many_steps_are_refused() {
    let network = random_network(&mut Rng::with_seed(1), 5, 2);
    let settings = MeanField {
        steps: usize::MAX,
        ..MeanField::default()
    };
    assert_eq!(
        settings.estimate(&network, &Pins::new(), &Budget::unlimited()),
        Err(MeanFieldError::TooLarge)
    );
}
