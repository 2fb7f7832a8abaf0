//! A model's fixed points, written down as its checks.

use bnet_engine::budget::Budget;
use bnet_engine::checks::Claim;
use bnet_engine::network::NodeValues;
use bnet_engine::network::PartialState;
use bnet_model::text::{Edit, plural};

use super::counts::CountQuestion;
use super::states::{States, StatesQuestion, circumstances};
use crate::answer::Answer;
use crate::defaults;
use crate::error::Error;
use crate::model::Model;

/// The check lines that a model lacks so far.
#[derive(Clone, Debug)]
pub struct Recording {
    /// `None` if every line is there already.
    pub edit: Option<Edit>,
    /// What to tell the user.
    pub message: String,
}

impl Model {
    /// An `expect N fixed points` line, and a `fixed` line for each of the first few fixed points.
    pub fn record_fixed_points(&self, budget: &Budget) -> Result<Recording, Error> {
        let question = StatesQuestion {
            limit: defaults::TABLE_LIMIT,
            ..StatesQuestion::default()
        };
        let mut states = self.fixed_points(&question, budget)?;
        states.value.found.sort();

        // Checks ignore the model's pins, so the new ones carry them after `when`.
        let pins = &self.project().pins;
        let mut when = String::new();
        if !pins.is_empty() {
            when = format!(" when {}", self.network().describe(pins));
        }

        let mut lines = Vec::new();
        let has_count = self
            .claims_under_pins()
            .any(|claim| matches!(claim, Claim::Count(_)));
        if !has_count && let Ok(total) = self.count_fixed_points(&CountQuestion::default(), budget)
        {
            let count = plural(total.value.count, "fixed point");
            lines.push(format!("#@ expect {count}{when}"));
        }
        let mut number = 0;
        for state in &states.value.found {
            if self
                .claims_under_pins()
                .any(|claim| self.singles_out(claim, state, &states))
            {
                continue;
            }
            let name = self.unused_state_name(&mut number);
            let values = self.network().describe(&self.unpinned_values(state));
            lines.push(format!("#@ fixed {name}: {values}{when}"));
        }

        let mut recording = Recording {
            edit: None,
            message: "There is nothing new to record.".to_owned(),
        };
        if !lines.is_empty() {
            let circumstances = circumstances(pins.len(), &states.caveats);
            recording.message = format!("Added {}{circumstances}.", plural(lines.len(), "check"));
            recording.edit = Some(self.project().append(lines));
        }
        if !states.is_complete() {
            recording.message += " The list of fixed points was cut short.";
        }
        Ok(recording)
    }

    /// The claims of the checks whose `when` is just the model's pins.
    fn claims_under_pins(&self) -> impl Iterator<Item = &Claim> {
        let project = self.project();
        let checks = project.checks.iter().map(|line| &line.check);
        checks
            .filter(|check| check.when == project.pins)
            .map(|check| &check.claim)
    }

    /// Whether a claim is known to describe this fixed point and no other.
    fn singles_out(&self, claim: &Claim, state: &PartialState, states: &Answer<States>) -> bool {
        let Claim::Fixed(values) = claim else {
            return false;
        };
        let pins = &self.project().pins;
        let mut nodes = self.network().nodes();
        let names_every_node =
            nodes.all(|node| values.contains_key(&node) || pins.contains_key(&node));
        if !states.is_complete() && !names_every_node {
            return false;
        }
        for other in &states.value.found {
            let matches = values
                .iter()
                .all(|(node, &value)| other[node.index()] == Some(value));
            if matches != (other == state) {
                return false;
            }
        }
        true
    }

    /// The next of `state_1`, `state_2` and so on that no `fixed` line has.
    fn unused_state_name(&self, last_number: &mut usize) -> String {
        loop {
            *last_number += 1;
            let name = format!("state_{last_number}");
            let mut checks = self.project().checks.iter();
            if checks.all(|line| line.name.as_ref() != Some(&name)) {
                return name;
            }
        }
    }

    fn unpinned_values(&self, state: &PartialState) -> NodeValues {
        let pins = &self.project().pins;
        // A `fixed` line needs at least one value.
        let is_all_pinned = pins.len() == state.len();
        let mut values = NodeValues::new();
        for node in self.network().nodes() {
            if is_all_pinned || !pins.contains_key(&node) {
                values.insert(node, state[node.index()] == Some(true));
            }
        }
        values
    }
}
