//! The paper's random networks: every node has the same number of regulators and a random truth table.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::limits;
use crate::logic::Function;
use crate::network::{Names, Network, NodeId, Rule};

/// A table has `2^in_degree` rows, and a random one has no short formula.
const MAX_IN_DEGREE: usize = 12;
/// Rows in all tables together.
const MAX_ROWS: usize = 1 << 23;
/// Attempted swaps per edge; enough to forget the starting lattice.
const SWAPS_PER_EDGE: usize = 8;

/// A directed ring for an in-degree of 1, a two-way ring for 2, and above that a random regular two-way graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Family {
    pub size: usize,
    pub in_degree: usize,
    /// The probability that a table row is 1.
    pub bias: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FamilyError {
    #[error("the in-degree must be from 1 to {MAX_IN_DEGREE}, and less than the number of nodes")]
    InDegree,
    #[error("edges go both ways, so an odd in-degree above 1 needs an even number of nodes")]
    Parity,
    #[error("the bias must be from 0 to 1")]
    Bias,
    #[error("the network would be too large; at this in-degree it can have {0} nodes")]
    TooLarge(usize),
}

impl Family {
    /// Nodes are named `n0`, `n1` and so on. A table may ignore some of its regulators, or all.
    pub fn generate(&self, seed: u64) -> Result<Network, FamilyError> {
        let Self {
            size,
            in_degree,
            bias,
        } = *self;
        if !(1..=MAX_IN_DEGREE).contains(&in_degree) || in_degree >= size {
            return Err(FamilyError::InDegree);
        }
        let largest = limits::NODES.min(MAX_ROWS >> in_degree);
        if size > largest {
            return Err(FamilyError::TooLarge(largest));
        }
        if in_degree > 1 && size * in_degree % 2 == 1 {
            return Err(FamilyError::Parity);
        }
        if !(0.0..=1.0).contains(&bias) {
            return Err(FamilyError::Bias);
        }
        let mut rng = Rng::with_seed(seed);
        let rules = self.wiring(&mut rng).into_iter().map(|regulators| {
            let table: Vec<bool> = (0..1 << in_degree).map(|_| rng.f64() < bias).collect();
            Rule::new(
                regulators.into_iter().map(NodeId::new),
                Function::from_table(in_degree, |row| table[row]),
            )
        });
        let names: Names = (0..size).map(|index| format!("n{index}").into()).collect();
        Ok(Network::new(names, rules.collect()))
    }

    /// The regulators of each node.
    fn wiring(&self, rng: &mut Rng) -> Vec<Vec<usize>> {
        let Self {
            size, in_degree, ..
        } = *self;
        if in_degree == 1 {
            return (0..size)
                .map(|node| vec![(node + size - 1) % size])
                .collect();
        }
        let ring = |reach| (0..size).map(move |node| edge(node, (node + reach) % size));
        let mut edges: Vec<[usize; 2]> = (1..=in_degree / 2).flat_map(ring).collect();
        if in_degree % 2 == 1 {
            edges.extend(ring(size / 2).take(size / 2));
        }
        if in_degree > 2 {
            shuffle_ends(&mut edges, rng);
        }
        edges.sort_unstable();
        let mut regulators = vec![Vec::new(); size];
        for [a, b] in edges {
            regulators[a].push(b);
            regulators[b].push(a);
        }
        regulators
    }
}

fn edge(a: usize, b: usize) -> [usize; 2] {
    [a.min(b), a.max(b)]
}

/// Swaps the ends of random pairs of edges, which keeps every degree, unless that makes a loop or a double edge.
fn shuffle_ends(edges: &mut [[usize; 2]], rng: &mut Rng) {
    let mut present: FxHashSet<[usize; 2]> = edges.iter().copied().collect();
    let count = edges.len() as u32;
    for _ in 0..SWAPS_PER_EDGE * edges.len() {
        let (first, second, end) = (
            rng.u32(..count) as usize,
            rng.u32(..count) as usize,
            usize::from(rng.bool()),
        );
        let swapped = [
            edge(edges[first][0], edges[second][end]),
            edge(edges[first][1], edges[second][1 - end]),
        ];
        if swapped
            .iter()
            .all(|new| new[0] != new[1] && !present.contains(new))
        {
            for (index, new) in [first, second].into_iter().zip(swapped) {
                present.remove(&std::mem::replace(&mut edges[index], new));
                present.insert(new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_has_its_in_degree_and_edges_go_both_ways() {
        for (size, in_degree) in [
            (2, 1),
            (9, 1),
            (3, 2),
            (9, 2),
            (4, 3),
            (50, 3),
            (9, 4),
            (6, 5),
            (50, 5),
        ] {
            let network = Family {
                size,
                in_degree,
                bias: 0.5,
            }
            .generate(7)
            .unwrap();
            for node in network.nodes() {
                let regulators = &network.rule(node).regulators;
                let distinct: FxHashSet<_> = regulators
                    .iter()
                    .filter(|&&source| source != node)
                    .collect();
                assert_eq!(
                    (distinct.len(), network.targets(node).len()),
                    (in_degree, in_degree)
                );
                assert!(
                    in_degree == 1
                        || regulators
                            .iter()
                            .all(|source| network.targets(node).contains(source))
                );
            }
        }
    }

    #[test]
    fn the_seed_decides_the_network_and_the_bias_the_share_of_ones() {
        let family = Family {
            size: 500,
            in_degree: 3,
            bias: 0.2,
        };
        let [first, again, other] = [1, 1, 2].map(|seed| family.generate(seed).unwrap());
        assert!(first.rules() == again.rules() && first.rules() != other.rules());
        let share = |rule: &Rule| {
            rule.function
                .fold([0.0, 1.0], |_, low, high| (low + high) / 2.0)
        };
        assert!((first.rules().iter().map(share).sum::<f64>() / 500.0 - 0.2).abs() < 0.03);
        let neighbours = |node: &NodeId| {
            first
                .targets(*node)
                .contains(&NodeId::new(node.index() + 1))
        };
        assert!(
            first.nodes().filter(neighbours).count() < 15,
            "the starting ring still shows"
        );
    }

    #[test]
    fn impossible_families_are_refused() {
        let error = |size, in_degree, bias| {
            Family {
                size,
                in_degree,
                bias,
            }
            .generate(0)
            .unwrap_err()
        };
        assert_eq!(error(3, 3, 0.5), FamilyError::InDegree);
        assert_eq!(error(5, 3, 0.5), FamilyError::Parity);
        assert_eq!(error(6, 3, f64::NAN), FamilyError::Bias);
        assert_eq!(error(usize::MAX, 12, 0.5), FamilyError::TooLarge(2048));
    }
}
