//! The lenses and the hover on entropy and on driver sets.

use std::sync::Arc;

use bnet_api::influence::{DriversQuestion, EntropyHover};
use bnet_api::{Budget, MeanFieldOptions, Model};
use bnet_model::project::Project;

use crate::ide::insight::{Insight, Lens};
use crate::ide::task::{InfluenceTask, Task};

/// The network's entropy on the header, and each node's in its hover.
pub fn entropy(project: &Arc<Project>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    if project.network.is_empty() {
        return insight;
    }
    let model = Model::new(project.clone());
    let answer = model.estimate_entropy(&[], &MeanFieldOptions::default(), budget);
    insight.lenses.push(Lens {
        line: project.first_line(),
        title: match &answer {
            Ok(answer) => answer.value.headline(),
            Err(error) => error.headline("Entropy"),
        },
        task: Task::Influence(InfluenceTask::ShowInfluence),
    });
    let Ok(answer) = answer else {
        return insight;
    };
    let hover = EntropyHover::new(answer.value);
    insight.hover = Some(Box::new(move |node, budget| {
        Some(hover.markdown(node, budget))
    }));
    insight
}

/// The smallest driver set of each `fixed` line.
pub fn drivers(project: &Arc<Project>, budget: &Budget) -> Insight {
    let model = Model::new(project.clone());
    let targets = model.named_states();
    let mut insight = Insight::default();
    for (done, &(line, name)) in targets.iter().enumerate() {
        let turn = budget.turn_among(targets.len() - done);
        insight.lenses.push(Lens {
            line,
            title: match model.drivers(&DriversQuestion::to(name), &turn) {
                Ok(answer) => answer.headline(),
                Err(error) => error.headline("Driver set"),
            },
            task: Task::Influence(InfluenceTask::PinDrivers(Some(name.to_owned()))),
        });
    }
    insight
}
