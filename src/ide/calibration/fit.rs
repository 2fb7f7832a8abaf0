//! How well the model fits its data: lenses on `data` lines, contradicted rules, and data on hover.

use std::sync::Arc;

use bnet_api::fitting::{FitPurpose, FitQuestion};
use bnet_api::{Budget, Model};
use bnet_model::project::Project;

use crate::ide::insight::{Insight, Lens};
use crate::ide::task::{CalibrationTask, Task};

pub fn fit(project: &Arc<Project>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    if project.data.is_empty() {
        return insight;
    }
    let question = FitQuestion {
        purpose: FitPurpose::Diagnose,
    };
    let Ok(answer) = Model::new(project.clone()).fit(&question, budget) else {
        return insight;
    };
    let fit = answer.value;
    for lens in &fit.lenses {
        insight.lenses.push(Lens {
            line: lens.line,
            title: lens.title.clone(),
            task: Task::Calibration(CalibrationTask::ShowFit),
        });
    }
    insight.diagnostics = fit.diagnostics.clone();
    insight.hover = Some(Box::new(move |node, _| fit.hover(node)));
    insight
}
