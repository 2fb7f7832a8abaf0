//! The actions of every feature. They are offered at once, and computed only when chosen.

use bnet_engine::budget::Budget;
use bnet_model::project::Document;
use bnet_model::syntax::Directive;
use bnet_model::text::Diagnostic;

use super::errors::first_error;
use super::navigation::name_at;
use super::task::{Cursor, DynamicsTask, Offer, Outcome, Task};
use super::{calibration, dynamics, exchange, influence, simplify};

/// What can be done at an offset, given the diagnostics on its line. This must be quick: clients
/// ask whenever the cursor moves.
pub fn offers(document: &Document, offset: usize, diagnostics: &[Diagnostic]) -> Vec<Offer> {
    if let Document::Sif(_, sif) = document {
        return exchange::offers(sif);
    }
    let Some(cursor) = cursor_at(document, offset, diagnostics) else {
        return Vec::new();
    };
    let mut offers = Vec::new();
    if !cursor.project.has_errors() {
        offers.extend(calibration::offers(&cursor));
        offers.extend(influence::offers(&cursor));
        offers.extend(dynamics::offers(&cursor));
    }
    offers.extend(simplify::offer(&cursor));
    offers
}

/// Returns `None` if the document is no model.
pub fn cursor_at<'a>(
    document: &'a Document,
    offset: usize,
    diagnostics: &'a [Diagnostic],
) -> Option<Cursor<'a>> {
    let project = document.project()?;
    let line = project.source.lines.line_of(offset);
    let subject = match project.lines[line].directive() {
        Some(&Directive::Edge { target, .. }) => Some(target),
        _ => project.rule_on(line).and_then(|rule| rule.target),
    };
    let under_cursor = name_at(document, offset).and_then(|(name, _)| project.network.find(name));
    Some(Cursor {
        project,
        line,
        node: under_cursor.or_else(|| project.node_at(line, subject?)),
        diagnostics,
    })
}

impl Task {
    /// Whether it reads the model's saved file or its last commit.
    pub fn reads_earlier_version(&self) -> bool {
        matches!(self, Task::Dynamics(DynamicsTask::CompareBehaviour(_)))
    }

    /// When the budget ends, the outcome is the best so far, or a refusal.
    pub fn run(&self, document: &Document, budget: &Budget) -> Outcome {
        if let (Task::Exchange(task), Document::Sif(..)) = (self, document) {
            return task.run(document, budget);
        }
        let Some(project) = document.project() else {
            return Outcome::Refusal("This file is no model.".to_owned());
        };
        match (self, first_error(project.findings())) {
            (Task::Simplify { node }, _) => simplify::run(project, node),
            (_, Some(refusal)) => Outcome::Refusal(refusal),
            (Task::Calibration(task), None) => task.run(project, budget),
            (Task::Influence(task), None) => task.run(project, budget),
            (Task::Dynamics(task), None) => task.run(project, budget),
            (Task::Exchange(task), None) => task.run(document, budget),
        }
    }
}
