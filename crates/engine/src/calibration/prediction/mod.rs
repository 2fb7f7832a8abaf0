//! How well a fitted network foretells other conditions, beside what can be said with no model.
//!
//! Prediction is blind. Every predictor is given a condition's treatments, its times and its first
//! sample, and is scored on the later samples, which it never sees.

mod matches;
pub(super) mod schedule;
pub(super) mod simulation;
mod trivial;

use std::collections::BTreeSet;

use super::options::{FitTo, Start};
use super::problem::{Condition, Fit, Problem};
use super::steady::Settling;
use crate::network::{NodeId, State};
use schedule::{Schedules, align};
use simulation::{count_mismatches, fitted_start, simulate};

pub use matches::{Matches, Tally};

/// The predicted run of one condition, and its score.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// The state at each time point.
    pub run: Vec<State>,
    /// The number of updates from the start to each time point. A steady state has none.
    pub updates: Vec<usize>,
    pub matches: Matches,
}

/// Runs a fit under conditions that it was not fitted to.
pub struct Predictor<'a> {
    training: &'a Problem,
    fit: &'a Fit,
    learnt: Learnt,
}

/// What the training conditions say besides the rules.
enum Learnt {
    /// How many updates a time course makes between its time points.
    Schedules(Schedules),
    /// The state from which every condition comes to rest.
    RestingState(State),
}

impl<'a> Predictor<'a> {
    /// `fit` has a run for each condition of `training`.
    pub fn new(training: &'a Problem, fit: &'a Fit) -> Self {
        let learnt = match training.options.fit_to {
            FitTo::TimeCourse => Learnt::Schedules(Schedules::learn(training, fit)),
            FitTo::SteadyState => {
                Learnt::RestingState(training.resting_state(&training.fitted_inputs(fit)))
            }
        };
        Self {
            training,
            fit,
            learnt,
        }
    }

    pub fn predict(&self, test: &Condition) -> Prediction {
        match &self.learnt {
            Learnt::Schedules(schedules) => self.predict_time_course(test, schedules),
            Learnt::RestingState(start) => self.predict_steady_state(test, start),
        }
    }

    fn predict_steady_state(&self, test: &Condition, start: &State) -> Prediction {
        let measured = test.measured_nodes();
        let settling = Settling::new(&self.fit.network, measured.iter().copied());
        let state = settling.settle(start, &test.clamps()).state;
        let predicted = |_, node: NodeId| f64::from(state[node.index()]);
        let mut matches = Matches::of(&self.training.conditions, test, predicted);
        let mismatches = matches.values - matches.network.right;
        matches.aligned_distance = mismatches as f64 / measured.len().max(1) as f64;
        Prediction {
            run: vec![state; test.samples.len()],
            updates: Vec::new(),
            matches,
        }
    }

    fn predict_time_course(&self, test: &Condition, schedules: &Schedules) -> Prediction {
        let given = test.without_later_values();
        let start = self.start(&given);
        let (run, updates) = self.run(&given, start.clone(), schedules);

        let predicted = |time: usize, node: NodeId| f64::from(run[time][node.index()]);
        let matches = Matches {
            aligned_distance: self.aligned_distance(test, start),
            ..Matches::of(&self.training.conditions, test, predicted)
        };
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
    fn run(
        &self,
        given: &Condition,
        start: State,
        schedules: &Schedules,
    ) -> (Vec<State>, Vec<usize>) {
        let options = self.training.options;
        let mut updates = schedules.updates(&given.sample_times());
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
