//! What the questions of `calibrate`, `predict` and `suggest` all say: the data, the rules to fit,
//! and the settings.

use std::sync::Arc;

use bnet_engine::network::NodeId;
use bnet_model::output::is_same_file;
use bnet_model::project::{Project, Settings};
use bnet_model::text::{Source, Span, quoted};

use super::data::{Data, DataTable};
use super::plan::{FitPlan, RulesToFit};
use super::refusal::Refusal;
use crate::settings::FitSettingOptions;
use crate::{Caveat, Error, Model, open_table};

#[derive(Clone, Debug, Default)]
pub struct FitOptions {
    /// MIDAS tables, besides those of the model's `data` lines.
    pub data: Vec<Arc<Source>>,
    pub rules: RuleSelection,
    pub checks: CheckUse,
    pub settings: FitSettingOptions,
}

/// The rules to write. Uncalibrated nodes are fitted in any case, and inputs never. Nor is a rule
/// that a `keep` line names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum RuleSelection {
    #[default]
    Uncalibrated,
    /// The rules of these nodes, and no others.
    Nodes(Vec<String>),
    All,
    /// As few as make every check hold.
    Repair,
    /// The same, among the rules of these nodes.
    RepairOf(Vec<String>),
}

impl RuleSelection {
    /// `find` turns a name into a node.
    pub(super) fn resolve<E>(
        &self,
        find: impl Fn(&str) -> Result<NodeId, E>,
    ) -> Result<RulesToFit, E> {
        let find_all = |names: &[String]| -> Result<Vec<NodeId>, E> {
            names.iter().map(|name| find(name)).collect()
        };
        Ok(match self {
            Self::Uncalibrated => RulesToFit::Uncalibrated,
            Self::Nodes(names) => RulesToFit::Nodes(find_all(names)?),
            Self::All => RulesToFit::All,
            Self::Repair => RulesToFit::Repair,
            Self::RepairOf(names) => RulesToFit::RepairOf(find_all(names)?),
        })
    }
}

/// Whether fitted rules must pass the model's checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CheckUse {
    #[default]
    Kept,
    Ignored,
}

/// [`FitOptions`] with the names resolved, the tables parsed and the settings merged.
pub struct Training {
    pub tables: Vec<DataTable>,
    pub settings: Settings,
    pub rules: RulesToFit,
    pub checks: CheckUse,
}

impl Training {
    /// The plan of a fit to all the tables.
    pub fn plan<'a>(&self, project: &'a Project) -> Result<FitPlan<'a>, Refusal> {
        let data = Data::read(project, &self.tables, &self.settings)?;
        self.plan_for(project, data, self.settings.clone())
    }

    /// The plan of a fit to a part of the tables, or under other settings.
    pub fn plan_for<'a>(
        &self,
        project: &'a Project,
        data: Data,
        settings: Settings,
    ) -> Result<FitPlan<'a>, Refusal> {
        let mut plan = FitPlan::new(project, data, settings, self.rules.clone())?;
        if self.checks == CheckUse::Ignored {
            plan.ignore_checks();
        }
        Ok(plan)
    }

    /// Whether the uncalibrated nodes were asked for, and there is none.
    pub fn selects_nothing(&self, project: &Project) -> bool {
        self.rules == RulesToFit::Uncalibrated && project.uncalibrated().next().is_none()
    }
}

impl Model {
    pub(super) fn training(
        &self,
        options: &FitOptions,
        caveats: &mut Vec<Caveat>,
    ) -> Result<Training, Error> {
        self.ensure_sound()?;
        let rules = options.rules.resolve(|name| self.node(name, "--node"))?;
        let settings = self.fit_settings(&options.settings)?;

        let mut tables = DataTable::all_of(self.project());
        for source in self.further_tables(options) {
            tables.push(self.parse_table(source, caveats)?);
        }
        if let Some(name) = &settings.cell_line
            && name != "all"
        {
            for table in &tables {
                if table.midas.cell_lines.is_empty() {
                    caveats.push(Caveat::Note(format!(
                        "{} names no cell line, so it is no part of {}",
                        table.source.path.display(),
                        quoted(name)
                    )));
                }
            }
        }
        Ok(Training {
            tables,
            settings,
            rules,
            checks: options.checks,
        })
    }

    /// The tables of `options` that the model does not name itself, each once.
    pub(super) fn further_tables<'a>(&self, options: &'a FitOptions) -> Vec<&'a Arc<Source>> {
        let mut known = Vec::new();
        for linked in &self.project().data {
            known.push(&linked.source.path);
        }
        let mut further = Vec::new();
        for source in &options.data {
            if !known.iter().any(|path| is_same_file(path, &source.path)) {
                known.push(&source.path);
                further.push(source);
            }
        }
        further
    }

    /// Reads a table that a question brings along. It must have no errors.
    pub(super) fn parse_table(
        &self,
        source: &Arc<Source>,
        caveats: &mut Vec<Caveat>,
    ) -> Result<DataTable, Error> {
        let project = self.project();
        let midas = open_table(source, Some(self))?;
        for warning in project.unmatched_columns(Span::default(), source, &midas) {
            let file = source.path.display();
            caveats.push(Caveat::Warning(format!("{file}: {}", warning.message)));
        }
        Ok(DataTable {
            source: source.clone(),
            midas: midas.into(),
        })
    }
}

/// Runs a job that collects caveats as it goes, so that an error carries those found before it.
pub fn keeping_caveats<T>(
    job: impl FnOnce(&mut Vec<Caveat>) -> Result<T, Error>,
) -> Result<(T, Vec<Caveat>), Error> {
    let mut caveats = Vec::new();
    match job(&mut caveats) {
        Ok(value) => Ok((value, caveats)),
        Err(error) => Err(error.with_caveats(&caveats)),
    }
}
