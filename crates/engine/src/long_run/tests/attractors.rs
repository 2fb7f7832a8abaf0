//! Lists and counts of attractors.

use std::collections::BTreeSet;

use fastrand::Rng;
use num_bigint::BigUint;

use super::all_thresholds;
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::logic::Function;
use crate::long_run::candidates::Candidates;
use crate::long_run::count::count_attractors_with;
use crate::long_run::list::attractors_with;
use crate::long_run::search::inputs;
use crate::long_run::testing::{StateGraph, small_random_network, steady_in};
use crate::long_run::thresholds::Thresholds;
use crate::long_run::*;
use crate::network::testing::{random_network, random_pins};
use crate::network::{Names, Network, NodeId, Pins, Rule, State};

fn network_of(rules: Vec<Rule>) -> Network {
    let names: Names = (0..rules.len()).map(|it| format!("n{it}").into()).collect();
    Network::new(names, rules)
}

fn rule_of<const N: usize>(regulators: [usize; N], value: impl Fn([bool; N]) -> bool) -> Rule {
    let function =
        Function::from_table(N, |row| value(std::array::from_fn(|it| row >> it & 1 == 1)));
    Rule::new(regulators.map(NodeId::new), function)
}

/// The network whose only steps follow the `paths`. A state is a number with a bit for each node.
fn network_with_paths(size: usize, paths: &[&[usize]]) -> Network {
    let mut rules = Vec::new();
    for node in 0..size {
        let function = Function::from_table(size, |state| {
            let step = [state, state ^ (1 << node)];
            let changes = paths
                .iter()
                .any(|path| path.windows(2).any(|it| it == step));
            (state >> node & 1 == 1) != changes
        });
        rules.push(Rule::new((0..size).map(NodeId::new), function));
    }
    network_of(rules)
}

fn list(network: &Network, limit: usize, state_counts: StateCounts) -> Attractors {
    let options = AttractorOptions {
        limit,
        state_counts,
    };
    attractors(network, &Pins::new(), &options, &Budget::unlimited())
}

fn count(network: &Network) -> BigUint {
    count_attractors(network, &Pins::new(), &Budget::unlimited()).unwrap()
}

/// Checks that all that the list claims is true.
fn assert_sound(graph: &StateGraph, all: &[BTreeSet<State>], found: &Attractors) {
    let mut seen = BTreeSet::new();
    for attractor in &found.attractors {
        let states = graph.reachable(&attractor.state);
        assert!(all.contains(&states));
        assert_eq!(attractor.steady, steady_in(&states));
        if found.state_counts.is_complete() {
            assert_eq!(attractor.state_count, Some(states.len().into()));
        }
        assert!(seen.insert(states), "an attractor is listed twice");
    }
    if found.completeness.is_complete() {
        assert_eq!(seen.len(), all.len());
    }
}

/// Compares the list and the count with the state graph, with each fallback forced in turn.
fn assert_exact(network: &Network, pins: &Pins) {
    let graph = StateGraph::new(network, pins);
    let all = graph.attractors();
    let (options, budget) = (AttractorOptions::default(), Budget::unlimited());
    for thresholds in all_thresholds() {
        let found = attractors_with(network, pins, &options, thresholds, &budget);
        assert!(found.completeness.is_complete() && found.state_counts.is_complete());
        assert_sound(&graph, &all, &found);
        let count = count_attractors_with(network, pins, thresholds, &budget);
        assert_eq!(count, Ok(all.len().into()));
    }
}

#[test]
fn lists_and_counts_agree_with_the_state_graph() {
    for seed in 0..500 {
        let mut rng = Rng::with_seed(seed);
        let network = small_random_network(&mut rng);
        assert_exact(&network, &random_pins(&mut rng, &network, 1));
    }
}

/// Random rules rarely give attractors that trap spaces miss. A few random steps often do.
#[test]
fn networks_with_few_steps_agree_with_the_state_graph() {
    let mut avoiding = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut steps = Vec::new();
        for state in 0..32 {
            for _ in 0..rng.usize(1..=2) {
                steps.push([state, state ^ (1 << rng.usize(..5))]);
            }
        }
        let paths: Vec<&[usize]> = steps.iter().map(|step| &step[..]).collect();
        let network = network_with_paths(5, &paths);
        assert_exact(&network, &Pins::new());
        for found in list(&network, 100, StateCounts::Skip).attractors {
            avoiding += usize::from(closure(&network, &found.state) != found.steady);
        }
    }
    assert!(avoiding > 10, "{avoiding}");
}

#[test]
fn a_cut_list_is_still_true() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let network = small_random_network(&mut rng);
        let graph = StateGraph::new(&network, &Pins::new());
        let all = graph.attractors();
        for limit in 0..4 {
            let found = list(&network, limit, StateCounts::WhereCheap);
            assert_sound(&graph, &all, &found);
            assert_eq!(found.attractors.len(), limit.min(all.len()));
            assert_eq!(found.completeness == Completeness::Limit, all.len() > limit);
        }
        for work in [0, 50, 100, 200, 400, 800] {
            let budget = Budget::unlimited().with_work_limit(work);
            let found = attractors(
                &network,
                &Pins::new(),
                &AttractorOptions::default(),
                &budget,
            );
            assert_sound(&graph, &all, &found);
        }
    }
}

#[test]
fn cancelling_is_reported() {
    let network = network_of(vec![rule_of([0], |[a]| !a)]);
    let budget = Budget::unlimited();
    budget.cancel();
    let found = attractors(
        &network,
        &Pins::new(),
        &AttractorOptions::default(),
        &budget,
    );
    assert_eq!(found.completeness, Completeness::Time);
    assert_eq!(
        count_attractors(&network, &Pins::new(), &budget),
        Err(Stopped::Time)
    );
}

/// A cycle through every state of three nodes but 000 and 111.
const RING: &[usize] = &[0b001, 0b011, 0b010, 0b110, 0b100, 0b101, 0b001];

#[test]
fn an_attractor_can_lie_outside_every_minimal_trap_space() {
    let network = network_with_paths(3, &[RING]);
    assert_exact(&network, &Pins::new());
    assert_eq!(count(&network), 3u8.into());
}

#[test]
fn one_minimal_trap_space_can_hold_two_attractors() {
    let mirrored: Vec<usize> = RING.iter().map(|state| state | 0b1000).collect();
    // The states off the rings keep the fourth node free, and lead into the rings.
    let entries: [&[usize]; 4] = [&[0, 8, 9], &[8, 0, 1], &[7, 15, 14], &[15, 7, 6]];
    let network = network_with_paths(4, &[&[RING, &mirrored], &entries[..]].concat());
    assert_exact(&network, &Pins::new());
    let found = list(&network, 10, StateCounts::Skip).attractors;
    let fourth: Vec<_> = found.iter().map(|it| it.steady[3]).collect();
    assert_eq!(fourth, [Some(false), Some(true)]);
    assert_eq!(closure(&network, &found[0].state), [None; 4]);
}

#[test]
fn an_attractor_that_elimination_adds_is_not_listed() {
    // Node 2 sets the latch 3 if it differs from node 1, though both copy the oscillator 0.
    let network = network_of(vec![
        rule_of([0], |[clock]| !clock),
        rule_of([0], |[clock]| clock),
        rule_of([0], |[clock]| clock),
        rule_of([1, 2, 3], |[left, right, latch]| latch || left != right),
    ]);
    assert_exact(&network, &Pins::new());
    assert_eq!(count(&network), 1u8.into());
}

/// Node 0 ticks and node 1 resets. Each stage needs the one before it and a tick of its own, so a
/// walk hardly ever gets to the last node, which latches the last stage.
fn combination_lock(stages: usize) -> Network {
    let mut rules = vec![rule_of([0], |[tick]| !tick), rule_of([1], |[reset]| !reset)];
    rules.push(rule_of([1], |[reset]| !reset));
    for node in 3..3 + stages {
        rules.push(rule_of(
            [0, 1, node - 1, node],
            |[tick, reset, before, own]| !reset && (own || (before && tick == (node % 2 == 0))),
        ));
    }
    rules.push(rule_of([2 + stages, 3 + stages], |[last, latch]| {
        last || latch
    }));
    network_of(rules)
}

#[test]
fn a_way_out_that_walks_miss_is_found() {
    assert_exact(&combination_lock(4), &Pins::new());
    let found = list(&combination_lock(30), 10, StateCounts::All);
    assert_eq!(found.completeness, Completeness::Complete);
    let [only] = &found.attractors[..] else {
        panic!("{found:?}");
    };
    assert_eq!(only.steady, [vec![None; 33], vec![Some(true)]].concat());
    assert_eq!(only.state_count, Some((1u64 << 33).into()));
}

#[test]
fn better_resting_values_shorten_the_list_of_candidates() {
    // While the reset rests at 0, nearly every pattern of the stages is a candidate.
    let (network, budget) = (combination_lock(30), Budget::unlimited());
    let thresholds = Thresholds::default();
    let first_guess = Candidates::new(&network, thresholds, &budget).unwrap();
    assert!(first_guess.count(&budget).unwrap() > 100_000u32.into());
    let shortened = Candidates::shortened(&network, thresholds, &budget).unwrap();
    assert_eq!(shortened.count, Some(2u8.into()));
}

/// Fifty nodes made by `source`, each of which gates one link of a chain behind an oscillator.
fn gated_chain(source: impl Fn(usize) -> Rule) -> Network {
    let mut rules: Vec<Rule> = (0..50).map(source).collect();
    rules.push(rule_of([50], |[clock]| !clock));
    for gate in 0..50 {
        rules.push(rule_of([gate, 50 + gate], |[open, before]| open && before));
    }
    network_of(rules)
}

#[test]
fn countless_attractors_stop_at_the_limit_and_are_counted() {
    let with_inputs = gated_chain(|node| Rule::copy_of(NodeId::new(node)));
    let with_latches = gated_chain(|node| {
        let next = (node + 1) % 50;
        rule_of([node, 51 + node, 51 + next], |[own, a, b]| own || (a && b))
    });
    for network in [&with_inputs, &with_latches] {
        let found = list(network, 100, StateCounts::Skip);
        assert_eq!(found.completeness, Completeness::Limit);
        let distinct: BTreeSet<_> = found.attractors.iter().map(|it| &it.steady).collect();
        assert_eq!(distinct.len(), 100);
    }
    assert_eq!(count(&with_inputs), (1u64 << 50).into());
}

#[test]
fn many_inputs_are_split_and_their_attractors_grouped() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let network = random_network(&mut rng, 11, 7);
        let held = (0..7).map(NodeId::new).map(|it| (it, Rule::copy_of(it)));
        let network = network.with_rules(held);
        assert_exact(&network, &Pins::new());
        let inputs = inputs(&network);
        let found = list(&network, usize::MAX, StateCounts::Skip).attractors;
        let values_of = |it: &Attractor| -> State {
            inputs.iter().map(|input| it.state[input.index()]).collect()
        };
        assert!(found.is_sorted_by_key(values_of));
    }
}

#[test]
fn the_bitmap_counts_as_the_explicit_search_does() {
    let budget = Budget::unlimited();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(1..=13);
        let network = random_network(&mut rng, size, 4);
        let start = testing::random_state(&mut rng, &network);
        let outcome = search_explicitly(&network, [start.clone()], 1 << 13, &budget, |_| false);
        let Ok(ExplicitOutcome::Exhausted(listed)) = outcome else {
            panic!("the limit allows every state");
        };
        let count = bitmap::count_reachable(&network, &start, &budget);
        assert_eq!(count, Ok(listed.count() as u32));
    }
}

#[test]
fn states_are_counted_up_to_the_promised_number() {
    // A ring of 12 with one inhibition has 24 states. Each copy of a ring node doubles them.
    let ring_with_copies = |copies: usize| {
        let mut rules = vec![rule_of([11], |[last]| !last)];
        rules.extend((0..11).map(|node| Rule::copy_of(NodeId::new(node))));
        rules.extend((0..copies).map(|_| Rule::copy_of(NodeId::new(0))));
        network_of(rules)
    };
    let states = |copies, wanted| {
        let mut found = list(&ring_with_copies(copies), 1, wanted);
        found.attractors.remove(0).state_count
    };
    assert_eq!(
        states(11, StateCounts::WhereCheap),
        Some((24u32 << 11).into())
    );
    assert_eq!(states(20, StateCounts::WhereCheap), None);
    assert_eq!(states(20, StateCounts::All), Some((24u32 << 20).into()));
}
