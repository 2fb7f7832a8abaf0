//! What a screen ranks by: readouts or a score, either way a weighted sum of nodes.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bnet_engine::network::{NodeId, NodeValues};
use bnet_model::syntax::LabelKind;
use bnet_model::text::listed;

use super::ranking::Figures;
use crate::error::Error;
use crate::model::Model;

pub(super) struct Objective {
    /// In the model's order.
    pub nodes: Vec<NodeId>,
    /// For each of the nodes, what it adds when it is on.
    pub weights: Vec<f64>,
    pub constant: f64,
    /// The values wanted, and the same in words. `None` for a score.
    pub wanted: Option<(NodeValues, String)>,
    /// Each readout, such as `E2F1=2`, with its probability as a sum.
    readouts: Vec<Readout>,
    /// What an effect is.
    pub measure: String,
}

/// A node is at a level when that level's part is on and the next is not, so the probability of the
/// level is that of one less that of the other.
struct Readout {
    name: String,
    /// `None` at level 0.
    part: Option<NodeId>,
    /// `None` at the top level.
    next_part: Option<NodeId>,
}

impl Objective {
    /// Given, by position among the nodes, a probability or a value.
    pub fn value(&self, chance_of: impl Fn(usize) -> f64) -> f64 {
        let mut sum = self.constant;
        for (position, weight) in self.weights.iter().enumerate() {
            sum += weight * chance_of(position);
        }
        sum
    }

    /// Given each node's probability of being on.
    pub fn figures(&self, model: &Model, chances: &[f64], entropy: f64) -> Figures {
        let names = model.names_of(self.nodes.iter().copied());
        let is_score = self.wanted.is_none();
        let chance_of = |node| chances[self.nodes.partition_point(|&other| other < node)];
        let mut wanted = Vec::new();
        for readout in &self.readouts {
            let chance =
                readout.part.map_or(1.0, chance_of) - readout.next_part.map_or(0.0, chance_of);
            wanted.push((readout.name.clone(), chance));
        }
        Figures {
            entropy,
            wanted,
            readouts: names.into_iter().zip(chances.iter().copied()).collect(),
            score: is_score.then(|| self.value(|position| chances[position])),
        }
    }

    pub fn bounds(&self) -> RangeInclusive<f64> {
        let least = self.value(|position| f64::from(self.weights[position] < 0.0));
        least..=self.value(|position| f64::from(self.weights[position] > 0.0))
    }
}

impl Model {
    pub(super) fn objective(
        &self,
        readout: &[String],
        score: Option<&str>,
    ) -> Result<Option<Objective>, Error> {
        if let Some(name) = score {
            return self.score_objective(name.trim()).map(Some);
        }
        if readout.is_empty() {
            return Ok(None);
        }
        let wanted = self.values(readout, "--readout")?;
        if wanted.is_empty() {
            return Err(Error::usage("--readout: expected NODE=0 or NODE=1."));
        }
        Ok(Some(self.readout_objective(wanted)))
    }

    fn score_objective(&self, name: &str) -> Result<Objective, Error> {
        let Some(score) = self.project().score(name) else {
            let problem = self
                .project()
                .describe_unknown_label(LabelKind::Score, name);
            return Err(Error::usage(format!("--score: {problem}")));
        };
        Ok(Objective {
            nodes: score.weights.keys().copied().collect(),
            weights: score.weights.values().copied().collect(),
            constant: score.constant,
            wanted: None,
            readouts: Vec::new(),
            measure: format!("the rise in the score {name}"),
        })
    }

    /// The mean of the readouts' probabilities.
    fn readout_objective(&self, wanted: NodeValues) -> Objective {
        let mut weights: BTreeMap<NodeId, f64> = wanted.keys().map(|&node| (node, 0.0)).collect();
        let mut constant = 0.0;
        let mut readouts = Vec::new();
        for (&node, &value) in &wanted {
            let (mut name, mut parts, mut level) = (
                self.network().name(node).to_owned(),
                vec![node],
                usize::from(value),
            );
            if let Some(whole) = self.project().whole_of(node)
                && let Some(wanted_level) = whole.level(|part| wanted.get(&part).copied())
            {
                if node != whole.parts[0] {
                    continue;
                }
                (name, parts, level) = (whole.name, whole.parts, wanted_level);
            }
            if level == 0 {
                constant += 1.0;
            } else {
                weights.insert(parts[level - 1], 1.0);
            }
            if let Some(&next) = parts.get(level) {
                weights.insert(next, -1.0);
            }
            readouts.push(Readout {
                name: format!("{name}={level}"),
                part: level.checked_sub(1).map(|below| parts[below]),
                next_part: parts.get(level).copied(),
            });
        }
        let count = readouts.len() as f64;
        let words = listed(readouts.iter().map(|readout| &readout.name), usize::MAX);
        let mean = if readouts.len() > 1 { "mean " } else { "" };
        Objective {
            nodes: weights.keys().copied().collect(),
            weights: weights.values().map(|weight| weight / count).collect(),
            constant: constant / count,
            measure: format!("the {mean}rise in the probability of {words}"),
            wanted: Some((wanted, words)),
            readouts,
        }
    }
}
