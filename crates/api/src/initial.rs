//! How cells start: a question's options over the model's `initial` lines.

use bnet_engine::network::{NodeId, Pins, Subspace};
use bnet_model::project::InitialValues;
use bnet_model::syntax::LabelKind;
use bnet_model::text::listed;

use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;

/// The most inputs that a note names.
const INPUTS_IN_NOTE: usize = 12;

/// What a question says about the start. The default leaves it to the model.
#[derive(Clone, Debug, Default)]
pub struct StartOptions {
    /// The name of an `initial` line, in place of the line without a name.
    pub from: Option<String>,
    /// Lists such as `A=1,B=0.2`, over the values of that line.
    pub initial: Vec<String>,
    /// The probability that a node starts on, if neither the line nor `initial` names it.
    pub others: Option<f64>,
}

impl StartOptions {
    /// Whether the question itself asks for a start.
    pub fn is_given(&self) -> bool {
        self.from.is_some() || !self.initial.is_empty() || self.others.is_some()
    }
}

/// How cells start. A pinned node starts at its pin.
#[derive(Clone, Debug)]
pub struct Start {
    /// By node, the probability of starting on.
    pub probabilities: Vec<f64>,
    /// The states in which a cell may start, however unlikely.
    pub possible: Subspace,
    /// The inputs that start on in some cells and off in others, and then stay so.
    pub inputs_left_to_chance: Vec<NodeId>,
    /// What an answer from this start must say.
    pub caveats: Vec<Caveat>,
}

impl Model {
    /// `pins` are all those of the question, with the model's own.
    pub fn start(&self, options: &StartOptions, pins: &Pins) -> Result<Start, Error> {
        let values = self.initial_values(options)?;
        let network = self.network();
        let possible = values.possible_states(network.len(), pins);
        let mut inputs_left_to_chance = Vec::new();
        for node in network.nodes() {
            if self.project().is_input(node) && !possible.contains_key(&node) {
                inputs_left_to_chance.push(node);
            }
        }

        let mut caveats = Vec::new();
        if !inputs_left_to_chance.is_empty() {
            let names = self.names_of(inputs_left_to_chance.iter().copied());
            let names = listed(names, INPUTS_IN_NOTE);
            caveats.push(Caveat::Note(format!("Inputs left to chance: {names}.")));
        }
        Ok(Start {
            probabilities: values.probabilities(network.len(), pins),
            possible,
            inputs_left_to_chance,
            caveats,
        })
    }

    /// The start before any pin is applied, for questions that try many sets of pins.
    pub fn initial_values(&self, options: &StartOptions) -> Result<InitialValues, Error> {
        let project = self.project();
        let name = options.from.as_deref().map(str::trim);
        let mut values = match (project.initial(name), name) {
            (Some(line), _) => line.values.clone(),
            (None, None) => InitialValues::default(),
            (None, Some(name)) => {
                let problem = project.describe_unknown_label(LabelKind::Start, name);
                return Err(Error::usage(format!("--from: {problem}")));
            }
        };
        let named = self.probabilities(&options.initial, "--initial")?;
        values.named.extend(named);
        if let Some(others) = options.others {
            if !(0.0..=1.0).contains(&others) {
                return Err(Error::usage("--others: expected a number from 0 to 1."));
            }
            values.others = others;
        }
        Ok(values)
    }
}
