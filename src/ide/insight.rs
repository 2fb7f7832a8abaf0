//! What a background analysis adds to a model: hints, lenses, parts of hovers, and diagnostics.

use std::sync::Arc;

use bnet_api::influence::Probabilities;
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::text::Diagnostic;

use super::task::Task;

#[derive(Default)]
pub struct Insight {
    pub diagnostics: Vec<Diagnostic>,
    pub hints: Vec<Hint>,
    pub lenses: Vec<Lens>,
    /// A Markdown section for the hover on a node. It may compute a little, within the budget it is
    /// given.
    pub hover: Option<HoverSection>,
    /// The network view takes its colours from these, and so need not simulate at each move.
    pub probabilities: Option<Arc<Probabilities>>,
}

pub type HoverSection = Box<dyn Fn(NodeId, &Budget) -> Option<String> + Send + Sync>;

/// Text after the end of a line.
#[derive(Clone, Debug, PartialEq)]
pub struct Hint {
    pub line: usize,
    pub label: String,
}

/// Text above a line, which runs a task when clicked.
#[derive(Clone, Debug, PartialEq)]
pub struct Lens {
    pub line: usize,
    pub title: String,
    pub task: Task,
}
