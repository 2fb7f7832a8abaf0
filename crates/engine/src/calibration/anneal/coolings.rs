//! Cools again and again, and keeps the best fit that meets the constraints.

use crate::budget::Budget;
use crate::calibration::problem::{Fit, Problem};

/// The moves between two checks of the budget, and in a time course between two alignments of the
/// runs with the time points.
pub const MOVES_PER_BATCH: usize = 256;
/// Each cooling is twice as long as the one before, up to this many times the first, so that a
/// budget of any size sees some through.
const LONGEST_COOLING: usize = 128;

/// `cool` makes one cooling of so many batches. The fit with the lowest `objective` wins.
pub fn best_of_coolings<Objective: PartialOrd>(
    problem: &Problem,
    coolings: usize,
    first_moves: usize,
    objective: impl Fn(&Fit) -> Objective,
    mut cool: impl FnMut(usize) -> Option<Fit>,
    budget: &Budget,
) -> Option<Fit> {
    let mut best: Option<Fit> = None;
    let mut moves = first_moves;
    for _ in 0..coolings {
        if let Some(fit) = cool(moves.div_ceil(MOVES_PER_BATCH))
            && best
                .as_ref()
                .is_none_or(|best| objective(&fit) < objective(best))
            && problem.allows(&fit.network, budget) == Ok(true)
        {
            budget.report(|| format!("best so far: {} mismatches", fit.cost.mismatches()));
            best = Some(fit);
        }
        if budget.check().is_err() {
            break;
        }
        moves = (2 * moves).min(LONGEST_COOLING * first_moves);
    }
    best
}
