//! The attractors that a search has proven so far.

use super::attractor::Attractor;
use super::stopped::Stopped;
use super::subnetwork::Subnetwork;

/// Distinct attractors. They are all that there are, unless it is full or the search was stopped.
pub(super) struct Found {
    pub attractors: Vec<Attractor>,
    /// The search ends once it has this many.
    pub wanted: usize,
    pub stopped: Option<Stopped>,
}

impl Found {
    pub fn new(wanted: usize) -> Self {
        Self {
            attractors: Vec::new(),
            wanted,
            stopped: None,
        }
    }

    /// How many more are wanted.
    pub fn room(&self) -> usize {
        self.wanted.saturating_sub(self.attractors.len())
    }

    pub fn is_full(&self) -> bool {
        self.room() == 0
    }

    /// Records that attractors may be missing. Running out of time is the reason that matters most,
    /// because the answer then depends on the machine.
    pub fn note(&mut self, stopped: Stopped) {
        if self.stopped.is_none() || stopped == Stopped::Time {
            self.stopped = Some(stopped);
        }
    }

    /// Adds what was found within a trap space.
    pub fn add_from(&mut self, space: &Subnetwork, inner: Found) {
        for attractor in inner.attractors {
            self.attractors.push(attractor.in_outer_network(space));
        }
        if let Some(stopped) = inner.stopped {
            self.note(stopped);
        }
    }
}
