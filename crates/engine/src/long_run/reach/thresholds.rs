//! Where each cheap method of finding a path gives way to a dearer one.

use crate::budget::WORK_PER_SECOND;

/// These change how long an answer takes and which path it shows, never what is true. Tests shrink
/// them to force each fallback.
#[derive(Clone, Copy, Debug)]
pub(super) struct ReachThresholds {
    /// The states that are listed in search of a shortest path, before anything else is tried.
    pub listed_states: usize,
    /// The walks before diagrams are built. Each later turn of the walks has as many.
    pub walks: usize,
    /// The work in each turn of the diagrams.
    pub diagram_work: usize,
    /// The states that are listed once the diagrams have grown too large, and under the synchronous
    /// update before the solver takes over.
    pub most_listed_states: usize,
    /// Up to this many states of a start are followed one by one under the synchronous update.
    pub synchronous_starts: usize,
    /// The attractors that are first listed in order to pick out the reachable ones.
    pub listed_attractors: usize,
    /// The work for that.
    pub listing_work: u64,
}

impl Default for ReachThresholds {
    fn default() -> Self {
        Self {
            listed_states: 1024,
            walks: 32,
            diagram_work: 20_000,
            most_listed_states: 1 << 20,
            synchronous_starts: 1024,
            listed_attractors: 2048,
            listing_work: 2 * WORK_PER_SECOND,
        }
    }
}
