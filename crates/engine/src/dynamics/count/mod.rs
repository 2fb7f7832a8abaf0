//! The exact number of fixed points, found without listing them.
//!
//! Splitting into independent parts is quick on published models, which are sparse however many fixed points they
//! have. It blows up on tangled networks, but those tend to have few fixed points, so a listing takes turns with it.

pub(super) mod counter;
mod order;
mod residuals;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use self::counter::Counter;
use super::fixed_points::{encode, fixed_points};
use super::search::Progress;
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, Pins, Subspace};

const MAX_BYTES: usize = 256 << 20;
/// Up to this many fixed points, listing them beats counting once for each node.
const FEW: u32 = 1 << 14;

/// The number of states that [`fixed_points`] lists.
pub fn count_fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
) -> Result<BigUint, Interrupted> {
    let mut counter = Counter::new(network, pins, matching, MAX_BYTES, budget)?;
    let mut listing = None;
    let mut listed = 0u64;
    loop {
        budget.check()?;
        if let Some(count) = counter.advance() {
            return Ok(count);
        }
        budget.report(|| format!("counting; {listed} listed meanwhile"));
        let search = listing.get_or_insert_with(|| encode(network, pins, matching).0);
        // Each state listed makes it likelier that there are too many to list.
        while search.work() + 1024 * listed < counter.work() {
            budget.check()?;
            match search.advance() {
                Progress::Exhausted => return Ok(listed.into()),
                Progress::Paused => {}
                Progress::Solution => {
                    listed += 1;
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
    if *total > FEW.into() {
        let count = |index| {
            budget.report(|| {
                format!(
                    "counting the fixed points with {} on",
                    network.name(NodeId::new(index))
                )
            });
            count_fixed_points(
                network,
                pins,
                &Subspace::from([(NodeId::new(index), true)]),
                budget,
            )
        };
        return (0..network.len()).into_par_iter().map(count).collect();
    }
    let mut counts = vec![0u32; network.len()];
    for state in fixed_points(network, pins, &Subspace::new(), budget) {
        counts
            .iter_mut()
            .zip(state?)
            .for_each(|(count, on)| *count += u32::from(on));
    }
    Ok(counts.into_iter().map(BigUint::from).collect())
}

/// `part / whole`, for numbers that may be too large for a float.
pub fn share(part: &BigUint, whole: &BigUint) -> f64 {
    let excess = whole.bits().saturating_sub(1000);
    let [part, whole] =
        [part, whole].map(|number| (number >> excess).to_f64().unwrap_or(f64::INFINITY));
    part / whole
}

/// `part / whole` for people. It reads `0%` or `100%` only when that is exact.
pub fn percentage(part: &BigUint, whole: &BigUint) -> String {
    match 100.0 * share(part, whole) {
        _ if part.bits() == 0 => "0%".to_owned(),
        _ if part == whole => "100%".to_owned(),
        ..0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 => ">99.9%".to_owned(),
        percent => format!("{percent:.1}%"),
    }
}
