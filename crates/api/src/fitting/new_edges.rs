//! Adding the edges that the prior network lacks, when the user asks for that.

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::calibration::Fit;

use super::formulas::edge_text;
use super::plan::FitPlan;
use super::refusal::Refusal;

/// For each edge that is added, so many of those with the best estimates are tried in a fit.
const TRIED_EDGES: usize = 4;
/// The most work on one such fit.
const TRIAL_WORK: u64 = WORK_PER_SECOND;

impl FitPlan<'_> {
    /// Adds up to `most` edges into the rules that are to be written, each time the one that lowers
    /// the cost most. It stops early when none of those tried does. The edges are the best found.
    pub fn with_best_new_edges(mut self, most: usize, budget: &Budget) -> Result<Self, Refusal> {
        if most == 0 {
            return Ok(self);
        }
        self.ensure_work()?;
        // The fit that follows says why there is none.
        let Some(mut fit) = self.trial_fit(budget) else {
            return Ok(self);
        };
        while self.new_edges.len() < most {
            let mut unexplained = self.unexplained(budget);
            unexplained.propose_edges(&self, &fit, budget);
            let mut proposals = unexplained.new_edges();
            proposals.retain(|new| self.wanted().any(|(_, it)| it.node == new.edge.target));

            let mut best = None;
            for proposal in proposals.iter().take(TRIED_EDGES) {
                let trial = self.with_edge(proposal.edge);
                if let Some(trial_fit) = trial.trial_fit(budget)
                    && self.cost(&trial_fit) < self.cost(&fit)
                {
                    fit = trial_fit;
                    best = Some(trial);
                }
            }
            let Some(best) = best else {
                break;
            };
            self = best;
        }
        Ok(self)
    }

    /// Each edge that was added, as in `A -> B`.
    pub fn new_edge_texts(&self) -> Vec<String> {
        let edges = self.new_edges.iter();
        edges
            .map(|&edge| edge_text(&self.project.network, edge))
            .collect()
    }

    /// A line for a user who has asked for new edges.
    pub fn describe_new_edges(&self) -> String {
        if self.new_edges.is_empty() {
            return "New edges: none was found that improves the fit".to_owned();
        }
        let edges = self.new_edge_texts().join(", ");
        format!("New edges, which only these data support: {edges}")
    }

    fn trial_fit(&self, budget: &Budget) -> Option<Fit> {
        let score = self.fit(&budget.with_work_limit(TRIAL_WORK)).ok()?;
        Some(score.fit)
    }
}
