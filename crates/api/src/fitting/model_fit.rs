//! How well a model fits its data as it is written, and which of its rules the data contradict.

use bnet_engine::budget::{Budget, StopReason, WORK_PER_SECOND};
use bnet_engine::calibration::Fit;
use bnet_engine::completeness::Completeness;
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::{CONTRADICTED_RULE, UNDECIDED_FIT, UNUSABLE_DATA};
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Related, listed, plural, quoted};
use serde::Serialize;

use super::best_runs::BestRuns;
use super::blame::Contradiction;
use super::plan::{FitPlan, RulesToFit, has_written_rule};
use super::refusal::Refusal;
use super::steady::STEADY_BY_DEFAULT;
use crate::{Answer, Error, Model};

/// The work for a fit that nobody asked for. The best fit of noisy data may never be proven, and
/// `bnet check` has no timeout unless the user gives one.
const FIT_WORK: u64 = WORK_PER_SECOND;
/// The work for a fit that is made only to propose new edges.
const PROPOSAL_WORK: u64 = WORK_PER_SECOND / 5;
/// The most measurements that the warning about a rule links to.
const LINKED_MEASUREMENTS: usize = 20;
const LISTED_UPSTREAM_NODES: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct FitQuestion {
    pub purpose: FitPurpose,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FitPurpose {
    /// The best runs, for a page or a report. The search may take the whole budget, and no rule is
    /// blamed.
    #[default]
    BestRuns,
    /// The best runs and the diagnostics, for `check` and the editor, within a limit of work.
    Diagnose,
    /// The diagnostics alone. Runs are sought only as far as those need them.
    Findings,
}

/// Data that allow no fit still get an answer, since it has a lens and may have a diagnostic.
#[derive(Debug, Serialize)]
pub struct ModelFit {
    #[serde(flatten)]
    best_runs: Option<BestRuns>,
    #[serde(skip)]
    refusal: Option<Refusal>,
    /// Those of the codes `contradicted-rule`, `unexplained-response`, `unusable-data` and
    /// `undecided-fit`.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub lenses: Vec<FitLens>,
}

/// The few words above a `data` line.
#[derive(Clone, Debug)]
pub struct FitLens {
    pub line: usize,
    pub title: String,
}

impl Model {
    /// Finds the runs that match the data best. Uncalibrated nodes get a rule for this comparison.
    pub fn fit(&self, question: &FitQuestion, budget: &Budget) -> Result<Answer<ModelFit>, Error> {
        self.ensure_sound()?;
        let project = self.project();
        let budget = match question.purpose {
            FitPurpose::BestRuns => budget.clone(),
            FitPurpose::Diagnose | FitPurpose::Findings => budget.with_work_limit(FIT_WORK),
        };
        let mut fit = match self.find_best_runs(question.purpose, &budget) {
            Ok(fit) => fit,
            Err(refusal) => ModelFit::refused(project, refusal),
        };
        if question.purpose != FitPurpose::BestRuns
            && let Some(note) = undecided_fit(project, &budget)
        {
            fit.diagnostics.push(note);
        }
        let completeness = match &fit.best_runs {
            Some(runs) => runs.proof.and(runs.blame),
            None if fit.refusal == Some(Refusal::OutOfTime) => budget.cause_of_cut(),
            None => Completeness::Complete,
        };
        Ok(Answer::so_far(fit, completeness, Vec::new()))
    }

    /// The diagnostics of [`Self::fit`] alone. A model with errors has none.
    pub fn data_findings(&self, budget: &Budget) -> Vec<Diagnostic> {
        if self.project().data.is_empty() {
            return Vec::new();
        }
        let question = FitQuestion {
            purpose: FitPurpose::Findings,
        };
        match self.fit(&question, budget) {
            Ok(answer) => answer.value.diagnostics,
            Err(_) => Vec::new(),
        }
    }

    fn find_best_runs(&self, purpose: FitPurpose, budget: &Budget) -> Result<ModelFit, Refusal> {
        let project = self.project();
        let plan = FitPlan::of(project, RulesToFit::AsWritten)?;
        plan.data.ensure_measurements()?;
        let mut unexplained = plan.unexplained(budget);
        let mut fit_budget = budget.clone();
        if purpose == FitPurpose::Findings && !has_written_rules(project) {
            // No rule can be contradicted, so a fit serves only to propose edges.
            let work = if unexplained.is_empty() {
                0
            } else {
                PROPOSAL_WORK
            };
            fit_budget = budget.with_work_limit(work);
        }
        let score = plan.fit(&fit_budget);
        let mut diagnostics = Vec::new();
        if purpose != FitPurpose::BestRuns {
            if let Ok(score) = &score {
                unexplained.propose_edges(&plan, &score.fit, budget);
            }
            diagnostics = unexplained.diagnostics(project);
        }
        let score = match score {
            Ok(score) => score,
            Err(refusal) => {
                let mut refused = ModelFit::refused(project, refusal);
                refused.diagnostics.extend(diagnostics);
                return Ok(refused);
            }
        };

        let mut proof = Completeness::Complete;
        let mut blame = Completeness::Complete;
        if !score.optimal {
            // Runs that are not the best could blame a sound rule, so none is blamed.
            proof = budget.cause_of_cut();
        } else if purpose != FitPurpose::BestRuns {
            let contradicted = plan.contradictions(&score.fit, budget);
            blame = contradicted.completeness;
            for (&node, contradiction) in &contradicted.contradictions {
                if let Some(warning) = contradicted_rule(&plan, &score.fit, node, contradiction) {
                    diagnostics.push(warning);
                }
            }
        }

        let best_runs = BestRuns::new(self, plan, score.fit, proof, blame);
        let mut lenses = Vec::new();
        for (table, linked) in project.data.iter().enumerate() {
            lenses.push(FitLens {
                line: linked.line,
                title: best_runs.lens_title(table),
            });
        }
        Ok(ModelFit {
            best_runs: Some(best_runs),
            refusal: None,
            diagnostics,
            lenses,
        })
    }
}

impl ModelFit {
    /// The best runs, or the reason why there are none.
    pub fn best_runs(&self) -> Result<&BestRuns, Error> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.without_flags());
        }
        self.best_runs.as_ref().ok_or_else(Error::out_of_time)
    }

    /// The Markdown section for the hover on a node, if the node is measured.
    pub fn hover(&self, node: NodeId) -> Option<String> {
        self.best_runs.as_ref()?.hover(node)
    }

    fn refused(project: &Project, refusal: Refusal) -> Self {
        let mut diagnostics = Vec::new();
        let mut lenses = Vec::new();
        if let Some(first_table) = project.data.first() {
            if let Refusal::Choose {
                setting, choices, ..
            } = &refusal
            {
                let mut warning = UNUSABLE_DATA.at(first_table.span, refusal.to_string());
                for choice in choices {
                    let title = format!("Set {setting}={}: {}", choice.value, choice.meaning);
                    let edit = project.write_setting(setting, &choice.value);
                    warning = warning.with_fix(title, [edit]);
                }
                diagnostics.push(warning);
            }
            let title = match refusal {
                Refusal::OutOfTime => "Fit unknown",
                _ => "No fit: see why",
            };
            lenses.push(FitLens {
                line: first_table.line,
                title: title.to_owned(),
            });
        }
        Self {
            best_runs: None,
            refusal: Some(refusal),
            diagnostics,
            lenses,
        }
    }
}

/// The note that the budget has ended, if that may hide a contradicted rule.
fn undecided_fit(project: &Project, budget: &Budget) -> Option<Diagnostic> {
    let cause = match budget.stop_reason()? {
        StopReason::WorkLimit => "reached its work limit",
        StopReason::Timeout => "ran out of time",
        StopReason::Cancelled => "was interrupted",
    };
    let first_table = project.data.first()?;
    if !has_written_rules(project) {
        return None;
    }
    let message =
        format!("The comparison with the data {cause}, so a rule may contradict them unreported.");
    Some(UNDECIDED_FIT.at(first_table.span, message))
}

/// Whether any node but an input has a rule.
pub fn has_written_rules(project: &Project) -> bool {
    let mut nodes = project.network.nodes();
    nodes.any(|node| has_written_rule(project, node))
}

fn contradicted_rule(
    plan: &FitPlan,
    fit: &Fit,
    node: NodeId,
    contradiction: &Contradiction,
) -> Option<Diagnostic> {
    let project = plan.project;
    let network = &project.network;
    let name = network.name(node);
    let span = project.locate(project.node(node).rule_line?, project.body(node)?.span());

    let measurements = plural(contradiction.missed.len(), "measurement");
    let mut message = format!("The rule of `{name}` contradicts {measurements}.");
    if !contradiction.unmeasured.is_empty() {
        let unmeasured = contradiction.unmeasured.iter();
        let names = unmeasured.map(|&source| quoted(network.name(source)));
        let names = listed(names, LISTED_UPSTREAM_NODES);
        message += &format!(" The cause may lie upstream, in what is not measured: {names}.");
    }

    if plan.is_steady() && project.settings.fit.is_none() {
        message += &format!(" {STEADY_BY_DEFAULT}");
    }

    let mut warning = CONTRADICTED_RULE.at(span, message);
    for missed in contradiction.missed.iter().take(LINKED_MEASUREMENTS) {
        let (condition, time_point) = (missed.condition, missed.time_point);
        let (source, measurement) = plan.data.measurement(condition, time_point, name)?;
        let label = &plan.data.origins[condition].label;
        let time = plan.data.conditions[condition].times[time_point];
        let difference = if fit.runs[condition][time_point][node.index()] {
            "measured off, but on in the model"
        } else {
            "measured on, but off in the model"
        };
        for &cell in &measurement.cells {
            warning.related.push(Related {
                file: Some(source.path.clone()),
                span: cell,
                message: format!("{label}, time {time}: {difference}"),
            });
        }
    }
    Some(warning)
}
