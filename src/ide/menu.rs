//! The actions that a user asks for by name, from a command palette or a command line.

use bnet_model::formats::exchange::Format;
use serde::{Deserialize, Serialize};

use super::earlier::Earlier;
use super::task::{CalibrationTask, Cursor, DynamicsTask, ExchangeTask, InfluenceTask, Task};

/// Clients send these names, which `docs/editors.md` lists.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NamedAction {
    Attractors,
    Phenotypes,
    RecordPhenotypes,
    Fates,
    Screen,
    Compare,
    CompareSaved,
    Calibrate,
    Repair,
    Export,
    Report,
}

/// The ways to do an action. If there are several, the user picks one.
pub struct Menu {
    pub title: &'static str,
    pub entries: Vec<Entry>,
    /// The name of the entry that the cursor means, which saves the user the choice.
    pub at_cursor: Option<String>,
}

pub struct Entry {
    /// What the user picks, or types after the name of the action.
    pub name: String,
    pub task: Task,
}

impl NamedAction {
    pub fn menu(self, cursor: &Cursor) -> Menu {
        match self {
            Self::Attractors => only(
                "Show stable states and cycles",
                Task::Dynamics(DynamicsTask::ShowAttractors),
            ),
            Self::Phenotypes => only(
                "Show phenotypes",
                Task::Dynamics(DynamicsTask::ShowPhenotypes),
            ),
            Self::RecordPhenotypes => only(
                "Record phenotypes",
                Task::Dynamics(DynamicsTask::RecordPhenotypes),
            ),
            Self::Fates => fates_menu(cursor),
            Self::Screen => screen_menu(cursor),
            Self::Compare => comparison(None),
            Self::CompareSaved => comparison(Some(Earlier::SavedFile)),
            Self::Calibrate => only(
                "Calibrate all",
                Task::Calibration(CalibrationTask::Uncalibrated),
            ),
            Self::Repair => only("Repair", Task::Calibration(CalibrationTask::Repair)),
            Self::Export => export_menu(),
            Self::Report => only("Write the report", Task::Exchange(ExchangeTask::Report)),
        }
    }
}

fn only(title: &'static str, task: Task) -> Menu {
    let name = String::new();
    Menu {
        title,
        entries: vec![Entry { name, task }],
        at_cursor: None,
    }
}

fn comparison(earlier: Option<Earlier>) -> Menu {
    only(
        "Compare behaviour",
        Task::Dynamics(DynamicsTask::CompareBehaviour(earlier)),
    )
}

fn fates_menu(cursor: &Cursor) -> Menu {
    let mut entries = vec![Entry {
        name: "the default start".to_owned(),
        task: Task::Influence(InfluenceTask::Fates(None)),
    }];
    for start in &cursor.project.starts {
        if let Some(name) = start.name.clone() {
            let task = Task::Influence(InfluenceTask::Fates(Some(name.clone())));
            entries.push(Entry { name, task });
        }
    }
    Menu {
        title: "Show fates",
        entries,
        at_cursor: None,
    }
}

/// Every node, with the outputs first.
fn screen_menu(cursor: &Cursor) -> Menu {
    let project = cursor.project;
    let outputs = project.outputs().nodes;
    let mut nodes: Vec<_> = project.network.nodes().collect();
    nodes.sort_by_key(|node| !outputs.contains(node));
    let mut entries = Vec::new();
    for node in nodes {
        let name = project.network.name(node).to_owned();
        let task = Task::Influence(InfluenceTask::ScreenKnockOuts(name.clone()));
        entries.push(Entry { name, task });
    }
    Menu {
        title: "Screen knock-outs",
        entries,
        at_cursor: cursor
            .node
            .map(|node| project.network.name(node).to_owned()),
    }
}

fn export_menu() -> Menu {
    let mut entries = Vec::new();
    for (_, format) in Format::NAMES {
        if format.writer().is_none() {
            continue;
        }
        let name = format.name().to_owned();
        let task = Task::Exchange(ExchangeTask::Export(name.clone()));
        entries.push(Entry { name, task });
    }
    Menu {
        title: "Export the model",
        entries,
        at_cursor: None,
    }
}
