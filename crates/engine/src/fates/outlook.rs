//! What the wiring alone tells of the future of 64 runs. Each function gives, for each node, the
//! lanes in which something is so.

use smallvec::SmallVec;

use super::block::Block;
use crate::network::{Network, NodeId, Rule};

/// The lanes in which a node, or a vertex of a rule, may be off and may be on.
#[derive(Clone, Copy)]
pub struct Possible {
    pub off: u64,
    pub on: u64,
}

const CONSTANTS: [Possible; 2] = [
    Possible {
        off: u64::MAX,
        on: 0,
    },
    Possible {
        off: 0,
        on: u64::MAX,
    },
];

impl Possible {
    /// The lanes in which it may be either.
    pub fn free(self) -> u64 {
        self.off & self.on
    }

    /// The values of a vertex that tests this node.
    fn choose(self, low: Self, high: Self) -> Self {
        Self {
            off: (self.off & low.off) | (self.on & high.off),
            on: (self.off & low.on) | (self.on & high.on),
        }
    }

    fn of_rule(rule: &Rule, nodes: &[Possible]) -> Self {
        let regulators = rule.regulators.as_slice();
        rule.function.fold(CONSTANTS, |variable, low, high| {
            nodes[regulators[variable].index()].choose(low, high)
        })
    }
}

/// The smallest trap space around each state. A node that is not free there never flips again.
pub fn trap_spaces(network: &Network, block: &Block) -> Vec<Possible> {
    let mut spaces = Vec::with_capacity(network.len());
    for &word in &block.words {
        spaces.push(Possible {
            off: !word,
            on: word,
        });
    }
    until_nothing_changes(network, |node| {
        let before = spaces[node.index()];
        if block.used & !before.free() == 0 {
            return false;
        }
        let next = Possible::of_rule(network.rule(node), &spaces);
        let after = Possible {
            off: before.off | (next.off & block.used),
            on: before.on | (next.on & block.used),
        };
        spaces[node.index()] = after;
        after.free() != before.free()
    });
    spaces
}

/// The values that remain in the end, once the constants of the trap spaces have forced all they can.
pub fn final_values(network: &Network, spaces: &[Possible]) -> Vec<Possible> {
    let mut values = spaces.to_vec();
    until_nothing_changes(network, |node| {
        let before = values[node.index()];
        if before.free() == 0 {
            return false;
        }
        let next = Possible::of_rule(network.rule(node), &values);
        let after = Possible {
            off: before.off & (next.off | !before.free()),
            on: before.on & (next.on | !before.free()),
        };
        values[node.index()] = after;
        after.free() != before.free()
    });
    values
}

/// Visits each node, and again after `update` has returned true for one of its regulators.
fn until_nothing_changes(network: &Network, mut update: impl FnMut(NodeId) -> bool) {
    let mut is_pending = vec![true; network.len()];
    while is_pending.contains(&true) {
        for node in network.nodes() {
            if std::mem::take(&mut is_pending[node.index()]) && update(node) {
                for target in network.targets(node) {
                    is_pending[target.index()] = true;
                }
            }
        }
    }
}

/// The nodes that may matter to the outputs inside the trap spaces: the outputs, and what the rule
/// of a free node that matters may read. It errs only towards too many.
pub fn relevant_nodes(
    network: &Network,
    spaces: &[Possible],
    outputs: impl Iterator<Item = NodeId>,
    lanes: u64,
) -> Vec<u64> {
    let mut relevant = vec![0; network.len()];
    let mut followed = vec![0; network.len()];
    for output in outputs {
        relevant[output.index()] = lanes;
    }
    let mut has_grown = true;
    while has_grown {
        has_grown = false;
        for node in network.nodes() {
            let index = node.index();
            let new_lanes = relevant[index] & spaces[index].free() & !followed[index];
            if new_lanes != 0 {
                followed[index] |= new_lanes;
                mark_regulators(network.rule(node), spaces, new_lanes, &mut relevant);
                has_grown = true;
            }
        }
    }
    relevant
}

/// Follows the rule's diagram from its root, down every branch that is possible. A free regulator
/// is marked where the value is still open, and a constant one wherever it is tested.
fn mark_regulators(rule: &Rule, spaces: &[Possible], lanes: u64, relevant: &mut [u64]) {
    let vertices = rule.function.vertices();
    let regulator_of = |vertex: usize| rule.regulators[vertices[vertex].variable as usize].index();
    let mut values: SmallVec<[Possible; 32]> = SmallVec::from_slice(&CONSTANTS);
    for (index, vertex) in vertices.iter().enumerate().skip(CONSTANTS.len()) {
        let (low, high) = (values[vertex.low as usize], values[vertex.high as usize]);
        values.push(spaces[regulator_of(index)].choose(low, high));
    }
    let mut reached: SmallVec<[u64; 32]> = SmallVec::from_elem(0, vertices.len());
    reached[rule.function.root() as usize] = lanes;
    for (index, vertex) in vertices.iter().enumerate().skip(CONSTANTS.len()).rev() {
        let regulator = spaces[regulator_of(index)];
        let here = reached[index];
        relevant[regulator_of(index)] |= here & (values[index].free() | !regulator.free());
        reached[vertex.low as usize] |= here & regulator.off;
        reached[vertex.high as usize] |= here & regulator.on;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fates::batches::stream;
    use crate::fates::block::lanes_in;
    use crate::long_run::{Subnetwork, closure};
    use crate::network::testing::random_network;
    use crate::network::{PartialState, Pins, Subspace};

    fn in_lane(values: &[Possible], lane: u32) -> PartialState {
        let value =
            |it: &Possible| ((it.free() >> lane) & 1 == 0).then_some((it.on >> lane) & 1 == 1);
        values.iter().map(value).collect()
    }

    #[test]
    fn each_lane_agrees_with_working_on_its_state_alone() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut idle_nodes = 0;
        for seed in 0..100 {
            let network = random_network(&mut rng, 12, 3);
            let block = Block::random_starts(50, &[0.5; 12], &mut stream(seed, 0)).remove(0);
            let output = NodeId::new(0);
            let spaces = trap_spaces(&network, &block);
            let finals = final_values(&network, &spaces);
            let relevant = relevant_nodes(&network, &spaces, [output].into_iter(), block.used);
            for lane in lanes_in(block.used) {
                let state: Vec<bool> = (0..12).map(|node| block.is_on(node, lane)).collect();
                let space = closure(&network, &state);
                assert_eq!(in_lane(&spaces, lane), space);
                let forced = network.percolate(&Pins(Subspace::of(&space).0), usize::MAX);
                assert_eq!(in_lane(&finals, lane), forced.values);

                let free = Subnetwork::within(&network, space);
                let feeding = Subnetwork::feeding(&free.network, free.inner_node(output));
                for node in free.network.nodes() {
                    let is_relevant = (relevant[free.outer_node(node).index()] >> lane) & 1 == 1;
                    assert!(is_relevant || feeding.inner_node(node).is_none());
                    idle_nodes += usize::from(!is_relevant);
                }
            }
        }
        assert!(idle_nodes > 1000);
    }
}
