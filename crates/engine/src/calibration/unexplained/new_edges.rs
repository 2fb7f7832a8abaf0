//! The edges into a measured node that would open a path for its responses, and mend most.
//!
//! An edge is tried on the runs of a fit. Its source is joined, by `&` or by `|`, to the target's
//! fitted value or to one of its regulators, and the best of those is set against the best without
//! it. That is an estimate. A new fit can change other rules too, and the node's own targets are not
//! looked at.

use std::collections::{BTreeSet, HashSet};

use super::prior::{Prior, opposite};
use super::{Response, Unexplained};
use crate::budget::{Budget, Interrupted};
use crate::calibration::problem::{Condition, Fit};
use crate::logic::Sign;
use crate::network::{Edge, NodeId, State};

/// The most edges that are proposed for one node.
const EDGES_PER_NODE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NewEdge {
    pub edge: Edge,
    /// How many more measurements of its target would be matched.
    pub mended: usize,
    /// How far the sum of their squared errors would fall.
    pub gain: f64,
}

/// One measurement of the target, with the fitted state beside it.
struct Observation<'a> {
    state: &'a State,
    is_on: bool,
    value: f64,
}

impl Unexplained {
    /// The best new edges into a node that has unexplained responses, the best first. Of sources
    /// that the fit cannot tell apart, only one is named: a treated or measured node if possible.
    pub fn new_edges_into(
        &self,
        target: NodeId,
        conditions: &[Condition],
        prior: &Prior,
        fit: &Fit,
        budget: &Budget,
    ) -> Result<Vec<NewEdge>, Interrupted> {
        let mut observations = Vec::new();
        let mut known: BTreeSet<NodeId> = BTreeSet::new();
        for (condition, run) in conditions.iter().zip(&fit.runs) {
            budget.spend(condition.size() as u64)?;
            known.extend(condition.clamps().keys());
            for (time, sample) in condition.samples.iter().enumerate().skip(1) {
                known.extend(sample.keys());
                if let Some(&is_on) = sample.get(&target) {
                    let (state, value) = (&run[time], condition.value(time, target));
                    observations.push(Observation {
                        state,
                        is_on,
                        value,
                    });
                }
            }
        }

        let mut candidates = Vec::new();
        let responses = &self.responses[&target];
        for (source, sign) in opening_edges(responses, conditions, prior, fit, budget)? {
            if source != target && !prior.has_edge(source, target) {
                candidates.push(Edge {
                    source,
                    sign,
                    target,
                });
            }
        }
        candidates.sort_by_key(|edge| !known.contains(&edge.source));

        let bases = bases(target, prior, &observations);
        let errors = bases.iter().map(|base| Errors::of(base, &observations));
        let without = errors
            .reduce(Errors::least)
            .expect("the fitted values are a base");
        let mut seen = HashSet::new();
        let mut edges = Vec::new();
        for edge in candidates {
            budget.spend((observations.len() * bases.len()) as u64)?;
            let pushes = pushes(edge.source, edge.sign, &observations);
            if !seen.insert(pushes.clone()) {
                continue;
            }
            let with = best_joined(&pushes, &bases, &observations);
            if with.missed < without.missed && with.squared < without.squared {
                edges.push(NewEdge {
                    edge,
                    mended: without.missed - with.missed,
                    gain: without.squared - with.squared,
                });
            }
        }
        edges.sort_by(|left, right| right.gain.total_cmp(&left.gain));
        edges.truncate(EDGES_PER_NODE);
        Ok(edges)
    }
}

/// The sources and signs of the edges that would open a path for some of these responses.
fn opening_edges(
    responses: &[Response],
    conditions: &[Condition],
    prior: &Prior,
    fit: &Fit,
    budget: &Budget,
) -> Result<BTreeSet<(NodeId, Sign)>, Interrupted> {
    let mut edges = BTreeSet::new();
    for response in responses {
        for contrast in &response.contrasts {
            let (control, treated) = (&conditions[contrast.control], &conditions[contrast.treated]);
            let reach = prior.reach(control, treated, budget)?;
            for source in fit.network.nodes() {
                if reach.contains(source, response.direction) {
                    edges.insert((source, Sign::Activates));
                }
                if reach.contains(source, opposite(response.direction)) {
                    edges.insert((source, Sign::Inhibits));
                }
            }
        }
    }
    Ok(edges)
}

/// For each observation, whether an edge from this source acts towards turning its target on.
fn pushes(source: NodeId, sign: Sign, observations: &[Observation]) -> Vec<bool> {
    let states = observations.iter().map(|observation| observation.state);
    states
        .map(|state| state[source.index()] == (sign == Sign::Activates))
        .collect()
}

/// Values that the target could have without a new edge. A fit that lacks an edge often gives up
/// on the old ones too, so its own values are not enough.
fn bases(target: NodeId, prior: &Prior, observations: &[Observation]) -> Vec<Vec<bool>> {
    let mut bases = vec![pushes(target, Sign::Activates, observations)];
    for edge in prior.edges_into(target) {
        for sign in [Sign::Activates, Sign::Inhibits] {
            if edge.sign == sign || edge.sign == Sign::Unknown {
                bases.push(pushes(edge.source, sign, observations));
            }
        }
    }
    bases
}

/// The least errors of a new edge alone, or joined to one of the bases.
fn best_joined(pushes: &[bool], bases: &[Vec<bool>], observations: &[Observation]) -> Errors {
    let mut best = Errors::of(pushes, observations);
    for base in bases {
        let pairs = base.iter().zip(pushes);
        let both: Vec<bool> = pairs.clone().map(|(&old, &new)| old && new).collect();
        let either: Vec<bool> = pairs.map(|(&old, &new)| old || new).collect();
        best = best.least(Errors::of(&both, observations));
        best = best.least(Errors::of(&either, observations));
    }
    best
}

/// How far some values of the target lie from its measurements.
#[derive(Clone, Copy, Default)]
struct Errors {
    missed: usize,
    squared: f64,
}

impl Errors {
    fn of(values: &[bool], observations: &[Observation]) -> Self {
        let mut errors = Self::default();
        for (&value, observation) in values.iter().zip(observations) {
            errors.missed += usize::from(value != observation.is_on);
            errors.squared += (f64::from(value) - observation.value).powi(2);
        }
        errors
    }

    fn least(self, other: Self) -> Self {
        if other.squared < self.squared {
            other
        } else {
            self
        }
    }
}
