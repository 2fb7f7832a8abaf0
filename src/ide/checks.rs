//! The verdicts of `fixed` and `expect` lines, as hints and diagnostics.

use std::sync::Arc;

use bnet_api::checks::{ChecksQuestion, Effort};
use bnet_api::{Budget, Model};
use bnet_model::project::Project;

use super::insight::{Hint, Insight};

/// The checks that take little work.
pub fn quick(project: &Arc<Project>, budget: &Budget) -> Insight {
    verdicts(project, Effort::Quick, budget)
}

/// All other checks.
pub fn slow(project: &Arc<Project>, budget: &Budget) -> Insight {
    verdicts(project, Effort::Slow, budget)
}

fn verdicts(project: &Arc<Project>, effort: Effort, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    let question = ChecksQuestion { only: Some(effort) };
    let Ok(answer) = Model::new(project.clone()).judge_checks(&question, budget) else {
        return insight;
    };
    for check in answer.value.checks {
        insight.hints.push(Hint {
            line: check.line,
            label: check.label(),
        });
        insight.diagnostics.extend(check.diagnostic);
    }
    insight
}
