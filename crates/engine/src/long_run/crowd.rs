//! Many walks that make the same random choices, so that those in one attractor tend to meet.

use super::closure::is_fixed_point;
use super::stopped::{Stopped, spend};
use super::walk::{Sweeps, WalkStyle, evaluate_in_each_bit};
use crate::budget::Budget;
use crate::network::{Network, State};

/// A word holds one node's value for this many walkers.
const WALKERS_PER_WORD: usize = 64;

pub(super) struct Crowd<'a> {
    network: &'a Network,
    sweeps: Sweeps,
    pub walkers: Vec<State>,
}

impl<'a> Crowd<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            sweeps: Sweeps::new(network, WalkStyle::OneWay, 0),
            walkers: Vec::new(),
        }
    }

    /// Moves every walker, merges those that meet, and drops those that end in a fixed point. An
    /// attractor with several states that had a walker still has one.
    pub fn walk(&mut self, sweeps: usize, budget: &Budget) -> Result<(), Stopped> {
        let network = self.network;
        let mut groups: Vec<Vec<u64>> = Vec::new();
        for walkers in self.walkers.chunks(WALKERS_PER_WORD) {
            let mut words = vec![0; network.len()];
            for (bit, walker) in walkers.iter().enumerate() {
                for (word, &value) in words.iter_mut().zip(walker) {
                    *word |= u64::from(value) << bit;
                }
            }
            groups.push(words);
        }
        let rules = network.rules().iter();
        let vertices: usize = rules.map(|rule| rule.function.vertices().len()).sum();
        for _ in 0..sweeps {
            spend(budget, groups.len() * vertices.div_ceil(24))?;
            for offer in self.sweeps.next_sweep() {
                if !offer.may_rise && !offer.may_fall {
                    continue;
                }
                let rule = network.rule(offer.node);
                for words in &mut groups {
                    let on = evaluate_in_each_bit(rule, |regulator| words[regulator.index()]);
                    let word = &mut words[offer.node.index()];
                    if offer.may_rise {
                        *word |= on;
                    }
                    if offer.may_fall {
                        *word &= on;
                    }
                }
            }
        }
        for (walkers, words) in self.walkers.chunks_mut(WALKERS_PER_WORD).zip(&groups) {
            for (bit, walker) in walkers.iter_mut().enumerate() {
                for (value, word) in walker.iter_mut().zip(words) {
                    *value = word >> bit & 1 == 1;
                }
            }
        }
        budget.count_work((self.walkers.len() * network.len() / 32) as u64);
        self.walkers.sort_unstable();
        self.walkers.dedup();
        self.walkers.retain(|it| !is_fixed_point(network, it));
        Ok(())
    }

    /// Walks for as long as that makes the crowd much smaller.
    pub fn thin_out(&mut self, sweeps: usize, budget: &Budget) -> Result<(), Stopped> {
        while !self.walkers.is_empty() {
            let before = self.walkers.len();
            self.walk(sweeps, budget)?;
            if 8 * self.walkers.len() > 7 * before {
                break;
            }
        }
        Ok(())
    }
}
