//! The fates at a time, at several times, or in the long run.

use super::batches::{Sampling, in_batches};
use super::process::Process;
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
    Regions::default().fates(process, outputs, horizon, sampling, budget)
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
    let start = process.start_of(&part);
    let timed = Timed::new(&part, &start, times);
    in_batches(sampling.for_part(&part), budget, |runs, random| {
        timed.run_batch(runs, random, budget)
    })
}

impl Regions {
    /// The same as [`fates`], but sooner after a call that differs only in pins, outputs or runs.
    pub fn fates(
        &self,
        process: &Process,
        outputs: &[NodeId],
        horizon: Horizon,
        sampling: Sampling,
        budget: &Budget,
    ) -> Result<Fates, Interrupted> {
        if let Horizon::At(time) = horizon {
            return Ok(time_course(process, outputs, &[time], sampling, budget)?.remove(0));
        }
        let part = process.part_for(outputs).without_forced_outputs();
        let settling = Settling {
            part: &part,
            tables: &Tables::new(&part.network, &part.rates),
            start: &process.start_of(&part),
            regions: self,
            budget,
        };
        let run_batch = |runs, random: &mut _| Ok(vec![settling.run_batch(runs, random)?]);
        Ok(in_batches(sampling.for_part(&part), budget, run_batch)?.remove(0))
    }
}
