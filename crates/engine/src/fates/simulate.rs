//! The fates at a time, at several times, or in the long run.

use super::batches::{Sampling, in_batches};
use super::process::{Part, Process};
use super::region::Regions;
use super::settle::Settling;
use super::tables::Tables;
use super::tally::Fates;
use super::timed::Timed;
use crate::budget::{Budget, Interrupted};
use crate::network::NodeId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Horizon {
    /// Runs go on until their fate is settled, and a cyclic attractor counts by the share of time.
    LongRun,
    At(f64),
}

/// A flip takes some 10 ns. Fails if the budget ends before the first batch of runs does.
///
/// The long run is slow where cyclic attractors differ from run to run, as with many inputs that
/// are left to chance, since each is proven. Runs that need too much work are given up as
/// unsettled.
pub fn fates(
    process: &Process,
    outputs: &[NodeId],
    horizon: Horizon,
    sampling: Sampling,
    budget: &Budget,
) -> Result<Fates, Interrupted> {
    let part = process.part_for(outputs);
    let start = process.start_of(&part);
    fates_of_part(
        &part,
        &start,
        horizon,
        sampling,
        &Regions::default(),
        budget,
    )
}

/// The fates of the same runs at each of some increasing times.
pub fn time_course(
    process: &Process,
    outputs: &[NodeId],
    times: &[f64],
    sampling: Sampling,
    budget: &Budget,
) -> Result<Vec<Fates>, Interrupted> {
    let part = process.part_for(outputs);
    fates_at_times(&part, &process.start_of(&part), times, sampling, budget)
}

/// `regions` may be shared by processes that differ only in their pins.
pub(super) fn fates_of_part(
    part: &Part,
    start: &[f64],
    horizon: Horizon,
    sampling: Sampling,
    regions: &Regions,
    budget: &Budget,
) -> Result<Fates, Interrupted> {
    if let Horizon::At(time) = horizon {
        return Ok(fates_at_times(part, start, &[time], sampling, budget)?.remove(0));
    }
    let settling = Settling {
        part,
        tables: &Tables::new(&part.network, &part.rates),
        start,
        regions,
        budget,
    };
    let run_batch = |runs, random: &mut _| Ok(vec![settling.run_batch(runs, random)?]);
    Ok(in_batches(sampling, budget, run_batch)?.remove(0))
}

fn fates_at_times(
    part: &Part,
    start: &[f64],
    times: &[f64],
    sampling: Sampling,
    budget: &Budget,
) -> Result<Vec<Fates>, Interrupted> {
    let timed = Timed::new(part, start, times);
    in_batches(sampling, budget, |runs, random| {
        timed.run_batch(runs, random, budget)
    })
}
