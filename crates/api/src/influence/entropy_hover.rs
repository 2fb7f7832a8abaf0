//! What the hover on a node says of the first steps: the estimate, and simulated runs beside it.

use std::sync::OnceLock;

use bnet_engine::budget::Budget;
use bnet_engine::influence::{Comparison, MeanFieldError};
use bnet_engine::network::NodeId;

use super::estimate::{EntropyEstimate, last_share, sparkline};
use crate::error::Error;

pub struct EntropyHover {
    estimated: EntropyEstimate,
    /// The first hover that has the time fills it.
    runs: OnceLock<Comparison>,
}

impl EntropyHover {
    pub fn new(estimated: EntropyEstimate) -> Self {
        Self {
            estimated,
            runs: OnceLock::new(),
        }
    }

    /// In Markdown. The figures that take further work are left out if the budget ends first.
    pub fn markdown(&self, node: NodeId, budget: &Budget) -> String {
        let EntropyEstimate {
            estimate, settings, ..
        } = &self.estimated;
        let simulated = match self.runs(budget) {
            Ok(runs) => format!(
                "on in **{:.2}** of {} runs `{}`",
                last_share(runs, node),
                runs.runs,
                sparkline(runs, node)
            ),
            Err(_) => "not simulated yet".to_owned(),
        };
        // A scheme of blocks has the names of nodes in it.
        let scheme = settings.scheme.to_string().replace('_', "\\_");
        let mut paragraphs = vec![
            format!("At {scheme} step {}: {simulated}", settings.steps),
            format!(
                "Mean-field estimate (IBMFA) for that step: probability {}, entropy {:.3} bits",
                self.estimated.probability_text(node, 3),
                estimate.node_entropy(node)
            ),
        ];
        if let Ok(off) = self.entropy_if_pinned(node, false, budget)
            && let Ok(on) = self.entropy_if_pinned(node, true, budget)
        {
            paragraphs.push(format!(
                "Estimated network entropy {:.3}; with this node pinned to 0, {off:.3}; to 1, \
                 {on:.3}",
                estimate.entropy()
            ));
        }
        paragraphs.join("\n\n")
    }

    fn entropy_if_pinned(
        &self,
        node: NodeId,
        value: bool,
        budget: &Budget,
    ) -> Result<f64, MeanFieldError> {
        budget.check()?;
        let EntropyEstimate {
            model,
            pins,
            settings,
            ..
        } = &self.estimated;
        settings.entropy_with_pin(model.network(), pins, (node, value), budget)
    }

    fn runs(&self, budget: &Budget) -> Result<&Comparison, Error> {
        if let Some(runs) = self.runs.get() {
            return Ok(runs);
        }
        budget.check()?;
        let runs = self
            .estimated
            .simulate(self.estimated.affordable_runs()?, budget)?;
        Ok(self.runs.get_or_init(|| runs))
    }
}
