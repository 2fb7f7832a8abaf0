//! What no rules on the prior network can explain, and the new edges that would help most.
//!
//! Two conditions that differ in one treatment show what that treatment does. If rules obey the
//! signs of their edges, it can move a node only along a path whose signs multiply to that effect,
//! and which passes no node that both conditions hold. With `EGF -> MEK -> ERK`, `EGF` cannot lower
//! `ERK`, nor raise it while `MEK` is inhibited. All this takes no solver.

mod new_edges;
mod prior;

use std::collections::{BTreeMap, BTreeSet};

use super::problem::Condition;
use crate::budget::{Budget, Interrupted};
use crate::logic::Direction;
use crate::network::NodeId;

pub use new_edges::NewEdge;
pub use prior::Prior;

/// Two values on either side of the threshold show no response if they are closer than this.
const LEAST_DIFFERENCE: f64 = 0.3;

/// The responses that no signed path allows.
#[derive(Clone, Debug, Default)]
pub struct Unexplained {
    /// By the node that responds. Those that are seen most often come first.
    pub responses: BTreeMap<NodeId, Vec<Response>>,
}

/// One treatment moves a measured node in one direction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    pub treatment: Treatment,
    pub direction: Direction,
    /// Where that is seen though no path is open. It may have a path in other conditions.
    pub contrasts: Vec<Contrast>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    Stimulus(NodeId),
    Inhibitor(NodeId),
}

/// Two samples that were taken at the same time, from conditions that differ in one treatment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contrast {
    pub control: usize,
    pub control_time_point: usize,
    pub treated: usize,
    pub treated_time_point: usize,
}

/// A node that is on in one sample of a contrast, and off in the other.
struct Change {
    node: NodeId,
    direction: Direction,
    contrast: Contrast,
}

impl Unexplained {
    pub fn find(
        conditions: &[Condition],
        prior: &Prior,
        budget: &Budget,
    ) -> Result<Self, Interrupted> {
        let mut by_treatments: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, condition) in conditions.iter().enumerate() {
            let key = (condition.culture, treatments(condition));
            by_treatments.entry(key).or_default().push(index);
        }
        let mut unexplained = Self::default();
        for (treated, condition) in conditions.iter().enumerate() {
            let all = treatments(condition);
            for &treatment in &all {
                budget.spend(all.len() as u64)?;
                let mut others = all.clone();
                others.remove(&treatment);
                let controls = by_treatments.get(&(condition.culture, others));
                for &control in controls.into_iter().flatten() {
                    budget.spend(condition.size() as u64)?;
                    let changes = changes(conditions, control, treated);
                    if changes.is_empty() {
                        continue;
                    }
                    let reach = prior.reach(&conditions[control], condition, budget)?;
                    for change in changes {
                        if !reach.contains(change.node, change.direction) {
                            unexplained.add(treatment, &change);
                        }
                    }
                }
            }
        }
        for responses in unexplained.responses.values_mut() {
            responses.sort_by_key(|response| std::cmp::Reverse(response.contrasts.len()));
        }
        Ok(unexplained)
    }

    fn add(&mut self, treatment: Treatment, change: &Change) {
        let responses = self.responses.entry(change.node).or_default();
        for response in responses.iter_mut() {
            if (response.treatment, response.direction) == (treatment, change.direction) {
                response.contrasts.push(change.contrast);
                return;
            }
        }
        responses.push(Response {
            treatment,
            direction: change.direction,
            contrasts: vec![change.contrast],
        });
    }
}

fn treatments(condition: &Condition) -> BTreeSet<Treatment> {
    let mut treatments = BTreeSet::new();
    for (&node, &is_given) in &condition.stimuli {
        if is_given {
            treatments.insert(Treatment::Stimulus(node));
        }
    }
    for &node in &condition.inhibited {
        treatments.insert(Treatment::Inhibitor(node));
    }
    treatments
}

/// The clear differences between two conditions after their first time point.
fn changes(conditions: &[Condition], control: usize, treated: usize) -> Vec<Change> {
    let (without, with) = (&conditions[control], &conditions[treated]);
    let control_times = without.sample_times();
    let mut changes = Vec::new();
    for treated_time_point in 1..with.samples.len() {
        let time = with.time(treated_time_point);
        let Ok(control_time_point) = control_times.binary_search_by(|it| it.total_cmp(&time))
        else {
            continue;
        };
        for (&node, &is_on) in &with.samples[treated_time_point] {
            if without.samples[control_time_point].get(&node) != Some(&!is_on) {
                continue;
            }
            let rise =
                with.value(treated_time_point, node) - without.value(control_time_point, node);
            // A difference that was there before the stimulus is no response to it. Inhibitors are
            // often given before the first sample.
            let was_there = with.inhibited == without.inhibited
                && with.samples[0].get(&node) == Some(&is_on)
                && without.samples[0].get(&node) == Some(&!is_on);
            if rise.abs() < LEAST_DIFFERENCE || was_there {
                continue;
            }
            changes.push(Change {
                node,
                direction: if is_on {
                    Direction::Raises
                } else {
                    Direction::Lowers
                },
                contrast: Contrast {
                    control,
                    control_time_point,
                    treated,
                    treated_time_point,
                },
            });
        }
    }
    changes
}

#[cfg(test)]
mod tests;
