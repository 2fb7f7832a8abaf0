//! Counts the reachable states of a small network with one bit for each possible state.
//!
//! Bit `i` of the map stands for the state that has node `n` on if bit `n` of `i` is set.

use super::stopped::{Stopped, spend};
use super::variable_order::along_the_wiring;
use super::walk::evaluate_in_each_bit;
use crate::budget::Budget;
use crate::network::{Network, NodeId};

/// The map then takes 128 kB, and a count a few milliseconds.
pub(super) const MAX_NODES: usize = 20;

/// The first nodes choose the bit within a word. These are the bits in which each is on.
const ON_WITHIN_WORD: [u64; 6] = [
    0xAAAA_AAAA_AAAA_AAAA,
    0xCCCC_CCCC_CCCC_CCCC,
    0xF0F0_F0F0_F0F0_F0F0,
    0xFF00_FF00_FF00_FF00,
    0xFFFF_0000_FFFF_0000,
    0xFFFF_FFFF_0000_0000,
];

pub(super) fn count_reachable(
    network: &Network,
    start: &[bool],
    budget: &Budget,
) -> Result<u32, Stopped> {
    let words = (1usize << network.len()).div_ceil(64);
    let mut can_change = Vec::new();
    for node in network.nodes() {
        spend(budget, words / 16)?;
        can_change.push(where_it_can_change(network, node, words));
    }
    let on = (0..network.len()).filter(|&node| start[node]);
    let start: usize = on.map(|node| 1 << node).sum();
    let mut reached = vec![0u64; words];
    reached[start / 64] = 1 << (start % 64);
    let mut order = along_the_wiring(network);
    let mut count = 1;
    loop {
        spend(budget, words * network.len() / 64)?;
        for node in &order {
            add_steps(&mut reached, node.index(), &can_change[node.index()]);
        }
        let before = count;
        count = reached.iter().map(|word| word.count_ones()).sum();
        if count == before {
            return Ok(count);
        }
        // One direction carries a change down a chain. The other lets the end of a chain lag.
        order.reverse();
    }
}

/// The bits of the word at `index` in which `node` is on.
fn where_on(node: usize, index: usize) -> u64 {
    match ON_WITHIN_WORD.get(node) {
        Some(&bits) => bits,
        None if index >> (node - ON_WITHIN_WORD.len()) & 1 == 1 => u64::MAX,
        None => 0,
    }
}

fn where_it_can_change(network: &Network, node: NodeId, words: usize) -> Vec<u64> {
    let rule = network.rule(node);
    // Words whose indices agree in these bits are equal, so most words are copies.
    let mut relevant_bits = 0;
    for read in rule.regulators.iter().chain([&node]) {
        relevant_bits |= (1 << read.index()) >> ON_WITHIN_WORD.len();
    }
    let mut map = vec![0; words];
    for index in 0..words {
        if index & relevant_bits != index {
            map[index] = map[index & relevant_bits];
            continue;
        }
        let rule_is_on = evaluate_in_each_bit(rule, |it| where_on(it.index(), index));
        map[index] = rule_is_on ^ where_on(node.index(), index);
    }
    map
}

/// Adds the states that are one change of `node` after a reached state.
fn add_steps(reached: &mut [u64], node: usize, can_change: &[u64]) {
    if let Some(&on) = ON_WITHIN_WORD.get(node) {
        let distance = 1 << node;
        for (word, &can_change) in reached.iter_mut().zip(can_change) {
            let changing = *word & can_change;
            *word |= (changing & on) >> distance | (changing & !on) << distance;
        }
        return;
    }
    let distance = 1 << (node - ON_WITHIN_WORD.len());
    let blocks = reached.chunks_exact_mut(2 * distance);
    for (block, can_change) in blocks.zip(can_change.chunks_exact(2 * distance)) {
        let (off, on) = block.split_at_mut(distance);
        let (can_rise, can_fall) = can_change.split_at(distance);
        for index in 0..distance {
            on[index] |= off[index] & can_rise[index];
            off[index] |= on[index] & can_fall[index];
        }
    }
}
