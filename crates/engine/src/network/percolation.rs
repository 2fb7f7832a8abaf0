//! What pins force: a node is forced once its rule is constant under the values known so far.

use super::{Network, NodeId, Pins};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Percolation {
    /// By node index; the pins are included.
    pub values: Vec<Option<bool>>,
    /// The nodes that each round forced, in node order. The pins are in none.
    pub rounds: Vec<Vec<NodeId>>,
}

impl Network {
    /// Percolates for at most `max_rounds`. A round visits only the targets of the round before.
    pub fn percolate(&self, pins: &Pins, max_rounds: usize) -> Percolation {
        let mut values = vec![None; self.len()];
        pins.iter()
            .for_each(|(node, &value)| values[node.index()] = Some(value));
        let mut rounds: Vec<Vec<NodeId>> = Vec::new();
        let mut candidates: Vec<NodeId> = self.nodes().collect();
        while rounds.len() < max_rounds {
            let forced: Vec<(NodeId, bool)> = candidates
                .drain(..)
                .filter(|node| values[node.index()].is_none())
                .filter_map(|node| Some((node, self.rule(node).evaluate_partial(&values)?)))
                .collect();
            if forced.is_empty() {
                break;
            }
            for &(node, value) in &forced {
                values[node.index()] = Some(value);
                candidates.extend(self.targets(node));
            }
            candidates.sort_unstable();
            candidates.dedup();
            rounds.push(forced.into_iter().map(|(node, _)| node).collect());
        }
        Percolation { values, rounds }
    }
}

#[cfg(test)]
mod tests {
    use crate::network::testing::{random_network, random_pins};

    #[test]
    fn agrees_with_updating_every_node_in_each_round() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let network = random_network(&mut rng, 12, 3);
            let pins = random_pins(&mut rng, &network, 3);
            let mut known: Vec<Option<bool>> = network
                .nodes()
                .map(|node| pins.get(&node).copied())
                .collect();
            for rounds in 0..8 {
                assert_eq!(network.percolate(&pins, rounds).values, known);
                known = network
                    .pinned(&pins)
                    .rules()
                    .iter()
                    .map(|rule| rule.evaluate_partial(&known))
                    .collect();
            }
        }
    }
}
