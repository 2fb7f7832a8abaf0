//! What is to be fitted to what, and what a fit costs.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::{Options, Start, Weights};
use crate::budget::Interrupted;
use crate::dynamics::Check;
use crate::logic::{Function, Sign, TooLarge};
use crate::network::{Network, NodeId, Pins, Rule, State};

#[derive(Clone, Debug)]
pub struct Problem {
    /// Holds the rules that are kept. Those of the unknowns are not read.
    pub network: Network,
    pub unknowns: Vec<Unknown>,
    pub conditions: Vec<Condition>,
    /// What must be true of the fitted network.
    pub checks: Vec<Check>,
    pub options: Options,
}

/// A rule to be found.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub node: NodeId,
    /// The rule may ignore any of them, and must be monotone in those with a sign.
    pub regulators: Vec<(NodeId, Sign)>,
    /// The rule so far, as a function of `regulators`. Among equal fits the nearest to it wins.
    pub written: Option<Function>,
    /// False for a rule that is fitted only because the wanted ones cannot be judged without it.
    pub wanted: bool,
}

/// One experiment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// Conditions of different cultures (cell lines) never share a start.
    pub culture: usize,
    pub stimuli: Pins,
    pub inhibited: BTreeSet<NodeId>,
    /// What was measured at each time point, in order. There is at least one, and none names a clamped node.
    pub samples: Vec<Pins>,
    /// When each sample was taken. Without these, all conditions are taken to be sampled alike.
    pub times: Vec<f64>,
}

/// A network with its best runs.
#[derive(Clone, Debug)]
pub struct Fit {
    pub network: Network,
    /// For each condition, the state at each time point.
    pub runs: Vec<Vec<State>>,
    pub cost: Cost,
}

/// Mismatches at the last time point, at the first and at all others; then the number of constant rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost(pub [usize; 4]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Out of time before any network was found.
    Interrupted,
    /// No network meets the constraints; [`super::explain`] says why.
    Infeasible,
    /// The clauses, or a fitted rule, would not fit in memory.
    TooLarge,
    /// This node has more than [`super::MAX_REGULATORS`], or too many terms under `max_degree`.
    TooManyRegulators(NodeId),
}

impl From<Interrupted> for Failure {
    fn from(_: Interrupted) -> Self {
        Failure::Interrupted
    }
}

impl From<TooLarge> for Failure {
    fn from(_: TooLarge) -> Self {
        Failure::TooLarge
    }
}

impl Problem {
    /// The network with one function for each unknown.
    pub fn network_with(&self, functions: impl IntoIterator<Item = Function>) -> Network {
        let rules = self.unknowns.iter().zip(functions);
        self.network
            .with_rules(rules.map(|(unknown, function)| (unknown.node, unknown.rule(function))))
    }

    /// The problem of finding only the runs of one network.
    pub fn runs_of(&self, network: Network) -> Problem {
        let conditions = self.conditions.clone();
        Problem {
            network,
            unknowns: Vec::new(),
            conditions,
            checks: Vec::new(),
            options: self.options,
        }
    }

    pub(super) fn fit(&self, network: Network, runs: Vec<Vec<State>>) -> Fit {
        let mut cost = Cost::default();
        for (condition, run) in self.conditions.iter().zip(&runs) {
            condition
                .mismatches(run)
                .for_each(|(time, _)| cost.0[condition.level(time)] += 1);
        }
        cost.0[3] = network
            .rules()
            .iter()
            .filter(|rule| rule.function.as_constant().is_some())
            .count();
        Fit {
            network,
            runs,
            cost,
        }
    }
}

impl Unknown {
    pub fn rule(&self, function: Function) -> Rule {
        Rule::new(self.regulators.iter().map(|&(node, _)| node), function)
    }
}

impl Condition {
    /// The nodes held throughout. An inhibitor wins over a stimulus.
    pub fn clamps(&self) -> Pins {
        self.stimuli
            .clone()
            .into_iter()
            .chain(self.inhibited.iter().map(|&node| (node, false)))
            .collect()
    }

    /// The number of measured values.
    pub fn size(&self) -> usize {
        self.samples.iter().map(|sample| sample.len()).sum()
    }

    /// The time points and nodes at which a run contradicts the measurements.
    pub fn mismatches(&self, run: &[State]) -> impl Iterator<Item = (usize, NodeId)> {
        self.samples
            .iter()
            .zip(run)
            .enumerate()
            .flat_map(|(time, (sample, state))| {
                sample
                    .iter()
                    .filter(|&(node, &value)| state[node.index()] != value)
                    .map(move |(&node, _)| (time, node))
            })
    }

    /// The entry of the cost in which a mismatch at this time point counts.
    pub(super) fn level(&self, time: usize) -> usize {
        match time {
            _ if time + 1 == self.samples.len() => 0,
            0 => 1,
            _ => 2,
        }
    }
}

impl Cost {
    pub fn mismatches(self) -> usize {
        self.0[..3].iter().sum()
    }

    /// What is minimised, most important first.
    pub fn objective(self, weights: Weights) -> Vec<usize> {
        match weights {
            Weights::Levels => self.0.to_vec(),
            Weights::Equal => vec![self.mismatches()],
        }
    }
}

/// Conditions whose first samples contradict their groups' majorities more often than this did not start alike.
const TOLERATED_DISSENT: f64 = 0.2;

impl Start {
    /// For each condition, the number of the start that it shares. Numbers first appear in increasing order.
    pub fn groups(self, conditions: &[Condition]) -> Vec<usize> {
        let mut keys = IndexSet::new();
        let key = |(index, condition): (usize, &Condition)| match self {
            Start::Free => (index, BTreeSet::new()),
            Start::Shared => (condition.culture, BTreeSet::new()),
            Start::Inhibitors => (condition.culture, condition.inhibited.clone()),
        };
        conditions
            .iter()
            .enumerate()
            .map(key)
            .map(|key| keys.insert_full(key).0)
            .collect()
    }

    /// One start for each set of inhibitors, as in a real experiment, unless the first samples say otherwise.
    pub fn suited_to(conditions: &[Condition]) -> Start {
        let mut votes = std::collections::BTreeMap::<(usize, NodeId), [usize; 2]>::new();
        for (condition, group) in conditions.iter().zip(Start::Inhibitors.groups(conditions)) {
            for (&node, &value) in &condition.samples[0] {
                votes.entry((group, node)).or_default()[usize::from(value)] += 1;
            }
        }
        let dissent: usize = votes.values().map(|&[off, on]| off.min(on)).sum();
        let repeats: usize = votes.values().map(|&[off, on]| off + on - 1).sum();
        if dissent as f64 > TOLERATED_DISSENT * repeats as f64 {
            Start::Free
        } else {
            Start::Inhibitors
        }
    }
}
