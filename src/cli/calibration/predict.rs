//! `bnet predict`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::inputs::{Inputs, settings_json, table};
use crate::cli::console::Console;
use crate::cli::exchange::plot::Plot;
use crate::cli::{Failure, Outcome};
use crate::render::plot;
use bnet_api::fitting::{Data, Plan, Refusal, Scope};
use bnet_engine::calibration::{Matches, Prediction, Start, Weights, cross_validate, predict};
use bnet_model::project::{Project, Settings};
use bnet_model::text::{listed, plural};

/// Score a model on conditions that it was not fitted to, beside three predictors that need no model
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("conditions").required(true).args(["test", "cross_validate"]))]
pub struct Predict {
    #[command(flatten)]
    inputs: Inputs,
    /// A MIDAS table of held-out conditions; may repeat
    #[arg(long, value_name = "CSV")]
    test: Vec<PathBuf>,
    /// Hold out each part of the data in turn, under each --start and --weights that is not given
    #[arg(long)]
    cross_validate: bool,
    /// The number of parts
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "test", value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    #[command(flatten)]
    plot: Plot,
}

const PREDICTORS: [&str; 4] = ["model", "no change", "majority", "same inhibitors"];

impl Predict {
    pub fn run(self, console: &mut Console) -> Outcome {
        let project = self.inputs.project()?;
        let scope = match self.inputs.scope(&project)? {
            Scope::Uncalibrated if project.uncalibrated().next().is_none() => Scope::AsWritten,
            scope => scope,
        };
        if self.cross_validate {
            self.compare(&project, scope, console)
        } else {
            self.score(&project, scope, console)
        }
    }

    fn score(&self, project: &Project, scope: Scope, console: &mut Console) -> Outcome {
        let (mut settings, mut tables) = (
            self.inputs.settings(project)?,
            self.inputs.tables(project, console)?,
        );
        let first_test = tables.len();
        for path in &self.test {
            tables.push(table(project, path, console)?);
        }
        let (training, tests) = Data::read_apart(project, tables, &settings, first_test)?;
        if !tests
            .conditions
            .iter()
            .flat_map(|test| &test.samples[1..])
            .any(|sample| !sample.is_empty())
        {
            return Err(Failure::NoAnswer(
                "The held-out tables measure no node of the model after time 0.".to_owned(),
            ));
        }
        let is_trained = training.size() > 0;
        if !is_trained {
            if settings.start.is_some_and(|start| start != Start::Free) {
                console.note(
                    "note: without training data there is no fitted start, so start=free is used",
                );
            }
            settings.start = Some(Start::Free);
        }
        let plan = self.inputs.plan_with(project, training, settings, scope)?;
        if plan.scope != Scope::AsWritten {
            plan.ensure_work()?;
            let names = listed(
                plan.problem()
                    .unknowns
                    .iter()
                    .map(|unknown| project.network.name(unknown.node)),
                8,
            );
            console.note(format_args!("note: fitting these first: {names}"));
        }
        let budget = self.inputs.budget(console, "Fitting");
        let score = plan.fit(&budget)?;
        plan.lifted_period()
            .iter()
            .for_each(|sentence| console.note(format_args!("note: {sentence}")));
        let predictions: Vec<Prediction> = tests
            .conditions
            .iter()
            .map(|test| predict(plan.problem(), &score.fit, test))
            .collect();
        let runs: Vec<_> = predictions
            .iter()
            .map(|prediction| prediction.run.clone())
            .collect();
        let title = || {
            format!(
                "Held-out data against the predicted run ({})",
                plan.describe_settings()
            )
        };
        self.plot.save(|| {
            plot::fit(
                &title(),
                &project.network,
                &plot::Course::all(&tests, &runs),
            )
        })?;
        let labels = tests.courses.iter().map(|course| course.label.as_str());
        let each = labels.zip(predictions.iter().map(|prediction| prediction.matches));
        let total = Matches::of(&predictions);
        if console.wants_json {
            let entry = |(label, matches): (&str, Matches)| {
                with(
                    matches_json(&matches, is_trained),
                    json!({"condition": label}),
                )
            };
            let rest = json!({"settings": settings_json(&plan), "optimal": score.optimal, "conditions": each.map(entry).collect::<Vec<_>>()});
            return console.json(with(matches_json(&total, is_trained), rest));
        }
        let row = |(label, matches): (&str, Matches)| {
            [label.to_owned()]
                .into_iter()
                .chain(cells(&matches, is_trained))
        };
        console.table(
            ["condition"]
                .into_iter()
                .chain(PREDICTORS)
                .chain(["distance"]),
            each.chain([("all", total)]).map(row),
        )?;
        writeln!(console, "\n{}", conclusion(&total, is_trained))?;
        if !score.optimal {
            writeln!(
                console,
                "The fit to the training data is the best found, not proven."
            )?;
        }
        Ok(writeln!(console, "Settings: {}", plan.describe_settings())?)
    }

    fn compare(&self, project: &Project, scope: Scope, console: &mut Console) -> Outcome {
        if self.plot.plot.is_some() {
            return Err(Failure::Usage(
                "--plot draws the conditions of --test, so it does not go with --cross-validate."
                    .to_owned(),
            ));
        }
        let (settings, folds) = (self.inputs.settings(project)?, usize::from(self.folds));
        let data = Data::read(project, self.inputs.tables(project, console)?, &settings)?;
        if data.size() == 0 {
            return Err(Refusal::no_evidence(&data).into());
        }
        if data.conditions.len() < folds {
            let count = plural(data.conditions.len(), "condition");
            return Err(Failure::NoAnswer(format!(
                "{folds} folds need as many conditions, but the data have {count}."
            )));
        }
        let starts = Start::ALL
            .into_iter()
            .filter(|&start| self.inputs.start.is_none() || settings.start == Some(start));
        let weights = Weights::ALL
            .into_iter()
            .filter(|&weights| self.inputs.weights.is_none() || settings.weights == Some(weights));
        // Levels are usually proven early, and leave their time to the rest.
        let variants: Vec<(Start, Weights)> = weights
            .flat_map(|weights| starts.clone().map(move |start| (start, weights)))
            .collect();
        let budget = self.inputs.budget(console, "Cross-validating");
        let mut results: Vec<(Plan, _)> = Vec::new();
        for &(start, weights) in &variants {
            let settings = Settings {
                start: Some(start),
                weights: Some(weights),
                ..settings.clone()
            };
            let plan = self
                .inputs
                .plan_with(project, data.clone(), settings, scope.clone())?;
            let share = budget.share(variants.len() - results.len());
            let validation =
                plan.attempt(&share, |problem| cross_validate(problem, folds, &share))?;
            results.push((plan, validation));
        }
        if console.wants_json {
            let entries = results.iter().map(|(plan, validation)| {
                with(
                    matches_json(&validation.matches, true),
                    json!({"settings": settings_json(plan), "proven_folds": validation.proven}),
                )
            });
            return console.json(json!({"folds": folds, "results": entries.collect::<Vec<_>>()}));
        }
        let rows = results.iter().map(|(plan, validation)| {
            let options = plan.problem().options;
            let named = [
                options.start.to_string(),
                options.weights.to_string(),
                options.max_period.to_string(),
            ];
            named
                .into_iter()
                .chain(cells(&validation.matches, true))
                .chain([format!("{} of {folds}", validation.proven)])
        });
        console.table(
            ["start", "weights", "max-period"]
                .into_iter()
                .chain(PREDICTORS)
                .chain(["distance", "fits proven"]),
            rows,
        )?;
        let (plan, best) = results
            .iter()
            .max_by_key(|(_, validation)| validation.matches.network)
            .expect("a variant");
        writeln!(console, "\nBest: {}", plan.describe_settings())?;
        Ok(writeln!(console, "{}", conclusion(&best.matches, true))?)
    }
}

/// In the order of [`PREDICTORS`]. The majorities need training data.
fn percentages(matches: &Matches, is_trained: bool) -> [Option<f64>; 4] {
    let trained = |count: usize| is_trained.then_some(count);
    let counts = [
        Some(matches.network),
        Some(matches.unchanged),
        trained(matches.majority),
        trained(matches.inhibitor_majority),
    ];
    counts.map(|count| {
        count
            .filter(|_| matches.values > 0)
            .map(|count| 100.0 * count as f64 / matches.values as f64)
    })
}

fn distance(matches: &Matches) -> f64 {
    matches.distance / matches.conditions as f64
}

fn cells(matches: &Matches, is_trained: bool) -> impl Iterator<Item = String> + use<> {
    let cell =
        |percent: Option<f64>| percent.map_or("-".to_owned(), |percent| format!("{percent:.1}%"));
    percentages(matches, is_trained)
        .map(cell)
        .into_iter()
        .chain([format!("{:.2}", distance(matches))])
}

fn matches_json(matches: &Matches, is_trained: bool) -> Value {
    let [model, no_change, majority, same_inhibitors] = percentages(matches, is_trained);
    json!({
        "match_percent": {"model": model, "no_change": no_change, "majority": majority, "same_inhibitors": same_inhibitors},
        "distance": distance(matches),
        "measurements": matches.values,
    })
}

fn with(mut object: Value, more: Value) -> Value {
    if let (Value::Object(object), Value::Object(more)) = (&mut object, more) {
        object.extend(more);
    }
    object
}

fn conclusion(matches: &Matches, is_trained: bool) -> String {
    let [model, trivial @ ..] = percentages(matches, is_trained).map(Option::unwrap_or_default);
    let best = trivial.into_iter().fold(0.0, f64::max);
    let verdict = match model.total_cmp(&best) {
        std::cmp::Ordering::Greater => "better than",
        std::cmp::Ordering::Equal => "no better than",
        std::cmp::Ordering::Less => "worse than",
    };
    let measurements = plural(matches.values, "held-out measurement");
    format!(
        "The model matches {model:.1}% of {measurements}: {verdict} the best trivial predictor ({best:.1}%)."
    )
}
