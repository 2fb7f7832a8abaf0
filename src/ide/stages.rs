//! The analyses that run in the background after an edit.

use std::sync::Arc;

use bnet_engine::budget::{Budget, StopReason, WORK_PER_SECOND};
use bnet_model::analysis_codes::UNDECIDED_FIT;
use bnet_model::project::Project;
use bnet_model::text::Diagnostic;

use super::insight::Insight;
use super::{calibration, checks, dynamics, influence};

/// The work for comparing the rules with the data. The best fit of noisy data may never be proven,
/// and `bnet check` has no timeout unless the user gives one.
const FIT_WORK: u64 = WORK_PER_SECOND;

/// One background analysis of a project. When its budget ends it says "unknown" or "best found".
pub type Producer = fn(&Arc<Project>, &Budget) -> Insight;

pub struct Stage {
    pub producer: Producer,
    /// Whether it runs after every edit, rather than once typing pauses.
    pub is_quick: bool,
    /// Checks are judged as long as the rules are sound; every other stage needs a project without errors.
    pub judges_checks: bool,
}

/// In the order in which they run.
pub const STAGES: [Stage; 6] = [
    Stage {
        producer: checks::searches,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: influence::entropy,
        is_quick: true,
        judges_checks: false,
    },
    Stage {
        producer: checks::counts,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: dynamics::long_run,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: influence::drivers,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: limited_fit,
        is_quick: false,
        judges_checks: false,
    },
];

impl Stage {
    pub fn applies_to(&self, project: &Project) -> bool {
        if self.judges_checks {
            project.rules_are_sound
        } else {
            !project.has_errors()
        }
    }
}

/// What the editor's fit stage finds, for those who need no lens and no hover.
pub fn data_findings(project: &Arc<Project>, budget: &Budget) -> Vec<Diagnostic> {
    if project.has_errors() {
        return Vec::new();
    }
    if has_written_rules(project) {
        return limited_fit(project, budget).diagnostics;
    }
    // No rule can be contradicted, and whether the data are usable is known before any search.
    limited_fit(project, &budget.with_work_limit(0)).diagnostics
}

/// The fit, with a finding if it was cut short.
fn limited_fit(project: &Arc<Project>, budget: &Budget) -> Insight {
    let budget = budget.with_work_limit(FIT_WORK);
    let mut insight = calibration::fit(project, &budget);
    if let Some(reason) = budget.stop_reason()
        && let Some(first_table) = project.data.first()
        && has_written_rules(project)
    {
        let cause = match reason {
            StopReason::WorkLimit => "reached its work limit",
            StopReason::Timeout => "ran out of time",
            StopReason::Cancelled => "was interrupted",
        };
        let message = format!(
            "The comparison with the data {cause}, so a rule may contradict them unreported."
        );
        let note = UNDECIDED_FIT.at(first_table.span, message);
        insight.diagnostics.push(note);
    }
    insight
}

fn has_written_rules(project: &Project) -> bool {
    let mut nodes = project.network.nodes();
    nodes.any(|node| project.body(node).is_some() && !project.is_input(node))
}
