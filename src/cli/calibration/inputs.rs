//! The model, data and settings that `calibrate`, `predict` and `suggest` all take.

use std::path::PathBuf;
use std::sync::Arc;

use bnet_api::fitting::{CheckUse, FitOptions, RuleSelection};
use bnet_api::{Budget, FitSettingOptions, Model};
use bnet_model::text::Source;

use crate::cli::console::{Console, Timeout};
use crate::cli::failure::CommandResult;
use crate::cli::load;

#[derive(clap::Args)]
pub struct Inputs {
    /// The model, or a SIF of edges; `-` reads a model from standard input
    pub file: PathBuf,
    /// A MIDAS table to fit, besides those of the model's `data` lines; may repeat
    #[arg(long, value_name = "CSV")]
    data: Vec<PathBuf>,
    /// Fit this node, with or without a rule, and change no other; may repeat
    #[arg(long, value_name = "X", value_delimiter = ',', conflicts_with = "all")]
    node: Vec<String>,
    /// Refit the written rules too, not only the uncalibrated nodes
    #[arg(long)]
    all: bool,
    /// Fit the data alone, whatever that does to the model's checks
    #[arg(long)]
    ignore_checks: bool,
    /// What each condition is compared with [default: steady-state if the tables have at most two times after time 0, and none of --max-steps, --max-period, --start and --weights is set]
    #[arg(
        long,
        value_name = "steady-state|time-course",
        help_heading = "Settings"
    )]
    fit: Option<String>,
    /// Most updates between two time points [default: 2]
    #[arg(long, value_name = "N", help_heading = "Settings")]
    max_steps: Option<String>,
    /// Longest cycle on which a time course may end; 0 lifts this [default: 2]
    #[arg(long, value_name = "N", help_heading = "Settings")]
    max_period: Option<String>,
    /// Most regulators in one term of a rule's Zhegalkin polynomial
    #[arg(long, value_name = "D", help_heading = "Settings")]
    max_degree: Option<String>,
    /// Let rules go against the declared signs
    #[arg(long, help_heading = "Settings")]
    ignore_signs: bool,
    /// Which conditions share their initial state [default: inhibitors, or free if the first samples differ]
    #[arg(long, value_name = "free|shared|inhibitors", help_heading = "Settings")]
    start: Option<String>,
    /// Whether the last and first time points outrank the others [default: equal]
    #[arg(long, value_name = "levels|equal", help_heading = "Settings")]
    weights: Option<String>,
    /// Whether a stimulus that is not given follows its rule, or is held at 0 [default: rule]
    #[arg(long, value_name = "rule|clamp", help_heading = "Settings")]
    stimuli: Option<String>,
    /// Where a raw measurement starts to count as on
    #[arg(
        long,
        value_name = "THRESHOLD|half-max|kmeans",
        allow_negative_numbers = true,
        help_heading = "Settings"
    )]
    binarise: Option<String>,
    /// The cell line whose rows are used, or `all`
    #[arg(long, value_name = "NAME", help_heading = "Settings")]
    cell_line: Option<String>,
    #[command(flatten)]
    config: load::ConfigFlag,
    #[command(flatten)]
    timeout: Timeout,
}

impl Inputs {
    pub fn open(&self, console: &mut Console) -> CommandResult<Model> {
        load::open(&self.file, &self.config, console)
    }

    pub fn budget(&self, console: &mut Console, activity: &'static str) -> Budget {
        console.budget(self.timeout, activity)
    }

    pub fn options(&self, console: &mut Console) -> CommandResult<FitOptions> {
        let rules = if !self.node.is_empty() {
            RuleSelection::Nodes(self.node.clone())
        } else if self.all {
            RuleSelection::All
        } else {
            RuleSelection::Uncalibrated
        };
        let checks = if self.ignore_checks {
            CheckUse::Ignored
        } else {
            CheckUse::Kept
        };
        Ok(FitOptions {
            data: read_tables(&self.data, console)?,
            rules,
            checks,
            settings: FitSettingOptions {
                fit: self.fit.clone(),
                max_steps: self.max_steps.clone(),
                max_period: self.max_period.clone(),
                max_degree: self.max_degree.clone(),
                ignore_signs: self.ignore_signs,
                start: self.start.clone(),
                weights: self.weights.clone(),
                stimuli: self.stimuli.clone(),
                binarise: self.binarise.clone(),
                cell_line: self.cell_line.clone(),
            },
        })
    }
}

/// Reads tables that the command line names, and keeps every output away from them.
pub fn read_tables(paths: &[PathBuf], console: &mut Console) -> CommandResult<Vec<Arc<Source>>> {
    let mut tables = Vec::new();
    for path in paths {
        console.protect(path)?;
        tables.push(console.read_table(path)?);
    }
    Ok(tables)
}
