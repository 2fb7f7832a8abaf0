//! The mean field: each node's probability of being on, step by step, as if its regulators were independent.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::lanes::{binary_entropies, binary_entropy};
use super::program::{Program, Run, Value};
use crate::budget::{Budget, Interrupted};
use crate::dynamics::{Schedule, Scheme, SchemeError, Simulation};
use crate::network::{Network, NodeId, Pins};

/// The most values kept at once, counting each node at each step.
const MAX_VALUES: usize = 1 << 25;

/// The settings of the mean field.
#[derive(Clone, Debug, PartialEq)]
pub struct MeanField {
    /// The horizon T.
    pub steps: usize,
    pub scheme: Scheme,
    pub seed: u64,
    /// Under a random scheme, probabilities are averaged over this many schedules.
    pub draws: usize,
    /// Probabilities of starting on, where they are not 1/2. Pins win over them.
    pub initial: BTreeMap<NodeId, f64>,
}

impl Default for MeanField {
    fn default() -> Self {
        Self {
            steps: 10,
            scheme: Scheme::Synchronous,
            seed: 0,
            draws: 100,
            initial: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeanFieldError {
    #[error(transparent)]
    Interrupted(#[from] Interrupted),
    #[error(transparent)]
    Scheme(#[from] SchemeError),
    #[error(
        "the mean field would keep more than {MAX_VALUES} probabilities; take fewer steps or draws"
    )]
    TooLarge,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// By step from 0 to T, then by node.
    pub probabilities: Vec<Vec<f64>>,
    /// The mean entropy of the nodes, in bits, at steps 0 to T.
    pub trajectory: Vec<f64>,
    /// By node, the value that percolation gives it and the round in which it does: 0 for a pin, maybe later than T.
    /// A probability of 0 or 1 alone proves nothing, since it may come from rounding.
    pub forced: Vec<Option<(bool, usize)>>,
}

impl Estimate {
    /// At step T.
    pub fn probability(&self, node: NodeId) -> f64 {
        self.probabilities[self.probabilities.len() - 1][node.index()]
    }

    /// At step T, in bits.
    pub fn node_entropy(&self, node: NodeId) -> f64 {
        binary_entropy(self.probability(node))
    }

    /// H(T).
    pub fn entropy(&self) -> f64 {
        self.trajectory[self.trajectory.len() - 1]
    }
}

/// The mean field against simulation: the paper's Eq. 4 to 6.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// By step, the mean squared difference between the estimated and the simulated probabilities.
    pub error: Vec<f64>,
    /// By step, the mean squared difference between one run and the mean of the others.
    pub baseline: Vec<f64>,
    /// By node, the share of runs in which it is on at step T.
    pub simulated: Vec<f64>,
}

impl MeanField {
    /// Costs one pass over the rules' diagrams per step and draw.
    pub fn estimate(
        &self,
        network: &Network,
        pins: &Pins,
        budget: &Budget,
    ) -> Result<Estimate, MeanFieldError> {
        self.check_size(network, 1)?;
        let (program, schedule) = (
            Program::new(network, pins),
            self.scheme.schedule(network, self.seed)?,
        );
        let mut probabilities = vec![vec![0.0; network.len()]; self.steps + 1];
        for mut run in self.runs(&program, &schedule, &self.start(network)) {
            for (step, sums) in probabilities.iter_mut().enumerate() {
                budget.check()?;
                if step > 0 {
                    run.step(|_| ());
                }
                sums.iter_mut()
                    .zip(&run.state)
                    .for_each(|(sum, value)| *sum += value);
            }
        }
        if schedule.is_random() {
            probabilities
                .iter_mut()
                .flatten()
                .for_each(|sum| *sum /= self.draws_of(&schedule) as f64);
        }
        let trajectory = probabilities
            .iter()
            .map(|state| mean(binary_entropies(state).into_iter()))
            .collect();
        let percolation = network.percolate(pins, usize::MAX);
        let mut forced: Vec<_> = percolation
            .values
            .iter()
            .map(|value| value.map(|value| (value, 0)))
            .collect();
        for (round, nodes) in (1..).zip(&percolation.rounds) {
            nodes.iter().for_each(|node| {
                forced[node.index()] = forced[node.index()].map(|(value, _)| (value, round))
            });
        }
        Ok(Estimate {
            probabilities,
            trajectory,
            forced,
        })
    }

    /// H(T) with `node` pinned to 0 and to 1, whatever `pins` says of it.
    pub fn entropies_if_pinned(
        &self,
        network: &Network,
        pins: &Pins,
        node: NodeId,
        budget: &Budget,
    ) -> Result<[f64; 2], MeanFieldError> {
        let mut pins = pins.clone();
        let mut entropy = |value| {
            pins.insert(node, value);
            self.estimate(network, &pins, budget)
                .map(|estimate| estimate.entropy())
        };
        Ok([entropy(false)?, entropy(true)?])
    }

    /// Simulates `runs` runs, at least two, from the start that gave `estimate`.
    pub fn compare(
        &self,
        network: &Network,
        pins: &Pins,
        estimate: &Estimate,
        runs: usize,
        budget: &Budget,
    ) -> Result<Comparison, MeanFieldError> {
        let (schedule, initial) = (
            &self.scheme.schedule(network, self.seed)?,
            &self.start(network),
        );
        let simulation = Simulation {
            network,
            pins,
            release_after: None,
            initial,
            schedule,
            runs,
            seed: self.seed,
        };
        let mut comparison = Comparison {
            error: Vec::new(),
            baseline: Vec::new(),
            simulated: Vec::new(),
        };
        // A run lies runs / (runs - 1) times as far from the mean of the others as from the mean of all.
        let stretch = (runs as f64 / (runs as f64 - 1.0)).powi(2);
        for (estimated, counts) in estimate.probabilities.iter().zip(simulation.steps(budget)) {
            let shares: Vec<f64> = counts?
                .into_iter()
                .map(|count| f64::from(count) / runs as f64)
                .collect();
            comparison.error.push(mean(
                shares
                    .iter()
                    .zip(estimated)
                    .map(|(share, p)| (share - p).powi(2)),
            ));
            comparison
                .baseline
                .push(stretch * mean(shares.iter().map(|share| share * (1.0 - share))));
            comparison.simulated = shares;
        }
        Ok(comparison)
    }

    pub(super) fn start(&self, network: &Network) -> Vec<f64> {
        let mut start = vec![0.5; network.len()];
        self.initial
            .iter()
            .for_each(|(node, &probability)| start[node.index()] = probability);
        start
    }

    pub(super) fn draws_of(&self, schedule: &Schedule) -> usize {
        if schedule.is_random() {
            self.draws.max(1)
        } else {
            1
        }
    }

    /// One run per draw. The draws depend on the seed alone, so different pins meet the same schedules.
    pub(super) fn runs<'a, V: Value>(
        &self,
        program: &'a Program,
        schedule: &Schedule,
        start: &[V],
    ) -> impl Iterator<Item = Run<'a, V>> {
        let mut seeds = Rng::with_seed(self.seed);
        (0..self.draws_of(schedule)).map(move |_| Run::new(program, schedule, seeds.fork(), start))
    }

    pub(super) fn check_size(
        &self,
        network: &Network,
        copies: usize,
    ) -> Result<(), MeanFieldError> {
        // A step costs a few words even in a network of one node.
        let values = self
            .steps
            .saturating_add(1)
            .saturating_mul(network.len().max(8))
            .saturating_mul(copies);
        if values > MAX_VALUES {
            Err(MeanFieldError::TooLarge)
        } else {
            Ok(())
        }
    }
}

/// Of no values, 0.
pub(super) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len().max(1);
    values.fold(0.0, |sum, value| sum + value) / count as f64
}
