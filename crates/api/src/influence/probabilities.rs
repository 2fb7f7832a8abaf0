//! Each node's probability of being on, as hints, colours and the report show it.
//!
//! It is exact for a node that is pinned or forced and for an input, and simulated in continuous
//! time for any other.

use std::collections::HashMap;

use bnet_engine::budget::Budget;
use bnet_engine::completeness::Completeness;
use bnet_engine::network::{NodeId, PartialState, Pins};
use bnet_model::text::plural;

use crate::answer::Answer;
use crate::error::Error;
use crate::fates::{ChancesQuestion, NodeChances};
use crate::model::Model;

/// With this many runs, the standard error of a probability is at most 0.016.
const MOST_QUICK_RUNS: usize = 1024;
const FEWEST_QUICK_RUNS: usize = 32;
/// Runs times nodes. A larger model gets fewer runs, since each takes longer.
const QUICK_NODE_RUNS: usize = 400_000;
/// Fewer runs could well all miss an outcome that has the probability 0.01.
const RUNS_FOR_TWO_DIGITS: u64 = 300;
/// A smaller share of unsettled runs does not show in two digits.
const NOTABLE_UNSETTLED: f64 = 0.005;

#[derive(Clone, Debug)]
pub struct Probabilities {
    pub pins: Pins,
    /// The pins, and in the long run the values that they and the rules force.
    certain: PartialState,
    /// An input keeps its start, and so its probability of starting on.
    inputs: HashMap<NodeId, f64>,
    /// `None` if time ran out before any run was done.
    simulated: Option<NodeChances>,
}

impl Model {
    /// Unless the question gives their number, there are few enough runs to follow every edit.
    pub fn node_probabilities(
        &self,
        question: &ChancesQuestion,
        budget: &Budget,
    ) -> Result<Answer<Probabilities>, Error> {
        let setup = self.setup(&question.pin)?;
        let mut question = question.clone();
        question.runs.runs.get_or_insert(self.quick_runs());
        // At a given time, a forced node may not have flipped yet.
        let rounds = match question.runs.time {
            Some(_) => 0,
            None => usize::MAX,
        };
        let start = self.start(&question.start, &setup.pins)?;
        let mut inputs = HashMap::new();
        for node in self.network().nodes() {
            if self.network().is_input(node) {
                inputs.insert(node, start.probabilities[node.index()]);
            }
        }
        let mut probabilities = Probabilities {
            inputs,
            certain: self.network().percolate(&setup.pins, rounds).values,
            pins: setup.pins,
            simulated: None,
        };
        match self.node_chances(&question, budget) {
            Ok(answer) => Ok(answer.map(|chances| {
                probabilities.simulated = Some(chances);
                probabilities
            })),
            Err(error) if error.is_out_of_time() => Ok(Answer::so_far(
                probabilities,
                Completeness::Time,
                setup.caveats,
            )),
            Err(error) => Err(error),
        }
    }

    pub(crate) fn quick_runs(&self) -> u64 {
        let runs = QUICK_NODE_RUNS / self.network().len().max(1);
        runs.clamp(FEWEST_QUICK_RUNS, MOST_QUICK_RUNS) as u64
    }
}

impl Probabilities {
    pub(crate) fn has_runs(&self) -> bool {
        self.simulated.is_some()
    }

    pub fn of(&self, node: NodeId) -> Option<f64> {
        if let Some(value) = self.certain[node.index()] {
            return Some(f64::from(value));
        }
        if let Some(&probability) = self.inputs.get(&node) {
            return Some(probability);
        }
        Some(self.simulated.as_ref()?.chances[node.index()].mean)
    }

    /// What is known without runs: `pinned to 1`, `forced to 0` or `stays as it starts, p 0.5`.
    pub(crate) fn certainty(&self, node: NodeId) -> Option<String> {
        let Some(value) = self.certain[node.index()].map(u8::from) else {
            return Some(format!("stays as it starts, p {}", self.inputs.get(&node)?));
        };
        if self.pins.contains_key(&node) {
            return Some(format!("pinned to {value}"));
        }
        Some(format!("forced to {value}"))
    }

    /// The share of the runs. It never reads 0 or 1, since runs prove nothing.
    pub(crate) fn share_text(&self, node: NodeId) -> Option<String> {
        let share = self.simulated.as_ref()?.chances[node.index()].mean;
        if self.simulated.as_ref()?.runs < RUNS_FOR_TWO_DIGITS && (share == 0.0 || share == 1.0) {
            return Some(format!("about {share}"));
        }
        if share < 0.01 {
            return Some("<0.01".to_owned());
        }
        if share > 0.99 {
            return Some(">0.99".to_owned());
        }
        Some(format!("{share:.2}"))
    }

    /// The share with its standard error, such as `0.25 ± 0.014`.
    pub(crate) fn share_with_error(&self, node: NodeId) -> Option<String> {
        let text = self.share_text(node)?;
        let chance = self.simulated.as_ref()?.chances[node.index()];
        if !(0.01..=0.99).contains(&chance.mean) {
            return Some(text);
        }
        Some(format!("{text} ± {:.3}", chance.error))
    }

    /// `in the long run` or `at time 20`, if there are runs.
    pub(crate) fn when(&self) -> Option<String> {
        Some(self.simulated.as_ref()?.when())
    }

    /// `1024 asynchronous runs in continuous time, 12% unsettled`.
    pub(crate) fn method(&self) -> Option<String> {
        let runs = plural(self.simulated.as_ref()?.runs, "asynchronous run");
        match self.unsettled_text() {
            Some(unsettled) => Some(format!("{runs} in continuous time, {unsettled}")),
            None => Some(format!("{runs} in continuous time")),
        }
    }

    /// `12% unsettled`, if that is enough to change a figure.
    pub(crate) fn unsettled_text(&self) -> Option<String> {
        unsettled_text(self.simulated.as_ref()?.unsettled)
    }
}

pub(super) fn unsettled_text(share: f64) -> Option<String> {
    if share <= NOTABLE_UNSETTLED {
        return None;
    }
    Some(format!("{:.0}% unsettled", 100.0 * share))
}
