use std::collections::BTreeSet;

use fastrand::Rng;

use super::screen::Screen;
use super::*;
use crate::budget::Budget;
use crate::dynamics::Scheme;
use crate::logic::Function;
use crate::network::testing::{all_states, random_network, random_pins};
use crate::network::{Names, Network, NodeId, Pins, Rule};

const NO_PINS: &Pins = &Pins::new();

fn estimate(network: &Network, pins: &Pins, settings: &MeanField) -> Estimate {
    let estimate = settings.estimate(network, pins, &Budget::unlimited());
    estimate.unwrap()
}

/// The ranking with no pins in force and the default mean field.
fn default_ranking(network: &Network, options: &RankOptions) -> Ranking {
    let settings = MeanField::default();
    rank(network, NO_PINS, &settings, options, &Budget::unlimited()).unwrap()
}

fn regular_network(size: usize) -> Network {
    let family = Family {
        size,
        in_degree: 3,
        bias: 0.5,
    };
    family.generate(1).unwrap()
}

fn random_settings(rng: &mut Rng, network: &Network) -> MeanField {
    let schemes = [
        Scheme::Synchronous,
        Scheme::FixedOrder,
        Scheme::RandomOrder,
        Scheme::RandomNodes,
        Scheme::Asynchronous,
        Scheme::Block(vec![vec!["n3".into(), "n1".into()], vec!["n0".into()]]),
    ];
    let every_other_node = network.nodes().step_by(2);
    MeanField {
        initial: every_other_node.map(|node| (node, rng.f64())).collect(),
        steps: rng.usize(..7),
        scheme: rng.choice(schemes).unwrap(),
        seed: rng.u64(..),
        draws: 3,
    }
}

/// Eq. 2 as it is printed: the sum of the probabilities of the rows on which the rule is true.
fn sum_over_rows(rule: &Rule, state: &[f64]) -> f64 {
    let mut sum = 0.0;
    for row in all_states(rule.regulators.len()) {
        if !rule.function.evaluate(|variable| row[variable]) {
            continue;
        }
        let mut product = 1.0;
        for (regulator, is_on) in rule.regulators.iter().zip(row) {
            let on = state[regulator.index()];
            product *= if is_on { on } else { 1.0 - on };
        }
        sum += product;
    }
    sum
}

/// By node, the probability at the last step, from [`sum_over_rows`] along each drawn schedule.
fn naive_mean_field(network: &Network, pins: &Pins, settings: &MeanField) -> Vec<f64> {
    let pinned = network.pinned(pins);
    let first_schedule = settings.scheme.schedule(network, settings.seed).unwrap();
    let mut seeds = Rng::with_seed(settings.seed);
    let mut means = vec![0.0; network.len()];
    for _ in 0..settings.draws {
        let mut schedule = first_schedule.clone();
        let mut rng = seeds.fork();
        let mut state = settings.initial_probabilities(network);
        for (node, &value) in pins {
            state[node.index()] = f64::from(value);
        }
        for _ in 0..settings.steps {
            schedule.draw(&mut rng);
            for block in schedule.blocks() {
                let before = state.clone();
                for &node in block {
                    state[node.index()] = sum_over_rows(pinned.rule(node), &before);
                }
            }
        }
        for (mean, probability) in means.iter_mut().zip(state) {
            *mean += probability / settings.draws as f64;
        }
    }
    means
}

#[test]
fn the_mean_field_is_the_sum_over_rows_along_the_schedule() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let network = random_network(&mut rng, 10, 5);
        let pins = random_pins(&mut rng, &network, 2);
        let settings = random_settings(&mut rng, &network);
        let estimate = estimate(&network, &pins, &settings);
        let expected = naive_mean_field(&network, &pins, &settings);
        let mut expected_entropy = 0.0;
        for (node, probability) in network.nodes().zip(expected) {
            assert!((estimate.probability(node) - probability).abs() < 1e-11);
            expected_entropy += binary_entropy(probability.clamp(0.0, 1.0)) / 10.0;
        }
        assert!((estimate.entropy() - expected_entropy).abs() < 1e-10);
    }
}

#[test]
fn lanes_agree_with_one_run_per_set() {
    let mut rng = Rng::with_seed(2);
    let budget = Budget::unlimited();
    let readout = NodeId::new(5);
    for _ in 0..60 {
        let network = random_network(&mut rng, 30, 3);
        let pins = random_pins(&mut rng, &network, 4);
        let settings = random_settings(&mut rng, &network);
        // This many sets fill more than one batch of either kind of lanes.
        let mut sets: Vec<Vec<Pin>> = Vec::new();
        for _ in 0..70 {
            let mut set = random_pins(&mut rng, &network, 3);
            set.retain(|node, _| !pins.contains_key(node));
            sets.push(set.into_iter().collect());
        }

        let screen = Screen::new(&network, &settings).unwrap();
        let pinned_screen = screen.with_pins(&pins);
        let entropies = pinned_screen.entropy_baseline(&budget).unwrap();
        let in_lanes = entropies.estimate_each(&sets, &[readout], &budget).unwrap();
        let forcing = pinned_screen.forcing_baseline(&budget).unwrap();
        let unforced_counts = forcing.count_unforced(&sets, &budget).unwrap();

        for (index, set) in sets.into_iter().enumerate() {
            let mut all_pins = pins.clone();
            all_pins.extend(set);
            let alone = estimate(&network, &all_pins, &settings);
            assert!((in_lanes[index].entropy - alone.entropy()).abs() < 1e-13);
            assert!((in_lanes[index].readouts[0] - alone.probability(readout)).abs() < 1e-13);
            let forced = screen.forced_values(&all_pins, &budget).unwrap();
            let unforced = forced.iter().filter(|value| value.is_none());
            assert_eq!(unforced_counts[index], unforced.count());
        }
    }
}

#[test]
fn a_probability_that_rounds_to_zero_is_not_forced() {
    let a_and_b = Rule::new(
        [NodeId::new(0), NodeId::new(1)],
        Function::from_table(2, |row| row == 0b11),
    );
    let network = Network::new(Names::from_iter(["A".into(), "B".into()]), vec![a_and_b; 2]);
    let settings = MeanField {
        steps: 12,
        ..MeanField::default()
    };
    let estimate = estimate(&network, NO_PINS, &settings);
    assert_eq!(estimate.entropy(), 0.0);
    assert_eq!(estimate.forced, [None, None]);
}

#[test]
fn the_first_step_has_only_sampling_error() {
    let network = regular_network(400);
    let settings = MeanField::default();
    let estimate = estimate(&network, NO_PINS, &settings);
    let comparison = settings.compare(&network, NO_PINS, &estimate, 100, &Budget::unlimited());
    let Comparison {
        error, baseline, ..
    } = comparison.unwrap();
    assert!((baseline[0] - 0.25 * 100.0 / 99.0).abs() < 0.002);
    let sampling_error = baseline[1] / 100.0;
    assert!((error[1] / sampling_error - 1.0).abs() < 0.3);
    assert!(error[10] > 2.0 * error[1] && error[10] < baseline[10]);
}

/// Checks a ranking of all sets of up to three pins. `score` is what the effect is the rise of.
fn check_ranking(readouts: Vec<(NodeId, f64)>, score: impl Fn(&Estimate) -> f64) {
    let network = random_network(&mut Rng::with_seed(3), 6, 3);
    let mut options = RankOptions {
        size: 3,
        readouts,
        limit: usize::MAX,
        ..RankOptions::best_pin(&network, NO_PINS)
    };
    let ranking = default_ranking(&network, &options);

    let distinct: BTreeSet<&Pins> = ranking.sets.iter().map(|set| &set.pins).collect();
    assert_eq!(ranking.tried, 6 * 2 + 15 * 4 + 20 * 8);
    assert_eq!(distinct.len(), ranking.tried);

    let settings = MeanField::default();
    let before = score(&estimate(&network, NO_PINS, &settings));
    for set in &ranking.sets {
        let after = score(&estimate(&network, &set.pins, &settings));
        assert!((after - before - set.effect).abs() < 1e-12);
    }
    for pair in ranking.sets.windows(2) {
        assert!(pair[0].effect > pair[1].effect - 2e-12);
    }

    options.limit = 5;
    assert_eq!(default_ranking(&network, &options).sets, ranking.sets[..5]);
}

#[test]
fn a_ranking_by_entropy_holds_every_set_once_and_in_order() {
    check_ranking(Vec::new(), |estimate| -estimate.entropy());
}

#[test]
fn a_ranking_by_readouts_holds_every_set_once_and_in_order() {
    let wanted_on = NodeId::new(0);
    let wanted_off = NodeId::new(1);
    let readouts = vec![(wanted_on, 0.5), (wanted_off, -0.5)];
    check_ranking(readouts, |estimate| {
        (estimate.probability(wanted_on) - estimate.probability(wanted_off)) / 2.0
    });
}

#[test]
fn rankings_do_not_depend_on_the_number_of_threads() {
    let network = regular_network(600);
    let options = RankOptions {
        limit: usize::MAX,
        ..RankOptions::best_pin(&network, NO_PINS)
    };
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.unwrap()
            .install(|| default_ranking(&network, &options))
    };
    assert_eq!(with_threads(1), with_threads(3));
}

#[test]
fn too_many_steps_are_refused() {
    let network = random_network(&mut Rng::with_seed(1), 5, 2);
    let settings = MeanField {
        steps: usize::MAX,
        ..MeanField::default()
    };
    let estimate = settings.estimate(&network, NO_PINS, &Budget::unlimited());
    assert_eq!(estimate, Err(MeanFieldError::TooLarge));
}
