//! The actions "Calibrate X", "Calibrate all", "Recalibrate all" and "Repair".

use std::sync::Arc;

use bnet_api::fitting::{FitQuestion, ProposedRules, RuleSelection, has_written_rules, is_kept};
use bnet_api::{Budget, Error, Model};
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::CONTRADICTED_RULE;
use bnet_model::project::Project;
use bnet_model::text::plural;

use crate::ide::task::{CalibrationTask, Choice, Cursor, Offer, Outcome, Task};

/// The most nodes that get an action for being declared on the cursor's line.
const OFFERED_NODES: usize = 8;

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let project = cursor.project;
    let is_contradicted = has_diagnostic(cursor, CONTRADICTED_RULE.name);
    let mut offers = Vec::new();
    for node in nodes_to_calibrate(cursor) {
        let name = project.network.name(node);
        let is_fix = if project.is_uncalibrated(node) {
            is_declared_here(cursor, node)
        } else {
            is_contradicted
        };
        offers.push(Offer {
            title: format!("Calibrate {name}"),
            task: Task::Calibration(CalibrationTask::Node(name.to_owned())),
            is_fix,
        });
    }
    if has_diagnostic(cursor, "failed-check") {
        offers.push(Offer {
            title: "Repair: change the fewest rules so that every check holds".to_owned(),
            task: Task::Calibration(CalibrationTask::Repair),
            is_fix: true,
        });
    }

    let is_about_all = project.header == Some(cursor.line)
        || project.data.iter().any(|table| table.line == cursor.line)
        || project.priors.iter().any(|prior| prior.line == cursor.line);
    let uncalibrated = project.uncalibrated().count();
    if uncalibrated > 0 && (is_about_all || !offers.is_empty()) {
        let nodes = plural(uncalibrated, "uncalibrated node");
        // On a line about the whole model, this is what the user came for.
        let place = if is_about_all { 0 } else { offers.len() };
        offers.insert(
            place,
            Offer {
                title: format!("Calibrate all ({nodes})"),
                task: Task::Calibration(CalibrationTask::Uncalibrated),
                is_fix: has_diagnostic(cursor, "uncalibrated"),
            },
        );
    }
    if has_evidence(project) && (is_about_all || is_contradicted) && has_written_rules(project) {
        offers.push(Offer {
            title: "Recalibrate all, written rules too".to_owned(),
            task: Task::Calibration(CalibrationTask::All),
            is_fix: false,
        });
    }
    offers
}

/// The node under the cursor if it can be fitted, then the uncalibrated nodes of this line.
fn nodes_to_calibrate(cursor: &Cursor) -> Vec<NodeId> {
    let project = cursor.project;
    let mut nodes = Vec::new();
    if let Some(node) = cursor.node
        && (project.is_uncalibrated(node) || can_be_refitted(project, node))
    {
        nodes.push(node);
    }
    let declared_here = project
        .uncalibrated()
        .filter(|&node| Some(node) != cursor.node && is_declared_here(cursor, node));
    nodes.extend(declared_here.take(OFFERED_NODES));
    nodes
}

fn can_be_refitted(project: &Project, node: NodeId) -> bool {
    has_evidence(project) && !project.is_input_or_part_of_one(node) && !is_kept(project, node)
}

/// Whether the cursor's line declares an edge into this node.
fn is_declared_here(cursor: &Cursor, node: NodeId) -> bool {
    let line = cursor.project.source.line_span(cursor.line);
    let edges = &cursor.project.node(node).declared;
    edges.iter().any(|edge| edge.span.touches(line))
}

fn has_diagnostic(cursor: &Cursor, code: &str) -> bool {
    let mut diagnostics = cursor.diagnostics.iter();
    diagnostics.any(|diagnostic| diagnostic.code.name == code)
}

fn has_evidence(project: &Project) -> bool {
    !project.data.is_empty() || !project.checks.is_empty()
}

impl CalibrationTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        match self.ask(&Model::new(project.clone()), budget) {
            Ok(outcome) => outcome,
            Err(error) => error.into(),
        }
    }

    fn ask(&self, model: &Model, budget: &Budget) -> Result<Outcome, Error> {
        let selection = match self {
            Self::Node(name) => RuleSelection::Nodes(vec![name.clone()]),
            Self::Uncalibrated => RuleSelection::Uncalibrated,
            Self::All => RuleSelection::All,
            Self::Repair => RuleSelection::Repair,
            Self::ShowFit => {
                let answer = model.fit(&FitQuestion::default(), budget)?;
                return Ok(answer.value.best_runs()?.page().into());
            }
        };
        let proposed = match model.propose_rules(&selection, budget)? {
            ProposedRules::NoChange(message) => return Ok(Outcome::Message(message)),
            ProposedRules::Choices(proposed) => proposed,
        };
        let mut choices = Vec::new();
        for choice in proposed {
            choices.push(Choice {
                title: choice.title,
                edits: choice.edits,
                message: Some(choice.message),
            });
        }
        Ok(Outcome::Edits(choices))
    }
}
