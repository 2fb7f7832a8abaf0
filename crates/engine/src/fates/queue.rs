//! The nodes that may flip next.
//!
//! A node that agrees with its rule again stays queued. Its turn then uses up time and flips
//! nothing, which leaves the process exact and is cheaper than finding and removing it.

use rand::Rng;
use rustc_hash::FxHashMap;

use super::batches::Random;
use crate::network::Rate;

pub trait Queue: Clone {
    fn clear(&mut self);
    /// Turns in a unit of time. It is 0 only if the queue is empty.
    fn total_rate(&self) -> f64;
    fn is_empty(&self) -> bool;
    /// Adds the node if `wanted` is 1. Most callers cannot predict that, so it takes no branch.
    fn add_if(&mut self, wanted: u32, node: u32, is_on: bool);
    /// Removes a node, each with a chance in proportion to its rate.
    fn take(&mut self, random: &mut Random) -> u32;
}

/// For nodes that all have one rate.
#[derive(Clone)]
pub struct EqualRates {
    /// Past `length` there is room for one more than can be queued.
    nodes: Vec<u32>,
    length: usize,
    rate: f64,
}

impl EqualRates {
    /// `None` if the rates differ.
    pub fn new(rates: &[Rate]) -> Option<Self> {
        let rate = common_rate(rates)?;
        Some(Self::with_room(rates.len(), rate))
    }

    fn with_room(nodes: usize, rate: f64) -> Self {
        Self {
            nodes: vec![0; nodes + 1],
            length: 0,
            rate,
        }
    }
}

/// The rate of every flip, if there is only one.
pub fn common_rate(rates: &[Rate]) -> Option<f64> {
    let first = rates.first().copied().unwrap_or_default().up;
    let is_common = |rate: &Rate| rate.up == first && rate.down == first;
    rates.iter().all(is_common).then_some(first)
}

impl Queue for EqualRates {
    fn clear(&mut self) {
        self.length = 0;
    }

    #[inline]
    fn total_rate(&self) -> f64 {
        f64::from(self.length as u32) * self.rate
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.length == 0
    }

    #[inline]
    fn add_if(&mut self, wanted: u32, node: u32, _is_on: bool) {
        self.nodes[self.length] = node;
        self.length += wanted as usize;
    }

    #[inline]
    fn take(&mut self, random: &mut Random) -> u32 {
        let position = below(self.length, random);
        let node = self.nodes[position];
        self.length -= 1;
        self.nodes[position] = self.nodes[self.length];
        node
    }
}

/// An even choice among `count` numbers. It needs no rejection: the bias is below `count / 2^64`.
#[inline]
pub fn below(count: usize, random: &mut Random) -> usize {
    ((u128::from(random.next_u64()) * count as u128) >> 64) as usize
}

/// One queue for each distinct rate. A turn takes time in proportion to their number.
#[derive(Clone)]
pub struct MixedRates {
    queues: Vec<EqualRates>,
    /// By node, its queue while it is off and while it is on.
    queue_of: Vec<[u32; 2]>,
}

impl MixedRates {
    /// `padding` more nodes are offered, and never wanted.
    pub fn new(rates: &[Rate], padding: usize) -> Self {
        let mut queues: Vec<EqualRates> = Vec::new();
        let mut positions = FxHashMap::default();
        let mut queue_of = Vec::new();
        for rate in rates {
            queue_of.push([rate.up, rate.down].map(|rate| {
                let position = *positions.entry(rate.to_bits()).or_insert(queues.len());
                if position == queues.len() {
                    queues.push(EqualRates::with_room(0, rate));
                }
                queues[position].nodes.push(0);
                position as u32
            }));
        }
        queue_of.resize(rates.len() + padding, [0, 0]);
        Self { queues, queue_of }
    }
}

impl Queue for MixedRates {
    fn clear(&mut self) {
        for queue in &mut self.queues {
            queue.clear();
        }
    }

    fn total_rate(&self) -> f64 {
        self.queues.iter().map(Queue::total_rate).sum()
    }

    fn is_empty(&self) -> bool {
        self.queues.iter().all(Queue::is_empty)
    }

    #[inline]
    fn add_if(&mut self, wanted: u32, node: u32, is_on: bool) {
        let queue = self.queue_of[node as usize][usize::from(is_on)];
        self.queues[queue as usize].add_if(wanted, node, is_on);
    }

    fn take(&mut self, random: &mut Random) -> u32 {
        let mut left = rand::RngExt::random::<f64>(random) * self.total_rate();
        // Rounding may leave something over, which goes to the last queue that has a node.
        let mut chosen = 0;
        for (position, queue) in self.queues.iter().enumerate() {
            if left >= 0.0 && !queue.is_empty() {
                chosen = position;
            }
            left -= queue.total_rate();
        }
        self.queues[chosen].take(random)
    }
}
