//! Which written rules the mismatches of a fit point to.

use std::collections::{BTreeMap, BTreeSet};

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::{Condition, Failure, Fit, Problem, calibrate};
use bnet_engine::completeness::Completeness;
use bnet_engine::network::NodeId;

use super::plan::{FitPlan, has_written_rule};

/// The most work on refitting one suspected rule.
const REFIT_WORK: u64 = WORK_PER_SECOND / 4;

/// The written rules that the data contradict.
pub struct ContradictedRules {
    pub contradictions: Contradictions,
    /// After a cut, a contradicted rule may be missing, or be named for the fault of another.
    pub completeness: Completeness,
}

type Contradictions = BTreeMap<NodeId, Contradiction>;

/// Measurements of one node that its rule misses, although the measured nodes that feed it are
/// matched.
#[derive(Clone, Debug, Default)]
pub struct Contradiction {
    pub missed: Vec<MissedMeasurement>,
    /// Unmeasured nodes with rules that feed it, and so may be the real cause.
    pub unmeasured: BTreeSet<NodeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct MissedMeasurement {
    pub condition: usize,
    pub time_point: usize,
}

impl FitPlan<'_> {
    /// One wrong rule distorts a whole run, so the worst suspect is refitted, and those that then
    /// fit are cleared. When the budget ends, only the suspects tried so far are named.
    pub fn contradictions(&self, fit: &Fit, budget: &Budget) -> ContradictedRules {
        let mut untried = self.suspects(fit);
        let mut still_suspected = untried.clone();
        let mut best = fit.clone();
        let mut tried = Contradictions::new();
        let mut mended = BTreeSet::new();
        let mut completeness = Completeness::Complete;

        while let Some(node) = worst_suspect(&untried, &still_suspected) {
            if budget.check().is_err() {
                completeness = budget.cause_of_cut();
                break;
            }
            let contradiction = untried.remove(&node).expect("an untried suspect");
            let problem = self.refit_problem(&best, node, &contradiction);
            let refit_budget = budget.with_work_limit(REFIT_WORK);
            let refit = calibrate(&problem, &refit_budget);
            let cut = match &refit {
                Ok(refit) => refit.tie_break,
                Err(Failure::Interrupted | Failure::Undecided) => refit_budget.cause_of_cut(),
                Err(Failure::Infeasible) => Completeness::Complete,
                Err(Failure::TooLarge | Failure::TooManyRegulators(_)) => Completeness::Size,
            };
            completeness = cut.and(completeness);
            if let Ok(refit) = refit
                && self.cost(&refit.fit) < self.cost(&best)
            {
                still_suspected = self.suspects(&refit.fit);
                best = refit.fit;
                mended.insert(node);
            }
            tried.insert(node, contradiction);
        }
        tried.retain(|node, _| mended.contains(node) || still_suspected.contains_key(node));
        ContradictedRules {
            contradictions: tried,
            completeness,
        }
    }

    /// The problem of fitting a suspect afresh, along with the unmeasured nodes that feed it.
    fn refit_problem(&self, fit: &Fit, node: NodeId, contradiction: &Contradiction) -> Problem {
        let mut problem = self.problem().runs_of(fit.network.clone());
        for &source in &contradiction.unmeasured {
            problem.unknowns.push(self.fresh_unknown(source));
        }
        problem.unknowns.push(self.fresh_unknown(node));
        problem
    }

    fn suspects(&self, fit: &Fit) -> Contradictions {
        let mut suspects = Contradictions::new();
        for condition in 0..self.data.conditions.len() {
            self.add_suspects_under(condition, fit, &mut suspects);
        }
        suspects.retain(|_, contradiction| !self.passes_for_noise(contradiction));
        suspects
    }

    fn add_suspects_under(&self, index: usize, fit: &Fit, suspects: &mut Contradictions) {
        let condition = &self.data.conditions[index];
        let known = known_nodes(condition);
        let missed: BTreeSet<(usize, NodeId)> = condition.mismatches(&fit.runs[index]).collect();
        let mut feeding = BTreeMap::new();
        for &(_, node) in &missed {
            let entry = feeding.entry(node);
            entry.or_insert_with(|| upstream(fit, node, &known));
        }

        for &(time_point, node) in &missed {
            if time_point == 0 || !has_written_rule(self.project, node) {
                continue;
            }
            let is_excused = feeding[&node].iter().any(|&source| {
                let was_missed = missed.contains(&(time_point - 1, source));
                // Two nodes that feed each other must not excuse each other for the same moment.
                let is_missed =
                    missed.contains(&(time_point, source)) && !feeding[&source].contains(&node);
                source != node && (was_missed || is_missed)
            });
            if is_excused {
                continue;
            }
            let contradiction = suspects.entry(node).or_default();
            contradiction.missed.push(MissedMeasurement {
                condition: index,
                time_point,
            });
            for &source in &feeding[&node] {
                if !known.contains(&source) && has_written_rule(self.project, source) {
                    contradiction.unmeasured.insert(source);
                }
            }
        }
    }

    /// A lone mismatch before the last time point passes for noise.
    fn passes_for_noise(&self, contradiction: &Contradiction) -> bool {
        let [only] = contradiction.missed[..] else {
            return false;
        };
        only.time_point + 1 < self.data.conditions[only.condition].samples.len()
    }
}

/// The first of the untried suspects that miss the most measurements.
fn worst_suspect(untried: &Contradictions, still_suspected: &Contradictions) -> Option<NodeId> {
    let mut worst = None;
    let mut most_missed = 0;
    for (&node, contradiction) in untried {
        if still_suspected.contains_key(&node) && contradiction.missed.len() > most_missed {
            worst = Some(node);
            most_missed = contradiction.missed.len();
        }
    }
    worst
}

/// The nodes that a condition measures or holds.
fn known_nodes(condition: &Condition) -> BTreeSet<NodeId> {
    let mut known: BTreeSet<NodeId> = condition.clamps().keys().copied().collect();
    for sample in &condition.samples {
        known.extend(sample.keys());
    }
    known
}

/// The nodes that reach `node` without passing through a known one.
fn upstream(fit: &Fit, node: NodeId, known: &BTreeSet<NodeId>) -> BTreeSet<NodeId> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![node];
    while let Some(target) = pending.pop() {
        for &source in fit.network.rule(target).regulators.iter() {
            let is_new = reached.insert(source);
            if is_new && !known.contains(&source) {
                pending.push(source);
            }
        }
    }
    reached
}
