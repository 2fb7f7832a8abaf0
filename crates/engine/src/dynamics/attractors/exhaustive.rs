//! Exact basins, from a table of every state's successor. Time and memory double with each node.
//!
//! States are numbered so that bit `i` of a state's number is the value of node `i`.

use std::cmp::Reverse;

use super::cycles::{Cycles, EarlyEnd};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::lanes::{LANES, in_all_lanes};
use crate::network::Network;

/// The words evaluated at once, which the compiler turns into vector instructions.
const WIDTH: usize = 8;
/// The states evaluated at once.
const BLOCK: usize = WIDTH * LANES;
/// The bits of a state's number.
const STATE_BITS: usize = u32::BITS as usize;
/// About how many units of work it takes to update or to follow a block of states.
const WORK_PER_BLOCK: u64 = 20;

/// The labels of states whose basin is not known yet. Any other label is one more than the place of
/// the state's basin, so that a table of zeros needs no filling.
const UNVISITED: u32 = 0;
const ON_PATH: u32 = u32::MAX;

struct Basin {
    state_on_cycle: usize,
    size: u32,
}

/// Records every cycle with its basin, the largest first.
pub fn walk_all_states(cycles: &mut Cycles) -> Result<(), EarlyEnd> {
    let nodes = cycles.network.len();
    let successors = successors(cycles.network, cycles.budget)?;
    let mut basins = basins(&successors, cycles.budget)?;
    basins.sort_by_key(|basin| Reverse(basin.size));
    for basin in basins {
        let state = (0..nodes)
            .map(|node| is_on(basin.state_on_cycle, node))
            .collect();
        let place = cycles.record(state)?;
        cycles.found[place].basin = basin.size.into();
        cycles.check_limit()?;
    }
    Ok(())
}

fn is_on(state: usize, node: usize) -> bool {
    (state >> node) & 1 == 1
}

fn basins(successors: &[u32], budget: &Budget) -> Result<Vec<Basin>, Interrupted> {
    let mut labels = vec![UNVISITED; successors.len()];
    let mut basins: Vec<Basin> = Vec::new();
    for block in successors.chunks(BLOCK) {
        budget.spend(WORK_PER_BLOCK)?;
        // A state ends where its successor does, so each path starts there. Most networks have few
        // distinct successors, so few states need labels.
        for &start in block {
            let mut state = start as usize;
            while labels[state] == UNVISITED {
                labels[state] = ON_PATH;
                state = successors[state] as usize;
            }
            let mut label = labels[state];
            if label == ON_PATH {
                // The path has met itself, so this is a new cycle.
                basins.push(Basin {
                    state_on_cycle: state,
                    size: 0,
                });
                label = basins.len() as u32;
            }
            state = start as usize;
            while labels[state] == ON_PATH {
                labels[state] = label;
                state = successors[state] as usize;
            }
            basins[label as usize - 1].size += 1;
        }
    }
    Ok(basins)
}

/// By state, the state that one synchronous update leads to.
fn successors(network: &Network, budget: &Budget) -> Result<Vec<u32>, Interrupted> {
    let states = 1usize << network.len();
    let mut table = Vec::with_capacity(states.max(BLOCK));
    let mut words: Vec<[u64; WIDTH]> = (0..network.len()).map(values_in_first_block).collect();
    // The first nodes vary alike within each block, and the others are constant in a block.
    let varying_nodes = BLOCK.ilog2() as usize;
    for first_state in (0..states).step_by(BLOCK) {
        budget.spend(WORK_PER_BLOCK)?;
        for (node, values) in words.iter_mut().enumerate().skip(varying_nodes) {
            *values = [in_all_lanes(is_on(first_state, node)); WIDTH];
        }
        let mut rows = [[0; WIDTH]; STATE_BITS];
        for (row, rule) in rows.iter_mut().zip(network.rules()) {
            *row = rule.evaluate_words(&words);
        }
        // A row had one node's values in many states. Now each half of a word is a state's number.
        transpose(&mut rows);
        for word in 0..WIDTH {
            table.extend(rows.iter().map(|row| row[word] as u32));
            table.extend(rows.iter().map(|row| (row[word] >> STATE_BITS) as u32));
        }
    }
    table.truncate(states);
    Ok(table)
}

/// The node's values in the states from 0 up to `BLOCK`.
fn values_in_first_block(node: usize) -> [u64; WIDTH] {
    let mut words = [0; WIDTH];
    for state in 0..BLOCK {
        words[state / LANES] |= u64::from(is_on(state, node)) << (state % LANES);
    }
    words
}

/// Transposes each 32 by 32 square of bits. It swaps the upper right and the lower left corner of
/// the square, then does so in each quarter, and so on.
fn transpose(rows: &mut [[u64; WIDTH]; STATE_BITS]) {
    for size in [16, 8, 4, 2, 1] {
        // This has `size` ones, then `size` zeros, and so on.
        let low_columns = u64::MAX / ((1 << size) + 1);
        for band in rows.chunks_exact_mut(2 * size) {
            let (upper_rows, lower_rows) = band.split_at_mut(size);
            let upper_words = upper_rows.as_flattened_mut();
            let lower_words = lower_rows.as_flattened_mut();
            for (upper, lower) in upper_words.iter_mut().zip(lower_words) {
                let difference = ((*upper >> size) ^ *lower) & low_columns;
                *upper ^= difference << size;
                *lower ^= difference;
            }
        }
    }
}
