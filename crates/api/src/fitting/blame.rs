//! Which written rules the mismatches of a fit point to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Plan, unknown};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Failure, Fit, Problem, Unknown, calibrate};
use bnet_engine::completeness::Completeness;
use bnet_engine::network::NodeId;

/// The most work on refitting one suspected rule.
const REFIT_WORK: u64 = WORK_PER_SECOND / 4;

/// The written rules that the data contradict.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blame {
    pub contradictions: BTreeMap<NodeId, Contradiction>,
    /// After a cut, a contradicted rule may be missing, or be named for the fault of another.
    pub completeness: Completeness,
}

/// Measurements of one node that its rule misses, although the measured nodes that feed it are matched.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contradiction {
    /// Conditions and their time points.
    pub missed: Vec<(usize, usize)>,
    /// Unmeasured nodes with rules that feed it, and so may be the real cause.
    pub unmeasured: BTreeSet<NodeId>,
}

impl Plan<'_> {
    /// One wrong rule distorts a whole run, so the worst suspect is refitted, and those that then fit are cleared.
    /// When the budget ends, only the suspects tried so far are named.
    pub fn contradictions(&self, fit: &Fit, budget: &Budget) -> Blame {
        let (mut open, mut named) = (self.suspects(fit), BTreeMap::new());
        let (mut best, mut remaining) = (fit.clone(), open.clone());
        let rank = |fit: &Fit| fit.cost.objective(self.problem().options.weights);
        let mut mended = BTreeSet::new();
        let mut completeness = Completeness::Complete;
        while let Some((&node, _)) = open
            .iter()
            .filter(|(node, _)| remaining.contains_key(node))
            .min_by_key(|(_, found)| Reverse(found.missed.len()))
        {
            if budget.check().is_err() {
                completeness = budget.cause_of_cut();
                break;
            }
            let found = open.remove(&node).expect("an open suspect");
            let refitted = found
                .unmeasured
                .iter()
                .copied()
                .chain([node])
                .map(|node| Unknown {
                    written: None,
                    ..unknown(self.project, node, false, &self.settings, &self.scope)
                });
            let problem = Problem {
                unknowns: refitted.collect(),
                ..self.problem().runs_of(best.network.clone())
            };
            let refit_budget = budget.with_work_limit(REFIT_WORK);
            let refit = calibrate(&problem, &refit_budget);
            let cut = match &refit {
                Ok(refit) => refit.tie_break,
                Err(Failure::Interrupted) => refit_budget.cause_of_cut(),
                Err(Failure::Infeasible) => Completeness::Complete,
                Err(Failure::TooLarge | Failure::TooManyRegulators(_)) => Completeness::Size,
            };
            completeness = cut.and(completeness);
            if let Ok(better) = refit
                && rank(&better.fit) < rank(&best)
            {
                (remaining, best) = (self.suspects(&better.fit), better.fit);
                mended.insert(node);
            }
            named.insert(node, found);
        }
        named.retain(|node, _| mended.contains(node) || remaining.contains_key(node));
        Blame {
            contradictions: named,
            completeness,
        }
    }

    /// A lone mismatch before the last time point passes for noise.
    fn suspects(&self, fit: &Fit) -> BTreeMap<NodeId, Contradiction> {
        let mut found: BTreeMap<NodeId, Contradiction> = BTreeMap::new();
        for (index, (condition, run)) in self.data.conditions.iter().zip(&fit.runs).enumerate() {
            let clamps = condition.clamps();
            let known: BTreeSet<NodeId> = condition
                .samples
                .iter()
                .flat_map(|sample| sample.keys())
                .chain(clamps.keys())
                .copied()
                .collect();
            let missed: BTreeSet<(usize, NodeId)> = condition.mismatches(run).collect();
            let nodes: BTreeSet<NodeId> = missed.iter().map(|&(_, node)| node).collect();
            let feeding: BTreeMap<NodeId, BTreeSet<NodeId>> = nodes
                .iter()
                .map(|&node| (node, upstream(fit, node, &known)))
                .collect();
            for &(time, node) in missed
                .iter()
                .filter(|&&(time, node)| time > 0 && self.has_written_rule(node))
            {
                // Two nodes that feed each other must not excuse each other for the same moment.
                let excuses = |source: &NodeId| {
                    missed.contains(&(time - 1, *source))
                        || (missed.contains(&(time, *source)) && !feeding[source].contains(&node))
                };
                if !feeding[&node]
                    .iter()
                    .filter(|&&source| source != node)
                    .any(excuses)
                {
                    let contradiction = found.entry(node).or_default();
                    contradiction.missed.push((index, time));
                    let hidden = feeding[&node].iter().filter(|&&source| {
                        !known.contains(&source) && self.has_written_rule(source)
                    });
                    contradiction.unmeasured.extend(hidden);
                }
            }
        }
        found.retain(|_, found| match found.missed[..] {
            [(condition, time)] => time + 1 == self.data.conditions[condition].samples.len(),
            _ => true,
        });
        found
    }

    fn has_written_rule(&self, node: NodeId) -> bool {
        self.project.body(node).is_some() && !self.project.is_input(node)
    }
}

/// The nodes that reach `node` without passing through a known one.
fn upstream(fit: &Fit, node: NodeId, known: &BTreeSet<NodeId>) -> BTreeSet<NodeId> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![node]);
    while let Some(target) = pending.pop() {
        let sources = fit.network.rule(target).regulators.iter().copied();
        pending
            .extend(sources.filter(|&source| reached.insert(source) && !known.contains(&source)));
    }
    reached
}
