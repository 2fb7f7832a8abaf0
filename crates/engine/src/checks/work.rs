//! The work that one check may take.

use crate::budget::{Budget, WORK_PER_SECOND};

/// The work after which a check on attractors, paths or runs is given up, if the user set no
/// deadline.
const WORK_WITHOUT_DEADLINE: u64 = 20 * WORK_PER_SECOND;

pub(super) fn limited_without_deadline(budget: &Budget) -> Budget {
    match budget.remaining() {
        Some(_) => budget.clone(),
        None => budget.with_work_limit(WORK_WITHOUT_DEADLINE),
    }
}
