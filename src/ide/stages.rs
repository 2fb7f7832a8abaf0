//! The analyses that run in the background after an edit.

use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_model::project::Project;

use super::insight::Insight;
use super::{calibration, checks, dynamics, influence, phenotypes};

/// One background analysis of a project. When its budget ends it says "unknown" or "best found".
pub type Producer = fn(&Arc<Project>, &Budget) -> Insight;

pub struct Stage {
    pub producer: Producer,
    /// Whether it runs after every edit, rather than once typing pauses.
    pub is_quick: bool,
    /// Checks are judged as long as the rules are sound; every other stage needs a project without
    /// errors.
    pub judges_checks: bool,
}

/// The quick stages run in this order, and then the others do. It is also the order of the
/// sections of a hover.
pub const STAGES: [Stage; 9] = [
    Stage {
        producer: checks::quick,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: influence::probabilities,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: influence::entropy,
        is_quick: true,
        judges_checks: false,
    },
    Stage {
        producer: checks::slow,
        is_quick: true,
        judges_checks: true,
    },
    Stage {
        producer: dynamics::long_run,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: influence::fates,
        is_quick: false,
        judges_checks: false,
    },
    Stage {
        producer: phenotypes::lenses,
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
