//! The states of up to 64 runs, with one word for each node and one bit, or lane, for each run.

use rand::Rng;

use super::batches::Random;
use crate::dynamics::lanes::{LANES, random_word};

#[derive(Clone)]
pub struct Block {
    pub words: Vec<u64>,
    /// The lanes that hold a run.
    pub used: u64,
}

impl Block {
    pub fn empty(nodes: usize) -> Self {
        Self {
            words: vec![0; nodes],
            used: 0,
        }
    }

    /// The starts of so many runs, given each node's probability of being on.
    pub fn random_starts(runs: usize, start: &[f64], random: &mut Random) -> Vec<Self> {
        let mut blocks = Vec::new();
        for first in (0..runs).step_by(LANES) {
            let words = start
                .iter()
                .map(|&chance| random_word(chance, || random.next_u64()));
            blocks.push(Self {
                words: words.collect(),
                used: u64::MAX >> (LANES - (runs - first).min(LANES)),
            });
        }
        blocks
    }

    #[inline]
    pub fn is_on(&self, node: usize, lane: u32) -> bool {
        (self.words[node] >> lane) & 1 == 1
    }

    /// Puts a state into a lane that was empty.
    #[inline]
    pub fn insert(&mut self, lane: u32, state: impl Iterator<Item = bool>) {
        for (word, is_on) in self.words.iter_mut().zip(state) {
            *word |= u64::from(is_on) << lane;
        }
        self.used |= 1 << lane;
    }
}

/// The positions of the bits that are set.
pub fn lanes_in(mut word: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lane = word.trailing_zeros();
        word &= word.checked_sub(1)?;
        Some(lane)
    })
}
