//! How cells start: a question's options over the model's `initial` lines.

use bnet_engine::network::{NodeId, Pins, Subspace};
use bnet_model::project::InitialValues;
use bnet_model::syntax::{LabelKind, OTHERS};
use bnet_model::text::listed;

use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;
use crate::names::{items, probability};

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
            if self.project().is_input_or_part_of_one(node) && !possible.contains_key(&node) {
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
        let values = match (project.initial(name), name) {
            (Some(line), _) => line.values.clone(),
            (None, None) => InitialValues::default(),
            (None, Some(name)) => {
                let problem = project.describe_unknown_label(LabelKind::Start, name);
                return Err(Error::usage(format!("--from: {problem}")));
            }
        };
        self.with_start_options(values, options)
    }

    /// Lays the question's own probabilities over `values`.
    pub(crate) fn with_start_options(
        &self,
        mut values: InitialValues,
        options: &StartOptions,
    ) -> Result<InitialValues, Error> {
        let mut others = options.others;
        let mut named = Vec::new();
        for item in items(&options.initial) {
            // A list copied from an `initial` line works too, unless a node has that name.
            if let Some((name, number)) = item.split_once('=')
                && name.trim() == OTHERS
                && self.network().find(OTHERS).is_none()
            {
                if others.is_some() {
                    return Err(Error::usage("--initial: `others` is given twice."));
                }
                let read = probability(number)
                    .map_err(|reason| Error::usage(format!("--initial: {reason} for `others`.")));
                others = Some(read?);
            } else {
                named.push(item.to_owned());
            }
        }
        values
            .named
            .extend(self.probabilities(&named, "--initial")?);
        if let Some(others) = others {
            if !(0.0..=1.0).contains(&others) {
                return Err(Error::usage("--others: expected a number from 0 to 1."));
            }
            values.others = others;
        }
        Ok(values)
    }
}

#[cfg(test)]
mod tests {
    use bnet_engine::budget::Budget;
    use bnet_model::project::testing::project;

    use super::*;
    use crate::dynamics::SimulationQuestion;
    use crate::influence::EntropyQuestion;

    /// The nodes are `A`, `P_b1`, `P_b2`, `I` and `J`, in this order.
    fn model() -> Model {
        Model::new(project(
            "A, I & J\nP_b1, A | P_b2\nP_b2, P_b1 & A\n\
             #@ condition fed: I=1, J=1\n\
             #@ initial I=0.2, others=0\n\
             #@ initial high: P=2\n",
        ))
    }

    fn options(from: Option<&str>, initial: &str, others: Option<f64>) -> StartOptions {
        StartOptions {
            from: from.map(str::to_owned),
            initial: vec![initial.to_owned()],
            others,
        }
    }

    fn start(options: &StartOptions, pin: &str) -> Result<Start, Error> {
        let model = model();
        model.start(options, &model.setup(&[pin.to_owned()])?.pins)
    }

    #[test]
    fn pins_go_over_flags_and_flags_over_lines() {
        for (options, pin, expected) in [
            (
                options(None, "others=1", None),
                "",
                [1.0, 1.0, 1.0, 0.2, 1.0],
            ),
            (options(None, "", None), "", [0.0, 0.0, 0.0, 0.2, 0.0]),
            (
                options(None, "A=0.7", Some(1.0)),
                "",
                [0.7, 1.0, 1.0, 0.2, 1.0],
            ),
            (
                options(Some("high"), "", None),
                "",
                [0.5, 1.0, 1.0, 0.5, 0.5],
            ),
            (
                options(Some("high"), "P=1,fed", None),
                "",
                [0.5, 1.0, 0.0, 1.0, 1.0],
            ),
            (
                options(None, "J=0", None),
                "fed,P=2",
                [0.0, 1.0, 1.0, 1.0, 1.0],
            ),
        ] {
            assert_eq!(start(&options, pin).unwrap().probabilities, expected);
        }
    }

    #[test]
    fn a_start_names_the_inputs_that_it_leaves_to_chance() {
        let note = |names: &str| [Caveat::Note(format!("Inputs left to chance: {names}."))];
        let high = options(Some("high"), "", None);
        assert_eq!(start(&high, "").unwrap().caveats, note("I, J"));
        assert_eq!(start(&high, "I=0").unwrap().caveats, note("J"));
        assert_eq!(start(&high, "fed").unwrap().caveats, []);
    }

    #[test]
    fn unknown_names_and_impossible_values_are_refused() {
        for (options, pin) in [
            (options(Some("low"), "", None), ""),
            (options(None, "A=1.5", None), ""),
            (options(None, "others=1", Some(0.0)), ""),
            (options(None, "A=NaN", None), ""),
            (options(None, "P=0.5", None), ""),
            (options(None, "A=0,A=1", None), ""),
            (options(None, "", None), "P=3"),
            (options(None, "", None), "fed,I=0"),
            (options(None, "", None), "fd"),
        ] {
            assert!(start(&options, pin).is_err(), "{options:?} {pin}");
        }
    }

    #[test]
    fn the_search_for_drivers_ignores_the_default_start() {
        let settings = model().mean_field_without_default_start(&Default::default());
        assert!(settings.unwrap().initial.is_empty());
    }

    #[test]
    fn runs_and_the_mean_field_begin_at_the_default_start() {
        let budget = Budget::unlimited();
        let entropy = model().entropy(&EntropyQuestion::default(), &budget);
        let first_step = &entropy.unwrap().value.estimated.estimate.probabilities[0];
        assert_eq!(first_step, &[0.0, 0.0, 0.0, 0.2, 0.0]);

        let question = SimulationQuestion {
            runs: 1000,
            ..SimulationQuestion::default()
        };
        let runs = model().simulate(&question, &budget).unwrap();
        let counts = &runs.value.trajectory[0].counts;
        assert!(matches!(counts[..], [0, 0, 0, 150..250, 0]), "{counts:?}");
    }
}
