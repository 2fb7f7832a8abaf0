//! Claims about what a start can reach.

use super::check::{Check, Claim};
use super::verdict::Verdict;
use crate::budget::Budget;
use crate::long_run::{Destination, Stopped, find_path};
use crate::network::{Network, Rule};

/// Judges a `Reachable` or `Unreachable` claim, whose expression is `expression`.
pub(super) fn judge_path(
    network: &Network,
    check: &Check,
    expression: &Rule,
    budget: &Budget,
) -> Result<Verdict, Stopped> {
    let destination = Destination::Expression(expression.clone());
    let start = check.possible_starts();
    let path = find_path(
        network,
        &check.when,
        &start,
        &destination,
        check.update,
        budget,
    )?;
    Ok(match (path, &check.claim) {
        (Some(path), Claim::Unreachable(_)) => Verdict::Reached(path),
        (None, Claim::Reachable(_)) => Verdict::NotReached,
        _ => Verdict::Holds,
    })
}
