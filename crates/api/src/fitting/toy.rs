//! `generate problem`: the files of a toy calibration problem whose true rules are known.

use bnet_engine::budget::Budget;
use bnet_engine::calibration::{Condition, Recipe, Toy};
use bnet_engine::network::Network;
use bnet_model::syntax::HEADER;
use serde::Serialize;

use crate::page::Page;
use crate::{Answer, Caveat, Error, defaults};

#[derive(Clone, Debug)]
pub struct ToyQuestion {
    /// All nodes, the stimuli among them.
    pub nodes: u16,
    /// By default a fifth of the nodes, and at least 3.
    pub stimuli: Option<u16>,
    /// The regulators of each node that is no stimulus.
    pub regulators: u16,
    pub conditions: u16,
    pub held_out: u16,
    /// The time points of each condition.
    pub times: u16,
    /// The chance that a training value is flipped.
    pub noise: f64,
    /// The share of nodes that are not measured.
    pub hidden: f64,
    pub seed: u64,
}

impl Default for ToyQuestion {
    fn default() -> Self {
        Self {
            nodes: defaults::TOY_NODES,
            stimuli: None,
            regulators: defaults::TOY_REGULATORS,
            conditions: defaults::TOY_CONDITIONS,
            held_out: defaults::TOY_CONDITIONS,
            times: defaults::TOY_TIMES,
            noise: 0.0,
            hidden: 0.0,
            seed: defaults::TOY_SEED,
        }
    }
}

/// The names and the texts of the files.
#[derive(Clone, Debug)]
pub struct ToyProblem {
    pub files: Vec<(&'static str, String)>,
}

/// Where the files of a toy problem were written.
#[derive(Clone, Debug, Serialize)]
pub struct SavedToy {
    pub files: Vec<String>,
}

impl ToyQuestion {
    pub const FILE_NAMES: [&'static str; 4] = ["network.sif", "data.csv", "test.csv", "truth.bnet"];

    /// Refuses sizes that no problem has.
    pub fn ensure_possible(&self) -> Result<(), Error> {
        let recipe = self.recipe();
        if recipe.stimuli.max(recipe.regulators) >= recipe.nodes {
            return Err(Error::usage(
                "--stimuli and --regulators must each be less than --nodes.",
            ));
        }
        let possible = recipe.possible_conditions();
        if recipe.training + recipe.held_out > possible {
            return Err(Error::usage(format!(
                "There are only {possible} conditions: \
                 raise --stimuli, or lower --conditions or --held-out."
            )));
        }
        Ok(())
    }

    pub fn generate(&self, budget: &Budget) -> Result<ToyProblem, Error> {
        self.ensure_possible()?;
        let budget = defaults::or_timeout(budget, defaults::TOY_TIMEOUT);
        let Ok(toy) = self.recipe().generate(&budget) else {
            let note = "no network settled by the last time point; raise --times";
            return Err(Error::out_of_time().with_caveats(&[Caveat::Note(note.to_owned())]));
        };
        let texts = [
            sif_text(&toy.truth),
            midas_text(&toy, &toy.training),
            midas_text(&toy, &toy.held_out),
            model_text(&toy.truth),
        ];
        let files = Self::FILE_NAMES.into_iter().zip(texts).collect();
        Ok(ToyProblem { files })
    }

    fn recipe(&self) -> Recipe {
        let usual_stimuli = (self.nodes / 5).max(3).min(self.nodes.saturating_sub(1));
        Recipe {
            nodes: self.nodes.into(),
            stimuli: self.stimuli.unwrap_or(usual_stimuli).into(),
            regulators: self.regulators.into(),
            training: self.conditions.into(),
            held_out: self.held_out.into(),
            times: self.times.into(),
            noise: self.noise,
            hidden: self.hidden,
            seed: self.seed,
        }
    }
}

impl SavedToy {
    pub fn answer(files: Vec<String>) -> Answer<Self> {
        Answer::whole(Self { files }, Vec::new())
    }
}

impl Answer<SavedToy> {
    pub fn page(&self) -> Page {
        let mut page = Page::new();
        page.line(format!("Wrote {}.", self.value.files.join(", ")));
        page
    }
}

fn sif_text(truth: &Network) -> String {
    let mut text = String::new();
    for node in truth.nodes() {
        let rule = truth.rule(node);
        let target = truth.name(node);
        if rule.is_copy_of(node) {
            // A stimulus needs a line of its own only when no edge names it.
            if truth.targets(node).len() == 1 {
                text += &format!("{target}\n");
            }
            continue;
        }
        for (&source, effect) in rule.regulators.iter().zip(rule.function.effects()) {
            let sign = effect.sign().number();
            text += &format!("{}\t{sign}\t{target}\n", truth.name(source));
        }
    }
    text
}

fn model_text(truth: &Network) -> String {
    let mut text = format!("# The random network behind a toy calibration problem.\n{HEADER}\n");
    for node in truth.nodes() {
        let rule = truth.rule(node);
        let formula = rule.function.short_formula();
        let formula = formula.expect("a chain has a short formula");
        let expression = formula.text(|variable| truth.name(rule.regulators[variable]));
        text += &format!("{}, {expression}\n", truth.name(node));
    }
    text
}

fn midas_text(toy: &Toy, conditions: &[Condition]) -> String {
    let mut treatments = Vec::new();
    for &node in &toy.stimuli {
        treatments.push(format!("TR:{}", toy.truth.name(node)));
    }
    for &node in &toy.inhibitable {
        treatments.push(format!("TR:{}i", toy.truth.name(node)));
    }
    let mut readouts = Vec::new();
    for &node in &toy.measured {
        readouts.push(format!("DV:{}", toy.truth.name(node)));
    }
    let (treatments, readouts) = (treatments.join(","), readouts.join(","));
    let mut text = format!("TR:toy:CellLine,{treatments},DA:ALL,{readouts}\n");

    for condition in conditions {
        let mut doses = Vec::new();
        for &is_given in condition.stimuli.values() {
            doses.push(cell(is_given));
        }
        for node in &toy.inhibitable {
            doses.push(cell(condition.inhibited.contains(node)));
        }
        for (time, sample) in condition.samples.iter().enumerate() {
            let mut values = Vec::new();
            for node in &toy.measured {
                values.push(sample.get(node).map_or("NA", |&is_on| cell(is_on)));
            }
            text += &format!("1,{},{time},{}\n", doses.join(","), values.join(","));
        }
    }
    text
}

fn cell(is_on: bool) -> &'static str {
    if is_on { "1" } else { "0" }
}
