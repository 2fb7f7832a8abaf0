//! Paths and reachable attractors against the whole state graph, on seeded random networks.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::attractors::reachable_attractors_with;
use super::*;
use crate::completeness::Completeness;
use crate::logic::Function;
use crate::long_run::testing::{StateGraph, small_random_network, steady_in};
use crate::long_run::{AttractorOptions, attractors, space_contains};
use crate::network::testing::{all_states, random_pins, random_rule, tangled_network};
use crate::network::{NodeId, Rule, Target};

/// The usual thresholds, and then some that force each fallback.
fn all_thresholds() -> [ReachThresholds; 3] {
    let usual = ReachThresholds::default();
    let walks_first = ReachThresholds {
        listed_states: 0,
        most_listed_states: 2,
        listing_work: 8,
        ..usual
    };
    let only_sets = ReachThresholds {
        listed_states: 0,
        walks: 0,
        diagram_work: 1,
        synchronous_starts: 0,
        listed_attractors: 0,
        ..usual
    };
    [usual, walks_first, only_sets]
}

struct Case {
    network: Network,
    pins: Pins,
    start: Subspace,
    destination: Destination,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let network = if rng.bool() {
            small_random_network(rng)
        } else {
            tangled_network(rng, 7, 3)
        };
        let open_share = rng.f32() * rng.f32();
        let mut start = Subspace::new();
        for node in network.nodes() {
            if rng.f32() >= open_share {
                start.insert(node, rng.bool());
            }
        }
        let destination = if rng.u8(..3) == 0 {
            Destination::Expression(random_rule(rng, network.len(), 4))
        } else {
            Destination::Values(Target(random_pins(rng, &network, 9).0))
        };
        Self {
            pins: random_pins(rng, &network, 1),
            network,
            start,
            destination,
        }
    }

    fn starts(&self) -> BTreeSet<State> {
        let space = start_space(&self.network, &self.pins, &self.start);
        let states = all_states(self.network.len());
        states.filter(|it| space_contains(&space, it)).collect()
    }

    fn successors(&self, state: &State, update: Update) -> Vec<State> {
        let next = self.network.pinned(&self.pins).step(state);
        if update == Update::Synchronous {
            return vec![next];
        }
        let mut successors = Vec::new();
        for node in 0..state.len() {
            if next[node] != state[node] {
                let mut successor = state.clone();
                successor[node] = next[node];
                successors.push(successor);
            }
        }
        successors
    }

    fn distance(&self, update: Update) -> Option<usize> {
        let mut reached = self.starts();
        let mut newest = reached.clone();
        let mut steps = 0;
        while !newest.iter().any(|it| self.destination.is_met_by(it)) {
            let next = newest.iter().flat_map(|it| self.successors(it, update));
            newest = next.filter(|it| reached.insert(it.clone())).collect();
            if newest.is_empty() {
                return None;
            }
            steps += 1;
        }
        Some(steps)
    }

    fn find(
        &self,
        update: Update,
        thresholds: ReachThresholds,
        budget: &Budget,
    ) -> Result<Option<Path>, Stopped> {
        let (network, pins, to) = (&self.network, &self.pins, &self.destination);
        find_path_with(network, pins, &self.start, to, update, thresholds, budget)
    }

    fn assert_is_path(&self, path: &Path, update: Update) {
        assert!(self.starts().contains(&path.states[0]));
        for pair in path.states.windows(2) {
            assert!(self.successors(&pair[0], update).contains(&pair[1]));
            assert!(!self.destination.is_met_by(&pair[0]));
        }
        let is_open = |node: &NodeId| !self.start.contains_key(node);
        assert!(path.needs.keys().all(is_open));
        let needs = self.network.partial_state(&path.needs);
        assert!(space_contains(&needs, &path.states[0]));
        for mut state in self.starts() {
            if !space_contains(&needs, &state) {
                continue;
            }
            for pair in path.states.windows(2) {
                let mut options = self.successors(&state, update);
                if update == Update::Asynchronous {
                    let node = (0..state.len()).find(|&it| pair[0][it] != pair[1][it]);
                    options.retain(|next| next[node.unwrap()] != state[node.unwrap()]);
                }
                state = options.pop().expect("the same step is possible");
            }
            assert!(self.destination.is_met_by(&state));
        }
    }
}

fn compare_paths(update: Update) {
    let mut rng = Rng::with_seed(1);
    let (mut long_paths, mut without_path) = (0, 0);
    for _ in 0..1200 {
        let case = Case::random(&mut rng);
        let distance = case.distance(update);
        long_paths += usize::from(distance > Some(2));
        without_path += usize::from(distance.is_none());
        for (index, thresholds) in all_thresholds().into_iter().enumerate() {
            let path = case.find(update, thresholds, &Budget::unlimited()).unwrap();
            assert_eq!(path.is_some(), distance.is_some());
            let Some(path) = path else { continue };
            case.assert_is_path(&path, update);
            assert!(path.is_shortest || index > 0);
            if path.is_shortest {
                assert_eq!(Some(path.states.len() - 1), distance);
            }
        }
    }
    assert!(long_paths > 20 && without_path > 100);
}

#[test]
fn asynchronous_paths_agree_with_a_breadth_first_search() {
    compare_paths(Update::Asynchronous);
}

#[test]
fn synchronous_paths_agree_with_following_every_start() {
    compare_paths(Update::Synchronous);
}

#[test]
fn a_path_to_a_fixed_point_comes_to_rest() {
    let mut rng = Rng::with_seed(4);
    let mut only_passing = 0;
    for _ in 0..600 {
        let mut case = Case::random(&mut rng);
        let values = Subspace(random_pins(&mut rng, &case.network, 2).0);
        let pinned = case.network.pinned(&case.pins);
        let space = pinned.partial_state(&values);
        let is_wanted = Function::from_table(pinned.len(), |bits| {
            let state: State = (0..pinned.len()).map(|it| bits >> it & 1 == 1).collect();
            pinned.step(&state) == state && space_contains(&space, &state)
        });
        let at_rest = Destination::Expression(Rule::new(pinned.nodes(), is_wanted));
        for update in [Update::Asynchronous, Update::Synchronous] {
            case.destination = Destination::Values(Target(values.0.clone()));
            let has_passing_path = case.distance(update).is_some();
            case.destination = at_rest.clone();
            let distance = case.distance(update);
            only_passing += usize::from(has_passing_path && distance.is_none());

            let (network, budget) = (&case.network, &Budget::unlimited());
            let path =
                find_path_to_fixed_point(network, &case.pins, &case.start, &values, update, budget);
            let path = path.unwrap();
            assert_eq!(path.is_some(), distance.is_some());
            if let Some(path) = path {
                case.assert_is_path(&path, update);
                assert!(!path.is_shortest || Some(path.states.len() - 1) == distance);
            }
        }
    }
    assert!(only_passing > 50);
}

#[test]
fn a_search_that_is_cut_short_never_says_no() {
    let mut rng = Rng::with_seed(2);
    let mut cut = 0;
    for _ in 0..400 {
        let case = Case::random(&mut rng);
        for update in [Update::Asynchronous, Update::Synchronous] {
            let thresholds = all_thresholds()[rng.usize(..3)];
            let budget = Budget::unlimited().with_work_limit(rng.u64(..400));
            match case.find(update, thresholds, &budget) {
                Ok(path) => assert_eq!(path.is_some(), case.distance(update).is_some()),
                Err(stopped) => {
                    assert_eq!(stopped, Stopped::Work);
                    cut += 1;
                }
            }
        }
    }
    assert!(cut > 50);
}

#[test]
fn reachable_attractors_agree_with_the_state_graph() {
    let mut rng = Rng::with_seed(3);
    let budget = Budget::unlimited();
    let mut unreachable = 0;
    for _ in 0..300 {
        let case = Case::random(&mut rng);
        let (network, pins, start) = (&case.network, &case.pins, &case.start);
        let graph = StateGraph::new(network, pins);
        let starts = case.starts();
        let reached: BTreeSet<State> = starts.iter().flat_map(|it| graph.reachable(it)).collect();
        let mut expected = graph.attractors();
        expected.retain(|states| states.is_subset(&reached));

        for attractor in attractors(network, pins, &AttractorOptions::default(), &budget).attractors
        {
            let is_reached = reaches_attractor(network, pins, start, &attractor, &budget);
            assert_eq!(is_reached, Ok(reached.contains(&attractor.state)));
            unreachable += usize::from(is_reached == Ok(false));
        }
        for thresholds in all_thresholds() {
            let options = AttractorOptions {
                limit: rng.usize(1..6),
                ..AttractorOptions::default()
            };
            let found =
                reachable_attractors_with(network, pins, start, &options, thresholds, &budget);
            let mut distinct = BTreeSet::new();
            for attractor in &found.attractors {
                let states = graph.reachable(&attractor.state);
                assert_eq!(attractor.steady, steady_in(&states));
                assert_eq!(attractor.state_count, Some(states.len().into()));
                assert!(expected.contains(&states) && distinct.insert(states));
            }
            assert_eq!(distinct.len(), expected.len().min(options.limit));
            if expected.len() > options.limit {
                assert_eq!(found.completeness, Completeness::Limit);
            } else {
                assert_eq!(found.completeness, Completeness::Complete);
            }
        }
    }
    assert!(unreachable > 50);
}
