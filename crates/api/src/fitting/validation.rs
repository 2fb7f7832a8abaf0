//! Cross-validation: each part of the data is held out in turn, and predicted from the rest.
//!
//! Each fold starts afresh. Its thresholds, its default `start`, whether `max-period` is lifted
//! and its rules all come from its training conditions alone.

use std::collections::BTreeSet;

use bnet_engine::budget::Budget;
use bnet_engine::calibration::{FitTo, Matches, Options, Predictor, Start, Weights};
use bnet_engine::completeness::Completeness;
use bnet_engine::network::NodeId;
use bnet_model::project::{Project, Settings};
use bnet_model::text::plural;
use indexmap::IndexSet;
use serde::Serialize;

use super::accuracy::Accuracy;
use super::data::{Data, DataSplit};
use super::options::{FitOptions, Training, keeping_caveats};
use super::plan::FitPlan;
use super::prediction::{fit_for_prediction, missing_thresholds, nothing_to_score, scored_size};
use super::refusal::{Refusal, quoted_names};
use super::settings_in_force::SettingsInForce;
use crate::page::{Page, Table};
use crate::{Answer, Caveat, Error, Model, defaults};

#[derive(Clone, Debug)]
pub struct ValidationQuestion {
    /// For time courses each value of `start` and of `weights` is tried, unless these options give
    /// one.
    pub fit: FitOptions,
    pub folds: u16,
    pub kept_rules: KeptRules,
}

impl Default for ValidationQuestion {
    fn default() -> Self {
        Self {
            fit: FitOptions::default(),
            folds: defaults::FOLDS,
            kept_rules: KeptRules::default(),
        }
    }
}

/// Where the written rules that are not refitted come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeptRules {
    /// They may have been fitted to these data, so cross-validation refuses if there are any.
    #[default]
    MayBeFitted,
    /// The user says that they owe nothing to these data.
    Independent,
}

#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    pub folds: usize,
    /// One for each combination of `start` and `weights`.
    #[serde(rename = "results")]
    pub variants: Vec<Variant>,
    pub in_force: ScoreInForce,
}

/// The score of the settings in force, which were chosen without seeing any score. The highest of
/// the variants was not, and so overstates how well its settings predict.
#[derive(Clone, Debug, Serialize)]
pub struct ScoreInForce {
    #[serde(flatten)]
    pub accuracy: Accuracy,
    pub fit: String,
    /// The default `start` depends on the training data of the fold. Steady states have neither it
    /// nor `weights`.
    pub start_by_fold: Vec<String>,
    pub weights: Option<String>,
}

/// The score of one combination of settings over all folds.
#[derive(Clone, Debug, Serialize)]
pub struct Variant {
    #[serde(flatten)]
    pub accuracy: Accuracy,
    /// Its `max-period` is 0 only if that holds in every fold.
    pub settings: SettingsInForce,
    /// The folds whose fit is proven optimal.
    pub proven_folds: usize,
    /// The folds in which the default `max-period` could not be met.
    #[serde(rename = "period_lifted_folds")]
    pub lifted_folds: usize,
    #[serde(skip)]
    options: Options,
    #[serde(skip)]
    matches_by_fold: Vec<Matches>,
}

impl Model {
    /// The fits share the budget's time evenly. The answer is complete if all of them are proven.
    pub fn cross_validate(
        &self,
        question: &ValidationQuestion,
        budget: &Budget,
    ) -> Result<Answer<Validation>, Error> {
        if question.folds < 2 {
            return Err(Error::usage("--folds must be at least 2."));
        }
        let budget = defaults::or_timeout(budget, defaults::FIT_TIMEOUT);
        let (validation, caveats) =
            keeping_caveats(|caveats| self.score_folds(question, &budget, caveats))?;
        let mut completeness = Completeness::Complete;
        for variant in &validation.variants {
            if variant.proven_folds < validation.folds {
                completeness = Completeness::Time;
            }
        }
        Ok(Answer::with_own_keys(validation, completeness, caveats))
    }

    fn score_folds(
        &self,
        question: &ValidationQuestion,
        budget: &Budget,
        caveats: &mut Vec<Caveat>,
    ) -> Result<Validation, Error> {
        let project = self.project();
        let mut training = self.training_for_prediction(&question.fit, caveats)?;
        let data = Data::read(project, &training.tables, &training.settings)?;
        data.ensure_measurements()?;
        let fit_to = data.fit_to(&training.settings);
        training.settings.fit = Some(fit_to);
        let folds = split_into_folds(project, &data, &training.settings, question.folds.into())?;
        let whole = training.plan_for(project, data, training.settings.clone())?;
        if question.kept_rules == KeptRules::MayBeFitted {
            refuse_kept_rules(&whole)?;
        }

        let compared = settings_to_compare(&question.fit, &training.settings);
        let mut variants = Vec::new();
        for (done, settings) in compared.iter().enumerate() {
            let share = budget.share(compared.len() - done);
            variants.push(score_variant(
                project,
                &training,
                settings,
                question.kept_rules,
                &folds,
                &share,
            )?);
        }

        let weights = whole.problem().options.weights;
        let mut start_by_fold = Vec::new();
        let mut matches = Matches::default();
        for (index, fold) in folds.iter().enumerate() {
            let settings = training.settings.clone();
            let plan = training.plan_for(project, fold.training.clone(), settings)?;
            let start = plan.problem().options.start;
            let variant = variants
                .iter()
                .find(|it| it.options.start == start && it.options.weights == weights)
                .expect("the settings in force are among those compared");
            matches += variant.matches_by_fold[index];
            if fit_to == FitTo::TimeCourse {
                start_by_fold.push(start.to_string());
            }
        }
        caveats.extend(whole.too_short().map(Caveat::Warning));
        caveats.extend(notes(&whole, &folds).into_iter().map(Caveat::Note));
        Ok(Validation {
            folds: folds.len(),
            variants,
            in_force: ScoreInForce {
                accuracy: Accuracy::of(matches),
                fit: fit_to.to_string(),
                start_by_fold,
                weights: (fit_to == FitTo::TimeCourse).then(|| weights.to_string()),
            },
        })
    }
}

impl Validation {
    /// The variant that matches the most, if it beats the settings in force.
    pub fn highest(&self) -> Option<&Variant> {
        let mut highest = None;
        let mut to_beat = self.in_force.accuracy.match_percent.model;
        for variant in &self.variants {
            if variant.accuracy.match_percent.model > to_beat {
                to_beat = variant.accuracy.match_percent.model;
                highest = Some(variant);
            }
        }
        highest
    }

    fn table(&self) -> Table {
        let mut header = match self.variants[0].options.fit_to {
            FitTo::TimeCourse => vec!["start", "weights", "max-period"],
            FitTo::SteadyState => vec!["fit"],
        };
        header.extend(Accuracy::COLUMNS);
        header.push("fits proven");
        let mut table = Table::new(header);
        let folds = self.folds;
        for variant in &self.variants {
            let options = variant.options;
            let mut period = options.max_period.to_string();
            if (1..folds).contains(&variant.lifted_folds) {
                period += &format!(" (0 in {} of {folds})", variant.lifted_folds);
            }
            let mut row = match options.fit_to {
                FitTo::TimeCourse => vec![
                    options.start.to_string(),
                    options.weights.to_string(),
                    period,
                ],
                FitTo::SteadyState => vec![options.fit_to.to_string()],
            };
            row.extend(variant.accuracy.cells());
            row.push(format!("{} of {folds}", variant.proven_folds));
            table.row(row);
        }
        table
    }
}

impl Answer<Validation> {
    pub fn page(&self) -> Page {
        let in_force = &self.value.in_force;
        let mut starts = Vec::new();
        for start in Start::ALL {
            let name = start.to_string();
            if in_force.start_by_fold.contains(&name) {
                starts.push(name);
            }
        }
        let mut page = Page::new();
        page.table(self.value.table());
        let settings = match &in_force.weights {
            Some(weights) => format!("start={}, weights={weights}", starts.join(" or ")),
            None => format!("fit={}", in_force.fit),
        };
        page.paragraph(format!("Settings in force: {settings}"));
        page.line(in_force.accuracy.conclusion());
        if let Some(highest) = self.value.highest() {
            page.line(format!(
                "start={}, weights={} scores highest here. A score picked as the highest \
                 overstates, so confirm it on other data with --test.",
                highest.options.start, highest.options.weights
            ));
        }
        page
    }
}

/// Each combination of `start` and `weights` that the options leave open.
fn settings_to_compare(options: &FitOptions, in_force: &Settings) -> Vec<Settings> {
    if in_force.fit == Some(FitTo::SteadyState) {
        return vec![in_force.clone()];
    }
    let mut compared = Vec::new();
    // `levels` comes first, as it is usually proven early and leaves its time to the rest.
    for weights in Weights::ALL {
        if options.settings.weights.is_some() && in_force.weights != Some(weights) {
            continue;
        }
        for start in Start::ALL {
            if options.settings.start.is_some() && in_force.start != Some(start) {
                continue;
            }
            compared.push(Settings {
                start: Some(start),
                weights: Some(weights),
                ..in_force.clone()
            });
        }
    }
    compared
}

/// Deals the experiments out to the folds in turn. An experiment that stands in several tables
/// goes to one fold, or its copy would be trained on.
fn split_into_folds(
    project: &Project,
    data: &Data,
    settings: &Settings,
    count: usize,
) -> Result<Vec<DataSplit>, Refusal> {
    let experiments: IndexSet<_> = data.origins.iter().map(|it| &it.experiment).collect();
    if experiments.len() < count {
        return Err(Refusal::Impossible(format!(
            "{count} folds need as many conditions, but the data have {}.",
            plural(experiments.len(), "condition")
        )));
    }
    let mut folds = Vec::new();
    for fold in 0..count {
        let (mut training, mut held_out) = (Vec::new(), Vec::new());
        for origin in &data.origins {
            let number = experiments.get_index_of(&origin.experiment);
            if number.expect("every experiment is listed") % count == fold {
                held_out.push(origin.clone());
            } else {
                training.push(origin.clone());
            }
        }
        let tables = &data.tables;
        folds.push(DataSplit::new(
            project, tables, settings, training, held_out,
        ));
    }
    if folds.iter().all(|fold| scored_size(&fold.held_out) == 0) {
        return Err(nothing_to_score());
    }
    Ok(folds)
}

/// A rule does not show whether it was fitted to these data, so any written rule may have been.
fn refuse_kept_rules(plan: &FitPlan) -> Result<(), Refusal> {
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
        quoted_names(project, kept)
    )))
}

fn score_variant(
    project: &Project,
    training: &Training,
    settings: &Settings,
    kept_rules: KeptRules,
    folds: &[DataSplit],
    budget: &Budget,
) -> Result<Variant, Refusal> {
    let mut plans = Vec::new();
    let mut matches_by_fold = Vec::new();
    let mut total = Matches::default();
    let mut proven_folds = 0;
    for (index, fold) in folds.iter().enumerate() {
        let mut plan = training.plan_for(project, fold.training.clone(), settings.clone())?;
        plan.forget_written_rules();
        if kept_rules == KeptRules::MayBeFitted {
            plan.forget_written_inputs();
        }
        let score = fit_for_prediction(&plan, &budget.share(folds.len() - index))?;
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
    let lifted_folds = plans.iter().filter(|plan| plan.is_period_lifted()).count();
    let unlifted = plans.iter().find(|plan| !plan.is_period_lifted());
    let shown = unlifted.unwrap_or(&plans[0]);
    Ok(Variant {
        options: shown.problem().options,
        settings: shown.settings(),
        accuracy: Accuracy::of(total),
        proven_folds,
        lifted_folds,
        matches_by_fold,
    })
}

fn notes(whole: &FitPlan, folds: &[DataSplit]) -> Vec<String> {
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
            quoted_names(project, undeclared)
        ));
    }
    notes
}
