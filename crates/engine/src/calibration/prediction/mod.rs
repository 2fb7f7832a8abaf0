//! How well a fitted network foretells other conditions, beside what can be said with no model.
//!
//! Prediction is blind. Every predictor is given a condition's treatments, its times and its first
//! sample, and is scored on the later samples, which it never sees.

pub(super) mod schedule;
pub(super) mod simulation;
mod trivial;

use std::collections::BTreeSet;
use std::ops::AddAssign;

use super::options::Start;
use super::problem::{Condition, Fit, Problem};
use crate::network::{NodeId, State};
use schedule::{Schedules, align};
use simulation::{count_mismatches, fitted_start, simulate};
use trivial::TrivialPredictors;

/// How many of the measurements after the first time point each predictor gets right.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matches {
    pub conditions: usize,
    /// The measurements that were scored.
    pub values: usize,
    pub network: usize,
    /// Every node stays at its first measured value.
    pub unchanged: usize,
    /// Every node does what it did at that time point in most training conditions.
    pub majority: usize,
    /// The same, among the training conditions with the same inhibitors.
    pub inhibitor_majority: usize,
    /// The measure of Deman and others, summed over the conditions: mismatches at all time points,
    /// the first too, for each measured node. It is not blind, since it takes whichever number of
    /// updates in each gap matches the measurements best.
    pub aligned_distance: f64,
}

impl AddAssign for Matches {
    fn add_assign(&mut self, other: Self) {
        self.conditions += other.conditions;
        self.values += other.values;
        self.network += other.network;
        self.unchanged += other.unchanged;
        self.majority += other.majority;
        self.inhibitor_majority += other.inhibitor_majority;
        self.aligned_distance += other.aligned_distance;
    }
}

/// The predicted run of one condition, and its score.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The state at each time point.
    pub run: Vec<State>,
    /// The number of updates from the start to each time point.
    pub updates: Vec<usize>,
    pub matches: Matches,
}

/// Runs a fit under conditions that it was not fitted to.
pub struct Predictor<'a> {
    training: &'a Problem,
    fit: &'a Fit,
    schedules: Schedules,
}

impl<'a> Predictor<'a> {
    /// `fit` has a run for each condition of `training`.
    pub fn new(training: &'a Problem, fit: &'a Fit) -> Self {
        Self {
            training,
            fit,
            schedules: Schedules::learn(training, fit),
        }
    }

    pub fn predict(&self, test: &Condition) -> Prediction {
        // The predictors work on a copy from which the scored values are gone.
        let mut given = test.clone();
        for sample in &mut given.samples[1..] {
            sample.clear();
        }
        let start = self.start(&given);
        let (run, updates) = self.run(&given, start.clone());

        let mut matches = Matches {
            conditions: 1,
            aligned_distance: self.aligned_distance(test, start),
            ..Matches::default()
        };
        for (time, sample) in test.samples.iter().enumerate().skip(1) {
            let trivial = TrivialPredictors::new(&self.training.conditions, &given, time);
            for (&node, &value) in sample {
                matches.values += 1;
                matches.network += usize::from(run[time][node.index()] == value);
                matches.unchanged += usize::from(trivial.unchanged(node) == value);
                matches.majority += usize::from(trivial.majority(node) == value);
                matches.inhibitor_majority +=
                    usize::from(trivial.inhibitor_majority(node) == value);
            }
        }
        Prediction {
            run,
            updates,
            matches,
        }
    }

    /// Free starts say nothing about a new condition, so it starts from its own first sample, with
    /// unmeasured nodes off. Otherwise it starts as the most similar training conditions did.
    fn start(&self, given: &Condition) -> State {
        let mut measured = vec![false; self.fit.network.len()];
        for (node, &value) in &given.samples[0] {
            measured[node.index()] = value;
        }
        if self.training.options.start == Start::Free {
            return measured;
        }
        fitted_start(self.training, self.fit, given, measured)
    }

    /// The state at each time point, and the number of updates that lead to it.
    fn run(&self, given: &Condition, start: State) -> (Vec<State>, Vec<usize>) {
        let options = self.training.options;
        let mut updates = self.schedules.updates(&given.sample_times());
        let last = updates.len() - 1;
        let latest = updates[last].max(last * options.max_steps);
        let length = latest + options.max_period;
        let states = simulate(&self.fit.network, start, &given.clamps(), length);

        // A time course ends on a short cycle, so the run goes on to one if `max_steps` allows.
        for step in updates[last]..=latest {
            let mut periods = options.periods();
            if periods.any(|period| states[step] == states[step + period]) {
                updates[last] = step;
                break;
            }
        }
        let run = updates.iter().map(|&step| states[step].clone()).collect();
        (run, updates)
    }

    /// See [`Matches::aligned_distance`].
    fn aligned_distance(&self, test: &Condition, start: State) -> f64 {
        let max_steps = self.training.options.max_steps;
        let length = (test.samples.len() - 1) * max_steps;
        let states = simulate(&self.fit.network, start, &test.clamps(), length);
        let steps = align(test.samples.len(), max_steps, |time, step| {
            count_mismatches(&test.samples[time], &states[step]) as f64
        });
        let mut mismatches = 0;
        let mut measured: BTreeSet<NodeId> = BTreeSet::new();
        for (sample, step) in test.samples.iter().zip(steps) {
            mismatches += count_mismatches(sample, &states[step]);
            measured.extend(sample.keys());
        }
        mismatches as f64 / measured.len().max(1) as f64
    }
}
