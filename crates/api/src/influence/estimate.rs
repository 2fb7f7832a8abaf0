//! The mean field's estimate of each node's probability of being on, and the runs that test it.
//!
//! The estimate can be far off, so its probabilities are shown only beside simulated ones.

use bnet_engine::budget::Budget;
use bnet_engine::influence::{Comparison, Estimate, ForcedValue, MeanField, MeanFieldError};
use bnet_engine::network::{NodeId, Pins};
use bnet_model::text::plural;

use crate::answer::Answer;
use crate::error::Error;
use crate::initial::Start;
use crate::mean_field::MeanFieldOptions;
use crate::model::Model;

/// Runs are simulated in batches of this many.
const BATCH: usize = 64;
/// With 1,024 runs, chance alone moves a share by 0.016 at most, as a standard deviation.
const MOST_BATCHES: usize = 16;
/// The evaluations of rules that go into runs which the user has not asked for.
const EVALUATIONS: usize = 2_000_000;
/// The most bars in a sparkline.
const SPARKLINE_WIDTH: usize = 24;

#[derive(Clone, Debug)]
pub struct EntropyEstimate {
    pub(super) model: Model,
    pub pins: Pins,
    pub settings: MeanField,
    pub start: Start,
    pub estimate: Estimate,
}

impl Model {
    /// The part of [`Model::entropy`] that is quick enough for every keystroke.
    pub fn estimate_entropy(
        &self,
        pin: &[String],
        options: &MeanFieldOptions,
        budget: &Budget,
    ) -> Result<Answer<EntropyEstimate>, Error> {
        let mut setup = self.setup(pin)?;
        let settings = self.mean_field(options)?;
        let start = self.start(&options.start, &setup.pins)?;
        setup.caveats.extend_from_slice(&start.caveats);
        let estimate = EntropyEstimate {
            model: self.clone(),
            estimate: settings.estimate(self.network(), &setup.pins, budget)?,
            pins: setup.pins,
            settings,
            start,
        };
        Ok(Answer::whole(estimate, setup.caveats))
    }
}

impl EntropyEstimate {
    /// `Entropy 0.412 bits per node at step 10 (synchronous, mean-field estimate); 5 of 17 nodes
    /// forced`.
    pub fn summary(&self) -> String {
        format!(
            "Entropy {} bits per node at step {} ({}, mean-field estimate); {} of {} forced",
            self.entropy_text(),
            self.settings.steps,
            self.settings.scheme,
            self.forced_nodes(),
            plural(self.node_count(), "node")
        )
    }

    /// `Entropy 0.412 (estimate), 5 of 17 forced`.
    pub fn headline(&self) -> String {
        let entropy = format!("Entropy {} (estimate)", self.entropy_text());
        match self.forced_nodes() {
            0 => entropy,
            forced => format!("{entropy}, {forced} of {} forced", self.node_count()),
        }
    }

    /// Runs from the same start, under the same scheme and to the same step.
    pub(super) fn simulate(&self, runs: usize, budget: &Budget) -> Result<Comparison, Error> {
        let network = self.model.network();
        Ok(self
            .settings
            .compare(network, &self.pins, &self.estimate, runs, budget)?)
    }

    /// Fewer for a large model or many steps, so that they take little longer than the estimate.
    pub(super) fn affordable_runs(&self) -> Result<usize, Error> {
        let MeanField {
            scheme,
            seed,
            steps,
            ..
        } = &self.settings;
        let mut evaluations = steps.saturating_mul(self.node_count());
        let schedule = scheme.schedule(self.model.network(), *seed);
        if schedule.map_err(MeanFieldError::Scheme)?.is_random() {
            // The runs of a batch then update different nodes, and share no evaluation.
            evaluations = evaluations.saturating_mul(BATCH);
        }
        Ok(BATCH * (EVALUATIONS / evaluations.max(1)).clamp(1, MOST_BATCHES))
    }

    /// `pinned to 1`, `forced to 0`, or `forced to 0 in round 14` if that is past the last step.
    pub(super) fn forcing_text(&self, node: NodeId) -> Option<String> {
        let ForcedValue { value, round } = self.estimate.forced[node.index()]?;
        let value = u8::from(value);
        Some(if round == 0 {
            format!("pinned to {value}")
        } else if round <= self.settings.steps {
            format!("forced to {value}")
        } else {
            format!("forced to {value} in round {round}")
        })
    }

    /// Only a forced node is shown as 0 or 1.
    pub(super) fn probability_text(&self, node: NodeId, digits: usize) -> String {
        let probability = self.estimate.probability(node);
        if let Some(forced) = self.estimate.forced[node.index()]
            && probability == f64::from(forced.value)
        {
            return u8::from(forced.value).to_string();
        }
        let unit = 0.1f64.powi(digits as i32);
        if probability < unit {
            format!("<{unit:.digits$}")
        } else if probability > 1.0 - unit {
            format!(">{:.digits$}", 1.0 - unit)
        } else {
            format!("{probability:.digits$}")
        }
    }

    fn node_count(&self) -> usize {
        self.model.network().len()
    }

    fn forced_nodes(&self) -> usize {
        self.estimate.forced.iter().flatten().count()
    }

    /// It reads zero only when every node is forced.
    fn entropy_text(&self) -> String {
        let entropy = self.estimate.entropy();
        if entropy < 0.0005 && self.forced_nodes() < self.node_count() {
            return "<0.001".to_owned();
        }
        format!("{entropy:.3}")
    }
}

/// The share of runs in which a node is on at the last step.
pub(super) fn last_share(runs: &Comparison, node: NodeId) -> f64 {
    runs.simulated[runs.simulated.len() - 1][node.index()]
}

/// That share from step 0 to the last, sampled evenly if there are many steps.
pub(super) fn sparkline(runs: &Comparison, node: NodeId) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let steps = runs.simulated.len() - 1;
    let gaps = steps.min(SPARKLINE_WIDTH - 1);
    let mut line = String::new();
    for place in 0..=gaps {
        let share = runs.simulated[place * steps / gaps.max(1)][node.index()];
        line.push(BARS[(share * 7.0).round() as usize]);
    }
    line
}
