//! The paper's random networks: every node has the same number of regulators, and a random truth
//! table.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use crate::limits;
use crate::logic::Function;
use crate::network::{Names, Network, NodeId, Rule};

/// A table has `2^in_degree` rows, and a random one has no short formula.
const MAX_IN_DEGREE: usize = 12;
/// The most rows in all tables together.
const MAX_ROWS: usize = 1 << 23;
/// This many attempted swaps for each edge are enough to leave no trace of the starting ring.
const SWAPS_PER_EDGE: usize = 8;

/// A kind of random network. It is a directed ring for an in-degree of 1, a two-way ring for 2, and
/// above that a random regular graph with two-way edges.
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
        self.check()?;
        let mut rng = Rng::with_seed(seed);
        let mut rules = Vec::with_capacity(self.size);
        for regulators in self.random_regulators(&mut rng) {
            let rows = 0..1 << self.in_degree;
            let table: Vec<bool> = rows.map(|_| rng.f64() < self.bias).collect();
            let function = Function::from_table(self.in_degree, |row| table[row]);
            rules.push(Rule::new(regulators.into_iter().map(NodeId::new), function));
        }
        let names: Names = (0..self.size)
            .map(|index| format!("n{index}").into())
            .collect();
        Ok(Network::new(names, rules))
    }

    fn check(&self) -> Result<(), FamilyError> {
        if !(1..=MAX_IN_DEGREE).contains(&self.in_degree) || self.in_degree >= self.size {
            return Err(FamilyError::InDegree);
        }
        let max_size = limits::NODES.min(MAX_ROWS >> self.in_degree);
        if self.size > max_size {
            return Err(FamilyError::TooLarge(max_size));
        }
        if self.in_degree > 1 && (self.size * self.in_degree) % 2 == 1 {
            return Err(FamilyError::Parity);
        }
        if !(0.0..=1.0).contains(&self.bias) {
            return Err(FamilyError::Bias);
        }
        Ok(())
    }

    /// The regulators of each node.
    fn random_regulators(&self, rng: &mut Rng) -> Vec<Vec<usize>> {
        let mut regulators = vec![Vec::new(); self.size];
        if self.in_degree == 1 {
            for node in 0..self.size {
                regulators[(node + 1) % self.size].push(node);
            }
            return regulators;
        }
        let mut edges = self.ring_edges();
        if self.in_degree > 2 {
            swap_random_ends(&mut edges, rng);
        }
        edges.sort_unstable();
        for edge in edges {
            regulators[edge.lower].push(edge.higher);
            regulators[edge.higher].push(edge.lower);
        }
        regulators
    }

    /// Joins each node of a ring to its nearest neighbours on both sides and, if the in-degree is
    /// odd, to the node opposite.
    fn ring_edges(&self) -> Vec<TwoWayEdge> {
        let mut edges = Vec::new();
        for distance in 1..=self.in_degree / 2 {
            for node in 0..self.size {
                edges.push(TwoWayEdge::new(node, (node + distance) % self.size));
            }
        }
        if self.in_degree % 2 == 1 {
            let half = self.size / 2;
            for node in 0..half {
                edges.push(TwoWayEdge::new(node, node + half));
            }
        }
        edges
    }
}

/// Two nodes that regulate each other.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct TwoWayEdge {
    lower: usize,
    higher: usize,
}

impl TwoWayEdge {
    fn new(one: usize, other: usize) -> Self {
        Self {
            lower: one.min(other),
            higher: one.max(other),
        }
    }
}

/// Swaps the ends of random pairs of edges, which keeps every node's degree. A swap that would make
/// a loop or a double edge is skipped.
fn swap_random_ends(edges: &mut [TwoWayEdge], rng: &mut Rng) {
    let mut present: FxHashSet<TwoWayEdge> = edges.iter().copied().collect();
    let count = edges.len() as u32;
    for _ in 0..SWAPS_PER_EDGE * edges.len() {
        let first_index = rng.u32(..count) as usize;
        let second_index = rng.u32(..count) as usize;
        let first = edges[first_index];
        let second = edges[second_index];
        let (partner_of_lower, partner_of_higher) = if rng.bool() {
            (second.higher, second.lower)
        } else {
            (second.lower, second.higher)
        };
        let new_first = TwoWayEdge::new(first.lower, partner_of_lower);
        let new_second = TwoWayEdge::new(first.higher, partner_of_higher);
        let is_allowed = |edge: TwoWayEdge| edge.lower != edge.higher && !present.contains(&edge);
        if is_allowed(new_first) && is_allowed(new_second) {
            present.remove(&first);
            present.remove(&second);
            present.insert(new_first);
            present.insert(new_second);
            edges[first_index] = new_first;
            edges[second_index] = new_second;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn family(size: usize, in_degree: usize, bias: f64) -> Family {
        Family {
            size,
            in_degree,
            bias,
        }
    }

    fn check_wiring(size: usize, in_degree: usize) {
        let network = family(size, in_degree, 0.5).generate(7).unwrap();
        for node in network.nodes() {
            let regulators: FxHashSet<_> = network.rule(node).regulators.iter().collect();
            let targets: FxHashSet<_> = network.targets(node).iter().collect();
            assert!(!regulators.contains(&node));
            assert_eq!(regulators.len(), in_degree);
            assert_eq!(targets.len(), in_degree);
            if in_degree > 1 {
                assert_eq!(regulators, targets);
            }
        }
    }

    #[test]
    fn every_node_has_its_in_degree_and_edges_go_both_ways() {
        for in_degree in 1..=5 {
            check_wiring(in_degree + 1, in_degree);
            check_wiring(50, in_degree);
        }
        for in_degree in [1, 2, 4] {
            check_wiring(9, in_degree);
        }
    }

    #[test]
    fn the_seed_decides_the_network() {
        let network = |seed| family(500, 3, 0.2).generate(seed).unwrap();
        assert!(network(1).rules() == network(1).rules());
        assert!(network(1).rules() != network(2).rules());
    }

    #[test]
    fn the_bias_is_the_share_of_true_rows() {
        let network = family(500, 3, 0.2).generate(1).unwrap();
        let mut sum_of_shares: f64 = 0.0;
        for rule in network.rules() {
            sum_of_shares += rule
                .function
                .fold([0.0, 1.0], |_, low, high| (low + high) / 2.0);
        }
        assert!((sum_of_shares / 500.0 - 0.2).abs() < 0.03);
    }

    #[test]
    fn the_starting_ring_does_not_show() {
        let network = family(500, 3, 0.2).generate(1).unwrap();
        let regulating_the_next = network.nodes().filter(|&node| {
            let next = NodeId::new(node.index() + 1);
            network.targets(node).contains(&next)
        });
        assert!(regulating_the_next.count() < 15);
    }

    #[test]
    fn impossible_families_are_refused() {
        let error = |size, in_degree, bias| family(size, in_degree, bias).generate(0).unwrap_err();
        assert_eq!(error(3, 3, 0.5), FamilyError::InDegree);
        assert_eq!(error(5, 3, 0.5), FamilyError::Parity);
        assert_eq!(error(6, 3, f64::NAN), FamilyError::Bias);
        assert_eq!(error(usize::MAX, 12, 0.5), FamilyError::TooLarge(2048));
    }
}
