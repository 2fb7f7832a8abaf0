//! The value of every node at every step of every run, packed as one bit for each condition.

use super::energy::{Energies, Faults};
use crate::calibration::prediction::schedule::align;
use crate::calibration::problem::Problem;
use crate::network::State;

/// The most words in all histories together.
const MAX_WORDS: usize = 1 << 22;
const CONDITIONS_PER_WORD: usize = u64::BITS as usize;

/// A node's history is a slice of words: those of step 0, then those of step 1, and so on.
#[derive(Clone)]
pub struct Histories {
    words: Vec<u64>,
    pub words_per_step: usize,
    pub words_per_node: usize,
    /// For each condition, the step at which it meets each of its time points.
    pub sampled_steps: Vec<Vec<usize>>,
}

/// Where a node's history keeps the value of one condition at one step.
#[derive(Clone, Copy)]
pub struct Place {
    pub word: usize,
    /// The word with only that bit set.
    pub mask: u64,
}

/// The period with which a run comes nearest to repeating itself after some step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cycle {
    /// The number of nodes that have another value after that period.
    pub unsettled: usize,
    pub period: usize,
}

impl Histories {
    /// Histories that are all 0, and long enough for any run and its final cycle. `None` if they
    /// would take too much memory.
    pub fn new(problem: &Problem) -> Option<Self> {
        let (options, conditions) = (problem.options, &problem.conditions);
        let gaps = conditions
            .iter()
            .map(|condition| condition.samples.len() - 1)
            .max()?;
        let last_step = gaps
            .checked_mul(options.max_steps)?
            .checked_add(options.max_period)?;
        let words_per_step = conditions.len().div_ceil(CONDITIONS_PER_WORD);
        let words_per_node = last_step.checked_add(1)?.checked_mul(words_per_step)?;
        let words = words_per_node.checked_mul(problem.network.len())?;
        if words > MAX_WORDS {
            return None;
        }
        Some(Self {
            words: vec![0; words],
            words_per_step,
            words_per_node,
            sampled_steps: vec![Vec::new(); conditions.len()],
        })
    }

    pub fn of(&self, node: usize) -> &[u64] {
        &self.words[node * self.words_per_node..][..self.words_per_node]
    }

    pub fn of_mut(&mut self, node: usize) -> &mut [u64] {
        &mut self.words[node * self.words_per_node..][..self.words_per_node]
    }

    pub fn place(&self, condition: usize, step: usize) -> Place {
        Place {
            word: step * self.words_per_step + condition / CONDITIONS_PER_WORD,
            mask: 1 << (condition % CONDITIONS_PER_WORD),
        }
    }

    fn value(&self, node: usize, condition: usize, step: usize) -> bool {
        let place = self.place(condition, step);
        self.of(node)[place.word] & place.mask != 0
    }

    /// For each condition, the state at each time point.
    pub fn runs(&self) -> Vec<Vec<State>> {
        let nodes = self.words.len() / self.words_per_node;
        let mut runs = Vec::new();
        for (condition, steps) in self.sampled_steps.iter().enumerate() {
            let mut run = Vec::new();
            for &step in steps {
                let values = (0..nodes).map(|node| self.value(node, condition, step));
                run.push(values.collect());
            }
            runs.push(run);
        }
        runs
    }

    /// The steps at which a condition's run matches its time points with the least energy.
    pub fn best_steps(
        &self,
        problem: &Problem,
        condition: usize,
        energies: &Energies,
    ) -> Vec<usize> {
        let experiment = &problem.conditions[condition];
        let time_points = experiment.samples.len();
        align(time_points, problem.options.max_steps, |time, step| {
            let mut faults = Faults::default();
            let level = experiment.level(time);
            for (node, &measured) in &experiment.samples[time] {
                if self.value(node.index(), condition, step) != measured {
                    faults.mismatches[level] += 1;
                }
            }
            if time + 1 == time_points
                && let Some(cycle) = self.best_cycle(problem, condition, step)
            {
                faults.unsettled = cycle.unsettled as u32;
            }
            energies.total(faults)
        })
    }

    /// The best of the allowed periods after a step. `None` if the runs need not end on a cycle.
    pub fn best_cycle(&self, problem: &Problem, condition: usize, step: usize) -> Option<Cycle> {
        let cycles = problem.options.periods().map(|period| {
            let unsettled = (0..problem.network.len()).filter(|&node| {
                self.value(node, condition, step) != self.value(node, condition, step + period)
            });
            Cycle {
                unsettled: unsettled.count(),
                period,
            }
        });
        cycles.min()
    }
}
