//! The next experiment to run: the untried condition on which equally good networks disagree most.

use std::collections::BTreeSet;

use fastrand::Rng;
use indexmap::IndexSet;

use super::partial::{Point, bits};
use super::prediction::{fitted_start, simulate};
use super::{Condition, Fit, Problem};
use crate::budget::{Budget, Interrupted};
use crate::network::{NodeId, Pins};

/// With more combinations of treatments than this, a seeded sample of them is compared.
const MAX_CANDIDATES: usize = 1024;

#[derive(Clone, Debug)]
pub struct Suggestion {
    /// It has treatments only.
    pub condition: Condition,
    /// The mean number of measurements in which two of the networks differ.
    pub disagreement: f64,
    /// The measured nodes that the networks disagree on, most disputed first.
    pub nodes: Vec<NodeId>,
}

pub struct Suggestions {
    /// Those with any disagreement, best first; among equals, those with fewer treatments.
    pub ranked: Vec<Suggestion>,
    pub compared: usize,
    /// Whether every untried condition was compared.
    pub exhaustive: bool,
}

/// Compares any combination of the data's stimuli, with no inhibitor or one of the data's or of `inhibitable`. Each
/// network runs from its own fitted start, with `max_steps` updates from one time point to the next.
pub fn suggest(
    problem: &Problem,
    committee: &[Fit],
    inhibitable: &[NodeId],
    budget: &Budget,
) -> Result<Suggestions, Interrupted> {
    let conditions = || problem.conditions.iter();
    let measured: BTreeSet<NodeId> = conditions()
        .flat_map(|tried| tried.samples.iter().flat_map(|values| values.keys()))
        .copied()
        .collect();
    let gaps = conditions()
        .map(|tried| tried.samples.len() - 1)
        .max()
        .unwrap_or(0)
        .max(1);
    let (candidates, mut exhaustive) = untried(problem, inhibitable);
    let (mut ranked, mut compared) = (Vec::new(), 0);
    let pairs = (committee.len() * committee.len().saturating_sub(1) / 2).max(1);
    for condition in candidates {
        let clamps = condition.clamps();
        let run = |fit: &Fit| {
            let start = fitted_start(problem, fit, &condition, vec![false; fit.network.len()]);
            simulate(
                &fit.network,
                start,
                &clamps,
                gaps * problem.options.max_steps,
            )
        };
        match budget.check() {
            Err(interrupted) if compared == 0 => return Err(interrupted),
            Err(Interrupted) => {
                exhaustive = false;
                break;
            }
            Ok(()) => compared += 1,
        }
        let runs: Vec<_> = committee.iter().map(run).collect();
        let disputes = |node: NodeId| -> usize {
            let on = |time: usize| {
                runs.iter()
                    .filter(|run| run[time * problem.options.max_steps][node.index()])
                    .count()
            };
            (1..=gaps).map(on).map(|on| on * (runs.len() - on)).sum()
        };
        let mut disputed: Vec<(usize, NodeId)> = measured
            .iter()
            .map(|&node| (disputes(node), node))
            .collect();
        disputed.retain(|&(count, _)| count > 0);
        disputed.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
        if !disputed.is_empty() {
            let disagreement =
                disputed.iter().map(|&(count, _)| count).sum::<usize>() as f64 / pairs as f64;
            ranked.push(Suggestion {
                condition,
                disagreement,
                nodes: disputed.into_iter().map(|(_, node)| node).collect(),
            });
        }
    }
    let treatments = |condition: &Condition| {
        condition.inhibited.len() + condition.stimuli.values().filter(|&&on| on).count()
    };
    ranked.sort_by(|a, b| {
        b.disagreement
            .total_cmp(&a.disagreement)
            .then(treatments(&a.condition).cmp(&treatments(&b.condition)))
    });
    Ok(Suggestions {
        ranked,
        compared,
        exhaustive,
    })
}

/// The candidates, and whether they are all there are.
fn untried(problem: &Problem, inhibitable: &[NodeId]) -> (Vec<Condition>, bool) {
    let conditions = || problem.conditions.iter();
    let stimuli: BTreeSet<NodeId> = conditions()
        .flat_map(|tried| tried.stimuli.keys())
        .copied()
        .collect();
    let singles = conditions()
        .flat_map(|tried| &tried.inhibited)
        .chain(inhibitable)
        .map(|&node| BTreeSet::from([node]));
    let used = conditions().map(|tried| tried.inhibited.clone());
    let inhibitors: BTreeSet<BTreeSet<NodeId>> =
        singles.chain(used).chain([BTreeSet::new()]).collect();
    let each = (MAX_CANDIDATES / inhibitors.len()).max(1);
    let exhaustive = stimuli.len() <= each.ilog2() as usize;
    let mut rng = Rng::with_seed(1);
    let mixtures: IndexSet<Pins> = (0..if exhaustive {
        1 << stimuli.len()
    } else {
        each as Point
    })
        .map(|mixture| {
            let is_on = |(at, &node)| {
                (
                    node,
                    if exhaustive {
                        bits(mixture).any(|bit| bit == at)
                    } else {
                        rng.bool()
                    },
                )
            };
            stimuli.iter().enumerate().map(is_on).collect()
        })
        .collect();
    let tried: BTreeSet<Pins> = conditions().map(Condition::clamps).collect();
    let culture = conditions().next().map_or(0, |first| first.culture);
    let candidates = inhibitors.iter().flat_map(|inhibited| {
        mixtures.iter().map(|stimuli| Condition {
            times: Vec::new(),
            culture,
            stimuli: stimuli.clone(),
            regulated_stimuli: conditions()
                .flat_map(|tried| &tried.regulated_stimuli)
                .copied()
                .collect(),
            inhibited: inhibited.clone(),
            samples: Vec::new(),
        })
    });
    (
        candidates
            .filter(|candidate| !tried.contains(&candidate.clamps()))
            .collect(),
        exhaustive,
    )
}
