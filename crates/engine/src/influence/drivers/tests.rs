use std::time::Duration;

use fastrand::Rng;

use super::consequences::Consequences;
use super::problem::DriverProblem;
use super::*;
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::dynamics::Scheme;
use crate::influence::generate::Family;
use crate::influence::mean_field::MeanField;
use crate::influence::pin::{Pin, entries};
use crate::logic::Function;
use crate::long_run::testing::StateGraph;
use crate::network::testing::{all_states, random_network, random_pins, tangled_network};
use crate::network::{Names, Network, NodeId, NodeValues, Pins, Rule, State, Target};

const NO_PINS: &Pins = &Pins::new();
const GUARANTEES: [Guarantee; 3] = [
    Guarantee::Forcing,
    Guarantee::Synchronous,
    Guarantee::Asynchronous,
];

fn search(
    network: &Network,
    in_force: &Pins,
    goal: &Goal,
    options: &DriverOptions,
) -> Result<Drivers, DriverError> {
    drivers(network, in_force, goal, options, &Budget::unlimited())
}

fn greedy_options(settings: MeanField) -> DriverOptions {
    DriverOptions {
        method: Method::Greedy(settings),
        ..DriverOptions::default()
    }
}

fn regular_network(size: usize, in_degree: usize) -> Network {
    let family = Family {
        size,
        in_degree,
        bias: 0.5,
    };
    family.generate(1).unwrap()
}

fn joined(first: &Pins, second: &Pins) -> Pins {
    entries(first).chain(entries(second)).collect()
}

fn whole_target(network: &Network, state: State) -> Target {
    network.nodes().zip(state).collect()
}

/// The fixed points, by trying every state.
fn fixed_states(network: &Network) -> Vec<State> {
    let states = all_states(network.len());
    states
        .filter(|state| network.step(state) == *state)
        .collect()
}

/// Some values, a whole state or a fixed point.
fn random_target(rng: &mut Rng, network: &Network) -> Target {
    let kind = rng.u32(..4);
    if kind == 0 {
        return network.nodes().map(|node| (node, rng.bool())).collect();
    }
    if kind == 1
        && let Some(state) = fixed_states(network).into_iter().next()
    {
        return whole_target(network, state);
    }
    Target(random_pins(rng, network, 4).0)
}

/// Half of the time all nodes are allowed. Otherwise about 1 in `odds` is forbidden.
fn random_allowed(rng: &mut Rng, network: &Network, odds: u32) -> Option<Vec<bool>> {
    if !rng.bool() {
        return None;
    }
    Some(network.nodes().map(|_| rng.u32(..odds) > 0).collect())
}

fn forces(network: &Network, pins: &Pins, wanted: &NodeValues) -> bool {
    let values = network.percolate(pins, usize::MAX).values;
    entries(wanted).all(|(node, value)| values[node.index()] == Some(value))
}

/// Steps all states at once until only those of the attractors are left, and looks at these.
fn every_synchronous_run_ends_in(network: &Network, pins: &Pins, wanted: &NodeValues) -> bool {
    let pinned = network.pinned(pins);
    let mut states: Vec<State> = all_states(network.len()).collect();
    loop {
        let mut next: Vec<State> = states.iter().map(|state| pinned.step(state)).collect();
        next.sort_unstable();
        next.dedup();
        if next.len() == states.len() {
            break;
        }
        states = next;
    }
    states
        .iter()
        .all(|state| entries(wanted).all(|(node, value)| state[node.index()] == value))
}

fn every_asynchronous_attractor_has(network: &Network, pins: &Pins, wanted: &NodeValues) -> bool {
    let attractors = StateGraph::new(network, pins).attractors();
    let mut states = attractors.iter().flatten();
    states.all(|state| entries(wanted).all(|(node, value)| state[node.index()] == value))
}

/// The guarantee that the exact method should end with, and every best set that has it.
fn expected_sets(
    network: &Network,
    in_force: &Pins,
    target: &Target,
    options: &DriverOptions,
) -> (Guarantee, Vec<Pins>) {
    let mut options = options.clone();
    let mut sets = best_sets_by_brute_force(network, in_force, target, &options);
    if sets.is_empty() && options.guarantee == Guarantee::Forcing {
        options.guarantee = Guarantee::Asynchronous;
        sets = best_sets_by_brute_force(network, in_force, target, &options);
    }
    (options.guarantee, sets)
}

/// Every best set, by trying all sets from the cheapest on.
fn best_sets_by_brute_force(
    network: &Network,
    in_force: &Pins,
    target: &Target,
    options: &DriverOptions,
) -> Vec<Pins> {
    let mut kept = in_force.clone();
    kept.retain(|node, value| target.get(node) != Some(&!*value));

    let mut sets = vec![Pins::new()];
    for node in network.nodes() {
        if !options.allows(node) || kept.contains_key(&node) {
            continue;
        }
        for without_node in sets.clone() {
            for value in [false, true] {
                if target.get(&node) != Some(&!value) && options.value != Some(!value) {
                    sets.push(joined(&without_node, &Pins::from([(node, value)])));
                }
            }
        }
    }
    let cost = |set: &Pins| {
        let on_target = set.keys().filter(|node| target.contains_key(node));
        (on_target.count(), set.len())
    };
    sets.sort_by_key(cost);

    let mut best: Vec<Pins> = Vec::new();
    for set in sets {
        if best.first().is_some_and(|first| cost(first) < cost(&set)) {
            break;
        }
        let held = joined(&kept, &set);
        let works = match options.guarantee {
            Guarantee::Forcing => forces(network, &held, target),
            Guarantee::Synchronous => every_synchronous_run_ends_in(network, &held, target),
            Guarantee::Asynchronous => every_asynchronous_attractor_has(network, &held, target),
        };
        if works {
            best.push(set);
        }
    }
    best
}

fn check_against_brute_force(guarantee: Guarantee, size: usize, cases: usize) {
    let mut rng = Rng::with_seed(1);
    let mut solved = 0;
    let mut obstructed = 0;
    let mut not_forcing = 0;
    for case in 0..cases {
        let network = random_network(&mut rng, size, 3);
        let target = random_target(&mut rng, &network);
        let in_force = random_pins(&mut rng, &network, 1);
        let options = DriverOptions {
            guarantee,
            allowed: random_allowed(&mut rng, &network, 3),
            value: [None, None, None, Some(false), Some(true)][case % 5],
            solutions: if rng.bool() { 1 } else { usize::MAX },
            ..DriverOptions::default()
        };
        let (guarantee, expected) = expected_sets(&network, &in_force, &target, &options);
        let found = search(&network, &in_force, &Goal::Values(target), &options);
        if expected.is_empty() {
            assert!(matches!(found, Err(DriverError::Obstructed(_))), "{case}");
            obstructed += 1;
            continue;
        }
        let sets = found.unwrap().sets;
        assert_eq!(sets.len(), expected.len().min(options.solutions), "{case}");
        for set in &sets {
            assert!(expected.contains(&set.pins), "{case}");
            assert!(set.minimum, "{case}");
            assert_eq!(set.lower_bound, set.pins.len(), "{case}");
            let held = joined(&set.kept, &set.pins);
            assert_eq!(set.guarantee, guarantee, "{case}");
            if guarantee == Guarantee::Asynchronous {
                assert!(every_asynchronous_attractor_has(
                    &network, &held, &set.state
                ));
            } else {
                assert!(every_synchronous_run_ends_in(&network, &held, &set.state));
            }
            not_forcing += usize::from(!forces(&network, &held, &set.target));
        }
        solved += 1;
    }
    assert!(solved > cases / 2 && obstructed > cases / 20 && not_forcing > 3);
}

#[test]
fn forcing_sets_are_those_of_brute_force() {
    check_against_brute_force(Guarantee::Forcing, 6, 600);
}

#[test]
fn synchronous_sets_are_those_of_brute_force() {
    check_against_brute_force(Guarantee::Synchronous, 6, 300);
}

#[test]
fn asynchronous_sets_are_those_of_brute_force() {
    check_against_brute_force(Guarantee::Asynchronous, 6, 400);
}

/// Random tables give many attractors in which the target oscillates, or that fill no trap space.
#[test]
fn asynchronous_sets_of_tangled_networks_are_those_of_brute_force() {
    let mut rng = Rng::with_seed(7);
    for case in 0..300 {
        let network = tangled_network(&mut rng, 5, 3);
        let target = Target(random_pins(&mut rng, &network, 2).0);
        let options = DriverOptions {
            guarantee: Guarantee::Asynchronous,
            allowed: Some(
                network
                    .nodes()
                    .map(|it| !target.contains_key(&it))
                    .collect(),
            ),
            solutions: usize::MAX,
            ..DriverOptions::default()
        };
        let mut expected = best_sets_by_brute_force(&network, NO_PINS, &target, &options);
        expected.sort();
        let found: Vec<Pins> = match search(&network, NO_PINS, &Goal::Values(target), &options) {
            Ok(found) => found.sets.into_iter().map(|set| set.pins).collect(),
            Err(DriverError::Obstructed(_)) => Vec::new(),
            Err(error) => panic!("{case}: {error}"),
        };
        assert_eq!(found, expected, "{case}");
    }
}

#[test]
fn a_target_that_contradicts_itself_is_refused_without_trying_every_set() {
    let (cause, effect) = (NodeId::new(0), NodeId::new(1));
    let network = regular_network(60, 4).with_rules([(effect, Rule::copy_of(cause))]);
    let goal = Goal::Values(Target::from([(cause, false), (effect, true)]));
    let options = DriverOptions {
        allowed: Some(
            network
                .nodes()
                .map(|node| node != effect && node != cause)
                .collect(),
        ),
        ..DriverOptions::default()
    };
    let budget = Budget::unlimited().with_work_limit(100_000);
    let found = drivers(&network, NO_PINS, &goal, &options, &budget);
    assert!(matches!(found, Err(DriverError::Obstructed(_))));
}

/// A random network in which some nodes keep their value, which gives it several fixed points.
fn network_with_memory(rng: &mut Rng) -> Network {
    let network = random_network(rng, 6, 3);
    let mut replaced = Vec::new();
    for node in network.nodes() {
        let switch = NodeId::new((node.index() + rng.usize(1..6)) % 6);
        let switches_at = rng.bool();
        if rng.bool() {
            let latch = Function::from_table(2, |row| row & 1 == 1 || (row >= 2) == switches_at);
            replaced.push((node, Rule::new([node, switch], latch)));
        }
    }
    network.with_rules(replaced)
}

#[test]
fn the_limit_never_decides_whether_some_fixed_point_has_a_set() {
    let mut rng = Rng::with_seed(5);
    let mut found_past_limit = 0;
    let mut refuted_past_limit = 0;
    for case in 0..1500 {
        let network = network_with_memory(&mut rng);
        let in_force = random_pins(&mut rng, &network, 2);
        let when = random_pins(&mut rng, &network, 1);
        let options = DriverOptions {
            guarantee: GUARANTEES[case % 3],
            allowed: Some(network.nodes().map(|_| rng.u32(..3) == 0).collect()),
            value: [None, None, Some(false), Some(true)][case % 4],
            limit: 1,
            ..DriverOptions::default()
        };
        let states = fixed_states(&network.pinned(&when));
        if states.len() < 2 {
            continue;
        }
        let all_pins = joined(&in_force, &when);
        let has_set = states.into_iter().any(|state| {
            let target = whole_target(&network, state);
            let (_, sets) = expected_sets(&network, &all_pins, &target, &options);
            !sets.is_empty()
        });
        let values = Target::new();
        match search(
            &network,
            &in_force,
            &Goal::Matching { values, when },
            &options,
        ) {
            Ok(found) => {
                assert!(has_set, "{case}");
                assert_eq!(found.completeness, Completeness::Limit, "{case}");
                found_past_limit += found.obstructed.len();
            }
            Err(error) => {
                assert!(!has_set, "{case}");
                assert!(matches!(error, DriverError::Obstructed(_)), "{case}");
                refuted_past_limit += 1;
            }
        }
    }
    assert!(found_past_limit > 50 && refuted_past_limit > 50);
}

/// A work limit stands in for a timeout, since it can end the search at every point in turn.
#[test]
fn an_answer_marked_complete_does_not_depend_on_the_budget() {
    let mut rng = Rng::with_seed(6);
    let mut cut_answers = 0;
    for case in 0..40 {
        let network = random_network(&mut rng, 10, 3);
        let goal = Goal::Values(random_target(&mut rng, &network));
        let options = DriverOptions {
            guarantee: GUARANTEES[case % 3],
            solutions: 1 + case / 3 % 3,
            ..DriverOptions::default()
        };
        let unlimited = search(&network, NO_PINS, &goal, &options).unwrap();
        let mut work = 0;
        loop {
            let budget = Budget::unlimited().with_work_limit(work);
            let found = drivers(&network, NO_PINS, &goal, &options, &budget).unwrap();
            if found.completeness.and(found.sets[0].completeness) == Completeness::Complete {
                assert_eq!(found, unlimited, "case {case} with {work} units");
                break;
            }
            let (cut, best) = (&found.sets[0], &unlimited.sets[0]);
            assert!(
                !cut.minimum || cut.pins.len() == best.pins.len(),
                "case {case}"
            );
            cut_answers += 1;
            work += 1 + work / 8;
        }
    }
    assert!(cut_answers > 400);
}

#[test]
fn greedy_sets_do_not_depend_on_the_number_of_threads() {
    let network = regular_network(200, 3);
    let options = greedy_options(MeanField::default());
    let with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let found = pool
            .unwrap()
            .install(|| search(&network, NO_PINS, &Goal::Anywhere, &options));
        found.unwrap()
    };
    assert_eq!(with_threads(1), with_threads(3));
}

/// The picks as the paper states them, with one whole mean field for each candidate.
fn naive_greedy_picks(
    network: &Network,
    settings: &MeanField,
    target: Option<&Target>,
) -> Vec<Pin> {
    let count_unforced = |pins: &Pins| {
        let values = network.percolate(pins, settings.steps).values;
        values.iter().filter(|value| value.is_none()).count()
    };
    let mut pins = Pins::new();
    let mut picks = Vec::new();
    while count_unforced(&pins) > 0 {
        let mut scored: Vec<(Pin, f64)> = Vec::new();
        for node in network.nodes().filter(|node| !pins.contains_key(node)) {
            for value in [true, false] {
                if target.is_none_or(|target| target[&node] == value) {
                    let budget = Budget::unlimited();
                    let entropy = settings.entropy_with_pin(network, &pins, (node, value), &budget);
                    scored.push(((node, value), entropy.unwrap()));
                }
            }
        }
        let entropies = scored.iter().map(|&(_, entropy)| entropy);
        let lowest = entropies.fold(f64::INFINITY, f64::min);
        scored.retain(|&(_, entropy)| entropy <= lowest + 1e-12);
        let ((node, value), _) = scored
            .into_iter()
            .min_by_key(|&(pin, _)| count_unforced(&joined(&pins, &Pins::from([pin]))))
            .unwrap();
        picks.push((node, value));
        pins.insert(node, value);
    }
    picks
}

/// Drops, in node order, each pick without which so many steps force the same state.
fn naive_pruning(network: &Network, picks: &[Pin], steps: usize) -> Pins {
    let mut pins: Pins = picks.iter().copied().collect();
    let state = network.percolate(&pins, steps).values;
    for node in network.nodes() {
        let mut others = pins.clone();
        others.remove(&node);
        if network.percolate(&others, steps).values == state {
            pins = others;
        }
    }
    pins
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
        // Half of the searches aim at a fixed point, where the network has one.
        let mut target = None;
        if rng.bool()
            && let Ok(exact) = search(&network, NO_PINS, &Goal::Anywhere, &Default::default())
        {
            target = Some(exact.sets[0].target.clone());
        }
        let goal = target.clone().map_or(Goal::Anywhere, Goal::Values);
        let options = greedy_options(settings.clone());
        let set = &search(&network, NO_PINS, &goal, &options).unwrap().sets[0];

        let picks: Vec<Pin> = set.picks.iter().map(|pick| pick.pin).collect();
        assert_eq!(
            picks,
            naive_greedy_picks(&network, &settings, target.as_ref())
        );
        assert_eq!(set.pins, naive_pruning(&network, &picks, settings.steps));
        let state: State = set.state.values().copied().collect();
        assert_eq!(set.stays, network.step(&state) == state);
    }
}

#[test]
fn greedy_sets_work_under_every_scheme_and_restriction() {
    let schemes = [
        Scheme::Synchronous,
        Scheme::FixedOrder,
        Scheme::RandomOrder,
        Scheme::RandomNodes,
        Scheme::Block(vec![vec!["n3".into(), "n1".into()], vec!["n0".into()]]),
    ];
    let mut rng = Rng::with_seed(3);
    let mut solved = 0;
    for case in 0..400 {
        let network = random_network(&mut rng, 8, 3);
        let mut options = greedy_options(MeanField {
            scheme: schemes[case % schemes.len()].clone(),
            steps: 3,
            draws: 4,
            ..MeanField::default()
        });
        options.allowed = random_allowed(&mut rng, &network, 4);
        options.value = [None, None, None, None, None, Some(false), Some(true)][case % 7];
        let in_force = random_pins(&mut rng, &network, 1);
        let goal = if rng.bool() {
            Goal::Anywhere
        } else {
            Goal::Values(random_target(&mut rng, &network))
        };
        match (search(&network, &in_force, &goal, &options), &goal) {
            (Ok(found), _) => {
                let set = &found.sets[0];
                let held = joined(&set.kept, &set.pins);
                assert!(forces(&network, &held, &set.target));
                assert!(forces(&network, &held, &set.state));
                assert!(entries(&set.pins).all(|pin| options.allows_pin(pin)));
                solved += 1;
            }
            (Err(DriverError::Obstructed(_)), Goal::Values(target)) => {
                assert!(best_sets_by_brute_force(&network, &in_force, target, &options).is_empty());
            }
            (Err(DriverError::GreedyFailed), Goal::Values(target)) => {
                assert!(target.len() < network.len());
            }
            (Err(error), _) => panic!("{error}"),
        }
    }
    assert!(solved > 200);
}

#[test]
fn with_no_time_a_set_still_works_and_is_not_called_minimum() {
    let network = regular_network(200, 4);
    let state = network.nodes().map(|node| node.index() % 3 == 0).collect();
    let whole_state = Goal::Values(whole_target(&network, state));
    let exact = DriverOptions::default();
    let greedy = greedy_options(MeanField::default());
    let no_time = Budget::unlimited().within(Duration::ZERO);
    for (goal, options) in [
        (&whole_state, &exact),
        (&whole_state, &greedy),
        (&Goal::Anywhere, &greedy),
    ] {
        let found = drivers(&network, NO_PINS, goal, options, &no_time).unwrap();
        let set = &found.sets[0];
        assert_eq!(set.completeness, Completeness::Time);
        assert!(!set.minimum && !found.is_smallest_proven());
        assert!((set.lower_bound..200).contains(&set.pins.len()));
        assert_eq!(set.state.len(), 200);
        assert!(forces(&network, &set.pins, &set.state));
    }
}

#[test]
fn dropping_spare_pins_from_a_large_set_heeds_the_budget() {
    let network = regular_network(300, 3);
    let target = whole_target(&network, vec![false; 300]);
    let problem = DriverProblem::new(&network, NO_PINS, &target, &DriverOptions::default());
    let mut consequences = Consequences::new(&problem);
    let no_time = Budget::unlimited().within(Duration::ZERO);
    let hasty = consequences.without_spare_pins(&problem.candidates, &no_time);
    let thorough = consequences.without_spare_pins(&problem.candidates, &Budget::unlimited());
    assert!(problem.is_forced_by(&hasty));
    assert!(problem.is_forced_by(&thorough));
    assert!(thorough.len() < hasty.len());
}

/// `A, !B` and `B, !A`.
fn toggle_switch() -> Network {
    let not = |node| Rule::new([NodeId::new(node)], Function::from_table(1, |row| row == 0));
    let names = Names::from_iter(["A".into(), "B".into()]);
    Network::new(names, vec![not(1), not(0)])
}

#[test]
fn each_fixed_point_up_to_the_limit_gets_a_set() {
    let with_limit = |limit| {
        let options = DriverOptions {
            limit,
            ..DriverOptions::default()
        };
        search(&toggle_switch(), NO_PINS, &Goal::Anywhere, &options).unwrap()
    };
    let both = with_limit(2);
    assert_eq!(both.sets.len(), 2);
    assert!(both.is_smallest_proven());
    assert!(both.sets.iter().all(|set| set.pins.len() == 1 && set.stays));
    let first = with_limit(1);
    assert_eq!(first.completeness, Completeness::Limit);
    assert!(!first.is_smallest_proven());
}

#[test]
fn pins_in_force_are_free_unless_they_oppose_the_target() {
    let network = toggle_switch();
    let options = DriverOptions::default();
    let a_on = Pins::from([(NodeId::new(0), true)]);
    let b_on_when = |when: &Pins| Goal::Matching {
        values: Target::from([(NodeId::new(1), true)]),
        when: when.clone(),
    };

    let anywhere = search(&network, &a_on, &Goal::Anywhere, &options).unwrap();
    assert!(anywhere.smallest().pins.is_empty());

    let opposed = search(&network, &a_on, &b_on_when(NO_PINS), &options).unwrap();
    assert_eq!(opposed.sets[0].pins.len(), 1);
    assert_eq!(opposed.sets[0].set_aside, a_on);

    let impossible = search(&network, NO_PINS, &b_on_when(&a_on), &options);
    assert_eq!(impossible, Err(DriverError::NoFixedPoint));
}

#[test]
fn the_end_of_a_long_chain_needs_one_pin_upstream() {
    const LENGTH: usize = 20_000;
    let names: Names = (0..LENGTH)
        .map(|index| format!("n{index}").into())
        .collect();
    let rules = (0..LENGTH).map(|index| Rule::copy_of(NodeId::new(index.saturating_sub(1))));
    let network = Network::new(names, rules.collect());
    let end = NodeId::new(LENGTH - 1);
    let goal = Goal::Values(Target::from([(end, true)]));
    let found = search(&network, NO_PINS, &goal, &DriverOptions::default()).unwrap();
    let set = &found.sets[0];
    assert!(set.minimum);
    assert_eq!(set.pins.len(), 1);
    assert!(!set.pins.contains_key(&end));
}

#[test]
fn explanations_name_causes_and_pins_that_suffice() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..100 {
        let network = random_network(&mut rng, 10, 4);
        let goal = Goal::Values(random_target(&mut rng, &network));
        let found = search(&network, NO_PINS, &goal, &DriverOptions::default()).unwrap();
        let set = &found.sets[0];
        let mut known: NodeValues = set.pins.0.clone();
        for round in set.rounds(&network) {
            for forced in &round {
                let mut causes = vec![None; network.len()];
                for (cause, value) in entries(&forced.because) {
                    assert_eq!(known.get(&cause), Some(&value));
                    causes[cause.index()] = Some(value);
                }
                let rule = network.rule(forced.node);
                assert_eq!(rule.evaluate_partial(&causes), Some(forced.value));
                if !forced.has_more_sources {
                    let sources: Pins = forced.sources.iter().copied().collect();
                    let wanted = Target::from([(forced.node, forced.value)]);
                    assert!(forces(&network, &sources, &wanted));
                }
            }
            known.extend(round.iter().map(|forced| (forced.node, forced.value)));
        }
        assert_eq!(known, *set.state);
    }
}
