//! Phenotypes in the editor: their table from the `outputs` line, and what an edit has done to them.

use std::sync::Arc;

use bnet_api::dynamics::Detail;
use bnet_api::phenotypes::{DiffQuestion, Phenotypes, PhenotypesQuestion};
use bnet_api::{Answer, Budget, Caveat, Error, Model, Problem};
use bnet_model::project::Project;
use bnet_model::syntax::Directive;

use super::earlier::Earlier;
use super::insight::{Insight, Lens};
use super::page::EditorPage;
use super::task::{Cursor, DynamicsTask, Offer, Outcome, Task};

const RECORD: &str = "Record as checks";
const COMPARE: &str = "Compare behaviour with the last commit";

/// The table is offered on the header and on the lines that make it. The comparison is also offered
/// on each rule, since that is where one has just edited.
pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let Cursor { project, line, .. } = *cursor;
    let is_about_table = line == project.first_line()
        || matches!(
            project.lines[line].directive(),
            Some(Directive::Outputs(_) | Directive::Condition { .. })
        );
    let mut tasks = Vec::new();
    if is_about_table {
        tasks.push(("Show the table of phenotypes", DynamicsTask::ShowPhenotypes));
        tasks.push((
            "Record phenotypes as checks",
            DynamicsTask::RecordPhenotypes,
        ));
    }
    if is_about_table || project.rule_on(line).is_some() {
        tasks.push((COMPARE, DynamicsTask::CompareBehaviour(None)));
    }
    let mut offers = Vec::new();
    for (title, task) in tasks {
        offers.push(Offer {
            title: title.to_owned(),
            task: Task::Dynamics(task),
            is_fix: false,
        });
    }
    offers
}

/// On the first `outputs` line: the size of the table, which a click opens, and its two actions.
pub fn lenses(project: &Arc<Project>, budget: &Budget) -> Insight {
    let mut insight = Insight::default();
    let mut directives = project.directives();
    let Some((line, _)) = directives.find(|(_, it)| matches!(it, Directive::Outputs(_))) else {
        return insight;
    };
    let table = table(&Model::new(project.clone()), budget);
    let summary = match &table {
        Ok(table) => table.headline() + &Caveat::in_brackets(&table.caveats),
        // The question has no options, so this is all that can be wrong with it.
        Err(error) if matches!(error.problem, Problem::Usage(_)) => {
            "Phenotypes: too many free inputs; pin some".to_owned()
        }
        Err(error) => error.headline("Phenotypes"),
    };
    let mut lenses = vec![(summary, DynamicsTask::ShowPhenotypes)];
    if table.is_ok_and(|table| table.record().edit.is_some()) {
        lenses.push((RECORD.to_owned(), DynamicsTask::RecordPhenotypes));
    }
    lenses.push((COMPARE.to_owned(), DynamicsTask::CompareBehaviour(None)));
    for (title, task) in lenses {
        let task = Task::Dynamics(task);
        insight.lenses.push(Lens { line, title, task });
    }
    insight
}

pub fn table(model: &Model, budget: &Budget) -> Result<Answer<Phenotypes>, Error> {
    model.phenotypes(&PhenotypesQuestion::default(), budget)
}

pub fn show(model: &Model, budget: &Budget) -> Result<Outcome, Error> {
    let table = table(model, budget)?;
    let mut page = EditorPage::from(table.titled_page());
    page.button(RECORD, Task::Dynamics(DynamicsTask::RecordPhenotypes));
    page.picture("Heat map", table.heat_map());
    Ok(page.into())
}

/// Without `earlier`, the saved file stands in where the last commit cannot be had.
pub fn compare(model: &Model, earlier: Option<Earlier>, budget: &Budget) -> Result<Outcome, Error> {
    let mut version = earlier.unwrap_or(Earlier::LastCommit);
    let mut notes = Vec::new();
    let old = match version.open(model.project()) {
        Err(error) if earlier.is_none() => {
            notes.push(Caveat::Note(error.message()));
            version = Earlier::SavedFile;
            version.open(model.project())?
        }
        opened => opened?,
    };
    let mut diff = old.diff(model, &DiffQuestion::default(), budget)?;
    diff.caveats.extend(notes);
    let subject = format!("Since {}", version.name());
    Ok(diff.titled_page(&subject, Detail::Brief).into())
}
