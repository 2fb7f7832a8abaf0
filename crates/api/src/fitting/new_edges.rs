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
/// The trials get this share of the user's timeout, so that the fit itself has time too.
const SHARE_OF_TIME: f64 = 0.7;

impl FitPlan<'_> {
    /// Adds up to `most` edges into the rules that are to be written, each time the one that lowers
    /// the cost most. It stops early when none of those tried does. The edges are the best found.
    pub fn with_best_new_edges(mut self, most: usize, budget: &Budget) -> Result<Self, Refusal> {
        if most == 0 {
            return Ok(self);
        }
        self.ensure_work()?;
        let budget = &budget.fraction(SHARE_OF_TIME);
        // If there is no fit at all, the one that follows says why.
        let Some(mut fit) = self.trial_fit(budget) else {
            self.is_edge_search_cut = true;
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
        self.is_edge_search_cut = budget.check().is_err();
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
        let mut line = "New edges: none was found that improves the fit".to_owned();
        if !self.new_edges.is_empty() {
            let edges = self.new_edge_texts().join(", ");
            line = format!("New edges, which only these data support: {edges}");
        }
        if self.is_edge_search_cut {
            line += "; the search for them was cut short";
        }
        line
    }

    fn trial_fit(&self, budget: &Budget) -> Option<Fit> {
        let score = self.fit(&budget.with_work_limit(TRIAL_WORK)).ok()?;
        Some(score.fit)
    }
}
