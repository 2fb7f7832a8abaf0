//! Scores and suggested experiments as CSV, with numbers that are not rounded.

use super::text_cell;
use crate::fitting::{Accuracy, ByPredictor, HeldOutScore, NextExperiments, Validation};

impl HeldOutScore {
    /// A line for each condition, and a last one for all together.
    pub fn csv(&self) -> String {
        let mut csv = format!("condition,{}\n", accuracy_header());
        for scored in &self.conditions {
            let cells = accuracy_cells(&scored.accuracy);
            csv += &format!("{},{cells}\n", text_cell(&scored.condition));
        }
        csv + &format!("all,{}\n", accuracy_cells(&self.total))
    }
}

impl Validation {
    /// A line for each combination of settings.
    pub fn csv(&self) -> String {
        let mut csv = format!("settings,folds,proven_folds,{}\n", accuracy_header());
        for variant in &self.variants {
            let settings = text_cell(&variant.settings.to_string());
            let cells = accuracy_cells(&variant.accuracy);
            csv += &format!(
                "{settings},{},{},{cells}\n",
                self.folds, variant.proven_folds
            );
        }
        csv
    }
}

impl NextExperiments {
    pub fn csv(&self) -> String {
        let mut csv = "condition,disagreement,measure\n".to_owned();
        for experiment in &self.suggestions {
            let label = text_cell(&experiment.label());
            let nodes = text_cell(&experiment.nodes.join(" "));
            csv += &format!("{label},{},{nodes}\n", experiment.disagreement);
        }
        csv
    }
}

const PREDICTORS: [&str; 6] = [
    "model",
    "no_change",
    "majority",
    "same_inhibitors",
    "same_stimuli",
    "nearest_conditions",
];

/// In the order of [`PREDICTORS`].
fn scores(of: ByPredictor) -> [Option<f64>; 6] {
    [
        of.model,
        of.no_change,
        of.majority,
        of.same_inhibitors,
        of.same_stimuli,
        of.nearest_conditions,
    ]
}

fn accuracy_header() -> String {
    let mut header = "measurements".to_owned();
    for score in ["match_percent", "squared_error"] {
        for predictor in PREDICTORS {
            header += &format!(",{predictor}_{score}");
        }
    }
    header + ",aligned_distance"
}

/// A predictor that has no score has an empty cell.
fn accuracy_cells(accuracy: &Accuracy) -> String {
    let mut cells = vec![accuracy.measurements.to_string()];
    for score in [accuracy.match_percent, accuracy.squared_error]
        .map(scores)
        .concat()
    {
        cells.push(score.map_or_else(String::new, |score| score.to_string()));
    }
    cells.push(accuracy.aligned_distance.to_string());
    cells.join(",")
}
