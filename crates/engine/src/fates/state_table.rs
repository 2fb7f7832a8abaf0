//! Runs of a small network whose nodes share one rate.
//!
//! A table has the nodes that disagree with their rules in every state, so a flip is two look-ups.
//! Past 16 nodes that table would be too large, and a [`PathTable`] takes its place.
//! All runs of a batch take their turns in rotation, which lets the processor overlap them.

use rand::RngExt;
use rand_distr::Exp1;

use super::batches::{Random, TURNS_PER_UNIT};
use super::block::{Block, lanes_in};
use super::path_table::{BYTES, Bits, PathTable};
use super::process::Part;
use super::queue::{below, common_rate};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::lanes::LANES;

const MAX_NODES: usize = Bits::BITS as usize;
const MAX_LISTED_NODES: usize = u16::BITS as usize;
const ROUNDS_BETWEEN_BUDGET_CHECKS: u64 = 64;

pub struct StateTable {
    size: usize,
    unstable: UnstableNodes,
    /// By the number of such nodes, the mean wait for a flip.
    waits: [f64; MAX_NODES + 1],
    /// By byte, how many bits it has, and each of them alone.
    bit_counts: [u8; 256],
    bits_of: [[u8; 8]; 256],
}

/// The nodes that disagree with their rules.
enum UnstableNodes {
    ByState(Vec<u16>),
    ByPaths(PathTable),
}

#[derive(Clone, Copy)]
struct Run {
    time_left: f64,
    state: Bits,
    /// Its block, and its lane there.
    position: u32,
}

impl StateTable {
    /// `None` if the part is too large, or its rates differ.
    pub fn new(part: &Part) -> Option<Self> {
        let size = part.network.len();
        let rate = common_rate(&part.rates)?;
        let unstable = if size <= MAX_LISTED_NODES {
            UnstableNodes::ByState(unstable_nodes(part))
        } else {
            UnstableNodes::ByPaths(PathTable::new(&part.network)?)
        };
        let mut bits_of = [[0; 8]; 256];
        for (byte, bits) in bits_of.iter_mut().enumerate() {
            for (bit, position) in bits.iter_mut().zip(lanes_in(byte as u64)) {
                *bit = 1 << position;
            }
        }
        Some(Self {
            size,
            unstable,
            waits: std::array::from_fn(|count| 1.0 / (count as f64 * rate)),
            bit_counts: std::array::from_fn(|byte| byte.count_ones() as u8),
            bits_of,
        })
    }

    pub fn pass_time(
        &self,
        blocks: &mut [Block],
        time: f64,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<(), Interrupted> {
        let mut running = Vec::with_capacity(blocks.len() * LANES);
        for (index, block) in blocks.iter().enumerate() {
            for lane in lanes_in(block.used) {
                let mut state = 0;
                for node in (0..self.size).rev() {
                    state = (state << 1) | Bits::from(block.is_on(node, lane));
                }
                running.push(Run {
                    time_left: time,
                    state,
                    position: (index * LANES) as u32 + lane,
                });
            }
        }

        let mut states = vec![0; blocks.len() * LANES];
        while !running.is_empty() {
            let mut turns = 0;
            for _ in 0..ROUNDS_BETWEEN_BUDGET_CHECKS {
                turns += running.len() as u64;
                let kept = match &self.unstable {
                    UnstableNodes::ByState(table) => {
                        let unstable = |state| table[state as usize].to_le_bytes();
                        self.take_turns::<2>(unstable, &mut running, &mut states, random)
                    }
                    UnstableNodes::ByPaths(table) => {
                        let unstable = |state| table.unstable(state).to_le_bytes();
                        self.take_turns::<BYTES>(unstable, &mut running, &mut states, random)
                    }
                };
                running.truncate(kept);
            }
            budget.spend(turns / TURNS_PER_UNIT)?;
        }

        for (block, states) in blocks.iter_mut().zip(states.chunks(LANES)) {
            for (node, word) in block.words.iter_mut().enumerate() {
                *word = 0;
                for state in states.iter().rev() {
                    *word = (*word << 1) | u64::from((state >> node) & 1);
                }
            }
        }
        Ok(())
    }

    /// Notes the state of each run and gives it a turn. Those whose time is not up move to the
    /// front, and their number is returned. Nothing here branches on chance.
    #[inline(never)]
    fn take_turns<const WIDTH: usize>(
        &self,
        unstable: impl Fn(Bits) -> [u8; WIDTH],
        running: &mut [Run],
        states: &mut [Bits],
        random: &mut Random,
    ) -> usize {
        let mut kept = 0;
        for index in 0..running.len() {
            let mut run = running[index];
            states[run.position as usize] = run.state;
            let bytes = unstable(run.state).map(usize::from);
            let counts = bytes.map(|byte| usize::from(self.bit_counts[byte]));
            let total: usize = counts.iter().sum();
            // In a fixed point the wait is infinite, which ends the run.
            run.time_left -= random.sample::<f64, _>(Exp1) * self.waits[total];

            let mut chosen = below(total, random);
            for byte in 0..WIDTH {
                let bit = Bits::from(self.bits_of[bytes[byte]][chosen % 8]) << (8 * byte);
                run.state ^= std::hint::select_unpredictable(chosen < counts[byte], bit, 0);
                // Once it is past the chosen node, it is too large for any later byte.
                chosen = chosen.wrapping_sub(counts[byte]);
            }
            running[kept] = run;
            kept += usize::from(run.time_left > 0.0);
        }
        kept
    }
}

/// States that agree in a rule's regulators agree in its value, so most entries are copies: within
/// a row of the table, which the low byte of a state runs through, and from row to row.
fn unstable_nodes(part: &Part) -> Vec<u16> {
    let states = 1usize << part.network.len();
    let row_length = states.min(256);
    // Every node that is on disagrees with a rule that is off, and the rules then flip their bits.
    let mut unstable: Vec<u16> = (0..states).map(|state| state as u16).collect();
    let mut values: Vec<u16> = vec![0; states];
    for node in part.network.nodes() {
        let rule = part.network.rule(node);
        let read: usize = rule.regulators.iter().map(|node| 1 << node.index()).sum();
        for (row, entries) in unstable.chunks_mut(row_length).enumerate() {
            let first = (row * row_length) & read;
            if first == row * row_length {
                for state in first..first + row_length {
                    values[state] = if state & read == state {
                        let is_on =
                            |variable: usize| (state >> rule.regulators[variable].index()) & 1 == 1;
                        u16::from(rule.function.evaluate(is_on)) << node.index()
                    } else {
                        values[state & read]
                    };
                }
            }
            for (entry, value) in entries.iter_mut().zip(&values[first..]) {
                *entry ^= value;
            }
        }
    }
    unstable
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Rate;
    use crate::network::testing::{all_states, random_network};

    #[test]
    fn the_table_agrees_with_evaluating_every_rule() {
        let mut rng = fastrand::Rng::with_seed(1);
        for size in [1, 5, 8, 9, 12, 16] {
            let network = random_network(&mut rng, size, 5);
            let part = Part {
                whole_nodes: network.nodes().collect(),
                rates: vec![Rate::default(); size],
                outputs: Vec::new(),
                network,
            };
            let table = unstable_nodes(&part);
            for (state, unstable) in all_states(size).zip(table) {
                for (node, next) in part.network.step(&state).into_iter().enumerate() {
                    assert_eq!((unstable >> node) & 1 == 1, next != state[node]);
                }
            }
        }
    }
}
