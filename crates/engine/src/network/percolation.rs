//! What pins force: a node is forced once its rule is constant under the values known so far.
//!
//! With `B, A | X` and `C, B & Y`, the pin `A=1` forces `B=1` in the first round, and `C` stays
//! unknown. Each rule is read once, and once more after each round that forces one of its
//! regulators.

use super::boolean_network::Network;
use super::node::{NodeId, PartialState};
use super::values::Pins;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Percolation {
    /// The pins and the forced values.
    pub values: PartialState,
    /// The nodes that each round forced, in node order. The pins are in none.
    pub rounds: Vec<Vec<NodeId>>,
}

impl Network {
    /// Percolates for at most `max_rounds`. A round sees only the values of the rounds before it.
    pub fn percolate(&self, pins: &Pins, max_rounds: usize) -> Percolation {
        let mut values = self.partial_state(pins);
        let mut rounds: Vec<Vec<NodeId>> = Vec::new();
        let mut candidates: Vec<NodeId> = self.nodes().collect();
        while rounds.len() < max_rounds {
            let mut forced = Vec::new();
            for node in candidates.drain(..) {
                if values[node.index()].is_none()
                    && let Some(value) = self.rule(node).evaluate_partial(&values)
                {
                    forced.push((node, value));
                }
            }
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
            let pinned = network.pinned(&pins);
            let mut known = network.partial_state(&pins);
            for rounds in 0..8 {
                assert_eq!(network.percolate(&pins, rounds).values, known);
                known = pinned
                    .rules()
                    .iter()
                    .map(|rule| rule.evaluate_partial(&known))
                    .collect();
            }
        }
    }
}
