//! The exact number of fixed points, found without listing them.
//!
//! Splitting into independent parts is quick on published models, which are sparse however many
//! fixed points they have. It blows up on tangled networks, but those tend to have few fixed
//! points, so a listing takes turns with it. The turns are measured in work, never in time.

pub(super) mod counter;
mod equations;
mod order;
mod residuals;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use rayon::prelude::*;

use self::counter::Counter;
use super::fixed_points::{FixedPointSearch, fixed_points};
use super::search::{HAND_OVER_CONFLICTS, Progress, STEPS_PER_UNIT_OF_WORK};
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::network::{Network, NodeId, Pins, Subspace};

/// The memory that the counter may take.
const MAX_BYTES: usize = 256 << 20;
/// Up to this many fixed points, listing them beats counting once for each node.
const MAX_LISTED_FOR_SHARES: u32 = 1 << 14;
/// Each state listed makes it likelier that there are too many to list, so it shortens the
/// listing's turn by this many steps.
const STEPS_PER_LISTED_STATE: u64 = 1024;

/// The number of states that [`fixed_points`] lists.
///
/// It spends the budget's work at roughly [`WORK_PER_SECOND`](crate::budget::WORK_PER_SECOND).
pub fn count_fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
) -> Result<BigUint, Interrupted> {
    count_in_turns(network, pins, matching, budget, &mut 0)
}

/// The exact number of fixed points if it is complete, and otherwise a lower bound.
pub(crate) struct PartialCount {
    pub count: BigUint,
    pub completeness: Completeness,
}

/// Like [`count_fixed_points`], but an interruption leaves the number listed until then.
pub(crate) fn count_until_interrupted(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
) -> PartialCount {
    let mut listed = 0;
    match count_in_turns(network, pins, matching, budget, &mut listed) {
        Ok(count) => PartialCount {
            count,
            completeness: Completeness::Complete,
        },
        Err(Interrupted) => PartialCount {
            count: listed.into(),
            completeness: budget.cause_of_cut(),
        },
    }
}

fn count_in_turns(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
    listed: &mut u64,
) -> Result<BigUint, Interrupted> {
    let mut counter = Counter::new(network, pins, matching, MAX_BYTES, budget)?;
    // Most counts end in their first turn, so the listing is set up only after that.
    let mut listing = None;
    loop {
        budget.check()?;
        let steps_before = counter.steps();
        let count = counter.advance();
        budget.count_work((counter.steps() - steps_before) / STEPS_PER_UNIT_OF_WORK);
        if let Some(count) = count {
            return Ok(count);
        }
        budget.report(|| format!("counting; {listed} listed meanwhile"));
        let FixedPointSearch { search, .. } = listing.get_or_insert_with(|| {
            FixedPointSearch::new(network, pins, matching, HAND_OVER_CONFLICTS)
        });
        while search.steps() + STEPS_PER_LISTED_STATE * *listed < counter.steps() {
            match search.advance(budget)? {
                Progress::Exhausted => return Ok(BigUint::from(*listed)),
                Progress::Paused => {}
                Progress::Solution => {
                    *listed += 1;
                    search.skip_solution();
                }
            }
        }
    }
}

/// For each node, the number of fixed points in which it is on. `total` is the number of all.
pub fn counts_by_node(
    network: &Network,
    pins: &Pins,
    total: &BigUint,
    budget: &Budget,
) -> Result<Vec<BigUint>, Interrupted> {
    if *total > MAX_LISTED_FOR_SHARES.into() {
        return count_for_each_node(network, pins, budget);
    }
    let mut counts = vec![0u32; network.len()];
    for state in fixed_points(network, pins, &Subspace::new(), budget) {
        for (count, is_on) in counts.iter_mut().zip(state?) {
            *count += u32::from(is_on);
        }
    }
    Ok(counts.into_iter().map(BigUint::from).collect())
}

fn count_for_each_node(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> Result<Vec<BigUint>, Interrupted> {
    let counts = (0..network.len())
        .into_par_iter()
        .map(|index| {
            let node = NodeId::new(index);
            budget.report(|| format!("counting the fixed points with {} on", network.name(node)));
            count_fixed_points(network, pins, &Subspace::from([(node, true)]), budget)
        })
        .collect();
    // Whether a thread notices that a work limit is used up depends on timing, but the sum of all
    // work does not. So the sum decides.
    if budget.work_left() == Some(0) {
        return Err(Interrupted);
    }
    counts
}

/// `part / whole`, for numbers that may be too large for a float.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    // A float holds numbers of up to 1024 bits, so both lose the bits that are too many.
    let excess_bits = whole.bits().saturating_sub(1000);
    let part = (part >> excess_bits).to_f64().unwrap_or(f64::INFINITY);
    let whole = (whole >> excess_bits).to_f64().unwrap_or(f64::INFINITY);
    part / whole
}

/// `part / whole` for people. It reads `0%` or `100%` only when that is exact.
pub fn percentage(part: &BigUint, whole: &BigUint) -> String {
    let percent = 100.0 * share(part, whole);
    if part.is_zero() {
        "0%".to_owned()
    } else if part == whole {
        "100%".to_owned()
    } else if percent < 0.1 {
        "<0.1%".to_owned()
    } else if percent > 99.9 {
        ">99.9%".to_owned()
    } else {
        format!("{percent:.1}%")
    }
}
