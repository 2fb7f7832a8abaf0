//! The long run from a start: each node's probability, the fates, and screens of knock-outs.

use std::sync::Arc;

use bnet_api::fates::FatesQuestion;
use bnet_api::{Budget, Caveat, Error, Model, defaults};
use bnet_model::project::Project;

use crate::ide::insight::{Hint, Insight, Lens};
use crate::ide::page::EditorPage;
use crate::ide::task::{InfluenceTask, Outcome, RowOfPage, Task};

/// Each node's forced value or simulated probability, after its rule and in its hover.
pub fn probabilities(project: &Arc<Project>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    let Ok(hints) = Model::new(project.clone()).node_hints(budget) else {
        return insight;
    };
    for node in project.network.nodes() {
        if let Some(line) = project.node(node).rule_line
            && let Some(label) = hints.hint(node)
        {
            insight.hints.push(Hint { line, label });
        }
    }
    insight.probabilities = Some(hints.probabilities.clone());
    insight.hover = Some(Box::new(move |node, _| Some(hints.markdown(node))));
    insight
}

/// The likeliest fates on each `initial` line.
pub fn fates(project: &Arc<Project>, budget: &Budget) -> Insight {
    let model = Model::new(project.clone());
    let mut insight = Insight::default();
    for (done, start) in project.starts.iter().enumerate() {
        let turn = budget.turn_among(project.starts.len() - done);
        insight.lenses.push(Lens {
            line: start.line,
            title: match model.quick_fates(start.name.as_deref(), &turn) {
                Ok(answer) => format!("Fates: {}", answer.in_brief()),
                Err(error) => error.headline("Fates"),
            },
            task: Task::Influence(InfluenceTask::Fates(start.name.clone())),
        });
    }
    insight
}

/// The whole table of fates from a start, with their bars.
pub(super) fn fates_page(
    model: &Model,
    start: Option<&str>,
    budget: &Budget,
) -> Result<Outcome, Error> {
    let answer = model.fates(&FatesQuestion::from_start(start), budget)?;
    let mut page = answer.page(defaults::TABLE_LIMIT);
    if let Some(name) = start {
        page.title += &format!(", from `{name}`");
    }
    page.lines(answer.caveats.iter().map(Caveat::sentence).collect());
    let mut page = EditorPage::from(page);
    page.picture("Fates", answer.value.bars());
    Ok(page.into())
}

/// The knock-outs that change a node, each with a button that pins it.
pub(super) fn screen_page(model: &Model, name: &str, budget: &Budget) -> Result<Outcome, Error> {
    let screen = model.screen_knock_outs(name, budget)?;
    let mut page = EditorPage::from(screen.page);
    if !model.project().pins.is_empty() {
        page.button("Unpin all", Task::Influence(InfluenceTask::UnpinAll));
    }
    for (table, nodes) in screen.rows.into_iter().enumerate() {
        for (index, node) in nodes.into_iter().enumerate() {
            // The first row is the baseline.
            let row = RowOfPage {
                table,
                row: index + 1,
            };
            page.row_button(row, "Pin", Task::Influence(InfluenceTask::Pin(node, false)));
        }
    }
    Ok(page.into())
}
