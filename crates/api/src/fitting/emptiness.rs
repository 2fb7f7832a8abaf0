//! Fits that may be optimal and still say nothing, and the settings that would help.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use bnet_engine::calibration::{Fit, Weights};
use bnet_engine::logic::Sign;
use bnet_engine::network::NodeId;
use bnet_model::text::plural;

use super::plan::FitPlan;

impl FitPlan<'_> {
    /// Why a fit is of no use, if it is not. Every answer says this before anything else.
    pub fn emptiness(&self, fit: &Fit) -> Option<String> {
        if self.rules.is_repair() {
            return None;
        }
        if self.data.size() == 0 {
            let finding = self.mostly_constant(fit)?;
            return Some(format!("{finding} A `keep` line protects an edge."));
        }
        if self.is_steady() {
            let finding = self
                .mostly_constant(fit)
                .or_else(|| self.no_response(fit))?;
            return Some(format!("{finding} {}", self.advice_for_steady_states()));
        }
        let constant = self.mostly_constant(fit);
        if (constant.is_some() || fit.cost.mismatches() > 0)
            && let Some(too_short) = self.too_short()
        {
            return Some(too_short);
        }
        let advice = match self.problem().options.weights {
            Weights::Equal => {
                "Try `fit=steady-state`, or `weights=levels`, which counts that against a fit."
            }
            Weights::Levels => "Try `fit=steady-state`, or a higher `max-steps`.",
        };
        Some(format!("{} {advice}", constant?))
    }

    fn mostly_constant(&self, fit: &Fit) -> Option<String> {
        let mut constant = 0;
        for (_, unknown) in self.wanted() {
            let function = &fit.network.rule(unknown.node).function;
            if function.as_constant().is_some() {
                constant += 1;
            }
        }
        let all = self.wanted().count();
        if (constant, all) == (1, 1) && self.data.size() > 0 {
            return Some("This fit explains little: its only rule is constant.".to_owned());
        }
        if constant <= 1 || 2 * constant <= all {
            return None;
        }
        Some(format!(
            "This fit explains little: {constant} of its {all} rules are constant."
        ))
    }

    /// A sentence, if the model gives each measured node one value under all conditions.
    fn no_response(&self, fit: &Fit) -> Option<String> {
        let modelled =
            |condition: usize, time: usize, node: NodeId| fit.runs[condition][time][node.index()];
        if self.data.conditions.len() < 2
            || self.wanted().count() < 2
            || self.some_readout_varies(modelled)
        {
            return None;
        }
        Some(
            "This fit explains nothing: in the model, no measured node responds to any treatment."
                .to_owned(),
        )
    }

    fn advice_for_steady_states(&self) -> &'static str {
        let conditions = &self.data.conditions;
        if !self
            .some_readout_varies(|condition, time, node| conditions[condition].samples[time][&node])
        {
            return "No measurement crosses the threshold, so try `binarise=half-max`.";
        }
        let mut edges = self.wanted().flat_map(|(_, unknown)| &unknown.regulators);
        if edges.any(|&(_, sign)| sign != Sign::Unknown) {
            return "The network may lack edges or have wrong signs, so try `ignore-signs=true`.";
        }
        "The network may lack edges; if the responses are transient, try `fit=time-course`."
    }

    /// Whether some node has both values where it is measured. `value` is given the number of a
    /// condition, a time point and a node.
    fn some_readout_varies(&self, value: impl Fn(usize, usize, NodeId) -> bool) -> bool {
        let mut first_values = BTreeMap::new();
        for (index, condition) in self.data.conditions.iter().enumerate() {
            for (time, sample) in condition.samples.iter().enumerate() {
                for &node in sample.keys() {
                    let now = value(index, time, node);
                    if *first_values.entry(node).or_insert(now) != now {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// Two sentences, if the longest run is too short to carry any stimulus to most of the measured
    /// nodes that the stimuli feed. An update moves a signal along one edge.
    pub fn too_short(&self) -> Option<String> {
        if self.is_steady() {
            return None;
        }
        let conditions = &self.data.conditions;
        let gaps = conditions
            .iter()
            .map(|it| it.samples.len() - 1)
            .max()?
            .max(1);
        let updates = gaps * self.problem().options.max_steps;
        let distances = self.distances_of_readouts();
        let too_far = distances.iter().filter(|&&it| it > updates).count();
        if 2 * too_far <= distances.len() {
            return None;
        }
        Some(format!(
            "The time courses are too short for this network: {} cannot carry a stimulus to \
             {too_far} of {} downstream. Set `fit=steady-state`, or `max-steps={}`.",
            plural(updates, "update"),
            plural(distances.len(), "measured node"),
            distances.iter().max()?.div_ceil(gaps)
        ))
    }

    /// For each measured node downstream of a given stimulus, the fewest edges from one.
    fn distances_of_readouts(&self) -> Vec<usize> {
        let mut distances = vec![None; self.project.network.len()];
        let mut readouts = BTreeSet::new();
        let mut waiting = VecDeque::new();
        for condition in &self.data.conditions {
            readouts.extend(condition.measured_nodes());
            for (&stimulus, &is_given) in &condition.stimuli {
                if is_given && distances[stimulus.index()].replace(0).is_none() {
                    waiting.push_back((stimulus, 0));
                }
            }
        }
        let mut targets = vec![Vec::new(); distances.len()];
        for edge in self.project.edges() {
            targets[edge.source.index()].push(edge.target);
        }
        while let Some((node, distance)) = waiting.pop_front() {
            for &target in &targets[node.index()] {
                if distances[target.index()].is_none() {
                    distances[target.index()] = Some(distance + 1);
                    waiting.push_back((target, distance + 1));
                }
            }
        }
        let of_readouts = readouts.iter().filter_map(|node| distances[node.index()]);
        of_readouts.filter(|&distance| distance > 0).collect()
    }
}
