//! What an action is, and what can come of it. Every feature uses these; `actions` lists the
//! features.

use std::path::PathBuf;

use bnet_api::convert::Companion;
use bnet_api::{Error, Problem};
use bnet_engine::network::NodeId;
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Edit};
use serde::{Deserialize, Serialize};

use super::earlier::Earlier;
use super::errors::first_error;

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

/// Work to run on the document that it was offered for. It travels to the client and back, so it
/// holds names, not ids.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    Calibration(CalibrationTask),
    Influence(InfluenceTask),
    Dynamics(DynamicsTask),
    Exchange(ExchangeTask),
    Simplify { node: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DynamicsTask {
    ShowAttractors,
    RecordFixedPoints,
    ShowPhenotypes,
    RecordPhenotypes,
    /// `None` is the last commit, or the saved file if there is no commit.
    CompareBehaviour(Option<Earlier>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExchangeTask {
    /// Gates become rules either way. The other nodes get the default rule, or are left to
    /// calibrate.
    StartModel {
        with_default_rules: bool,
    },
    /// To the format of this name.
    Export(String),
    Report,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InfluenceTask {
    Pin(String, bool),
    Unpin(String),
    UnpinAll,
    PinMostInfluential,
    /// For the `fixed` line of this name, or else by the greedy search with no target.
    PinDrivers(Option<String>),
    ExplainDrivers(String),
    ShowInfluence,
    /// From the `initial` line of this name, or else from the default start.
    Fates(Option<String>),
    ScreenKnockOuts(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CalibrationTask {
    Node(String),
    Uncalibrated,
    All,
    Repair,
    ShowFit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Alternatives, best first. A client that can ask lets the user pick; any other gets the
    /// first.
    Edits(Vec<Choice>),
    /// One or two sentences, when there is nothing to change.
    Message(String),
    /// Why the task could not be done.
    Refusal(String),
    /// Something longer to read, in Markdown. A client that cannot show pages gets the title as a
    /// message.
    Page {
        title: String,
        markdown: String,
        buttons: Vec<Button>,
        pictures: Vec<Picture>,
    },
    NewFile {
        file: NewFile,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    /// Its entry in the list of alternatives.
    pub title: String,
    pub edits: Vec<Edit>,
    /// What to tell the user once it is applied.
    pub message: Option<String>,
}

/// A file to write beside the document.
#[derive(Clone, Debug, PartialEq)]
pub struct NewFile {
    pub path: PathBuf,
    pub text: String,
    pub companion: Option<Companion>,
    pub purpose: Purpose,
    /// A sentence for each thing that the file does not carry.
    pub losses: Vec<String>,
}

/// It decides what becomes of an existing file of the same name, and how the new one is shown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Model,
    Export,
    Report,
}

/// A button on a page. It works only on the text that the page was made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Button {
    pub title: String,
    pub task: Task,
    /// Without a row, it stands under the title.
    pub row: Option<RowOfPage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct RowOfPage {
    /// Counted from 0 among the tables of the page.
    pub table: usize,
    /// Counted from 0, below the header.
    pub row: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub title: String,
    pub svg: String,
}

impl From<Error> for Outcome {
    fn from(error: Error) -> Self {
        if let Problem::Invalid(files) = &error.problem
            && let Some(refusal) =
                first_error(files.iter().map(|file| (&file.source, &*file.diagnostics)))
        {
            return Outcome::Refusal(refusal);
        }
        Outcome::Refusal(error.message())
    }
}
