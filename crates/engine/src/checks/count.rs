//! Claims about the number of attractors.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::check::Check;
use super::cycles::{as_attractor, cycle_from, numbered_state};
use super::verdict::Verdict;
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::dynamics;
use crate::long_run::{
    Attractor, AttractorOptions, Destination, StateCounts, Stopped, Subnetwork, Update,
    closure_of_space, count_attractors, find_path, reachable_attractors,
};
use crate::network::{Network, Pins, Subspace};

/// The work for the true number, before a claim that is too small is refuted without it.
const FIRST_COUNT_WORK: u64 = WORK_PER_SECOND / 2;
/// A list goes this far past the expected number, so that a wrong claim usually gets the true one.
const EXTRA_LISTED: usize = 4096;
/// The random runs that find most synchronous cycles before the solver looks for the rest.
const SAMPLED_RUNS: u64 = 256;
/// A start with up to this many open nodes is run from each of its states.
const MAX_OPEN_NODES_TO_RUN: usize = 10;

/// The number of attractors if it is complete, and otherwise a lower bound.
struct Count {
    at_least: BigUint,
    completeness: Completeness,
}

impl Count {
    fn exactly(count: impl Into<BigUint>) -> Self {
        Self {
            at_least: count.into(),
            completeness: Completeness::Complete,
        }
    }
}

pub(super) fn judge_attractor_count(
    network: &Network,
    check: &Check,
    expected: &BigUint,
    budget: &Budget,
) -> Result<Verdict, Stopped> {
    let start = check.possible_starts();
    let pinned = network.pinned(&check.when);
    let trap_space = closure_of_space(&pinned, pinned.partial_state(&start));
    let open = Subnetwork::within(&pinned, trap_space);
    let start = Subspace::of(&open.project(&pinned.partial_state(&start)));
    let network = &open.network;

    // Each combination of the free inputs has an attractor of its own.
    let inputs = network.nodes().filter(|&node| network.is_input(node));
    let combinations = BigUint::from(1u8) << inputs.count();
    let question = Question {
        network,
        start,
        update: check.update,
        expected: usize::try_from(expected).unwrap_or(usize::MAX),
    };
    let briefly = budget.with_work_limit(FIRST_COUNT_WORK);
    let mut count = question.count(&briefly);
    if !count.completeness.is_complete() {
        count.at_least = count.at_least.max(combinations);
        if count.at_least <= *expected {
            count = question.count(budget);
        }
    }
    if count.at_least > *expected || count.completeness.is_complete() {
        if count.at_least == *expected {
            return Ok(Verdict::Holds);
        }
        return Ok(Verdict::WrongCount {
            count: count.at_least,
            completeness: count.completeness,
        });
    }
    Err(Stopped::by_cut(count.completeness, budget))
}

struct Question<'a> {
    network: &'a Network,
    /// It is empty if every state is a possible start.
    start: Subspace,
    update: Update,
    expected: usize,
}

impl Question<'_> {
    fn count(&self, budget: &Budget) -> Count {
        let limit = self
            .expected
            .saturating_add(EXTRA_LISTED)
            .min(usize::MAX / 2);
        if self.update == Update::Synchronous {
            let mut found = Vec::new();
            let outcome = cycles_reached(self.network, &self.start, limit, &mut found, budget);
            return Count {
                at_least: found.len().into(),
                completeness: outcome.unwrap_or_else(Stopped::completeness),
            };
        }
        if self.start.is_empty() {
            // Part of the work is kept for a list, which can refute the claim if counting fails.
            let work = budget.work_left().map_or(u64::MAX, |left| left / 4 * 3);
            let counting = budget.with_work_limit(work);
            if let Ok(count) = count_attractors(self.network, &Pins::new(), &counting) {
                return Count::exactly(count);
            }
        }
        let options = AttractorOptions {
            limit,
            state_counts: StateCounts::Skip,
        };
        let listed =
            reachable_attractors(self.network, &Pins::new(), &self.start, &options, budget);
        Count {
            at_least: listed.attractors.len().into(),
            completeness: listed.completeness,
        }
    }
}

/// Adds the synchronous cycles that `start` reaches to `found`, and says whether those are all.
pub(super) fn cycles_reached(
    network: &Network,
    start: &Subspace,
    limit: usize,
    found: &mut Vec<Attractor>,
    budget: &Budget,
) -> Result<Completeness, Stopped> {
    let open_nodes = network.len() - start.len();
    if open_nodes <= MAX_OPEN_NODES_TO_RUN {
        let start = network.partial_state(start);
        let mut least_states = BTreeSet::new();
        for number in 0..1 << open_nodes {
            let cycle = cycle_from(network, &numbered_state(&start, number), budget)?;
            if least_states.insert(cycle.iter().min().cloned()) {
                found.push(as_attractor(&cycle));
            }
        }
        return Ok(Completeness::Complete);
    }
    let options = dynamics::AttractorOptions {
        limit,
        samples: SAMPLED_RUNS,
        seed: 0,
    };
    let no_pins = Pins::new();
    let listed = dynamics::attractors(network, &no_pins, options, budget);
    for cycle in &listed.found {
        let state = network.nodes().zip(cycle.states[0].iter().copied());
        let end = Destination::Values(state.collect());
        if start.is_empty()
            || find_path(network, &no_pins, start, &end, Update::Synchronous, budget)?.is_some()
        {
            found.push(as_attractor(&cycle.states));
        }
    }
    Ok(listed.completeness)
}
