//! What the estimate says of one node: a few words for its hint, and more for its hover.

use std::sync::OnceLock;

use bnet_engine::budget::Budget;
use bnet_engine::influence::MeanFieldError;
use bnet_engine::network::{NodeId, Pins};

use super::entropy::Entropy;
use crate::caveat::Caveat;
use crate::model::Model;

/// With this many runs, chance alone moves a share by 0.016 at most, as a standard deviation.
const HOVER_RUNS: usize = 1024;
/// A simulated probability is shown when it is further than this from the estimate.
const NOTABLE_ERROR: f64 = 0.1;

pub struct EntropyHover {
    model: Model,
    entropy: Entropy,
    /// By node, an uncalibrated node that can affect it.
    uncalibrated_upstream: Vec<Option<NodeId>>,
    /// By node, its share of the runs. The first hover that has the time fills it.
    simulated: OnceLock<Vec<f64>>,
}

impl EntropyHover {
    pub fn new(model: &Model, entropy: Entropy) -> Self {
        Self {
            model: model.clone(),
            uncalibrated_upstream: uncalibrated_upstream(model, &entropy.pins),
            entropy,
            simulated: OnceLock::new(),
        }
    }

    /// `p 0.25, 0.81 bits`, or `forced to 1`.
    pub fn hint(&self, node: NodeId) -> String {
        let figures = self.entropy.forcing_text(node).unwrap_or_else(|| {
            let probability = self.entropy.probability_text(node, 2);
            format!(
                "p {probability}, {:.2} bits",
                self.entropy.estimate.node_entropy(node)
            )
        });
        figures + &Caveat::in_brackets(&self.caveats(node))
    }

    /// In Markdown. The figures that take further work are left out if the budget ends first.
    pub fn markdown(&self, node: NodeId, budget: &Budget) -> String {
        let Entropy {
            estimate, settings, ..
        } = &self.entropy;
        let steps = settings.steps;
        let mut paragraphs = vec![
            format!(
                "On with probability **{}** at step {steps}, entropy **{:.3}** bits",
                self.entropy.probability_text(node, 3),
                estimate.node_entropy(node)
            ),
            format!("`{}` from step 0 to {steps}", self.entropy.sparkline(node)),
        ];
        if let Some(forcing) = self.entropy.forcing_text(node) {
            paragraphs.push(format!("It is {forcing}."));
        }
        if let Ok(off) = self.entropy_if_pinned(node, false, budget)
            && let Ok(on) = self.entropy_if_pinned(node, true, budget)
        {
            paragraphs.push(format!(
                "Network entropy {:.3}; with this node pinned to 0, {off:.3}; to 1, {on:.3}",
                estimate.entropy()
            ));
        }
        if let Ok(share) = self.simulated(node, budget)
            && (share - estimate.probability(node)).abs() > NOTABLE_ERROR
        {
            paragraphs.push(format!(
                "Simulation gives **{share:.2}** over {HOVER_RUNS} runs. The estimate takes \
                 regulators to be independent, and upstream of this node they are not."
            ));
        }
        if self.model.project().initial(None).is_some() {
            paragraphs.push("Cells start as the `initial` line without a name says.".to_owned());
        }
        let mut caveats = self.caveats(node);
        if estimate.forced[node.index()].is_none() {
            caveats.extend_from_slice(&self.entropy.start.caveats);
        }
        for caveat in caveats {
            paragraphs.push(caveat.sentence().replace('_', "\\_"));
        }
        paragraphs.join("\n\n")
    }

    fn caveats(&self, node: NodeId) -> Vec<Caveat> {
        self.model
            .uncalibrated_caveats(self.uncalibrated_upstream[node.index()])
    }

    fn entropy_if_pinned(
        &self,
        node: NodeId,
        value: bool,
        budget: &Budget,
    ) -> Result<f64, MeanFieldError> {
        budget.check()?;
        let Entropy { pins, settings, .. } = &self.entropy;
        settings.entropy_with_pin(self.model.network(), pins, (node, value), budget)
    }

    fn simulated(&self, node: NodeId, budget: &Budget) -> Result<f64, MeanFieldError> {
        if let Some(shares) = self.simulated.get() {
            return Ok(shares[node.index()]);
        }
        budget.check()?;
        let Entropy {
            pins,
            settings,
            estimate,
            ..
        } = &self.entropy;
        let comparison =
            settings.compare(self.model.network(), pins, estimate, HOVER_RUNS, budget)?;
        Ok(self.simulated.get_or_init(|| comparison.simulated)[node.index()])
    }
}

/// By node, an uncalibrated node that can affect it under the pins.
fn uncalibrated_upstream(model: &Model, pins: &Pins) -> Vec<Option<NodeId>> {
    let mut found = vec![None; model.network().len()];
    for source in model.project().uncalibrated() {
        let mut pending = vec![source];
        while let Some(node) = pending.pop() {
            if found[node.index()].is_none() && !pins.contains_key(&node) {
                found[node.index()] = Some(source);
                pending.extend(model.network().targets(node));
            }
        }
    }
    found
}
