//! Scores a model on held-out tables. Nothing that is fitted or chosen sees the scored values.

use std::collections::{BTreeSet, HashSet};

use super::data::{Data, DataTable, Experiment, Split, courses};
use super::{Plan, Refusal, Scope};
use bnet_engine::budget::Budget;
use bnet_engine::calibration::{Matches, Prediction, Predictor, Score, Start};
use bnet_engine::network::NodeId;
use bnet_model::project::{Project, Settings};
use bnet_model::text::{listed, plural, quoted};

/// The most names in one list of a message.
const LISTED: usize = 8;

/// What a model is fitted to before it predicts, and how.
#[derive(Clone, Debug)]
pub struct Training {
    pub tables: Vec<DataTable>,
    pub settings: Settings,
    pub scope: Scope,
    pub checks: Checks,
}

/// Whether fitted rules must pass the model's checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checks {
    Kept,
    Ignored,
}

/// What a held-out measurement is when the training data have one of the same node, time, cell
/// line and treatments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeats {
    /// It may be the same measurement, so it is not scored.
    LeftOut,
    /// The user says that it comes from another run of the experiment.
    Independent,
}

/// How well a model predicts some held-out tables.
#[derive(Clone, Debug)]
pub struct HeldOutScore {
    /// The held-out conditions, with only the measurements that were scored or given.
    pub data: Data,
    /// One for each of those conditions.
    pub predictions: Vec<Prediction>,
    pub total: Accuracy,
    /// Whether the fit to the training data is proven optimal.
    pub optimal: bool,
    /// The settings in force, by name.
    pub settings: Vec<(&'static str, String)>,
    /// Sentences on what was fitted, changed or left out.
    pub notes: Vec<String>,
}

/// The share of measurements that each predictor matches, in percent. It is `None` where nothing
/// was scored, and for the majorities where there are no training data.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Accuracy {
    pub measurements: usize,
    pub model: Option<f64>,
    pub no_change: Option<f64>,
    pub majority: Option<f64>,
    pub same_inhibitors: Option<f64>,
    /// The mean of [`Matches::aligned_distance`] over the conditions. It is no blind score.
    pub aligned_distance: f64,
}

impl Accuracy {
    pub(super) fn of(matches: Matches) -> Self {
        let percent = |count: usize| {
            (matches.values > 0).then(|| 100.0 * count as f64 / matches.values as f64)
        };
        Self {
            measurements: matches.values,
            model: percent(matches.network),
            no_change: percent(matches.unchanged),
            majority: percent(matches.majority),
            same_inhibitors: percent(matches.inhibitor_majority),
            aligned_distance: matches.aligned_distance / matches.conditions as f64,
        }
    }

    /// A sentence that sets the model against the best predictor that needs no model.
    pub fn conclusion(&self) -> String {
        let model = self.model.unwrap_or_default();
        let trivial = [self.no_change, self.majority, self.same_inhibitors];
        let best = trivial.into_iter().flatten().fold(0.0, f64::max);
        let verdict = if model > best {
            "better than"
        } else if model == best {
            "no better than"
        } else {
            "worse than"
        };
        let measurements = plural(self.measurements, "held-out measurement");
        format!(
            "The model matches {model:.1}% of {measurements}: \
             {verdict} the best trivial predictor ({best:.1}%)."
        )
    }
}

impl HeldOutScore {
    /// The accuracy on one condition.
    pub fn accuracy(&self, prediction: &Prediction) -> Accuracy {
        let mut accuracy = Accuracy::of(prediction.matches);
        if self.total.majority.is_none() {
            accuracy.majority = None;
            accuracy.same_inhibitors = None;
        }
        accuracy
    }
}

impl Training {
    /// The plan of a fit to these data. When no rule is to be fitted, it fits only the starts.
    pub(super) fn plan<'a>(
        &self,
        project: &'a Project,
        data: Data,
        settings: Settings,
    ) -> Result<Plan<'a>, Refusal> {
        let mut scope = self.scope.clone();
        if scope == Scope::Uncalibrated && project.uncalibrated().next().is_none() {
            scope = Scope::AsWritten;
        }
        let plan = Plan::new(project, data, settings, scope)?;
        Ok(match self.checks {
            Checks::Kept => plan,
            Checks::Ignored => plan.without_checks(),
        })
    }
}

/// Fits the starts, and the rules in scope, to the training tables; then predicts the `tests`.
pub fn predict(
    project: &Project,
    training: &Training,
    tests: &[DataTable],
    repeats: Repeats,
    budget: &Budget,
) -> Result<HeldOutScore, Refusal> {
    let mut notes = Vec::new();
    let split = read_apart(project, training, tests, repeats, &mut notes)?;

    let mut settings = training.settings.clone();
    let is_trained = split.training.size() > 0;
    if !is_trained {
        if settings.start.is_some_and(|start| start != Start::Free) {
            notes.push(
                "Without training data there is no fitted start, so start=free is used.".to_owned(),
            );
        }
        settings.start = Some(Start::Free);
    }
    let plan = training.plan(project, split.training, settings)?;
    if plan.scope != Scope::AsWritten {
        plan.ensure_work()?;
        let fitted = plan.problem().unknowns.iter().map(|unknown| unknown.node);
        notes.push(format!("Fitted first: {}.", names(project, fitted)));
    }
    let score = fit(&plan, budget)?;
    notes.extend(plan.lifted_period());

    let predictor = Predictor::new(plan.problem(), &score.fit);
    let mut predictions = Vec::new();
    let mut matches = Matches::default();
    for condition in &split.held_out.conditions {
        let prediction = predictor.predict(condition);
        matches += prediction.matches;
        predictions.push(prediction);
    }
    let mut total = Accuracy::of(matches);
    if !is_trained {
        total.majority = None;
        total.same_inhibitors = None;
    }
    Ok(HeldOutScore {
        data: split.held_out,
        predictions,
        total,
        optimal: score.optimal,
        settings: plan.settings(),
        notes,
    })
}

/// The best fit. It counts as proven only if time was left, because the choice among equally good
/// networks comes after the proof, and changes the prediction too.
pub(super) fn fit(plan: &Plan, budget: &Budget) -> Result<Score, Refusal> {
    let mut score = plan.fit(budget)?;
    score.optimal &= budget.check().is_ok();
    Ok(score)
}

/// The training data, and those held-out data that can be scored blind. Refuses when none can.
fn read_apart(
    project: &Project,
    training: &Training,
    tests: &[DataTable],
    repeats: Repeats,
    notes: &mut Vec<String>,
) -> Result<Split, Refusal> {
    for test in tests {
        let is_same = |table: &DataTable| table.source.text == test.source.text;
        if training.tables.iter().any(is_same) {
            return Err(Refusal::Impossible(format!(
                "{} is among the training data, so a score on it is no prediction. \
                 Name other data, or hold out parts of these with `--cross-validate`.",
                test.source.path.display()
            )));
        }
    }
    let tables = [&training.tables[..], tests].concat();
    let (training_courses, test_courses): (Vec<_>, Vec<_>) = courses(&tables, &training.settings)?
        .into_iter()
        .partition(|course| course.table < training.tables.len());
    if test_courses.is_empty()
        && let Some(name) = &training.settings.cell_line
    {
        return Err(Refusal::Impossible(format!(
            "The held-out tables have no condition of the cell line {}.",
            quoted(name)
        )));
    }
    let settings = &training.settings;
    let mut split = Split::new(project, &tables, settings, training_courses, test_courses);
    if !split.without_threshold.is_empty() {
        let sentence = missing_thresholds(project, &split.without_threshold);
        if scored_size(&split.held_out) == 0 {
            return Err(Refusal::Impossible(format!(
                "{sentence} Name training data with `--data`, or set `binarise` to a number."
            )));
        }
        notes.push(sentence);
    }
    if scored_size(&split.held_out) == 0 {
        return Err(nothing_to_score());
    }
    if repeats == Repeats::LeftOut {
        let removed = remove_repeats(&split.training, &mut split.held_out);
        if removed > 0 {
            let sentence = format!(
                "Not scored: {} that the training data have too, for the same treatments and time. \
                 If they come from another run of the experiment, pass `--replicates`.",
                plural(removed, "measurement")
            );
            if scored_size(&split.held_out) == 0 {
                return Err(Refusal::Impossible(format!(
                    "Nothing is held out. {sentence}"
                )));
            }
            notes.push(sentence);
        }
    }
    Ok(split)
}

/// Removes the later measurements that `training` has too, and the conditions that this empties.
/// Their values play no part, as that would bias the score. Returns the measurements removed.
fn remove_repeats(training: &Data, held_out: &mut Data) -> usize {
    let mut trained: HashSet<(&Experiment, u64, NodeId)> = HashSet::new();
    for (condition, course) in training.conditions.iter().zip(&training.courses) {
        for (sample, time) in condition.samples.iter().zip(&condition.times) {
            for &node in sample.keys() {
                trained.insert((&course.experiment, time.to_bits(), node));
            }
        }
    }
    let size_before = scored_size(held_out);
    let conditions = std::mem::take(&mut held_out.conditions);
    let courses = std::mem::take(&mut held_out.courses);
    for (mut condition, course) in conditions.into_iter().zip(courses) {
        for (sample, time) in condition.samples.iter_mut().zip(&condition.times).skip(1) {
            sample
                .retain(|&node, _| !trained.contains(&(&course.experiment, time.to_bits(), node)));
        }
        if condition.size() > condition.samples[0].len() {
            held_out.conditions.push(condition);
            held_out.courses.push(course);
        }
    }
    size_before - scored_size(held_out)
}

/// The number of measurements after the first time point.
pub(super) fn scored_size(data: &Data) -> usize {
    let given = data.conditions.iter().map(|test| test.samples[0].len());
    data.size() - given.sum::<usize>()
}

pub(super) fn nothing_to_score() -> Refusal {
    Refusal::Impossible("The held-out data measure no node of the model after time 0.".to_owned())
}

pub(super) fn missing_thresholds(project: &Project, nodes: &BTreeSet<NodeId>) -> String {
    format!(
        "Held-out values cannot set their own threshold, so they are not scored \
         where no training value measures the node: {}.",
        names(project, nodes.iter().copied())
    )
}

pub(super) fn names(project: &Project, nodes: impl IntoIterator<Item = NodeId>) -> String {
    let names = nodes.into_iter().map(|node| project.network.name(node));
    listed(names.map(quoted), LISTED)
}
