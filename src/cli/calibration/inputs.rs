//! The model, data and settings that `calibrate`, `predict` and `suggest` all take.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};

use crate::cli::console::{Console, Timeout};
use crate::cli::{Failure, Outcome, load};
use bnet_api::fitting::{Checks, Data, DataTable, Plan, Scope, Training};
use bnet_engine::budget::Budget;
use bnet_model::formats::midas::Midas;
use bnet_model::project::{Project, Settings};
use bnet_model::text::{Diagnostic, Span, quoted};

/// A fit of noisy data may never be proven, so these commands always have a limit.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Inputs {
    /// The model, or a SIF of edges; `-` reads a model from standard input
    pub file: PathBuf,
    /// A MIDAS table to fit, besides those of the model's `data` lines; may repeat
    #[arg(long, value_name = "CSV")]
    pub data: Vec<PathBuf>,
    /// Fit this node, with or without a rule, and change no other; may repeat
    #[arg(long, value_name = "X", value_delimiter = ',', conflicts_with = "all")]
    node: Vec<String>,
    /// Refit the written rules too, not only the uncalibrated nodes
    #[arg(long)]
    all: bool,
    /// Fit the data alone, whatever that does to the model's checks
    #[arg(long)]
    pub ignore_checks: bool,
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
    pub start: Option<String>,
    /// Whether the last and first time points outrank the others [default: equal]
    #[arg(long, value_name = "levels|equal", help_heading = "Settings")]
    pub weights: Option<String>,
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
    timeout: Timeout,
}

impl Inputs {
    pub fn project(&self) -> Outcome<Arc<Project>> {
        load::project(&self.file)
    }

    pub fn budget(&self, console: &mut Console, activity: &'static str) -> Budget {
        console.budget(
            Timeout {
                timeout: self.timeout.timeout.or(Some(DEFAULT_TIMEOUT)),
            },
            activity,
        )
    }

    /// The settings given as flags.
    pub fn flags(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let flags = [
            ("max-steps", self.max_steps.as_deref()),
            ("max-period", self.max_period.as_deref()),
            ("max-degree", self.max_degree.as_deref()),
            ("ignore-signs", self.ignore_signs.then_some("true")),
            ("start", self.start.as_deref()),
            ("weights", self.weights.as_deref()),
            ("stimuli", self.stimuli.as_deref()),
            ("binarise", self.binarise.as_deref()),
            ("cell-line", self.cell_line.as_deref()),
        ];
        flags
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
    }

    pub fn settings(&self, project: &Project) -> Outcome<Settings> {
        let mut settings = project.settings.clone();
        for (name, value) in self.flags() {
            let outcome = settings
                .set(name, value, &project.network)
                .expect("each flag is a setting");
            outcome.map_err(|reason| {
                Failure::Usage(format!("--{name}: {reason}, but found {}.", quoted(value)))
            })?;
        }
        Ok(settings)
    }

    pub fn scope(&self, project: &Project) -> Outcome<Scope> {
        let nodes: Vec<_> = self
            .node
            .iter()
            .map(|name| load::node(project, name, "--node"))
            .collect::<Outcome<_>>()?;
        Ok(match nodes.is_empty() {
            true if self.all => Scope::All,
            true => Scope::Uncalibrated,
            false => Scope::Nodes(nodes),
        })
    }

    /// The model's own tables, then those of `--data` that are not among them.
    pub fn tables(&self, project: &Project, console: &mut Console) -> Outcome<Vec<DataTable>> {
        console.protect_model(&self.file, project)?;
        let mut tables = DataTable::all_of(project);
        for path in &self.data {
            if !tables
                .iter()
                .any(|known| load::is_same_file(&known.source.path, path))
            {
                tables.push(table(project, path, console)?);
            }
        }
        let chosen = self.settings(project)?.cell_line;
        if let Some(name) = chosen.filter(|name| name != "all") {
            for table in &tables {
                if table.midas.cell_lines.is_empty() {
                    console.note(format_args!(
                        "note: {} names no cell line, so it is no part of {}",
                        table.source.path.display(),
                        quoted(&name)
                    ));
                }
            }
        }
        Ok(tables)
    }

    pub fn plan<'a>(
        &self,
        project: &'a Project,
        scope: Scope,
        console: &mut Console,
    ) -> Outcome<Plan<'a>> {
        let settings = self.settings(project)?;
        let data = Data::read(project, self.tables(project, console)?, &settings)?;
        let plan = Plan::new(project, data, settings, scope)?;
        Ok(if self.ignore_checks {
            plan.without_checks()
        } else {
            plan
        })
    }

    pub fn training(&self, project: &Project, console: &mut Console) -> Outcome<Training> {
        Ok(Training {
            scope: self.scope(project)?,
            settings: self.settings(project)?,
            tables: self.tables(project, console)?,
            checks: if self.ignore_checks {
                Checks::Ignored
            } else {
                Checks::Kept
            },
        })
    }
}

/// A table named on the command line, without errors.
pub fn table(project: &Project, path: &Path, console: &mut Console) -> Outcome<DataTable> {
    console.protect(path)?;
    let source = load::source(path)?;
    let midas = Midas::parse(&source, &|name| project.network.find(name).is_some());
    if midas.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(load::invalid([(&source, &*midas.diagnostics)]));
    }
    for warning in project.unmatched_columns(Span::default(), &source, &midas) {
        console.note(format_args!(
            "warning: {}: {}",
            path.display(),
            warning.message
        ));
    }
    Ok(DataTable {
        source,
        midas: midas.into(),
    })
}

/// The settings in force as a JSON object, with numbers and switches as such.
pub fn settings_json(plan: &Plan) -> Map<String, Value> {
    typed_settings(&plan.settings())
}

pub fn typed_settings(settings: &[(&str, String)]) -> Map<String, Value> {
    let mut object = Map::new();
    for (name, text) in settings {
        let value = match text.parse() {
            Ok(value) if *name != "cell-line" => value,
            _ => Value::String(text.clone()),
        };
        object.insert((*name).to_owned(), value);
    }
    object
}
