//! Where each cheap method gives way to a dearer one.

use crate::budget::{Budget, WORK_PER_SECOND};

/// The work after which a search ends if the user set no deadline.
const DEFAULT_WORK_LIMIT: u64 = 45 * WORK_PER_SECOND;

/// These change how long an answer takes, never what is true. Tests shrink them to force each
/// fallback.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    /// Eliminating a node may grow a rule's diagram to this size.
    pub rule_vertices: usize,
    /// The most candidates to go through, not counting fixed points.
    pub candidates: usize,
    /// The length of the longest walk before an exact search takes over.
    pub sweeps: usize,
    /// Past this many states, diagrams take over from the explicit search.
    pub listed_states: usize,
    /// The work for the exact search from one state.
    pub work_per_search: u64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            rule_vertices: 150,
            candidates: 10_000,
            sweeps: 256,
            listed_states: 1 << 13,
            work_per_search: WORK_PER_SECOND / 2,
        }
    }
}

impl Thresholds {
    /// For a second try at a network on which these thresholds gave up.
    pub fn thorough(self) -> Self {
        Self {
            rule_vertices: 16 * self.rule_vertices,
            candidates: usize::MAX,
            sweeps: 32 * self.sweeps,
            work_per_search: u64::MAX,
            ..self
        }
    }

    pub fn for_one_search(self, budget: &Budget) -> Budget {
        budget.with_work_limit(self.work_per_search)
    }
}

/// A budget that is sure to end: by the user's deadline if there is one, or else by a work limit.
pub(super) fn with_default_work_limit(budget: &Budget) -> Budget {
    match budget.remaining() {
        Some(_) => budget.clone(),
        None => budget.with_work_limit(DEFAULT_WORK_LIMIT),
    }
}
