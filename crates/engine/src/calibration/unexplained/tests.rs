use fastrand::Rng;

use super::*;
use crate::calibration::prediction::simulation::simulate;
use crate::calibration::{Cost, Fit};
use crate::logic::Sign;
use crate::network::testing::random_network;
use crate::network::{Edge, Network, Pins, Sample};

const NODES: usize = 8;

/// The edges of a network, with the signs that they have in its rules.
fn edges_of(network: &Network) -> Vec<Edge> {
    let mut edges = Vec::new();
    for target in network.nodes() {
        let rule = network.rule(target);
        for (&source, effect) in rule.regulators.iter().zip(rule.function.effects()) {
            if !effect.is_none() {
                let sign = effect.sign();
                edges.push(Edge {
                    source,
                    sign,
                    target,
                });
            }
        }
    }
    edges
}

/// Each mixture of two stimuli and two inhibitors, with every free node measured after each update.
fn conditions_of(network: &Network) -> (Vec<Condition>, Fit) {
    let [first, second, third, fourth] = [0, 1, 2, 3].map(NodeId::new);
    let mut conditions = Vec::new();
    let mut runs = Vec::new();
    for mixture in 0..16 {
        let mut condition = Condition {
            stimuli: Pins::from([(first, mixture & 1 != 0), (second, mixture & 2 != 0)]),
            regulated_stimuli: [second].into(),
            ..Condition::default()
        };
        for (bit, node) in [(4, third), (8, fourth)] {
            if mixture & bit != 0 {
                condition.inhibited.insert(node);
            }
        }
        let clamps = condition.clamps();
        let run = simulate(network, vec![false; NODES], &clamps, 4);
        for state in &run {
            let free = network.nodes().filter(|node| !clamps.contains_key(node));
            let values = free.map(|node| (node, state[node.index()]));
            condition.samples.push(Sample(values.collect()));
        }
        conditions.push(condition);
        runs.push(run);
    }
    let fit = Fit {
        network: network.clone(),
        runs,
        cost: Cost::default(),
    };
    (conditions, fit)
}

fn find(conditions: &[Condition], edges: &[Edge]) -> Unexplained {
    let prior = Prior::new(NODES, edges.iter().copied());
    Unexplained::find(conditions, &prior, &Budget::unlimited()).unwrap()
}

#[test]
fn whatever_a_network_does_has_a_path_along_its_own_edges() {
    let mut rng = Rng::with_seed(1);
    let mut missed_without_edges = 0;
    for _ in 0..200 {
        let network = random_network(&mut rng, NODES, 2);
        let (conditions, _) = conditions_of(&network);
        assert_eq!(find(&conditions, &edges_of(&network)).responses, [].into());
        missed_without_edges += find(&conditions, &[]).responses.len();
    }
    assert!(missed_without_edges > 200, "{missed_without_edges}");
}

/// Whether some walk of at most so many edges has this sign, and enters no held node.
fn has_walk(
    edges: &[Edge],
    held: &Pins,
    from: NodeId,
    to: NodeId,
    is_positive: bool,
    length: usize,
) -> bool {
    if from == to && is_positive {
        return true;
    }
    length > 0
        && edges.iter().any(|edge| {
            let goes_on =
                |is_positive| has_walk(edges, held, edge.target, to, is_positive, length - 1);
            edge.source == from
                && !held.contains_key(&edge.target)
                && ((edge.sign != Sign::Inhibits && goes_on(is_positive))
                    || (edge.sign != Sign::Activates && goes_on(!is_positive)))
        })
}

#[test]
fn a_change_is_unexplained_exactly_when_no_walk_has_its_sign() {
    let mut rng = Rng::with_seed(2);
    let mut unexplained = 0;
    for _ in 0..40 {
        let (conditions, _) = conditions_of(&random_network(&mut rng, NODES, 2));
        let edges = edges_of(&random_network(&mut rng, NODES, 1));
        let found = find(&conditions, &edges);
        for treated in 0..16_usize {
            // Bit `i` of a condition's number is the treatment of node `i`.
            for bit in (0..4).filter(|bit| treated >> bit & 1 == 1) {
                for change in changes(&conditions, treated ^ 1 << bit, treated) {
                    let is_positive = (change.direction == Direction::Raises) == (bit < 2);
                    let (held, from) = (conditions[treated].clamps(), NodeId::new(bit));
                    let has_path =
                        has_walk(&edges, &held, from, change.node, is_positive, 2 * NODES);
                    let mut responses = found.responses.get(&change.node).into_iter().flatten();
                    let is_listed = responses.any(|it| it.contrasts.contains(&change.contrast));
                    assert_eq!(is_listed, !has_path);
                    unexplained += usize::from(is_listed);
                }
            }
        }
    }
    assert!(unexplained > 100, "{unexplained}");
}

#[test]
fn a_proposed_edge_opens_a_path_and_mends_no_more_than_is_missed() {
    let mut rng = Rng::with_seed(3);
    let mut proposed = 0;
    for _ in 0..40 {
        let (conditions, _) = conditions_of(&random_network(&mut rng, NODES, 2));
        let wrong = random_network(&mut rng, NODES, 1);
        let (edges, (_, fit)) = (edges_of(&wrong), conditions_of(&wrong));
        let prior = Prior::new(NODES, edges.clone());
        let found = find(&conditions, &edges);
        for &target in found.responses.keys() {
            let count = |unexplained: &Unexplained| -> usize {
                let responses = unexplained.responses.get(&target).into_iter().flatten();
                responses.map(|response| response.contrasts.len()).sum()
            };
            let mut missed = 0;
            for (condition, run) in conditions.iter().zip(&fit.runs) {
                missed += condition
                    .mismatches(run)
                    .filter(|&(_, node)| node == target)
                    .count();
            }
            let budget = Budget::unlimited();
            for new in found
                .new_edges_into(target, &conditions, &prior, &fit, &budget)
                .unwrap()
            {
                let with_edge = [&edges[..], &[new.edge]].concat();
                assert!(count(&find(&conditions, &with_edge)) < count(&found));
                assert!((1..=missed).contains(&new.mended));
                proposed += 1;
            }
        }
    }
    assert!(proposed > 20, "{proposed}");
}

#[test]
fn values_that_only_just_differ_show_no_response() {
    let [stimulus, node] = [0, 1].map(NodeId::new);
    let responses = |values: [f64; 2]| {
        let conditions = [false, true].map(|is_given| Condition {
            stimuli: Pins::from([(stimulus, is_given)]),
            samples: vec![Sample::new(), Sample::from([(node, is_given)])],
            values: vec![[].into(), [(node, values[usize::from(is_given)])].into()],
            ..Condition::default()
        });
        find(&conditions, &[]).responses.len()
    };
    assert_eq!([responses([0.45, 0.55]), responses([0.1, 0.6])], [0, 1]);
}
