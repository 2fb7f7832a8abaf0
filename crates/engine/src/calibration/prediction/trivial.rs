//! Three predictors that need no model. A model has told us something only where it beats them.

use std::collections::BTreeMap;

use crate::calibration::problem::{Condition, Votes};
use crate::network::{NodeId, Sample};

/// What the three say of one time point of one condition.
pub struct TrivialPredictors<'a> {
    first_sample: &'a Sample,
    /// The measurements of all training conditions.
    all: BTreeMap<NodeId, Votes>,
    /// Those of the training conditions with the same inhibitors.
    same_inhibitors: BTreeMap<NodeId, Votes>,
}

impl<'a> TrivialPredictors<'a> {
    /// `time` counts the time points of `given`.
    pub fn new(training: &[Condition], given: &'a Condition, time: usize) -> Self {
        let mut all: BTreeMap<NodeId, Votes> = BTreeMap::new();
        let mut same_inhibitors: BTreeMap<NodeId, Votes> = BTreeMap::new();
        for condition in training {
            let Some(sample) = nearest_later_sample(condition, given.time(time)) else {
                continue;
            };
            let has_same_inhibitors = condition.inhibited == given.inhibited;
            for (&node, &value) in sample {
                all.entry(node).or_default().count(value);
                if has_same_inhibitors {
                    same_inhibitors.entry(node).or_default().count(value);
                }
            }
        }
        Self {
            first_sample: &given.samples[0],
            all,
            same_inhibitors,
        }
    }

    /// A node that was not measured at first counts as off.
    pub fn unchanged(&self, node: NodeId) -> bool {
        self.first_sample.get(&node) == Some(&true)
    }

    /// A tie counts as off.
    pub fn majority(&self, node: NodeId) -> bool {
        self.all
            .get(&node)
            .is_some_and(|votes| votes.on > votes.off)
    }

    /// A tie goes to the majority of all conditions.
    pub fn inhibitor_majority(&self, node: NodeId) -> bool {
        match self.same_inhibitors.get(&node) {
            Some(votes) if votes.on != votes.off => votes.on > votes.off,
            _ => self.majority(node),
        }
    }
}

/// Of the samples after the first, the one that was taken nearest to `time`.
fn nearest_later_sample(condition: &Condition, time: f64) -> Option<&Sample> {
    let mut nearest = None;
    let mut least_gap = f64::INFINITY;
    for (index, sample) in condition.samples.iter().enumerate().skip(1) {
        let gap = (condition.time(index) - time).abs();
        if gap < least_gap {
            least_gap = gap;
            nearest = Some(sample);
        }
    }
    nearest
}
