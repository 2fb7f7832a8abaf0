//! The actions that pin, unpin and explain.

use std::sync::Arc;

use bnet_api::influence::{DriversQuestion, PinChange, RankQuestion, SearchMethod};
use bnet_api::{Budget, Error, Model};
use bnet_model::project::Project;
use bnet_model::syntax::Directive;

use super::fates::{fates_page, screen_page};
use crate::ide::task::{Choice, Cursor, InfluenceTask, Offer, Outcome, Task};

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let project = cursor.project;
    let mut offers = Vec::new();
    let mut offer = |title: &str, task: InfluenceTask| {
        offers.push(Offer {
            title: title.to_owned(),
            task: Task::Influence(task),
            is_fix: false,
        });
    };

    let check = project
        .checks
        .iter()
        .find(|check| check.line == cursor.line);
    let named_state = check.and_then(|check| check.name.as_ref());
    if let Some(name) = named_state {
        let pin = InfluenceTask::PinDrivers(Some(name.clone()));
        offer(&format!("Pin driver set for {name}"), pin);
        let explain = InfluenceTask::ExplainDrivers(name.clone());
        offer(&format!("Explain driver set for {name}"), explain);
    }

    if let Some(start) = project
        .starts
        .iter()
        .find(|start| start.line == cursor.line)
    {
        offer(
            "Show fates from this start",
            InfluenceTask::Fates(start.name.clone()),
        );
    } else if cursor.line == project.first_line() {
        offer("Show fates", InfluenceTask::Fates(None));
    }

    if let Some(node) = cursor.node {
        let name = project.network.name(node);
        let pinned = project.pins.get(&node).copied();
        for value in [false, true] {
            if pinned != Some(value) {
                let title = format!("Pin {name} to {}", u8::from(value));
                offer(&title, InfluenceTask::Pin(name.into(), value));
            }
        }
        if pinned.is_some() {
            offer(&format!("Unpin {name}"), InfluenceTask::Unpin(name.into()));
        } else if !project.network.is_input(node) {
            let screen = InfluenceTask::ScreenKnockOuts(name.into());
            offer(&format!("Screen knock-outs for {name}"), screen);
        }
    }

    let directive = project
        .lines
        .get(cursor.line)
        .and_then(|line| line.directive());
    let is_general =
        matches!(directive, Some(Directive::Pin(_))) || cursor.line == project.first_line();
    if is_general && project.pins.len() < project.network.len() {
        offer(
            "Pin the most influential node",
            InfluenceTask::PinMostInfluential,
        );
        offer(
            "Pin driver set by greedy search",
            InfluenceTask::PinDrivers(None),
        );
        offer(
            "Show the most influential pins",
            InfluenceTask::ShowInfluence,
        );
    }
    // Whoever has just pinned something is still on the line where that was offered.
    if (is_general || named_state.is_some() || cursor.node.is_some()) && !project.pins.is_empty() {
        offer("Unpin all", InfluenceTask::UnpinAll);
    }
    offers
}

impl InfluenceTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        let outcome = self.ask(&Model::new(project.clone()), budget);
        outcome.unwrap_or_else(Outcome::from)
    }

    fn ask(&self, model: &Model, budget: &Budget) -> Result<Outcome, Error> {
        let changes = match self {
            Self::Pin(name, value) => vec![model.set_pin(name, Some(*value))?],
            Self::Unpin(name) => vec![model.set_pin(name, None)?],
            Self::UnpinAll => vec![model.unpin_all()],
            Self::PinMostInfluential => vec![model.pin_most_influential(budget)?],
            Self::PinDrivers(Some(name)) => {
                model.pin_drivers(&DriversQuestion::to(name), budget)?
            }
            Self::PinDrivers(None) => {
                let question = DriversQuestion {
                    method: SearchMethod::Greedy,
                    ..DriversQuestion::default()
                };
                model.pin_drivers(&question, budget)?
            }
            Self::ExplainDrivers(name) => {
                let answer = model.drivers(&DriversQuestion::to(name), budget)?;
                return Ok(answer.explanation(name).into());
            }
            Self::Fates(start) => return fates_page(model, start.as_deref(), budget),
            Self::ScreenKnockOuts(name) => return screen_page(model, name, budget),
            Self::ShowInfluence => {
                let answer = model.rank(&RankQuestion::default(), budget)?;
                return Ok(answer.entropy_page().into());
            }
        };
        Ok(choose_among(changes))
    }
}

/// Leaves out the alternatives that change nothing. If the best is one, there is nothing to do.
fn choose_among(changes: Vec<PinChange>) -> Outcome {
    if changes[0].edits.is_empty() {
        return Outcome::Message("The pins in force do this already.".to_owned());
    }
    let mut choices = Vec::new();
    for PinChange {
        title,
        edits,
        message,
    } in changes
    {
        if !edits.is_empty() {
            choices.push(Choice {
                title,
                edits,
                message,
            });
        }
    }
    Outcome::Edits(choices)
}
