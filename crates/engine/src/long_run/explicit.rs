//! A breadth-first search that lists states one by one. It suits up to some 100,000 states.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::stopped::{Stopped, spend};
use crate::budget::Budget;
use crate::network::{Network, PartialState, State};

/// The search gives up before its states take more memory than this.
const MAX_BYTES: usize = 128 << 20;
/// What a listed state takes besides its bits.
const BYTES_PER_ENTRY: usize = 64;
const STATES_BETWEEN_BUDGET_CHECKS: usize = 64;

/// A state with one bit for each node.
type PackedState = SmallVec<[u64; 2]>;

pub enum ExplicitOutcome {
    /// A shortest path from a start to a goal, with both ends.
    Found(Vec<State>),
    /// All that the starts can reach. None of it is a goal.
    Exhausted(ListedStates),
    /// The starts reach more states than allowed, so nothing is decided.
    TooManyStates,
}

/// Searches from `starts` for a state that `is_goal` accepts, among at most `max_states`.
pub fn search_explicitly(
    network: &Network,
    starts: impl IntoIterator<Item = State>,
    max_states: usize,
    budget: &Budget,
    mut is_goal: impl FnMut(&[bool]) -> bool,
) -> Result<ExplicitOutcome, Stopped> {
    let max_states = max_states.min(MAX_BYTES / (BYTES_PER_ENTRY + network.len() / 8));
    let mut listed = ListedStates {
        node_count: network.len(),
        states: IndexSet::default(),
        parents: Vec::new(),
    };
    for start in starts {
        listed.insert(pack(&start), None);
        if listed.count() > max_states {
            return Ok(ExplicitOutcome::TooManyStates);
        }
    }
    let mut state = vec![false; network.len()];
    let mut index = 0;
    while index < listed.count() {
        if index.is_multiple_of(STATES_BETWEEN_BUDGET_CHECKS) {
            let batch = STATES_BETWEEN_BUDGET_CHECKS.min(listed.count());
            spend(budget, batch * network.len() / 2)?;
        }
        let packed = listed.states[index].clone();
        unpack(&packed, &mut state);
        if is_goal(&state) {
            return Ok(ExplicitOutcome::Found(listed.path_to(index)));
        }
        for (node, rule) in network.rules().iter().enumerate() {
            if rule.evaluate(&state) != state[node] {
                let mut successor = PackedState::from_slice(&packed);
                successor[node / 64] ^= 1 << (node % 64);
                listed.insert(successor, Some(index as u32));
                if listed.count() > max_states {
                    return Ok(ExplicitOutcome::TooManyStates);
                }
            }
        }
        index += 1;
    }
    Ok(ExplicitOutcome::Exhausted(listed))
}

/// The states that a search has met, in the order in which it met them.
pub struct ListedStates {
    node_count: usize,
    states: IndexSet<PackedState, FxBuildHasher>,
    /// For each state, the position of the one from which it was first reached.
    parents: Vec<Option<u32>>,
}

impl ListedStates {
    pub fn count(&self) -> usize {
        self.states.len()
    }

    pub fn contains(&self, state: &[bool]) -> bool {
        self.states.contains(&pack(state))
    }

    pub fn iter(&self) -> impl Iterator<Item = State> {
        (0..self.count()).map(|index| self.state(index))
    }

    /// The values that all the states share.
    pub fn steady(&self) -> PartialState {
        let mut states = self.iter();
        let Some(first) = states.next() else {
            return vec![None; self.node_count];
        };
        let mut steady: PartialState = first.into_iter().map(Some).collect();
        for state in states {
            for (shared, value) in steady.iter_mut().zip(state) {
                if *shared != Some(value) {
                    *shared = None;
                }
            }
        }
        steady
    }

    fn insert(&mut self, state: PackedState, parent: Option<u32>) {
        if self.states.insert(state) {
            self.parents.push(parent);
        }
    }

    fn state(&self, index: usize) -> State {
        let mut state = vec![false; self.node_count];
        unpack(&self.states[index], &mut state);
        state
    }

    fn path_to(&self, mut index: usize) -> Vec<State> {
        let mut path = vec![self.state(index)];
        while let Some(parent) = self.parents[index] {
            index = parent as usize;
            path.push(self.state(index));
        }
        path.reverse();
        path
    }
}

fn pack(state: &[bool]) -> PackedState {
    let mut packed = PackedState::from_elem(0, state.len().div_ceil(64));
    for (node, &value) in state.iter().enumerate() {
        packed[node / 64] |= u64::from(value) << (node % 64);
    }
    packed
}

fn unpack(packed: &[u64], state: &mut [bool]) {
    for (node, value) in state.iter_mut().enumerate() {
        *value = packed[node / 64] >> (node % 64) & 1 == 1;
    }
}
