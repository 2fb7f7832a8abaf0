//! How far the mean field is from simulation: the paper's Eq. 4 to 6.

use super::mean_field::{Estimate, MeanField, MeanFieldError, mean};
use crate::budget::Budget;
use crate::dynamics::Simulation;
use crate::network::{Network, Pins};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comparison {
    /// By step, the mean squared difference between the estimated and the simulated probabilities.
    pub error: Vec<f64>,
    /// By step, the mean squared difference between one run and the mean of the others.
    pub baseline: Vec<f64>,
    /// By step and by node, the share of runs in which it is on.
    pub simulated: Vec<Vec<f64>>,
    pub runs: usize,
}

impl MeanField {
    /// Simulates `runs` runs, at least two, from the start that gave `estimate`.
    pub fn compare(
        &self,
        network: &Network,
        pins: &Pins,
        estimate: &Estimate,
        runs: usize,
        budget: &Budget,
    ) -> Result<Comparison, MeanFieldError> {
        let schedule = self.scheme.schedule(network, self.seed)?;
        let initial = self.initial_probabilities(network);
        let simulation = Simulation {
            network,
            pins,
            release_after: None,
            initial: &initial,
            schedule: &schedule,
            runs,
            seed: self.seed,
        };
        // A run lies runs / (runs - 1) times as far from the mean of the others as from the mean of
        // all. So the baseline follows from the variance, without a pass over the runs.
        let baseline_per_variance = (runs as f64 / (runs as f64 - 1.0)).powi(2);

        let mut comparison = Comparison {
            runs,
            ..Comparison::default()
        };
        for (estimated, counts) in estimate.probabilities.iter().zip(simulation.steps(budget)) {
            let shares: Vec<f64> = counts?
                .into_iter()
                .map(|runs_on| f64::from(runs_on) / runs as f64)
                .collect();
            let squared_errors = shares
                .iter()
                .zip(estimated)
                .map(|(share, probability)| (share - probability).powi(2));
            let variance = mean(shares.iter().map(|share| share * (1.0 - share)));
            comparison.error.push(mean(squared_errors));
            comparison.baseline.push(baseline_per_variance * variance);
            comparison.simulated.push(shares);
        }
        Ok(comparison)
    }
}
