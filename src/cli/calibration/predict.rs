//! `bnet predict`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::inputs::{Inputs, table, typed_settings};
use crate::cli::console::Console;
use crate::cli::exchange::plot::Plot;
use crate::cli::{Failure, Outcome};
use bnet_api::fitting::{
    Accuracy, HeldOutScore, KeptRules, Repeats, Training, Validation, ValidationQuestion,
    cross_validate, describe_settings, predict,
};
use bnet_api::pictures::plot;
use bnet_engine::calibration::{Start, Weights};
use bnet_model::project::Project;

/// Score a model on conditions that it was not fitted to, beside three predictors that need no model
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("conditions").required(true).args(["test", "cross_validate"]))]
pub struct Predict {
    #[command(flatten)]
    inputs: Inputs,
    /// A MIDAS table of held-out conditions; may repeat
    #[arg(long, value_name = "CSV")]
    test: Vec<PathBuf>,
    /// The held-out tables are another run of the experiment, so score the conditions that the training data have too
    #[arg(long, conflicts_with = "cross_validate")]
    replicates: bool,
    /// Hold out each part of the data in turn, under each --start and --weights that is not given
    #[arg(long)]
    cross_validate: bool,
    /// The number of parts
    #[arg(long, value_name = "N", default_value_t = 3, conflicts_with = "test", value_parser = clap::value_parser!(u16).range(2..))]
    folds: u16,
    /// The written rules owe nothing to these data, so keep them in every part
    #[arg(long, conflicts_with_all = ["test", "all"])]
    keep_rules: bool,
    #[command(flatten)]
    plot: Plot,
}

const COLUMNS: [&str; 5] = [
    "model",
    "no change",
    "majority",
    "same inhibitors",
    "aligned distance",
];

impl Predict {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let project = self.inputs.project()?;
        let training = self.inputs.training(&project, console)?;
        if self.cross_validate {
            self.compare(&project, training, console)
        } else {
            self.score(&project, &training, console)
        }
    }

    fn score(&self, project: &Project, training: &Training, console: &mut Console) -> Outcome {
        let mut tests = Vec::new();
        for path in &self.test {
            tests.push(table(project, path, console)?);
        }
        let repeats = if self.replicates {
            Repeats::Independent
        } else {
            Repeats::LeftOut
        };
        let budget = self.inputs.budget(console, "Fitting");
        let score = predict(project, training, &tests, repeats, &budget)?;
        for note in &score.notes {
            console.note(format_args!("note: {note}"));
        }
        self.plot.save(console, || {
            let runs: Vec<_> = score.predictions.iter().map(|it| it.run.clone()).collect();
            let settings = describe_settings(&score.settings);
            plot::fit(
                &format!("Held-out data against the predicted run ({settings})"),
                &project.network,
                &plot::Course::all(&score.data, &runs),
            )
        });
        if console.wants_json {
            console.json(score_json(&score))
        } else {
            print_score(&score, console)
        }
    }

    fn compare(&self, project: &Project, training: Training, console: &mut Console) -> Outcome {
        if self.plot.plot.is_some() {
            return Err(Failure::Usage(
                "--plot draws the conditions of --test, so it does not go with --cross-validate."
                    .to_owned(),
            ));
        }
        let mut starts = Start::ALL.to_vec();
        if self.inputs.start.is_some() {
            starts.retain(|&start| training.settings.start == Some(start));
        }
        let mut weights = Weights::ALL.to_vec();
        if self.inputs.weights.is_some() {
            weights.retain(|&weights| training.settings.weights == Some(weights));
        }
        let question = ValidationQuestion {
            training,
            folds: self.folds.into(),
            starts,
            weights,
            kept_rules: if self.keep_rules {
                KeptRules::Independent
            } else {
                KeptRules::MayBeFitted
            },
        };
        let budget = self.inputs.budget(console, "Cross-validating");
        let validation = cross_validate(project, &question, &budget)?;
        for note in &validation.notes {
            console.note(format_args!("note: {note}"));
        }
        if console.wants_json {
            console.json(validation_json(&validation, question.folds))
        } else {
            print_validation(&validation, question.folds, console)
        }
    }
}

fn print_score(score: &HeldOutScore, console: &mut Console) -> Outcome {
    let mut rows = Vec::new();
    for (course, prediction) in score.data.courses.iter().zip(&score.predictions) {
        let accuracy = score.accuracy(prediction);
        rows.push([vec![course.label.clone()], cells(&accuracy)].concat());
    }
    rows.push([vec!["all".to_owned()], cells(&score.total)].concat());
    console.table([&["condition"][..], &COLUMNS].concat(), rows)?;
    writeln!(console, "\n{}", score.total.conclusion())?;
    if !score.optimal {
        writeln!(
            console,
            "The fit to the training data is the best found, not proven."
        )?;
    }
    Ok(writeln!(
        console,
        "Settings: {}",
        describe_settings(&score.settings)
    )?)
}

fn score_json(score: &HeldOutScore) -> Value {
    let mut conditions = Vec::new();
    for (course, prediction) in score.data.courses.iter().zip(&score.predictions) {
        let mut entry = accuracy_json(&score.accuracy(prediction));
        entry["condition"] = json!(course.label);
        entry["updates"] = json!(prediction.updates);
        conditions.push(entry);
    }
    let mut answer = accuracy_json(&score.total);
    answer["settings"] = json!(typed_settings(&score.settings));
    answer["optimal"] = json!(score.optimal);
    answer["conditions"] = json!(conditions);
    answer
}

fn print_validation(validation: &Validation, folds: usize, console: &mut Console) -> Outcome {
    let mut rows = Vec::new();
    for variant in &validation.variants {
        let options = variant.options;
        let mut period = options.max_period.to_string();
        if (1..folds).contains(&variant.lifted_folds) {
            period += &format!(" (0 in {} of {folds})", variant.lifted_folds);
        }
        let mut row = vec![
            options.start.to_string(),
            options.weights.to_string(),
            period,
        ];
        row.extend(cells(&variant.accuracy));
        row.push(format!("{} of {folds}", variant.proven_folds));
        rows.push(row);
    }
    let settings = ["start", "weights", "max-period"];
    console.table([&settings[..], &COLUMNS, &["fits proven"]].concat(), rows)?;

    let mut starts: Vec<String> = Vec::new();
    for start in Start::ALL {
        if validation.starts_in_force.contains(&start) {
            starts.push(start.to_string());
        }
    }
    let (starts, weights) = (starts.join(" or "), validation.weights_in_force);
    writeln!(
        console,
        "\nSettings in force: start={starts}, weights={weights}"
    )?;
    writeln!(console, "{}", validation.in_force.conclusion())?;
    if let Some(highest) = validation.highest() {
        writeln!(
            console,
            "start={}, weights={} scores highest here. A score picked as the highest overstates, \
             so confirm it on other data with --test.",
            highest.options.start, highest.options.weights
        )?;
    }
    Ok(())
}

fn validation_json(validation: &Validation, folds: usize) -> Value {
    let mut results = Vec::new();
    for variant in &validation.variants {
        let mut entry = accuracy_json(&variant.accuracy);
        entry["settings"] = json!(typed_settings(&variant.settings));
        entry["proven_folds"] = json!(variant.proven_folds);
        entry["period_lifted_folds"] = json!(variant.lifted_folds);
        results.push(entry);
    }
    let mut in_force = accuracy_json(&validation.in_force);
    let starts = validation.starts_in_force.iter().map(Start::to_string);
    in_force["start_by_fold"] = json!(starts.collect::<Vec<_>>());
    in_force["weights"] = json!(validation.weights_in_force.to_string());
    json!({"folds": folds, "results": results, "in_force": in_force})
}

/// In the order of [`COLUMNS`].
fn cells(accuracy: &Accuracy) -> Vec<String> {
    let mut cells = Vec::new();
    for percent in [
        accuracy.model,
        accuracy.no_change,
        accuracy.majority,
        accuracy.same_inhibitors,
    ] {
        cells.push(percent.map_or("-".to_owned(), |percent| format!("{percent:.1}%")));
    }
    cells.push(format!("{:.2}", accuracy.aligned_distance));
    cells
}

fn accuracy_json(accuracy: &Accuracy) -> Value {
    json!({
        "match_percent": {
            "model": accuracy.model,
            "no_change": accuracy.no_change,
            "majority": accuracy.majority,
            "same_inhibitors": accuracy.same_inhibitors,
        },
        "distance": accuracy.aligned_distance,
        "measurements": accuracy.measurements,
    })
}
