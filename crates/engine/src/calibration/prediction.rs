//! How well a fitted network foretells other conditions, beside what can be said with no model at all.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use super::{Condition, Failure, Fit, Problem, Start, calibrate};
use crate::budget::Budget;
use crate::network::{Network, NodeId, Pins, State};

/// Matches among the measurements after the first time point, which every predictor is given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Matches {
    pub conditions: usize,
    pub values: usize,
    pub network: usize,
    /// Every node stays at its first measured value.
    pub unchanged: usize,
    /// Every node does what it did at that time point in most training conditions.
    pub majority: usize,
    /// The same, among the training conditions with the same inhibitors.
    pub inhibitor_majority: usize,
    /// The measure of Deman and others, summed over the conditions: mismatches at all time points, the first too,
    /// for each measured node.
    pub distance: f64,
}

#[derive(Clone, Debug)]
pub struct Prediction {
    /// The state at each time point.
    pub run: Vec<State>,
    pub matches: Matches,
}

impl AddAssign for Matches {
    fn add_assign(&mut self, other: Self) {
        self.conditions += other.conditions;
        self.values += other.values;
        self.network += other.network;
        self.unchanged += other.unchanged;
        self.majority += other.majority;
        self.inhibitor_majority += other.inhibitor_majority;
        self.distance += other.distance;
    }
}

impl Matches {
    pub fn of(predictions: &[Prediction]) -> Matches {
        let mut total = Matches::default();
        predictions
            .iter()
            .for_each(|prediction| total += prediction.matches);
        total
    }
}

/// Runs a fit of `training` under another condition, with the best number of updates in each gap.
///
/// Free starts say nothing about a new condition, so it starts from its own first sample, with unmeasured nodes off.
/// Otherwise it starts as the training condition with the most similar inhibitors was fitted to.
pub fn predict(training: &Problem, fit: &Fit, test: &Condition) -> Prediction {
    let size = fit.network.len();
    let mut start = vec![false; size];
    test.samples[0]
        .iter()
        .for_each(|(node, &value)| start[node.index()] = value);
    if training.options.start != Start::Free {
        start = fitted_start(training, fit, test, start);
    }
    let max_steps = training.options.max_steps;
    let states = simulate(
        &fit.network,
        start,
        &test.clamps(),
        (test.samples.len() - 1) * max_steps,
    );
    let wrong = |time: usize, step: usize| {
        test.samples[time]
            .iter()
            .filter(|&(node, &value)| states[step][node.index()] != value)
            .count() as f64
    };
    let run: Vec<State> = align(test.samples.len(), max_steps, wrong)
        .into_iter()
        .map(|step| states[step].clone())
        .collect();

    let mut matches = Matches {
        conditions: 1,
        ..Matches::default()
    };
    for (time, sample) in test.samples.iter().enumerate().skip(1) {
        let everywhere = votes(training.conditions.iter(), test.time(time));
        let alike = votes(
            training
                .conditions
                .iter()
                .filter(|condition| condition.inhibited == test.inhibited),
            test.time(time),
        );
        for (&node, &value) in sample {
            let lead = |votes: &BTreeMap<_, isize>| votes.get(&node).copied().unwrap_or(0);
            matches.values += 1;
            matches.network += usize::from(run[time][node.index()] == value);
            matches.unchanged +=
                usize::from(test.samples[0].get(&node).is_some_and(|&first| first) == value);
            matches.majority += usize::from((lead(&everywhere) > 0) == value);
            matches.inhibitor_majority +=
                usize::from(((lead(&alike), lead(&everywhere)) > (0, 0)) == value);
        }
    }
    let measured: std::collections::BTreeSet<&NodeId> = test
        .samples
        .iter()
        .flat_map(|values| values.keys())
        .collect();
    matches.distance = test.mismatches(&run).count() as f64 / measured.len().max(1) as f64;
    Prediction { run, matches }
}

/// The outcome of fitting to all folds but one and predicting that one, for each fold.
#[derive(Clone, Copy, Debug, Default)]
pub struct Validation {
    pub matches: Matches,
    /// The folds whose fit was proven optimal.
    pub proven: usize,
}

/// Condition `i` belongs to fold `i % folds`. The folds share the budget's time evenly.
pub fn cross_validate(
    problem: &Problem,
    folds: usize,
    budget: &Budget,
) -> Result<Validation, Failure> {
    let mut validation = Validation::default();
    for fold in 0..folds {
        let part = |held_out: bool| {
            let members = problem
                .conditions
                .iter()
                .enumerate()
                .filter(move |(index, _)| (index % folds == fold) == held_out);
            members.map(|(_, condition)| condition)
        };
        let training = Problem {
            conditions: part(false).cloned().collect(),
            ..problem.clone()
        };
        let calibration = calibrate(&training, &budget.share(folds - fold))?;
        validation.proven += usize::from(calibration.optimal);
        for test in part(true) {
            validation.matches += predict(&training, &calibration.fit, test).matches;
        }
    }
    Ok(validation)
}

/// Each node starts as in the most similar training condition that does not clamp it, or else as in `fallback`.
pub(super) fn fitted_start(
    training: &Problem,
    fit: &Fit,
    wanted: &Condition,
    mut fallback: State,
) -> State {
    let mut order: Vec<(&Condition, &Vec<State>)> =
        training.conditions.iter().zip(&fit.runs).collect();
    order.sort_by_key(|(condition, _)| {
        let (extra, lacking) = (
            &condition.inhibited - &wanted.inhibited,
            &wanted.inhibited - &condition.inhibited,
        );
        (
            condition.culture != wanted.culture,
            extra.len(),
            lacking.len(),
        )
    });
    for (condition, run) in order.into_iter().rev() {
        let clamps = condition.clamps();
        let free = fit
            .network
            .nodes()
            .filter(|node| !clamps.contains_key(node));
        free.for_each(|node| fallback[node.index()] = run[0][node.index()]);
    }
    fallback
}

/// The start and the states after each of so many updates.
pub(super) fn simulate(
    network: &Network,
    start: State,
    clamps: &Pins,
    updates: usize,
) -> Vec<State> {
    let clamped = |mut state: State| {
        clamps
            .iter()
            .for_each(|(node, &value)| state[node.index()] = value);
        state
    };
    let mut states = vec![clamped(start)];
    for update in 0..updates {
        states.push(clamped(network.step(&states[update])));
    }
    states
}

/// The step of each time point, from 0 in strides of 1 to `max_steps`, with the least total `cost(time, step)`.
pub(super) fn align(
    times: usize,
    max_steps: usize,
    cost: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    // For each time point and each of its steps, from the earliest: the least cost so far, and the step before.
    let mut best: Vec<Vec<(f64, usize)>> = vec![vec![(0.0, 0)]];
    let least = |row: &[(f64, usize)], first: usize, steps: std::ops::RangeInclusive<usize>| {
        steps
            .map(|step| (row[step - first].0, step))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .expect("a step")
    };
    for time in 1..times {
        let entry = |step: usize| {
            let earlier = step.saturating_sub(max_steps).max(time - 1)
                ..=(step - 1).min((time - 1) * max_steps);
            let (so_far, before) = least(&best[time - 1], time - 1, earlier);
            (so_far + cost(time, step), before)
        };
        best.push((time..=time * max_steps).map(entry).collect());
    }
    let last = times - 1;
    let mut steps = vec![least(&best[last], last, last..=last * max_steps).1; times];
    (1..times)
        .rev()
        .for_each(|time| steps[time - 1] = best[time][steps[time] - time].1);
    steps
}

impl Condition {
    fn time(&self, sample: usize) -> f64 {
        self.times.get(sample).copied().unwrap_or(sample as f64)
    }
}

/// For each node, ones less zeros in the sample of each condition that is nearest to `time`.
fn votes<'a>(
    conditions: impl Iterator<Item = &'a Condition>,
    time: f64,
) -> BTreeMap<NodeId, isize> {
    let nearest = |condition: &'a Condition| {
        let gap = |sample: &usize| (condition.time(*sample) - time).abs();
        (1..condition.samples.len())
            .min_by(|left, right| gap(left).total_cmp(&gap(right)))
            .map(|at| &condition.samples[at])
    };
    let mut votes = BTreeMap::new();
    for (&node, &on) in conditions.filter_map(nearest).flatten() {
        *votes.entry(node).or_default() += if on { 1 } else { -1 };
    }
    votes
}
