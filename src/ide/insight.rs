//! What background analyses add to a model: hints, lenses, parts of hovers, and diagnostics.

use std::sync::Arc;

use super::actions::Task;
use super::{calibration, dynamics, influence};
use crate::budget::Budget;
use crate::network::NodeId;
use crate::project::Project;
use crate::text::Diagnostic;

/// One background analysis of a project without errors. When its budget ends it says "unknown" or "best found".
pub type Producer = fn(&Arc<Project>, &Budget) -> Insight;

/// These run after every edit.
pub const QUICK: &[Producer] = &[influence::entropy];
/// These run once typing pauses.
pub const SLOW: &[Producer] = &[dynamics::fixed_points, influence::drivers, calibration::fit];

#[derive(Default)]
pub struct Insight {
    pub diagnostics: Vec<Diagnostic>,
    pub hints: Vec<Hint>,
    pub lenses: Vec<Lens>,
    /// A Markdown section for the hover on a node. It may compute a little, within the budget it is given.
    pub hover: Option<HoverSection>,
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
