//! The list of all attractors.

use super::attractor::Attractor;
use super::found::Found;
use super::search::{Search, inputs};
use super::state_count::{StateCounter, StateCounts};
use super::stopped::Stopped;
use super::thresholds::{Thresholds, with_default_work_limit};
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::network::{Network, Pins};

/// The most memory that a list of attractors takes. The search holds a few copies.
const MAX_LIST_BYTES: usize = 96 << 20;
/// What an attractor takes besides two bytes for each node.
const BYTES_PER_ATTRACTOR: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AttractorOptions {
    /// The most attractors to list.
    pub limit: usize,
    pub state_counts: StateCounts,
}

impl Default for AttractorOptions {
    fn default() -> Self {
        Self {
            limit: usize::MAX,
            state_counts: StateCounts::WhereCheap,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attractors {
    /// Proven and distinct. They are sorted by the values of the free inputs, and within each such
    /// group the fixed points come first.
    pub attractors: Vec<Attractor>,
    /// Complete if it is proven that there are no others, and `Limit` if it is proven that there
    /// are. After any other cut there may be more.
    pub completeness: Completeness,
    /// Whether the states were counted wherever the options ask for it.
    pub state_counts: Completeness,
}

/// The attractors of the asynchronous update.
///
/// Published models take about a millisecond. The proof is slow where many negative cycles overlap,
/// or where a large attractor shares its trap space with another. If the budget has no deadline,
/// a work limit ends the search after about a minute.
pub fn attractors(
    network: &Network,
    pins: &Pins,
    options: &AttractorOptions,
    budget: &Budget,
) -> Attractors {
    attractors_with(network, pins, options, Thresholds::default(), budget)
}

pub(super) fn attractors_with(
    network: &Network,
    pins: &Pins,
    options: &AttractorOptions,
    thresholds: Thresholds,
    budget: &Budget,
) -> Attractors {
    let limited = with_default_work_limit(budget);
    // One more than the limit proves that the limit cuts the list.
    let wanted = options.limit.min(most_that_fit(network)) + 1;
    let search = |thresholds| {
        let search = Search {
            thresholds,
            budget: &limited,
        };
        let found = search.run(network, pins, wanted);
        // Counting has a work limit of its own, so that a search that used up its work has counts.
        finish(network, found, options, &with_default_work_limit(budget))
    };
    // The first pass skips whatever is hard, so that there is something to show if time runs out.
    let quick = search(thresholds);
    if quick.completeness != Completeness::Work || limited.check().is_err() {
        return quick;
    }
    budget.report(|| {
        format!(
            "{} attractors so far; looking for more",
            quick.attractors.len()
        )
    });
    let thorough = search(thresholds.thorough());
    if thorough.completeness.is_complete() || thorough.attractors.len() > quick.attractors.len() {
        return thorough;
    }
    Attractors {
        completeness: thorough.completeness,
        ..quick
    }
}

/// Cuts the list at the limit, sorts it, and counts states.
pub(super) fn finish(
    network: &Network,
    found: Found,
    options: &AttractorOptions,
    budget: &Budget,
) -> Attractors {
    let completeness = if !found.is_full() {
        found
            .stopped
            .map_or(Completeness::Complete, Stopped::completeness)
    } else if found.wanted > options.limit {
        Completeness::Limit
    } else {
        Completeness::Size
    };
    let mut attractors = found.attractors;
    attractors.truncate(found.wanted - 1);
    sort_by_inputs(network, &mut attractors);
    let mut counter = StateCounter::new(options.state_counts);
    let mut state_counts = Completeness::Complete;
    for attractor in &mut attractors {
        match counter.count(network, attractor, budget) {
            Ok(count) => attractor.state_count = count,
            Err(stopped) => state_counts = state_counts.and(stopped.completeness()),
        }
    }
    Attractors {
        attractors,
        completeness,
        state_counts,
    }
}

pub(super) fn most_that_fit(network: &Network) -> usize {
    MAX_LIST_BYTES / (BYTES_PER_ATTRACTOR + 2 * network.len())
}

fn sort_by_inputs(network: &Network, attractors: &mut [Attractor]) {
    let inputs = inputs(network);
    attractors.sort_by(|left, right| {
        let of_left = inputs.iter().map(|input| left.state[input.index()]);
        let of_right = inputs.iter().map(|input| right.state[input.index()]);
        of_left
            .cmp(of_right)
            .then_with(|| right.is_fixed_point().cmp(&left.is_fixed_point()))
            .then_with(|| left.steady.cmp(&right.steady))
            .then_with(|| left.state.cmp(&right.state))
    });
}
