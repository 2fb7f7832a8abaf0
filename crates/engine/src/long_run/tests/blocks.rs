//! Subnetworks, closures, walks, explicit searches, sets of states and descents.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::all_thresholds;
use crate::budget::Budget;
use crate::long_run::descend::descend_with;
use crate::long_run::testing::{StateGraph, random_state, small_random_network, steady_in};
use crate::long_run::*;
use crate::network::testing::{all_states, random_pins, random_rule};
use crate::network::{Network, NodeId, Pins, State};

struct Case {
    rng: Rng,
    network: Network,
    graph: StateGraph,
    start: State,
}

fn cases() -> impl Iterator<Item = Case> {
    (0..400).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        let network = small_random_network(&mut rng);
        Case {
            graph: StateGraph::new(&network, &Pins::new()),
            start: random_state(&mut rng, &network),
            network,
            rng,
        }
    })
}

#[test]
fn spreading_keeps_the_attractors() {
    for mut case in cases() {
        let pins = random_pins(&mut case.rng, &case.network, 2);
        let core = Subnetwork::spread(&case.network, &pins);
        let mut lifted: BTreeSet<BTreeSet<State>> = BTreeSet::new();
        for states in StateGraph::new(&core.network, &Pins::new()).attractors() {
            lifted.insert(states.iter().map(|it| core.outer_state(it)).collect());
        }
        let expected = StateGraph::new(&case.network, &pins).attractors();
        assert_eq!(lifted, expected.into_iter().collect());
    }
}

#[test]
fn feeding_nodes_reach_what_they_do_in_the_whole() {
    for case in cases() {
        let feeding = Subnetwork::feeding(&case.network, [NodeId::new(0)]);
        let graph = StateGraph::new(&feeding.network, &Pins::new());
        let in_whole = case.graph.reachable(&case.start);
        assert_eq!(
            graph.reachable(&feeding.project(&case.start)),
            in_whole.iter().map(|it| feeding.project(it)).collect()
        );
    }
}

#[test]
fn the_closure_is_the_smallest_trap_space() {
    for case in cases() {
        let mut members = BTreeSet::from([case.start.clone()]);
        loop {
            let space = steady_in(&members);
            let inside = all_states(space.len()).filter(|it| space_contains(&space, it));
            let grown: BTreeSet<State> =
                inside.flat_map(|it| [case.network.step(&it), it]).collect();
            if grown == members {
                break;
            }
            members = grown;
        }
        assert_eq!(closure(&case.network, &case.start), steady_in(&members));
    }
}

#[test]
fn walks_take_only_real_steps() {
    for case in cases() {
        for style in [WalkStyle::Plain, WalkStyle::OneWay] {
            let mut before = case.start.clone();
            let mut walk = Walk::new(&case.network, before.clone(), style, 1);
            let end = walk.run(20, &Budget::unlimited(), |node, state| {
                assert!(case.graph.has_step(&before, state));
                assert_ne!(before[node.index()], state[node.index()]);
                before = state.to_vec();
                false
            });
            if end == Ok(WalkEnd::FixedPoint) {
                assert_eq!(case.graph.reachable(&walk.state).len(), 1);
            }
        }
    }
}

#[test]
fn the_explicit_search_finds_a_path_or_lists_all() {
    for mut case in cases() {
        let goal = random_state(&mut case.rng, &case.network);
        let reachable = case.graph.reachable(&case.start);
        let starts = [case.start.clone()];
        let budget = Budget::unlimited();
        match search_explicitly(&case.network, starts, 40, &budget, |it| it == goal).unwrap() {
            ExplicitOutcome::Found(path) => {
                assert_eq!((&path[0], path.last()), (&case.start, Some(&goal)));
                assert!(path.is_sorted_by(|from, to| case.graph.has_step(from, to)));
            }
            ExplicitOutcome::Exhausted(listed) => {
                assert!(!reachable.contains(&goal) && !listed.contains(&goal));
                assert_eq!(listed.iter().collect::<BTreeSet<_>>(), reachable);
                assert_eq!(listed.steady(), steady_in(&reachable));
            }
            ExplicitOutcome::TooManyStates => assert!(reachable.len() > 40),
        }
    }
}

#[test]
fn saturation_agrees_with_the_graph_in_both_directions() {
    for case in cases() {
        let sets = StateSets::new(&case.network, &Budget::unlimited()).unwrap();
        let start = sets.of_state(&case.start);
        let saturate = |direction| Saturation::new(&sets, start.clone(), direction).finish();
        let after = saturate(Direction::Forwards).unwrap();
        let before = saturate(Direction::Backwards).unwrap();
        let both = Saturation::backwards_within(&sets, start, &after).finish();
        let both = both.unwrap();
        let reachable = case.graph.reachable(&case.start);
        assert_eq!(after.count(), reachable.len().into());
        assert_eq!(sets.steady(&after), steady_in(&reachable));
        for state in all_states(case.network.len()) {
            let is_after = reachable.contains(&state);
            let is_before = case.graph.reachable(&state).contains(&case.start);
            assert_eq!(sets.contains(&after, &state), is_after);
            assert_eq!(sets.contains(&before, &state), is_before);
            assert_eq!(sets.contains(&both, &state), is_after && is_before);
        }
    }
}

#[test]
fn a_descent_ends_in_a_reachable_attractor_and_knows_it() {
    let budget = Budget::unlimited();
    for mut case in cases() {
        let attractors = case.graph.attractors();
        let expression = random_rule(&mut case.rng, case.network.len(), 4);
        for thresholds in all_thresholds() {
            let found = descend_with(&case.network, &case.start, thresholds, &budget).unwrap();
            let states = case.graph.reachable(&found.state);
            assert!(attractors.contains(&states));
            assert!(case.graph.reachable(&case.start).contains(&found.state));
            assert_eq!(found.steady, steady_in(&states));
            for value in [false, true] {
                let has_value = |state: &State| expression.evaluate(state) == value;
                let witness =
                    found.state_where_with(&case.network, &expression, value, thresholds, &budget);
                match witness.unwrap() {
                    Some(state) => assert!(has_value(&state) && states.contains(&state)),
                    None => assert!(!states.iter().any(has_value)),
                }
            }
        }
    }
}
