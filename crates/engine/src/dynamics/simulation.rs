//! Runs of a network, 64 at a time: a node's value in each run is one bit of a word.

use fastrand::Rng;
use rayon::prelude::*;

use super::Schedule;
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, Pins, Rule};

/// The runs that share a word.
pub(super) const LANES: usize = u64::BITS as usize;
/// Rule evaluations that are worth handing to another thread.
const UPDATES_PER_TASK: usize = 1 << 14;

/// Independent runs: under a random scheme each has a schedule of its own.
#[derive(Clone, Copy)]
pub struct Simulation<'a> {
    pub network: &'a Network,
    pub pins: &'a Pins,
    /// The pins hold through this step, and their nodes follow their rules after it. `None` holds them for good.
    pub release_after: Option<usize>,
    /// By node, the probability of starting on. Pins win over it.
    pub initial: &'a [f64],
    pub schedule: &'a Schedule,
    pub runs: usize,
    pub seed: u64,
}

impl<'a> Simulation<'a> {
    /// For steps 0 to `steps` and each node, the number of runs in which it is on.
    pub fn counts(&self, steps: usize, budget: &Budget) -> Result<Vec<Vec<u32>>, Interrupted> {
        self.steps(budget).take(steps.saturating_add(1)).collect()
    }

    /// The same counts, one step after another without end. Once the budget is spent, each item is an error.
    pub fn steps(
        &self,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Vec<u32>, Interrupted>> + use<'a> {
        let (simulation, budget) = (*self, budget.clone());
        let mut seeds = Rng::with_seed(self.seed);
        let lanes = (0..self.runs)
            .step_by(LANES)
            .map(|first| LANES.min(self.runs - first));
        let mut batches: Vec<Batch> = lanes
            .map(|lanes| Batch::new(self, lanes, seeds.fork()))
            .collect();
        let mut held = vec![false; self.network.len()];
        self.pins.keys().for_each(|node| held[node.index()] = true);
        let per_task = UPDATES_PER_TASK.div_ceil(held.len().max(1));
        (0..).map(move |step| {
            let advance = |batches: &mut [Batch]| {
                budget.check()?;
                let mut scratch = Scratch::new(&simulation);
                batches
                    .iter_mut()
                    .for_each(|batch| batch.step(&simulation, &held, &mut scratch));
                Ok(())
            };
            match step {
                0 => budget.check()?,
                _ if batches.len() <= per_task => advance(&mut batches)?,
                _ => batches.par_chunks_mut(per_task).try_for_each(advance)?,
            }
            if simulation.release_after == Some(step) {
                held.fill(false);
            }
            let mut counts = vec![0; held.len()];
            for batch in &batches {
                let in_use = u64::MAX >> (LANES - batch.lanes);
                counts
                    .iter_mut()
                    .zip(&batch.words)
                    .for_each(|(count, word)| *count += (word & in_use).count_ones());
            }
            Ok(counts)
        })
    }
}

impl Rule {
    /// The rule's value in each of 64 states, given a word for each node.
    pub fn evaluate_lanes(&self, words: &[u64]) -> u64 {
        self.evaluate_words::<1>(words.as_chunks().0)[0]
    }

    /// Likewise, with several words for each node.
    pub(super) fn evaluate_words<const WIDTH: usize>(
        &self,
        words: &[[u64; WIDTH]],
    ) -> [u64; WIDTH] {
        self.function
            .fold([[0; WIDTH], [u64::MAX; WIDTH]], |variable, low, high| {
                let test = &words[self.regulators[variable].index()];
                std::array::from_fn(|word| (test[word] & high[word]) | (!test[word] & low[word]))
            })
    }
}

struct Batch {
    words: Vec<u64>,
    lanes: usize,
    rng: Rng,
}

/// Working space for one step.
struct Scratch {
    schedule: Schedule,
    /// Under a random scheme, the node that each run updates, for one turn after another.
    picks: Vec<[NodeId; LANES]>,
    /// By node, the runs that update it in this turn.
    masks: Vec<u64>,
    /// The bits to flip at the end of this turn.
    changes: Vec<(NodeId, u64)>,
}

impl Scratch {
    fn new(simulation: &Simulation) -> Self {
        let schedule = simulation.schedule.clone();
        let turns = if schedule.is_random() {
            schedule.order().len()
        } else {
            0
        };
        let picks = vec![[NodeId::new(0); LANES]; turns];
        Self {
            schedule,
            picks,
            masks: vec![0; simulation.network.len()],
            changes: Vec::new(),
        }
    }
}

impl Batch {
    fn new(simulation: &Simulation, lanes: usize, mut rng: Rng) -> Self {
        let mut words: Vec<u64> = simulation
            .initial
            .iter()
            .map(|&chance| random_word(&mut rng, chance))
            .collect();
        simulation
            .pins
            .iter()
            .for_each(|(node, &value)| words[node.index()] = if value { u64::MAX } else { 0 });
        Self { words, lanes, rng }
    }

    fn step(&mut self, simulation: &Simulation, held: &[bool], scratch: &mut Scratch) {
        let Scratch {
            schedule,
            picks,
            masks,
            changes,
        } = scratch;
        let mut update = |words: &mut [u64], turn: &mut dyn Iterator<Item = (NodeId, u64)>| {
            changes.extend(
                turn.filter(|&(node, mask)| mask != 0 && !held[node.index()])
                    .map(|(node, mask)| {
                        (
                            node,
                            mask & (words[node.index()]
                                ^ simulation.network.rule(node).evaluate_lanes(words)),
                        )
                    }),
            );
            changes
                .drain(..)
                .for_each(|(node, flips)| words[node.index()] ^= flips);
        };
        if !schedule.is_random() {
            for block in schedule.blocks() {
                update(
                    &mut self.words,
                    &mut block.iter().map(|&node| (node, u64::MAX)),
                );
            }
            return;
        }
        for lane in 0..self.lanes {
            schedule.draw(&mut self.rng);
            picks
                .iter_mut()
                .zip(schedule.order())
                .for_each(|(turn, &node)| turn[lane] = node);
        }
        for turn in picks {
            let turn = &turn[..self.lanes];
            turn.iter()
                .enumerate()
                .for_each(|(lane, node)| masks[node.index()] |= 1 << lane);
            update(
                &mut self.words,
                &mut turn
                    .iter()
                    .map(|&node| (node, std::mem::take(&mut masks[node.index()]))),
            );
        }
    }
}

/// Each bit is 1 with the given probability.
fn random_word(rng: &mut Rng, chance: f64) -> u64 {
    match chance {
        0.0 => 0,
        0.5 => rng.u64(..),
        1.0 => u64::MAX,
        _ => (0..LANES).fold(0, |word, _| word << 1 | u64::from(rng.f64() < chance)),
    }
}
