//! How many updates a network has made by each time point.
//!
//! A fit chooses that for each condition, to suit its measurements. A prediction may not, so it
//! takes the one schedule that suits all the training conditions best.

use super::simulation::{count_mismatches, simulate};
use crate::calibration::problem::{Fit, Problem};

/// What each update away from the usual number costs, in mismatches. It only breaks ties.
const TIE_BREAK: f64 = 1e-9;

/// A schedule for each list of times at which training conditions were sampled.
pub struct Schedules {
    known: Vec<Schedule>,
    max_steps: usize,
}

struct Schedule {
    times: Vec<f64>,
    /// The number of updates from the start to each time.
    updates: Vec<usize>,
    /// The number of training conditions with these times.
    conditions: usize,
}

impl Schedules {
    pub fn learn(training: &Problem, fit: &Fit) -> Self {
        let mut groups: Vec<(Vec<f64>, Vec<usize>)> = Vec::new();
        for (index, condition) in training.conditions.iter().enumerate() {
            let times = condition.sample_times();
            match groups.iter_mut().find(|(known, _)| *known == times) {
                Some((_, members)) => members.push(index),
                None => groups.push((times, vec![index])),
            }
        }
        let mut known = Vec::new();
        for (times, members) in groups {
            known.push(Schedule {
                updates: best_common_updates(training, fit, &members),
                conditions: members.len(),
                times,
            });
        }
        Self {
            known,
            max_steps: training.options.max_steps,
        }
    }

    /// The number of updates from the start to each of these times. It follows the training
    /// conditions that share the most of them, and is the usual number past their end.
    pub fn updates(&self, times: &[f64]) -> Vec<usize> {
        let nearest = self.known.iter().max_by_key(|schedule| {
            let shared = times.iter().filter(|time| schedule.times.contains(time));
            (shared.count(), schedule.times == times, schedule.conditions)
        });
        let mut updates = vec![0];
        let mut end_of_training = 0;
        if let Some(schedule) = nearest {
            updates.extend(times[1..].iter().map_while(|&time| schedule.at(time)));
            end_of_training = schedule.updates[schedule.updates.len() - 1];
        }
        for gaps in 1..=times.len() - updates.len() {
            updates.push(end_of_training + usual_updates(gaps, self.max_steps));
        }
        updates
    }
}

impl Schedule {
    /// The updates by `time`, in proportion between two known times and rounded up. It is `None`
    /// after the last known time.
    fn at(&self, time: f64) -> Option<usize> {
        let after = (1..self.times.len()).find(|&index| self.times[index] >= time)?;
        let before = after - 1;
        let share = (time - self.times[before]) / (self.times[after] - self.times[before]);
        let in_gap = (self.updates[after] - self.updates[before]) as f64;
        Some(self.updates[before] + (share * in_gap).ceil() as usize)
    }
}

/// The updates over so many gaps where the data say nothing: midway between the least and the most.
fn usual_updates(gaps: usize, max_steps: usize) -> usize {
    (gaps * (1 + max_steps)).div_ceil(2)
}

/// The schedule under which these training conditions, which have the same times, miss the fewest
/// measurements from their fitted starts.
fn best_common_updates(training: &Problem, fit: &Fit, members: &[usize]) -> Vec<usize> {
    let max_steps = training.options.max_steps;
    let time_points = training.conditions[members[0]].samples.len();
    let length = (time_points - 1) * max_steps;
    let mut mismatches = vec![vec![0; length + 1]; time_points];
    for &index in members {
        let condition = &training.conditions[index];
        let start = fit.runs[index][0].clone();
        let states = simulate(&fit.network, start, &condition.clamps(), length);
        for (time, sample) in condition.samples.iter().enumerate() {
            for step in time..=time * max_steps {
                mismatches[time][step] += count_mismatches(sample, &states[step]);
            }
        }
    }
    align(time_points, max_steps, |time, step| {
        let unusual = step.abs_diff(usual_updates(time, max_steps));
        mismatches[time][step] as f64 + TIE_BREAK * unusual as f64
    })
}

/// The cheapest way to meet one time point at one step.
#[derive(Clone, Copy)]
struct Arrival {
    /// The total cost up to and including this time point.
    cost: f64,
    /// The step at which the time point before is met.
    previous_step: usize,
}

/// The step at which to meet each time point, for the least total `cost(time, step)`. The steps
/// begin at 0 and rise by 1 to `max_steps`. Among equals the earlier step wins.
pub fn align(
    time_points: usize,
    max_steps: usize,
    cost: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    // Time point `time` can be met at the steps `time..=time * max_steps`, and the entry for a step
    // is `arrivals[time][step - time]`.
    let mut arrivals = vec![vec![Arrival {
        cost: 0.0,
        previous_step: 0,
    }]];
    for time in 1..time_points {
        let previous_time = time - 1;
        let previous = &arrivals[previous_time];
        let mut row = Vec::with_capacity(time * (max_steps - 1) + 1);
        for step in time..=time * max_steps {
            let earliest = step.saturating_sub(max_steps).max(previous_time);
            let latest = (step - 1).min(previous_time * max_steps);
            let candidates = &previous[earliest - previous_time..=latest - previous_time];
            let best = cheapest(candidates);
            row.push(Arrival {
                cost: candidates[best].cost + cost(time, step),
                previous_step: earliest + best,
            });
        }
        arrivals.push(row);
    }
    let last = time_points - 1;
    let mut steps = vec![0; time_points];
    steps[last] = last + cheapest(&arrivals[last]);
    for time in (1..time_points).rev() {
        steps[time - 1] = arrivals[time][steps[time] - time].previous_step;
    }
    steps
}

/// The place of the first arrival with the least cost.
fn cheapest(arrivals: &[Arrival]) -> usize {
    let mut best = 0;
    for (place, arrival) in arrivals.iter().enumerate() {
        if arrival.cost < arrivals[best].cost {
            best = place;
        }
    }
    best
}
