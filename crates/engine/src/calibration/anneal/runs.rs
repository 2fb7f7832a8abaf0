//! All runs of a changing network at once, one bit for each condition.
//!
//! A node's history is a row of words, step by step. A change recomputes that row and then only the rows that read
//! a changed one, and can be taken back.

use std::collections::VecDeque;

use super::sums::Sum;
use crate::calibration::Problem;
use crate::network::{NodeId, State};

/// The most words in all rows together.
const MAX_WORDS: usize = 1 << 22;
/// What a node that has not settled at the end of one run costs, in mismatches at the last time point.
const UNSETTLED: f64 = 1.5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// At the last time point, at the first, and between.
    pub mismatches: [u32; 3],
    pub unsettled: u32,
}

pub struct Runs<'a> {
    problem: &'a Problem,
    /// One for each unknown.
    pub sums: Vec<Sum>,
    pub total: Tally,
    now: Frozen,
    slots: Vec<Option<usize>>,
    targets: Vec<Vec<usize>>,
    /// For each shared start, its conditions.
    groups: Vec<Vec<u64>>,
    /// By node, the conditions that clamp it, and those that clamp it on. Each has the length of one step.
    clamps: Vec<[Vec<u64>; 2]>,
    /// By node: a word of its row, the level of a measurement there, the conditions that have one, and their values.
    measured: Vec<Vec<(usize, usize, u64, u64)>>,
    /// Two words of a row that must agree in some conditions.
    cycles: Vec<(usize, usize, u64)>,
    tallies: Vec<Tally>,
    undo: Undo,
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
    scratch: [Vec<u64>; 2],
}

/// The rows, and the step at which each condition meets each of its time points.
#[derive(Clone)]
pub struct Frozen {
    words: Vec<u64>,
    /// Words in one step, and in one row.
    width: usize,
    length: usize,
    steps: Vec<Vec<usize>>,
}

#[derive(Default)]
struct Undo {
    sum: Option<(usize, Sum)>,
    nodes: Vec<(usize, Tally)>,
    words: Vec<u64>,
}

impl Tally {
    pub fn energy(self, weights: &[f64; 4]) -> f64 {
        let mismatches: f64 = self
            .mismatches
            .iter()
            .zip(weights)
            .map(|(&count, weight)| f64::from(count) * weight)
            .sum();
        mismatches + f64::from(self.unsettled) * UNSETTLED * weights[0]
    }

    fn exchange(&mut self, old: Tally, new: Tally) {
        (0..3).for_each(|level| {
            self.mismatches[level] =
                self.mismatches[level] + new.mismatches[level] - old.mismatches[level]
        });
        self.unsettled = self.unsettled + new.unsettled - old.unsettled;
    }
}

impl Frozen {
    fn row(&self, node: usize) -> &[u64] {
        &self.words[node * self.length..][..self.length]
    }

    /// The place in a row, and the bit, of a condition at a step.
    fn locate(&self, condition: usize, step: usize) -> (usize, u64) {
        (step * self.width + condition / 64, 1 << (condition % 64))
    }

    fn value(&self, node: usize, condition: usize, step: usize) -> bool {
        let (word, bit) = self.locate(condition, step);
        self.row(node)[word] & bit != 0
    }

    pub fn runs(&self) -> Vec<Vec<State>> {
        let state = |condition, step| {
            (0..self.words.len() / self.length)
                .map(|node| self.value(node, condition, step))
                .collect()
        };
        let run = |(condition, steps): (usize, &Vec<usize>)| {
            steps.iter().map(|&step| state(condition, step)).collect()
        };
        self.steps.iter().enumerate().map(run).collect()
    }
}

impl<'a> Runs<'a> {
    /// Every unknown rule is 0 at first. `None` if the rows would take too much memory.
    pub fn new(problem: &'a Problem) -> Option<Self> {
        let (size, options, conditions) =
            (problem.network.len(), problem.options, &problem.conditions);
        let gaps = conditions
            .iter()
            .map(|condition| condition.samples.len() - 1)
            .max()?;
        let width = conditions.len().div_ceil(64);
        let last_step = gaps
            .checked_mul(options.max_steps)?
            .checked_add(options.max_period)?;
        let length = last_step.checked_add(1)?.checked_mul(width)?;
        let words = vec![
            0;
            length
                .checked_mul(size)
                .filter(|&words| words <= MAX_WORDS)?
        ];
        let now = Frozen {
            words,
            width,
            length,
            steps: vec![Vec::new(); conditions.len()],
        };
        let network = problem.network_with(problem.unknowns.iter().map(|unknown| {
            Sum::default()
                .function(unknown.regulators.len())
                .expect("a constant is small")
        }));
        let mut runs = Self {
            problem,
            sums: vec![Sum::default(); problem.unknowns.len()],
            total: Tally::default(),
            now,
            slots: vec![None; size],
            targets: network
                .nodes()
                .map(|node| {
                    network
                        .targets(node)
                        .iter()
                        .map(|target| target.index())
                        .collect()
                })
                .collect(),
            groups: Vec::new(),
            clamps: vec![[vec![0; width], vec![0; width]]; size],
            measured: vec![Vec::new(); size],
            cycles: Vec::new(),
            tallies: vec![Tally::default(); size],
            undo: Undo::default(),
            pending: (0..size).collect(),
            is_pending: vec![true; size],
            scratch: [vec![0; length], vec![0; length]],
        };
        problem
            .unknowns
            .iter()
            .enumerate()
            .for_each(|(index, unknown)| runs.slots[unknown.node.index()] = Some(index));
        for (index, group) in options.start.groups(conditions).into_iter().enumerate() {
            let (word, bit) = runs.now.locate(index, 0);
            runs.groups
                .resize(runs.groups.len().max(group + 1), vec![0; width]);
            runs.groups[group][word] |= bit;
            for (node, value) in conditions[index].clamps() {
                let [held, on] = &mut runs.clamps[node.index()];
                held[word] |= bit;
                on[word] |= if value { bit } else { 0 };
            }
        }
        runs.propagate();
        runs.settle(true);
        runs.realign(&[1.0; 4]);
        Some(runs)
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    pub fn freeze(&self) -> Frozen {
        self.now.clone()
    }

    pub fn replace(&mut self, index: usize, sum: Sum) {
        self.undo.sum = Some((index, std::mem::replace(&mut self.sums[index], sum)));
        self.enqueue(self.problem.unknowns[index].node.index());
        self.propagate();
    }

    pub fn flip_start(&mut self, node: NodeId, group: usize) {
        let node = node.index();
        self.scratch[0].copy_from_slice(self.now.row(node));
        for (word, (members, held)) in self.groups[group]
            .iter()
            .zip(&self.clamps[node][0])
            .enumerate()
        {
            self.scratch[0][word] ^= members & !held;
        }
        self.store(node);
        self.propagate();
    }

    /// Keeps the last change, or takes it back.
    pub fn settle(&mut self, keep: bool) {
        if !keep {
            let length = self.now.length;
            for (&(node, tally), row) in self
                .undo
                .nodes
                .iter()
                .zip(self.undo.words.chunks(length))
                .rev()
            {
                self.now.words[node * length..][..length].copy_from_slice(row);
                self.total
                    .exchange(std::mem::replace(&mut self.tallies[node], tally), tally);
            }
            if let Some((index, sum)) = self.undo.sum.take() {
                self.sums[index] = sum;
            }
        }
        self.undo.sum = None;
        self.undo.nodes.clear();
        self.undo.words.clear();
    }

    fn enqueue(&mut self, node: usize) {
        if !std::mem::replace(&mut self.is_pending[node], true) {
            self.pending.push_back(node);
        }
    }

    /// Ends, feedback or not, because a step depends only on the one before.
    fn propagate(&mut self) {
        while let Some(node) = self.pending.pop_front() {
            self.is_pending[node] = false;
            self.evaluate(node);
            self.store(node);
        }
    }

    /// Puts the node's new row in the first scratch row.
    fn evaluate(&mut self, node: usize) {
        let (now, [row, product]) = (&self.now, &mut self.scratch);
        let (start, later) = row.split_at_mut(now.width);
        start.copy_from_slice(&now.row(node)[..now.width]);
        if let Some(slot) = self.slots[node] {
            later.fill(0);
            for literals in &self.sums[slot].0 {
                product.fill(!0);
                for &(bit, value) in literals {
                    let input = now.row(
                        self.problem.unknowns[slot].regulators[usize::from(bit)]
                            .0
                            .index(),
                    );
                    let flip = if value { 0 } else { !0 };
                    product
                        .iter_mut()
                        .zip(input)
                        .for_each(|(word, input)| *word &= input ^ flip);
                }
                later
                    .iter_mut()
                    .zip(&*product)
                    .for_each(|(word, product)| *word |= product);
            }
        } else {
            let rule = self.problem.network.rule(NodeId::new(node));
            for (at, word) in later.iter_mut().enumerate() {
                *word = rule.function.fold([0, !0], |variable, low, high| {
                    let input = now.row(rule.regulators[variable].index())[at];
                    input & high | !input & low
                });
            }
        }
        let [held, on] = &self.clamps[node];
        for word in (0..now.width).filter(|&word| held[word] != 0) {
            row[word..]
                .iter_mut()
                .step_by(now.width)
                .for_each(|value| *value = *value & !held[word] | on[word]);
        }
    }

    /// Makes the first scratch row the node's.
    fn store(&mut self, node: usize) {
        let row = &mut self.now.words[node * self.now.length..][..self.now.length];
        if *row == *self.scratch[0] {
            return;
        }
        self.undo.nodes.push((node, self.tallies[node]));
        self.undo.words.extend_from_slice(row);
        row.copy_from_slice(&self.scratch[0]);
        self.count(node);
        (0..self.targets[node].len()).for_each(|at| self.enqueue(self.targets[node][at]));
    }

    fn count(&mut self, node: usize) {
        let (row, mut tally) = (self.now.row(node), Tally::default());
        for &(word, level, mask, values) in &self.measured[node] {
            tally.mismatches[level] += ((row[word] ^ values) & mask).count_ones();
        }
        for &(word, later, mask) in &self.cycles {
            tally.unsettled += ((row[word] ^ row[later]) & mask).count_ones();
        }
        self.total
            .exchange(std::mem::replace(&mut self.tallies[node], tally), tally);
    }

    /// Gives each condition its best number of updates in each gap, and its best period.
    pub fn align(&mut self, weights: &[f64; 4]) {
        if self.problem.options.max_steps > 1 || self.problem.options.periods().count() > 1 {
            self.realign(weights);
        }
    }

    fn realign(&mut self, weights: &[f64; 4]) {
        self.measured.iter_mut().for_each(Vec::clear);
        self.cycles.clear();
        let options = self.problem.options;
        for (index, condition) in self.problem.conditions.iter().enumerate() {
            let now = &self.now;
            let value = |node: usize, step: usize| now.value(node, index, step);
            let moving = |step: usize, period: usize| {
                (0..self.slots.len())
                    .filter(|&node| value(node, step) != value(node, step + period))
                    .count()
            };
            let best_period = |step: usize| {
                options
                    .periods()
                    .map(|period| (moving(step, period), period))
                    .min()
            };
            let cost = |time: usize, step: usize| {
                let (level, mut tally) = (condition.level(time), Tally::default());
                let wrong = condition.samples[time]
                    .iter()
                    .filter(|&(node, &on)| value(node.index(), step) != on);
                tally.mismatches[level] = wrong.count() as u32;
                tally.unsettled = if level == 0 {
                    best_period(step).map_or(0, |(moving, _)| moving as u32)
                } else {
                    0
                };
                tally.energy(weights)
            };
            let steps = crate::calibration::prediction::align(
                condition.samples.len(),
                options.max_steps,
                cost,
            );
            let last = steps[steps.len() - 1];
            if let Some((_, period)) = best_period(last) {
                let ((word, bit), (later, _)) =
                    (now.locate(index, last), now.locate(index, last + period));
                match self
                    .cycles
                    .iter_mut()
                    .find(|cycle| (cycle.0, cycle.1) == (word, later))
                {
                    Some(cycle) => cycle.2 |= bit,
                    None => self.cycles.push((word, later, bit)),
                }
            }
            for (time, (sample, &step)) in condition.samples.iter().zip(&steps).enumerate() {
                let ((word, bit), level) = (now.locate(index, step), condition.level(time));
                for (node, &on) in sample {
                    let (entries, value) =
                        (&mut self.measured[node.index()], if on { bit } else { 0 });
                    match entries
                        .iter_mut()
                        .find(|entry| (entry.0, entry.1) == (word, level))
                    {
                        Some(entry) => (entry.2, entry.3) = (entry.2 | bit, entry.3 | value),
                        None => entries.push((word, level, bit, value)),
                    }
                }
            }
            self.now.steps[index] = steps;
        }
        (0..self.slots.len()).for_each(|node| self.count(node));
    }
}
