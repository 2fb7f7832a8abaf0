//! Exact basins, from a table of every state's successor. Bit `i` of a state's number is node `i`.

use super::Cycles;
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::dynamics::simulation::LANES;
use crate::network::Network;

/// The words evaluated at once, which the compiler turns into vector instructions.
const WIDTH: usize = 8;
const BLOCK: usize = WIDTH * LANES;
const UNVISITED: u32 = 0;
const ON_PATH: u32 = u32::MAX;

impl Cycles<'_> {
    pub(super) fn walk_all_states(&mut self) -> Result<(), Completeness> {
        let successors = successors(self.core, self.budget)?;
        // By state, one more than the place of its cycle in `basins`, which has a state of each and its basin.
        let mut labels = vec![UNVISITED; successors.len()];
        let mut basins: Vec<(u32, u32)> = Vec::new();
        for block in successors.chunks(BLOCK) {
            self.budget.check()?;
            // A state ends where its successor does. Most networks have few distinct successors, so few get labels.
            for &first in block {
                let mut at = first as usize;
                while labels[at] == UNVISITED {
                    labels[at] = ON_PATH;
                    at = successors[at] as usize;
                }
                let mut label = labels[at];
                if label == ON_PATH {
                    basins.push((at as u32, 0));
                    label = basins.len() as u32;
                }
                at = first as usize;
                while labels[at] == ON_PATH {
                    labels[at] = label;
                    at = successors[at] as usize;
                }
                basins[label as usize - 1].1 += 1;
            }
        }
        basins.sort_by_key(|&(_, basin)| !basin);
        basins.into_iter().try_for_each(|(state, basin)| {
            let place = self.record(
                (0..self.core.len())
                    .map(|node| state >> node & 1 == 1)
                    .collect(),
            )?;
            self.found[place].basin = basin.into();
            self.check_limit()
        })
    }
}

fn successors(network: &Network, budget: &Budget) -> Result<Vec<u32>, Interrupted> {
    let states = 1usize << network.len();
    let mut table = Vec::with_capacity(states.max(BLOCK));
    let counting = |node: usize, word: usize| {
        (0..LANES).fold(0, |bits, lane| {
            bits | (((word * LANES + lane) >> node & 1) as u64) << lane
        })
    };
    let mut words: Vec<[u64; WIDTH]> = (0..network.len())
        .map(|node| std::array::from_fn(|word| counting(node, word)))
        .collect();
    for first in (0..states).step_by(BLOCK) {
        budget.check()?;
        for (node, word) in words.iter_mut().enumerate().skip(BLOCK.ilog2() as usize) {
            *word = [if first >> node & 1 == 1 { u64::MAX } else { 0 }; WIDTH];
        }
        let mut rows = [[0; WIDTH]; 32];
        rows.iter_mut()
            .zip(network.rules())
            .for_each(|(row, rule)| *row = rule.evaluate_words(&words));
        transpose(&mut rows);
        for word in 0..WIDTH {
            table.extend(rows.iter().map(|row| row[word] as u32));
            table.extend(rows.iter().map(|row| (row[word] >> 32) as u32));
        }
    }
    table.truncate(states);
    Ok(table)
}

/// Transposes each 32 by 32 square of bits, by swapping ever smaller corners.
fn transpose(rows: &mut [[u64; WIDTH]; 32]) {
    for size in [16, 8, 4, 2, 1] {
        let low_columns = u64::MAX / ((1 << size) + 1);
        for band in rows.chunks_exact_mut(2 * size) {
            let (upper, lower) = band.split_at_mut(size);
            for (upper, lower) in upper
                .as_flattened_mut()
                .iter_mut()
                .zip(lower.as_flattened_mut())
            {
                let difference = (*upper >> size ^ *lower) & low_columns;
                *upper ^= difference << size;
                *lower ^= difference;
            }
        }
    }
}
