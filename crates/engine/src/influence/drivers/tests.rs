use std::time::Duration;

use fastrand::Rng;

use super::problem::listed;
use super::*;
use crate::dynamics::Scheme;
use crate::influence::{Family, Pin};
use crate::logic::Function;
use crate::network::testing::{all_states, random_network, random_pins};
use crate::network::{Names, Rule};

fn forces(network: &Network, pins: &Pins, target: &Pins, rounds: usize) -> bool {
    let values = network.percolate(pins, rounds).values;
    listed(target).all(|(node, value)| values[node.index()] == Some(value))
}

fn attracts(network: &Network, pins: &Pins, target: &Pins) -> bool {
    let pinned = network.pinned(pins);
    let mut states: Vec<State> = all_states(network.len()).collect();
    loop {
        let mut next: Vec<State> = states.iter().map(|state| pinned.step(state)).collect();
        next.sort_unstable();
        next.dedup();
        if next.len() == states.len() {
            return next
                .iter()
                .all(|state| listed(target).all(|(node, value)| state[node.index()] == value));
        }
        states = next;
    }
}

fn joined(first: &Pins, second: &Pins) -> Pins {
    listed(first).chain(listed(second)).collect()
}

/// Every best set, by trying all.
fn best_sets(
    network: &Network,
    in_force: &Pins,
    target: &Pins,
    options: &DriverOptions,
) -> Vec<Pins> {
    let kept: Pins = listed(in_force)
        .filter(|(node, value)| target.get(node) != Some(&!value))
        .collect();
    let mut sets = vec![Pins::new()];
    for node in network
        .nodes()
        .filter(|node| is_allowed(options.allowed.as_deref(), *node) && !kept.contains_key(node))
    {
        let values = [false, true]
            .into_iter()
            .filter(|&value| target.get(&node) != Some(&!value));
        let more = values.flat_map(|value| {
            sets.iter()
                .map(move |set| joined(set, &Pins::from([(node, value)])))
        });
        sets.extend(more.collect::<Vec<_>>());
    }
    let cost = |set: &Pins| {
        (
            set.keys().filter(|node| target.contains_key(node)).count(),
            set.len(),
        )
    };
    sets.sort_by_key(|set| (cost(set), set.clone()));
    let works = |set: &&Pins| match options.guarantee {
        Guarantee::Any => forces(network, &joined(&kept, set), target, usize::MAX),
        Guarantee::Sync => attracts(network, &joined(&kept, set), target),
    };
    let mut levels = sets
        .chunk_by(|a, b| cost(a) == cost(b))
        .map(|level| level.iter().filter(works).cloned().collect());
    levels
        .find(|level: &Vec<Pins>| !level.is_empty())
        .unwrap_or_default()
}

/// Some values, a whole state or a fixed point.
fn random_target(rng: &mut Rng, network: &Network) -> Pins {
    let whole = |state: State| network.nodes().zip(state).collect();
    match (
        rng.u32(..4),
        all_states(network.len()).find(|state| network.step(state) == *state),
    ) {
        (0, _) => whole(network.nodes().map(|_| rng.bool()).collect()),
        (1, Some(fixed)) => whole(fixed),
        _ => random_pins(rng, network, 4),
    }
}

fn check_against_brute_force(guarantee: Guarantee, size: usize, cases: usize) {
    let mut rng = Rng::with_seed(1);
    let (mut solved, mut obstructed) = (0, 0);
    for case in 0..cases {
        let network = random_network(&mut rng, size, 3);
        let (target, in_force) = (
            random_target(&mut rng, &network),
            random_pins(&mut rng, &network, 1),
        );
        let allowed = rng
            .bool()
            .then(|| network.nodes().map(|_| rng.u32(..3) > 0).collect());
        let solutions = if rng.bool() { 1 } else { usize::MAX };
        let options = DriverOptions {
            guarantee,
            allowed,
            solutions,
            ..DriverOptions::default()
        };
        let expected = best_sets(&network, &in_force, &target, &options);
        match drivers(
            &network,
            &in_force,
            &Goal::Values(target),
            &options,
            &Budget::unlimited(),
        ) {
            Ok(found) => {
                assert_eq!(
                    found.sets.len(),
                    expected.len().min(solutions),
                    "case {case}"
                );
                for set in &found.sets {
                    assert!(expected.contains(&set.pins), "case {case}");
                    assert!(
                        set.minimum && set.lower_bound == set.pins.len(),
                        "case {case}"
                    );
                    assert!(
                        attracts(&network, &joined(&set.kept, &set.pins), &set.state),
                        "case {case}"
                    );
                }
                solved += 1;
            }
            Err(error) => {
                assert!(
                    expected.is_empty() && matches!(error, DriverError::Obstructed(_)),
                    "case {case}"
                );
                obstructed += 1;
            }
        }
    }
    assert!(solved > cases / 2 && obstructed > cases / 20);
}

#[test]
fn forcing_sets_are_those_of_brute_force() {
    check_against_brute_force(Guarantee::Any, 7, 600);
}

#[test]
fn synchronous_sets_are_those_of_brute_force() {
    check_against_brute_force(Guarantee::Sync, 6, 300);
}

/// The search as the paper states it, one mean field per candidate.
fn naive_greedy(
    network: &Network,
    settings: &MeanField,
    target: Option<&Pins>,
) -> (Vec<Pin>, Pins) {
    let forced = |pins: &Pins| network.percolate(pins, settings.steps).values;
    let unforced = |pins: &Pins| forced(pins).iter().filter(|value| value.is_none()).count();
    let (mut pins, mut picks) = (Pins::new(), Vec::new());
    while unforced(&pins) > 0 {
        let with = |pin: Pin| joined(&pins, &Pins::from([pin]));
        let entropy = |pin| {
            settings
                .estimate(network, &with(pin), &Budget::unlimited())
                .unwrap()
                .entropy()
        };
        let mut candidates: Vec<Pin> = network
            .nodes()
            .flat_map(|node| [(node, true), (node, false)])
            .collect();
        candidates.retain(|(node, value)| {
            !pins.contains_key(node) && target.is_none_or(|to| to[node] == *value)
        });
        let lowest = candidates
            .iter()
            .map(|&pin| entropy(pin))
            .fold(f64::INFINITY, f64::min);
        candidates.retain(|&pin| entropy(pin) <= lowest + 1e-12);
        let best = candidates
            .into_iter()
            .min_by_key(|&pin| unforced(&with(pin)))
            .unwrap();
        picks.push(best);
        pins = with(best);
    }
    let state = forced(&pins);
    for node in network.nodes() {
        let rest: Pins = listed(&pins).filter(|pin| pin.0 != node).collect();
        if forced(&rest) == state {
            pins = rest;
        }
    }
    (picks, pins)
}

#[test]
fn the_greedy_search_picks_as_the_paper_does() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let network = random_network(&mut rng, 20, 3);
        let settings = MeanField {
            steps: rng.usize(..8),
            ..MeanField::default()
        };
        let options = DriverOptions {
            method: Method::Greedy(settings.clone()),
            ..DriverOptions::default()
        };
        let none = Pins::new();
        let fixed = fixed_points(&network, &none, &Default::default(), &Budget::unlimited()).next();
        let target: Option<Pins> = fixed
            .map(|state| network.nodes().zip(state.unwrap()).collect())
            .filter(|_| rng.bool());
        let goal = target.clone().map_or(Goal::Anywhere, Goal::Values);
        let set = &drivers(&network, &none, &goal, &options, &Budget::unlimited())
            .unwrap()
            .sets[0];
        let picks = set.picks.iter().map(|pick| pick.pin).collect();
        assert_eq!(
            (picks, set.pins.clone()),
            naive_greedy(&network, &settings, target.as_ref())
        );
        let state: State = set.state.values().copied().collect();
        assert_eq!(set.stays, network.step(&state) == state);
    }
}

#[test]
fn greedy_sets_work_under_every_scheme_and_restriction() {
    let mut rng = Rng::with_seed(3);
    let blocks = Scheme::Block(vec![vec!["n3".into(), "n1".into()], vec!["n0".into()]]);
    let mut solved = 0;
    for scheme in [
        Scheme::Synchronous,
        Scheme::FixedOrder,
        Scheme::RandomOrder,
        Scheme::RandomNodes,
        blocks,
    ] {
        for _ in 0..80 {
            let network = random_network(&mut rng, 8, 3);
            let settings = MeanField {
                scheme: scheme.clone(),
                steps: 3,
                draws: 4,
                ..MeanField::default()
            };
            let allowed = rng
                .bool()
                .then(|| network.nodes().map(|_| rng.u32(..4) > 0).collect());
            let options = DriverOptions {
                method: Method::Greedy(settings),
                allowed,
                ..DriverOptions::default()
            };
            let in_force = random_pins(&mut rng, &network, 1);
            let goal = if rng.bool() {
                Goal::Anywhere
            } else {
                Goal::Values(random_target(&mut rng, &network))
            };
            match (
                drivers(&network, &in_force, &goal, &options, &Budget::unlimited()),
                &goal,
            ) {
                (Ok(found), _) => {
                    let set = &found.sets[0];
                    assert!(forces(
                        &network,
                        &joined(&set.kept, &set.pins),
                        &joined(&set.state, &set.target),
                        usize::MAX
                    ));
                    assert!(
                        set.pins
                            .keys()
                            .all(|&node| is_allowed(options.allowed.as_deref(), node))
                    );
                    solved += 1;
                }
                (Err(DriverError::Obstructed(_)), Goal::Values(target)) => {
                    assert!(best_sets(&network, &in_force, target, &options).is_empty());
                }
                (Err(DriverError::GreedyFailed), Goal::Values(target)) => {
                    assert!(target.len() < network.len())
                }
                (Err(error), _) => panic!("{error}"),
            }
        }
    }
    assert!(solved > 250);
}

#[test]
fn with_no_time_a_set_still_works_and_is_not_called_minimum() {
    let network = Family {
        size: 200,
        in_degree: 4,
        bias: 0.5,
    }
    .generate(1)
    .unwrap();
    let whole = Goal::Values(
        network
            .nodes()
            .map(|node| (node, node.index() % 3 == 0))
            .collect(),
    );
    let greedy = Method::Greedy(MeanField::default());
    for (goal, method) in [
        (whole.clone(), Method::Exact),
        (whole, greedy.clone()),
        (Goal::Anywhere, greedy),
    ] {
        let options = DriverOptions {
            method,
            ..DriverOptions::default()
        };
        let spent = Budget::unlimited().within(Duration::ZERO);
        let set = &drivers(&network, &Pins::new(), &goal, &options, &spent)
            .unwrap()
            .sets[0];
        assert!(
            set.cut_short
                && !set.minimum
                && set.lower_bound <= set.pins.len()
                && set.pins.len() < 200
        );
        assert!(set.state.len() == 200 && forces(&network, &set.pins, &set.state, usize::MAX));
    }
}

#[test]
fn trimming_a_large_set_heeds_the_budget() {
    let network = Family {
        size: 300,
        in_degree: 3,
        bias: 0.5,
    }
    .generate(1)
    .unwrap();
    let target: Pins = network.nodes().map(|node| (node, false)).collect();
    let problem = Problem::new(&network, &Pins::new(), &target, None);
    let trimmed = |time| {
        closure::Closure::new(&problem, &[])
            .needed(&problem.candidates, &Budget::unlimited().within(time))
    };
    let (hasty, thorough) = (trimmed(Duration::ZERO), trimmed(Duration::MAX));
    assert!(
        problem.is_forced_by(&hasty)
            && problem.is_forced_by(&thorough)
            && thorough.len() < hasty.len()
    );
}

#[test]
fn each_fixed_point_gets_a_set_and_opposing_pins_are_set_aside() {
    let [a, b] = [0, 1].map(NodeId::new);
    let not = |node| Rule::new([node], Function::from_table(1, |row| row == 0));
    let network = Network::new(
        Names::from_iter(["A".into(), "B".into()]),
        vec![not(b), not(a)],
    );
    let run = |in_force: &Pins, goal, limit| {
        let options = DriverOptions {
            limit,
            ..DriverOptions::default()
        };
        drivers(&network, in_force, &goal, &options, &Budget::unlimited())
    };
    let (none, a_on) = (Pins::new(), Pins::from([(a, true)]));
    let all = run(&none, Goal::Anywhere, 2).unwrap();
    assert!(
        all.complete
            && all.sets.len() == 2
            && all.sets.iter().all(|set| set.pins.len() == 1 && set.stays)
    );
    assert!(!run(&none, Goal::Anywhere, 1).unwrap().complete);
    assert_eq!(run(&a_on, Goal::Anywhere, 2).unwrap().smallest().pins, none);
    let b_on = run(
        &a_on,
        Goal::Matching {
            values: Pins::from([(b, true)]),
            when: none.clone(),
        },
        2,
    )
    .unwrap();
    assert_eq!(
        (b_on.sets[0].pins.len(), &b_on.sets[0].set_aside),
        (1, &a_on)
    );
    let both = Goal::Matching {
        values: Pins::from([(b, true)]),
        when: a_on,
    };
    assert_eq!(run(&none, both, 2), Err(DriverError::NoFixedPoint));
}

#[test]
fn the_end_of_a_long_chain_needs_one_pin_upstream() {
    let names: Names = (0..20_000)
        .map(|index| format!("n{index}").into())
        .collect();
    let network = Network::new(
        names,
        (0..20_000usize)
            .map(|at| Rule::copy_of(NodeId::new(at.saturating_sub(1))))
            .collect(),
    );
    let end = Pins::from([(NodeId::new(19_999), true)]);
    let found = drivers(
        &network,
        &Pins::new(),
        &Goal::Values(end.clone()),
        &DriverOptions::default(),
        &Budget::unlimited(),
    );
    let set = &found.unwrap().sets[0];
    assert!(set.minimum && set.pins.len() == 1 && set.pins != end);
}

#[test]
fn explanations_name_causes_and_pins_that_suffice() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let network = random_network(&mut rng, 10, 4);
        let goal = Goal::Values(random_target(&mut rng, &network));
        let set = &drivers(
            &network,
            &Pins::new(),
            &goal,
            &DriverOptions::default(),
            &Budget::unlimited(),
        )
        .unwrap()
        .sets[0];
        let mut known = set.pins.clone();
        for round in set.rounds(&network) {
            for Forced {
                pin: (node, value),
                because,
                sources,
                has_more_sources,
            } in &round
            {
                assert!(listed(because).all(|(cause, value)| known.get(&cause) == Some(&value)));
                let causes: Vec<_> = network
                    .nodes()
                    .map(|node| because.get(&node).copied())
                    .collect();
                assert_eq!(network.rule(*node).evaluate_partial(&causes), Some(*value));
                let sources = sources.iter().copied().collect();
                assert!(
                    *has_more_sources
                        || forces(
                            &network,
                            &sources,
                            &Pins::from([(*node, *value)]),
                            usize::MAX
                        )
                );
            }
            known.extend(round.iter().map(|forced| forced.pin));
        }
        assert_eq!(known, set.state);
    }
}
