//! What is to be fitted to what, and what a fit costs.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::options::{Options, Start, Weights};
use crate::budget::Interrupted;
use crate::checks::Check;
use crate::logic::{Builder, FALSE, Function, Sign, TRUE, TooLarge};
use crate::network::{Network, NodeId, NodeValues, Pins, Rule, Sample, State};

/// A network with some unknown rules, and the evidence that they must explain.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Holds the rules that are kept. Those of the unknowns are not read.
    pub network: Network,
    pub unknowns: Vec<Unknown>,
    pub conditions: Vec<Condition>,
    /// How the conditions of a fit to steady states start. An input that has no value here is
    /// fitted, and any other node starts off.
    pub initial: NodeValues,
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
    /// The regulators that the rule must not ignore.
    pub kept: Vec<NodeId>,
    /// The rule so far, as a function of `regulators`. Among equal fits the nearest to it wins.
    pub written: Option<Function>,
    /// False for a rule that is fitted only because the wanted ones cannot be judged without it.
    pub wanted: bool,
}

/// One experiment: its treatments, and what was measured under them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// Conditions of different cultures (cell lines) never share a start.
    pub culture: usize,
    /// Each stimulus, and whether it is given.
    pub stimuli: Pins,
    /// The stimuli that follow their rules when they are not given. Any other is then held at 0.
    pub regulated_stimuli: BTreeSet<NodeId>,
    pub inhibited: BTreeSet<NodeId>,
    /// What was measured at each time point, in order. There is at least one sample, and none
    /// names a clamped node.
    pub samples: Vec<Sample>,
    /// The numbers in 0..1 that the samples were read from, by time point. Any may be missing.
    pub values: Vec<BTreeMap<NodeId, f64>>,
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

/// What counts against a fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// Mismatches at the last time point of each condition.
    pub last: usize,
    /// Mismatches at the first time point.
    pub first: usize,
    /// Mismatches at all other time points.
    pub between: usize,
    pub constant_rules: usize,
    /// In a fit to steady states, the sum of the penalties of the mismatches. That alone is then
    /// minimised.
    pub penalty: Option<usize>,
}

/// Where a time point lies in its time course, which decides where a mismatch counts in a [`Cost`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Last,
    First,
    Between,
}

/// What is minimised first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Goal {
    BestFit,
    /// The number of changed rules. The fit comes second.
    FewestChanges,
}

/// Why there is no fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// Out of time before any network was found.
    Interrupted,
    /// No network meets the constraints; [`super::explain`] says why.
    Infeasible,
    /// No network was shown to pass the checks, but some could not be judged.
    Undecided,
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
        Problem {
            network,
            unknowns: Vec::new(),
            conditions: self.conditions.clone(),
            initial: self.initial.clone(),
            checks: Vec::new(),
            options: self.options,
        }
    }

    /// Counts what a network costs with these runs, one for each condition.
    pub(super) fn fit(&self, network: Network, runs: Vec<Vec<State>>) -> Fit {
        let mut cost = Cost::default();
        for (condition, run) in self.conditions.iter().zip(&runs) {
            for (time, _) in condition.mismatches(run) {
                match condition.stage(time) {
                    Stage::Last => cost.last += 1,
                    Stage::First => cost.first += 1,
                    Stage::Between => cost.between += 1,
                }
            }
        }
        for rule in network.rules() {
            if rule.function.as_constant().is_some() {
                cost.constant_rules += 1;
            }
        }
        Fit {
            network,
            runs,
            cost,
        }
    }
}

impl Unknown {
    /// The rule that applies `function` to the regulators.
    pub fn rule(&self, function: Function) -> Rule {
        Rule::new(self.regulators.iter().map(|&(node, _)| node), function)
    }

    /// On when any activator is on and no inhibitor is. Without activators, on unless inhibited.
    /// `None` if no regulator has a sign.
    pub fn default_rule(&self) -> Option<Function> {
        let mut builder = Builder::unlimited();
        let mut is_activated = None;
        let mut is_uninhibited = TRUE;
        for (variable, &(_, sign)) in self.regulators.iter().enumerate().rev() {
            let variable = variable as u32;
            if sign == Sign::Activates {
                is_activated = Some(builder.vertex(variable, is_activated.unwrap_or(FALSE), TRUE));
            } else if sign == Sign::Inhibits {
                is_uninhibited = builder.vertex(variable, is_uninhibited, FALSE);
            }
        }
        let root = builder
            .and(is_activated.unwrap_or(TRUE), is_uninhibited)
            .ok()?;
        if root == TRUE {
            return None;
        }
        Some(builder.finish(root, self.regulators.len()))
    }

    /// The places among the regulators of those that are kept.
    pub fn kept_variables(&self) -> impl Iterator<Item = usize> {
        (0..self.regulators.len()).filter(|&place| self.kept.contains(&self.regulators[place].0))
    }

    /// The number of kept regulators that `function` ignores.
    pub fn lost_edges(&self, function: &Function) -> usize {
        let used = function.support();
        let lost = self.kept_variables().filter(|it| !used.contains(it));
        lost.count()
    }
}

impl Condition {
    /// The nodes that are held throughout. An inhibitor wins over a stimulus.
    pub fn clamps(&self) -> Pins {
        let mut clamps = Pins::new();
        for (&node, &is_given) in &self.stimuli {
            if is_given || !self.regulated_stimuli.contains(&node) {
                clamps.insert(node, is_given);
            }
        }
        for &node in &self.inhibited {
            clamps.insert(node, false);
        }
        clamps
    }

    /// The number of measured values.
    pub fn size(&self) -> usize {
        self.samples.iter().map(|sample| sample.len()).sum()
    }

    /// A measurement on the scale from 0 to 1. The node must be in that sample.
    pub fn value(&self, time: usize, node: NodeId) -> f64 {
        match self.values.get(time).and_then(|values| values.get(&node)) {
            Some(&value) => value,
            None => f64::from(self.samples[time][&node]),
        }
    }

    /// All that a blind prediction may know: the treatments, the times and the first sample.
    pub fn without_later_values(&self) -> Condition {
        let mut given = self.clone();
        given.values.truncate(1);
        for sample in &mut given.samples[1..] {
            sample.clear();
        }
        given
    }

    /// When a sample was taken, or else its number.
    pub(super) fn time(&self, sample: usize) -> f64 {
        self.times.get(sample).copied().unwrap_or(sample as f64)
    }

    /// [`Self::time`] for each sample.
    pub(super) fn sample_times(&self) -> Vec<f64> {
        (0..self.samples.len())
            .map(|sample| self.time(sample))
            .collect()
    }

    /// The time points and nodes at which a run contradicts the measurements.
    pub fn mismatches(&self, run: &[State]) -> impl Iterator<Item = (usize, NodeId)> + use<> {
        let mut mismatches = Vec::new();
        for (time, (sample, state)) in self.samples.iter().zip(run).enumerate() {
            for (&node, &value) in sample {
                if state[node.index()] != value {
                    mismatches.push((time, node));
                }
            }
        }
        mismatches.into_iter()
    }

    /// A lone time point counts as the last.
    pub(super) fn stage(&self, time: usize) -> Stage {
        if time + 1 == self.samples.len() {
            Stage::Last
        } else if time == 0 {
            Stage::First
        } else {
            Stage::Between
        }
    }

    /// The place in [`Cost::levels`] at which a mismatch at this time point counts.
    pub(super) fn level(&self, time: usize) -> usize {
        match self.stage(time) {
            Stage::Last => 0,
            Stage::First => 1,
            Stage::Between => 2,
        }
    }
}

impl Cost {
    pub fn mismatches(self) -> usize {
        self.last + self.first + self.between
    }

    /// The four counts in the order in which [`Weights::Levels`] ranks them.
    pub fn levels(self) -> [usize; 4] {
        [self.last, self.first, self.between, self.constant_rules]
    }

    /// What is minimised, most important first.
    pub fn objective(self, weights: Weights) -> Vec<usize> {
        if let Some(penalty) = self.penalty {
            return vec![penalty];
        }
        match weights {
            Weights::Levels => self.levels().to_vec(),
            Weights::Equal => vec![self.mismatches()],
        }
    }
}

/// Conditions did not start alike when a larger share than this of their repeated first
/// measurements goes against the majority.
const TOLERATED_DISAGREEMENT: f64 = 0.2;

/// How often a node was measured off, and how often on.
#[derive(Clone, Copy, Default)]
pub(super) struct Votes {
    pub off: usize,
    pub on: usize,
}

impl Votes {
    pub fn count(&mut self, value: bool) {
        if value {
            self.on += 1;
        } else {
            self.off += 1;
        }
    }
}

impl Start {
    /// For each condition, the number of the start that it shares. Numbers first appear in
    /// increasing order.
    pub fn groups(self, conditions: &[Condition]) -> Vec<usize> {
        let mut keys = IndexSet::new();
        let mut groups = Vec::new();
        for (index, condition) in conditions.iter().enumerate() {
            let key = match self {
                Start::Free => (index, None),
                Start::Shared => (condition.culture, None),
                Start::Inhibitors => (condition.culture, Some(&condition.inhibited)),
            };
            let (group, _) = keys.insert_full(key);
            groups.push(group);
        }
        groups
    }

    /// One start for each set of inhibitors, as in a real experiment, unless the first samples say
    /// otherwise.
    pub fn suited_to(conditions: &[Condition]) -> Start {
        let mut first_values: BTreeMap<(usize, NodeId), Votes> = BTreeMap::new();
        for (condition, group) in conditions.iter().zip(Start::Inhibitors.groups(conditions)) {
            for (&node, &value) in &condition.samples[0] {
                first_values.entry((group, node)).or_default().count(value);
            }
        }
        let mut disagreements = 0;
        let mut repeats = 0;
        for votes in first_values.values() {
            disagreements += votes.off.min(votes.on);
            repeats += votes.off + votes.on - 1;
        }
        if disagreements as f64 > TOLERATED_DISAGREEMENT * repeats as f64 {
            Start::Free
        } else {
            Start::Inhibitors
        }
    }
}
