//! What background analyses add to a model: hints, lenses, parts of hovers, and diagnostics.

use std::sync::Arc;

use super::actions::Task;
use super::{calibration, checks, dynamics, influence};
use bnet_engine::budget::Budget;
use bnet_engine::network::NodeId;
use bnet_model::project::Project;
use bnet_model::text::Diagnostic;

/// One background analysis of a project. When its budget ends it says "unknown" or "best found".
pub type Producer = fn(&Arc<Project>, &Budget) -> Insight;

pub struct Stage {
    pub producer: Producer,
    /// Whether it runs after every edit, rather than once typing pauses.
    pub is_quick: bool,
    /// Checks are judged as long as the rules are sound; every other stage needs a project without errors.
    pub judges_checks: bool,
}

/// In the order in which they run.
pub const STAGES: [Stage; 6] = [
    Stage {
        producer: checks::searches,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: influence::entropy,
        is_quick: true,
        judges_checks: false,
    },
    Stage {
        producer: checks::counts,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: dynamics::fixed_points,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: influence::drivers,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: calibration::fit,
        is_quick: false,
        judges_checks: false,
    },
];

impl Stage {
    pub fn applies_to(&self, project: &Project) -> bool {
        if self.judges_checks {
            project.rules_are_sound
        } else {
            !project.has_errors()
        }
    }
}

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
