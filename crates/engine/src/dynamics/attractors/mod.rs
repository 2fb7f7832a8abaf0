//! The cycles of the synchronous update, and the share of states that end in each.
//!
//! With `A, B` and `B, A`, there are two fixed points and the cycle `01`, `10`, whose basin is half of all states.
//! A small network is walked in full. A large one is sampled for its basins, and then searched by SAT for the cycles
//! that the samples missed.

mod exhaustive;
mod reduction;
mod sampling;
mod unrolling;

use rustc_hash::FxHashMap;

use self::reduction::Reduction;
use super::fixed_points;
use crate::budget::{Budget, Interrupted};
use crate::completeness::Completeness;
use crate::network::{Network, Pins, State, Subspace};

/// Networks with at most this many nodes in or upstream of a feedback loop are always walked in full.
const ALWAYS_EXACT: usize = 20;
/// Above this many, none is: the walk needs 8 bytes for each state.
const NEVER_EXACT: usize = 26;
/// The bytes that the states of all cycles may take.
const MAX_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug)]
pub struct AttractorOptions {
    pub limit: usize,
    /// Random starts for the basins of a large network. Asking for as many as it has states makes them exact.
    pub samples: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attractors {
    /// Largest basin first.
    pub found: Vec<Attractor>,
    pub starts: Starts,
    pub completeness: Completeness,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attractor {
    /// In the order of the update, from the least state.
    pub states: Vec<State>,
    /// How many of the starts end here.
    pub basin: u64,
}

/// The starts that basins are measured on. Pinned nodes start at their pins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starts {
    /// Every state. Each of the `count` starts stands for `2^ignored` that differ only in nodes that cannot matter.
    All {
        count: u64,
        ignored: usize,
    },
    Sampled {
        count: u64,
    },
}

impl Starts {
    pub fn count(self) -> u64 {
        let (Starts::All { count, .. } | Starts::Sampled { count }) = self;
        count
    }
}

impl From<Interrupted> for Completeness {
    fn from(_: Interrupted) -> Self {
        Completeness::Time
    }
}

/// Proving that no cycle is missing takes longer the longer the network's transients are.
pub fn attractors(
    network: &Network,
    pins: &Pins,
    options: AttractorOptions,
    budget: &Budget,
) -> Attractors {
    attractors_walking_up_to(ALWAYS_EXACT, network, pins, options, budget)
}

pub(super) fn attractors_walking_up_to(
    nodes: usize,
    network: &Network,
    pins: &Pins,
    options: AttractorOptions,
    budget: &Budget,
) -> Attractors {
    let reduction = Reduction::new(
        network,
        network
            .nodes()
            .map(|node| pins.get(&node).copied())
            .collect(),
    );
    let core = &reduction.core;
    let max_states = MAX_BYTES / (network.len() + 2 * core.len() + 128);
    let mut cycles = Cycles {
        core,
        found: Vec::new(),
        by_state: FxHashMap::default(),
        max_states,
        options,
        budget,
    };
    let (starts, outcome);
    if core.len() <= nodes || (core.len() <= NEVER_EXACT && 1 << core.len() <= options.samples) {
        starts = Starts::All {
            count: 1 << core.len(),
            ignored: network.len() - pins.len() - core.len(),
        };
        outcome = cycles.walk_all_states();
    } else {
        let mut count = 0;
        let sampled = cycles.sample(&mut count);
        starts = Starts::Sampled { count };
        outcome = if sampled == Err(Completeness::Time) {
            // The basins now rest on fewer samples than were asked for, which no other cut may hide.
            sampled
        } else {
            cycles
                .add_fixed_points()
                .and(sampled)
                .and_then(|()| cycles.unroll())
        };
    }
    let mut found = cycles.found;
    found.sort_by_key(|attractor| !attractor.basin);
    found.truncate(options.limit);
    for attractor in &mut found {
        attractor.states = reduction.expand(&attractor.states);
        let least = (0..attractor.states.len()).min_by_key(|&place| &attractor.states[place]);
        attractor.states.rotate_left(least.unwrap_or(0));
    }
    Attractors {
        found,
        starts,
        completeness: outcome.err().unwrap_or_default(),
    }
}

/// The cycles of a core that are known so far.
struct Cycles<'a> {
    core: &'a Network,
    found: Vec<Attractor>,
    by_state: FxHashMap<State, usize>,
    max_states: usize,
    options: AttractorOptions,
    budget: &'a Budget,
}

impl Cycles<'_> {
    /// The place in `found` of the cycle through `state`, which is added if new.
    fn record(&mut self, mut state: State) -> Result<usize, Completeness> {
        if let Some(&known) = self.by_state.get(&state) {
            return Ok(known);
        }
        let mut states = Vec::new();
        while states.first() != Some(&state) {
            self.budget.check()?;
            if self.by_state.len() + states.len() >= self.max_states {
                return Err(Completeness::Size);
            }
            let next = self.core.step(&state);
            states.push(std::mem::replace(&mut state, next));
        }
        self.by_state
            .extend(states.iter().map(|state| (state.clone(), self.found.len())));
        self.found.push(Attractor { states, basin: 0 });
        Ok(self.found.len() - 1)
    }

    fn check_limit(&self) -> Result<(), Completeness> {
        if self.found.len() > self.options.limit {
            Err(Completeness::Limit)
        } else {
            Ok(())
        }
    }

    fn add_fixed_points(&mut self) -> Result<(), Completeness> {
        self.check_limit()?;
        fixed_points(self.core, &Pins::new(), &Subspace::new(), self.budget).try_for_each(|state| {
            self.record(state?)?;
            self.check_limit()
        })
    }
}
