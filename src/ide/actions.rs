//! Actions are offered at once, and computed only when chosen.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{calibration, dynamics, exchange, influence, name_at, simplify};
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::project::{Document, Project};
use bnet_model::syntax::Directive;
use bnet_model::text::{Diagnostic, Edit};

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
    Simplify { node: String },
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

/// What can be done at an offset, given the diagnostics on its line. This must be quick: clients ask whenever the
/// cursor moves.
pub fn offers(document: &Document, offset: usize, diagnostics: &[Diagnostic]) -> Vec<Offer> {
    let project = match document {
        Document::Model(project) => project,
        Document::Sif(_, sif) => return exchange::offers(sif),
        Document::Midas(..) => return Vec::new(),
    };
    let line = project.source.lines.line_of(offset);
    let subject = match project.lines[line].directive() {
        Some(&Directive::Edge { target, .. }) => Some(target),
        _ => project.rule_on(line).and_then(|rule| rule.target),
    };
    let under_cursor = name_at(document, offset).and_then(|(name, _)| project.network.find(name));
    let node = under_cursor.or_else(|| project.node_at(line, subject?));
    let cursor = Cursor {
        project,
        line,
        node,
        diagnostics,
    };
    let analyses = [calibration::offers, influence::offers, dynamics::offers].into_iter();
    let analyses = analyses
        .filter(|_| !project.has_errors())
        .flat_map(|offers| offers(&cursor));
    analyses.chain(simplify::offer(&cursor)).collect()
}

impl Task {
    /// When the budget ends, the outcome is the best so far, or a refusal.
    pub fn run(&self, document: &Document, budget: &Budget) -> Outcome {
        let sound: Option<&Arc<Project>> =
            document.project().filter(|project| !project.has_errors());
        match (self, sound, document) {
            (Task::Calibration(task), Some(project), _) => task.run(project, budget),
            (Task::Influence(task), Some(project), _) => task.run(project, budget),
            (Task::Dynamics(task), Some(project), _) => task.run(project, budget),
            (Task::Simplify { node }, _, Document::Model(project)) => simplify::run(project, node),
            (Task::Exchange(task), _, Document::Sif(source, sif)) => task.run(source, sif),
            _ => Outcome::Refusal("Fix the errors in the model first.".to_owned()),
        }
    }
}
