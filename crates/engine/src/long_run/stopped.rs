//! Why a search ended without its answer.

use crate::budget::{Budget, Interrupted, StopReason};
use crate::completeness::Completeness;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    /// The user's time ran out, or the user cancelled.
    #[error("out of time")]
    Time,
    /// A limit on work was reached.
    #[error("the search needs too much work")]
    Work,
    /// A set of states is too large to hold in memory.
    #[error("a set of states is too large")]
    Size,
}

impl Stopped {
    /// Why `budget` has interrupted some work.
    pub fn by(budget: &Budget) -> Self {
        match budget.stop_reason() {
            Some(StopReason::Cancelled | StopReason::Timeout) => Self::Time,
            Some(StopReason::WorkLimit) | None => Self::Work,
        }
    }

    /// Why a list that was made under `budget` is cut short.
    pub fn by_cut(cut: Completeness, budget: &Budget) -> Self {
        match cut {
            Completeness::Limit | Completeness::Size => Self::Size,
            _ => Self::by(budget),
        }
    }

    pub fn completeness(self) -> Completeness {
        match self {
            Self::Time => Completeness::Time,
            Self::Work => Completeness::Work,
            Self::Size => Completeness::Size,
        }
    }
}

/// Counts work against the budget, and says why if the budget has ended.
pub(super) fn spend(budget: &Budget, units: usize) -> Result<(), Stopped> {
    budget
        .spend(units as u64)
        .map_err(|Interrupted| Stopped::by(budget))
}
