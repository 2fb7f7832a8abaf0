//! Cross-validation: each part of the data is held out in turn, and predicted from the rest.
//!
//! Each fold starts afresh. Its thresholds, its default `start`, whether `max-period` is lifted
//! and its rules all come from its training conditions alone.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::data::{Data, Split};
use super::prediction::{
    Accuracy, Training, fit, missing_thresholds, names, nothing_to_score, scored_size,
};
use super::{Plan, Refusal};
use bnet_engine::budget::Budget;
use bnet_engine::calibration::{Matches, Options, Predictor, Start, Weights};
use bnet_engine::network::NodeId;
use bnet_model::project::{Project, Settings};
use bnet_model::text::plural;

/// How to cross-validate.
#[derive(Clone, Debug)]
pub struct ValidationQuestion {
    pub training: Training,
    pub folds: usize,
    /// The values of `start` and `weights` to compare. They include those in force.
    pub starts: Vec<Start>,
    pub weights: Vec<Weights>,
    pub kept_rules: KeptRules,
}

/// Where the written rules that are not refitted come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeptRules {
    /// They may have been fitted to these data, so cross-validation refuses if there are any.
    MayBeFitted,
    /// The user says that they owe nothing to these data.
    Independent,
}

#[derive(Clone, Debug)]
pub struct Validation {
    /// One for each combination of `start` and `weights`.
    pub variants: Vec<Variant>,
    /// The score of the settings in force, which were chosen without seeing any score. The highest
    /// of the variants was not, and so overstates how well its settings predict.
    pub in_force: Accuracy,
    /// Their `start` in each fold. The default depends on the fold's training data.
    pub starts_in_force: Vec<Start>,
    pub weights_in_force: Weights,
    /// Sentences on what was changed or left out.
    pub notes: Vec<String>,
}

/// The score of one combination of settings over all folds.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Its `max_period` is 0 only if that holds in every fold.
    pub options: Options,
    /// The same by name, with the other settings in force.
    pub settings: Vec<(&'static str, String)>,
    pub accuracy: Accuracy,
    /// The folds whose fit is proven optimal.
    pub proven_folds: usize,
    /// The folds in which the default `max-period` could not be met.
    pub lifted_folds: usize,
    matches_by_fold: Vec<Matches>,
}

impl Validation {
    /// The variant that matches the most, if it beats the settings in force.
    pub fn highest(&self) -> Option<&Variant> {
        let mut highest = None;
        let mut to_beat = self.in_force.model;
        for variant in &self.variants {
            if variant.accuracy.model > to_beat {
                to_beat = variant.accuracy.model;
                highest = Some(variant);
            }
        }
        highest
    }
}

/// The fits share the budget's time evenly.
pub fn cross_validate(
    project: &Project,
    question: &ValidationQuestion,
    budget: &Budget,
) -> Result<Validation, Refusal> {
    let training = &question.training;
    let data = Data::read(project, training.tables.clone(), &training.settings)?;
    if data.size() == 0 {
        return Err(Refusal::no_evidence(&data));
    }
    let folds = folds(project, &data, &training.settings, question.folds)?;
    let whole = training.plan(project, data, training.settings.clone())?;
    if question.kept_rules == KeptRules::MayBeFitted {
        refuse_kept_rules(&whole)?;
    }

    let mut variants: Vec<Variant> = Vec::new();
    let count = question.weights.len() * question.starts.len();
    // `levels` comes first, as it is usually proven early and leaves its time to the rest.
    for &weights in &question.weights {
        for &start in &question.starts {
            let settings = Settings {
                start: Some(start),
                weights: Some(weights),
                ..training.settings.clone()
            };
            let share = budget.share(count - variants.len());
            variants.push(score_variant(project, training, &settings, &folds, &share)?);
        }
    }

    let weights_in_force = whole.problem().options.weights;
    let mut starts_in_force = Vec::new();
    let mut in_force = Matches::default();
    for (index, fold) in folds.iter().enumerate() {
        let plan = training.plan(project, fold.training.clone(), training.settings.clone())?;
        let start = plan.problem().options.start;
        let variant = variants
            .iter()
            .find(|it| it.options.start == start && it.options.weights == weights_in_force)
            .expect("the settings in force are among those compared");
        in_force += variant.matches_by_fold[index];
        starts_in_force.push(start);
    }
    Ok(Validation {
        variants,
        in_force: Accuracy::of(in_force),
        starts_in_force,
        weights_in_force,
        notes: notes(&whole, &folds),
    })
}

/// Deals the experiments out to the folds in turn. An experiment that stands in several tables
/// goes to one fold, or its copy would be trained on.
fn folds(
    project: &Project,
    data: &Data,
    settings: &Settings,
    count: usize,
) -> Result<Vec<Split>, Refusal> {
    let experiments: IndexSet<_> = data.courses.iter().map(|it| &it.experiment).collect();
    if experiments.len() < count {
        return Err(Refusal::Impossible(format!(
            "{count} folds need as many conditions, but the data have {}.",
            plural(experiments.len(), "condition")
        )));
    }
    let mut folds = Vec::new();
    for fold in 0..count {
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for course in &data.courses {
            let number = experiments.get_index_of(&course.experiment);
            if number.expect("every experiment is listed") % count == fold {
                held_out.push(course.clone());
            } else {
                training.push(course.clone());
            }
        }
        let tables = &data.tables;
        folds.push(Split::new(project, tables, settings, training, held_out));
    }
    if folds.iter().all(|fold| scored_size(&fold.held_out) == 0) {
        return Err(nothing_to_score());
    }
    Ok(folds)
}

/// A rule does not show whether it was fitted to these data, so any written rule may have been.
fn refuse_kept_rules(plan: &Plan) -> Result<(), Refusal> {
    let project = plan.project;
    let unknowns = &plan.problem().unknowns;
    let refitted: BTreeSet<NodeId> = unknowns.iter().map(|unknown| unknown.node).collect();
    let mut kept = Vec::new();
    for node in project.network.nodes() {
        if !project.is_input(node) && !refitted.contains(&node) {
            kept.push(node);
        }
    }
    if kept.is_empty() {
        return Ok(());
    }
    Err(Refusal::Impossible(format!(
        "These written rules may have been fitted to the data that would be held out: {}. \
         `--all` fits every rule afresh in each fold. \
         If the rules owe nothing to these data, pass `--keep-rules`.",
        names(project, kept)
    )))
}

fn score_variant(
    project: &Project,
    training: &Training,
    settings: &Settings,
    folds: &[Split],
    budget: &Budget,
) -> Result<Variant, Refusal> {
    let mut plans = Vec::new();
    let mut matches_by_fold = Vec::new();
    let mut total = Matches::default();
    let mut proven_folds = 0;
    for (index, fold) in folds.iter().enumerate() {
        let mut plan = training.plan(project, fold.training.clone(), settings.clone())?;
        forget_written_rules(&mut plan);
        let score = fit(&plan, &budget.share(folds.len() - index))?;
        if score.optimal {
            proven_folds += 1;
        }
        let predictor = Predictor::new(plan.problem(), &score.fit);
        let mut matches = Matches::default();
        for condition in &fold.held_out.conditions {
            matches += predictor.predict(condition).matches;
        }
        total += matches;
        matches_by_fold.push(matches);
        plans.push(plan);
    }
    let (lifted, unlifted): (Vec<&Plan>, Vec<&Plan>) = plans
        .iter()
        .partition(|plan| plan.lifted_period().is_some());
    let shown = unlifted.first().copied().unwrap_or(&plans[0]);
    Ok(Variant {
        options: shown.problem().options,
        settings: shown.settings(),
        accuracy: Accuracy::of(total),
        proven_folds,
        lifted_folds: lifted.len(),
        matches_by_fold,
    })
}

/// A written rule wins ties, and would so bring back what an earlier fit learnt of the held-out
/// conditions. Even the order of the regulators tells of it, since those that it uses come first.
fn forget_written_rules(plan: &mut Plan) {
    let network = &plan.project.network;
    for unknown in &mut plan.asked.unknowns {
        unknown.written = None;
        unknown
            .regulators
            .sort_by_key(|&(node, _)| network.name(node));
    }
}

fn notes(whole: &Plan, folds: &[Split]) -> Vec<String> {
    let project = whole.project;
    let mut notes = Vec::new();
    let mut without_threshold = BTreeSet::new();
    for fold in folds {
        without_threshold.extend(&fold.without_threshold);
    }
    if !without_threshold.is_empty() {
        notes.push(missing_thresholds(project, &without_threshold));
    }
    let mut undeclared = Vec::new();
    for unknown in &whole.problem().unknowns {
        if unknown.regulators.len() > project.node(unknown.node).declared.len() {
            undeclared.push(unknown.node);
        }
    }
    if !undeclared.is_empty() {
        notes.push(format!(
            "These nodes take regulators from their written rules: {}. If an earlier fit to \
             these data dropped others, declare those as edges, or the score is too high.",
            names(project, undeclared)
        ));
    }
    notes
}
