//! The actions of every feature. They are offered at once, and computed only when chosen.

use bnet_engine::budget::Budget;
use bnet_model::project::Document;
use bnet_model::syntax::Directive;
use bnet_model::text::Diagnostic;

use super::navigation::name_at;
use super::task::{Cursor, Offer, Outcome, Task};
use super::{calibration, dynamics, exchange, influence, simplify};

/// What can be done at an offset, given the diagnostics on its line. This must be quick: clients
/// ask whenever the cursor moves.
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
    let cursor = Cursor {
        project,
        line,
        node: under_cursor.or_else(|| project.node_at(line, subject?)),
        diagnostics,
    };
    let mut offers = Vec::new();
    if !project.has_errors() {
        offers.extend(calibration::offers(&cursor));
        offers.extend(influence::offers(&cursor));
        offers.extend(dynamics::offers(&cursor));
    }
    offers.extend(simplify::offer(&cursor));
    offers
}

impl Task {
    /// When the budget ends, the outcome is the best so far, or a refusal.
    pub fn run(&self, document: &Document, budget: &Budget) -> Outcome {
        let sound = document.project().filter(|project| !project.has_errors());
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
