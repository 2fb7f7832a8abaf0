//! Actions are offered at once, and computed only when chosen.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{calibration, dynamics, exchange, influence};
use crate::budget::Budget;
use crate::network::NodeId;
use crate::project::{Document, Project};
use crate::text::{Diagnostic, Edit};

/// Where the user asks for actions.
pub struct Cursor<'a> {
    pub project: &'a Project,
    pub line: usize,
    /// The node under the cursor, or else the one whose rule or incoming edge is on this line.
    pub node: Option<NodeId>,
    /// Those on this line, failed checks among them.
    pub diagnostics: &'a [Diagnostic],
}

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub title: String,
    pub task: Task,
    /// Whether it answers a diagnostic on the line, and so belongs among the quick fixes.
    pub is_fix: bool,
}

/// Work to run on the document that it was offered for. It travels to the client and back, so it holds names, not ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Calibration(calibration::Task),
    Influence(influence::Task),
    Dynamics(dynamics::Task),
    Exchange(exchange::Task),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Alternatives, best first. A client that can ask lets the user pick; any other gets the first.
    Edits(Vec<Choice>),
    /// One or two sentences, when there is nothing to change.
    Message(String),
    /// Why the task could not be done.
    Refusal(String),
    /// Something longer to read, in Markdown. A client that cannot show pages gets the title as a message.
    Page { title: String, markdown: String },
    /// A file to create and open. It never replaces one.
    NewFile { path: PathBuf, text: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its entry in the list of alternatives.
    pub title: String,
    pub edits: Vec<Edit>,
    /// What to tell the user once it is applied.
    pub message: Option<String>,
}

/// The analyses on offer in a model without errors. This must be quick: clients ask whenever the cursor moves.
pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    [calibration::offers, influence::offers, dynamics::offers].into_iter().flat_map(|offers| offers(cursor)).collect()
}

pub use exchange::offers as sif_offers;

impl Task {
    /// When the budget ends, the outcome is the best so far, or a refusal.
    pub fn run(&self, document: &Document, budget: &Budget) -> Outcome {
        let sound: Option<&Arc<Project>> = document.project().filter(|project| !project.has_errors());
        match (self, sound, document) {
            (Task::Calibration(task), Some(project), _) => task.run(project, budget),
            (Task::Influence(task), Some(project), _) => task.run(project, budget),
            (Task::Dynamics(task), Some(project), _) => task.run(project, budget),
            (Task::Exchange(task), _, Document::Sif(source, sif)) => task.run(source, sif),
            _ => Outcome::Refusal("Fix the errors in the model first.".to_owned()),
        }
    }
}
