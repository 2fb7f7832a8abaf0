//! The asynchronous attractors that a start can reach.
//!
//! The usual way is to list the attractors in the closure of the start and to ask for a path to
//! each. Where the closure has too many, they are sought in the set of all reachable states.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::Update;
use super::asynchronous::find_route;
use super::destination::Destination;
use super::question::{Reduced, random_state_in, start_space};
use super::thresholds::ReachThresholds;
use crate::budget::Budget;
use crate::completeness::Completeness;
use crate::long_run::attractor::Attractor;
use crate::long_run::by_diagrams::find_all_within;
use crate::long_run::closure::{closure, closure_of_space, space_contains};
use crate::long_run::descend::descend;
use crate::long_run::found::Found;
use crate::long_run::list::{AttractorOptions, Attractors, attractors, finish, most_that_fit};
use crate::long_run::saturation::Saturation;
use crate::long_run::state_count::StateCounts;
use crate::long_run::state_sets::{Direction, StateSets};
use crate::long_run::stopped::{Stopped, spend};
use crate::long_run::subnetwork::Subnetwork;
use crate::long_run::thresholds::with_default_work_limit;
use crate::long_run::walk::{Walk, WalkEnd, WalkStyle};
use crate::network::{Network, PartialState, Pins, State, Subspace, Target};

/// The length of a walk that looks for a fixed point.
const WALK_SWEEPS: usize = 64;
/// Each new try may list this many times the attractors, with this many times the work.
const GROWTH: usize = 8;

/// The attractors of the asynchronous update that some state of `start` can reach.
pub fn reachable_attractors(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    options: &AttractorOptions,
    budget: &Budget,
) -> Attractors {
    let thresholds = ReachThresholds::default();
    reachable_attractors_with(network, pins, start, options, thresholds, budget)
}

pub(super) fn reachable_attractors_with(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    options: &AttractorOptions,
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Attractors {
    let start = start_space(network, pins, start);
    let pinned = network.pinned(pins);
    let inside = Subnetwork::within(&pinned, closure_of_space(&pinned, start.clone()));
    let search = Search {
        network: &inside.network,
        start: inside.project(&start),
        // One more than the limit proves that the limit cuts the list.
        wanted: options.limit.min(most_that_fit(network)) + 1,
        thresholds,
    };
    let mut found = Found::new(search.wanted);
    found.add_from(&inside, search.run(&with_default_work_limit(budget)));
    finish(network, found, options, &with_default_work_limit(budget))
}

/// Whether some state of `start` can reach `attractor`, which must be one of the pinned network.
pub fn reaches_attractor(
    network: &Network,
    pins: &Pins,
    start: &Subspace,
    attractor: &Attractor,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let thresholds = ReachThresholds::default();
    let budget = &with_default_work_limit(budget);
    let start = start_space(network, pins, start);
    let network = &network.pinned(pins);
    let space = closure(network, &attractor.state);
    let is_alone = attractor.is_fixed_point() || {
        let inside = Subnetwork::within(network, space.clone());
        let budget = budget.with_work_limit(thresholds.listing_work);
        list(&inside.network, 1, &budget).completeness.is_complete()
    };
    let entrance = entrance(attractor, space, is_alone);
    reaches_space(network, &start, &entrance, thresholds, budget)
}

/// A space that is reached if and only if the attractor is. That is all of its closure if no other
/// attractor lies there, which is far easier to hit than one state.
fn entrance(attractor: &Attractor, closure: PartialState, is_alone: bool) -> PartialState {
    if is_alone {
        return closure;
    }
    attractor.state.iter().copied().map(Some).collect()
}

fn reaches_space(
    network: &Network,
    start: &[Option<bool>],
    space: &[Option<bool>],
    thresholds: ReachThresholds,
    budget: &Budget,
) -> Result<bool, Stopped> {
    let mut target = Target::new();
    for node in network.nodes() {
        if let Some(value) = space[node.index()] {
            target.insert(node, value);
        }
    }
    let destination = Destination::Values(target);
    if destination.is_met_within(start) {
        return Ok(true);
    }
    match Reduced::new(network, start, &destination, Update::Asynchronous, budget)? {
        Some(reduced) => Ok(find_route(&reduced.question(), thresholds, budget)?.is_some()),
        None => Ok(false),
    }
}

fn list(network: &Network, limit: usize, budget: &Budget) -> Attractors {
    let options = AttractorOptions {
        limit,
        state_counts: StateCounts::Skip,
    };
    attractors(network, &Pins::new(), &options, budget)
}

/// The network is the closure of the start.
struct Search<'a> {
    network: &'a Network,
    start: PartialState,
    wanted: usize,
    thresholds: ReachThresholds,
}

impl Search<'_> {
    /// Tries both methods with more and more work, and keeps the longest list if neither finishes.
    fn run(&self, budget: &Budget) -> Found {
        let mut best = Found::new(self.wanted);
        let mut limit = self.thresholds.listed_attractors;
        let mut work = self.thresholds.listing_work;
        if !self.start.iter().any(Option::is_some) {
            // Every attractor is reachable, so there is no use in listing more than are wanted.
            limit = self.wanted;
        }
        loop {
            let mut can_grow = false;
            for method in [Method::FilterList, Method::SearchReachableSet] {
                let mut found = Found::new(self.wanted);
                let share = budget.with_work_limit(work);
                let outcome = match method {
                    Method::FilterList => self.filter_list(limit, &mut found, &share),
                    Method::SearchReachableSet => self.search_reachable_set(&mut found, &share),
                };
                let Err(stopped) = outcome else {
                    return found;
                };
                can_grow |= stopped != Stopped::Size;
                if found.attractors.len() > best.attractors.len() {
                    best = found;
                }
                if let Err(stopped) = spend(budget, 0) {
                    best.note(stopped);
                    return best;
                }
            }
            if !can_grow || work == u64::MAX {
                best.note(Stopped::Size);
                return best;
            }
            limit = limit.saturating_mul(GROWTH);
            work = work.saturating_mul(GROWTH as u64);
        }
    }

    /// Succeeds if `found` is full, or has every reachable attractor.
    fn filter_list(&self, limit: usize, found: &mut Found, budget: &Budget) -> Result<(), Stopped> {
        // Half of the work is kept for the paths, so that a list that is cut short is still of use.
        let listing_work = budget.work_left().unwrap_or(u64::MAX) / 2;
        let listed = list(self.network, limit, &budget.with_work_limit(listing_work));
        let is_complete = listed.completeness.is_complete();
        if is_complete && listed.attractors.len() == 1 {
            found.attractors = listed.attractors;
            return Ok(());
        }
        let walk_ends = self.fixed_points_at_ends_of_walks(listed.attractors.len(), budget)?;
        let mut doubtful = Vec::new();
        for attractor in &listed.attractors {
            if walk_ends.contains(&attractor.state) || space_contains(&self.start, &attractor.state)
            {
                found.attractors.push(attractor.clone());
            } else {
                doubtful.push(attractor);
            }
        }
        found.attractors.truncate(self.wanted);
        for attractor in doubtful {
            if found.is_full() {
                break;
            }
            let space = closure(self.network, &attractor.state);
            spend(budget, self.network.len() + listed.attractors.len() / 4)?;
            let all = listed.attractors.iter();
            let sharing = all.filter(|it| space_contains(&space, &it.state)).count();
            let entrance = entrance(attractor, space, is_complete && sharing == 1);
            if reaches_space(
                self.network,
                &self.start,
                &entrance,
                self.thresholds,
                budget,
            )? {
                found.attractors.push(attractor.clone());
            }
        }
        match listed.completeness {
            _ if found.is_full() => Ok(()),
            Completeness::Complete => Ok(()),
            Completeness::Limit | Completeness::Work => Err(Stopped::Work),
            Completeness::Size => Err(Stopped::Size),
            Completeness::Time => Err(Stopped::Time),
        }
    }

    /// One walk shows a fixed point to be reachable at far less cost than a search for it.
    fn fixed_points_at_ends_of_walks(
        &self,
        attractor_count: usize,
        budget: &Budget,
    ) -> Result<FxHashSet<State>, Stopped> {
        let mut ends = FxHashSet::default();
        let mut rng = Rng::with_seed(0);
        let mut walk = Walk::new(self.network, Vec::new(), WalkStyle::OneWay, 0);
        let mut walks_in_vain = 0;
        while walks_in_vain < self.thresholds.walks && ends.len() < attractor_count {
            walk.state = random_state_in(&self.start, &mut rng);
            let end = walk.run(WALK_SWEEPS, budget, |_, _| false)?;
            if end == WalkEnd::FixedPoint && ends.insert(walk.state.clone()) {
                walks_in_vain = 0;
            } else {
                walks_in_vain += 1;
            }
        }
        Ok(ends)
    }

    /// Finds an attractor among the reachable states, sets aside all that can reach it, and
    /// repeats.
    fn search_reachable_set(&self, found: &mut Found, budget: &Budget) -> Result<(), Stopped> {
        let sets = StateSets::new(self.network, budget)?;
        let start = sets.of_space(&self.start);
        let reachable = Saturation::new(&sets, start, Direction::Forwards).finish()?;
        find_all_within(&sets, reachable, found, |state| {
            descend(self.network, &state, budget)
        })
    }
}

#[derive(Clone, Copy)]
enum Method {
    FilterList,
    SearchReachableSet,
}
