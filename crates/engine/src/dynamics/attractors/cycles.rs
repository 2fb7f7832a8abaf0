//! The cycles that are known so far, which each way of finding them adds to.

use rustc_hash::FxHashMap;

use crate::budget::{Budget, Interrupted};
use crate::network::{Network, State};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attractor {
    /// In the order of the update, from the least state.
    pub states: Vec<State>,
    /// How many of the starts end here.
    pub basin: u64,
}

/// Why the search for cycles ended before it had proven that none is missing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EarlyEnd {
    Interrupted,
    /// There are more cycles than were asked for.
    Limit,
    /// A cycle, or the way into one, is too long to hold in memory.
    TooLong,
}

impl From<Interrupted> for EarlyEnd {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

pub struct Cycles<'a> {
    pub network: &'a Network,
    pub budget: &'a Budget,
    /// In the order in which they were found. Each starts at the state by which it was found.
    pub found: Vec<Attractor>,
    /// The most states that all cycles together may have.
    pub max_states: usize,
    /// The number of cycles that was asked for.
    limit: usize,
    /// For each state of a known cycle, the cycle's place in `found`.
    places: FxHashMap<State, usize>,
}

impl<'a> Cycles<'a> {
    pub fn new(network: &'a Network, limit: usize, max_states: usize, budget: &'a Budget) -> Self {
        Self {
            network,
            budget,
            found: Vec::new(),
            max_states,
            limit,
            places: FxHashMap::default(),
        }
    }

    /// The place in `found` of the cycle that `state` lies on. The cycle is added if it is new.
    pub fn record(&mut self, mut state: State) -> Result<usize, EarlyEnd> {
        if let Some(&place) = self.places.get(&state) {
            return Ok(place);
        }
        let mut states = Vec::new();
        while states.first() != Some(&state) {
            self.budget.spend(self.network.len() as u64)?;
            if self.places.len() + states.len() >= self.max_states {
                return Err(EarlyEnd::TooLong);
            }
            let next = self.network.step(&state);
            states.push(state);
            state = next;
        }
        let place = self.found.len();
        for state in &states {
            self.places.insert(state.clone(), place);
        }
        self.found.push(Attractor { states, basin: 0 });
        Ok(place)
    }

    /// Fails once it is proven that there are more cycles than were asked for.
    pub fn check_limit(&self) -> Result<(), EarlyEnd> {
        if self.found.len() > self.limit {
            return Err(EarlyEnd::Limit);
        }
        Ok(())
    }
}
