//! The number of states of an attractor.

use fastrand::Rng;
use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::attractor::Attractor;
use super::bitmap;
use super::explicit::{ExplicitOutcome, search_explicitly};
use super::saturation::Saturation;
use super::state_sets::{Direction, StateSets};
use super::stopped::{Stopped, spend};
use super::subnetwork::{RulesKey, Subnetwork};
use crate::budget::Budget;
use crate::network::{Network, State};

/// An attractor with up to this many states is always cheap to count.
pub const ALWAYS_COUNTED_STATES: usize = 1 << 16;
/// Listing this many states is quicker than setting up any other method.
const FEW_STATES: usize = 256;

/// Which attractors get their states counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateCounts {
    /// Only fixed points, which have one.
    Skip,
    /// Those with up to [`ALWAYS_COUNTED_STATES`], and larger ones if few nodes change together.
    WhereCheap,
    /// All. That can take far longer than finding them.
    All,
}

/// Counts the states of attractors, and remembers the parts that they have in common.
pub struct StateCounter {
    wanted: StateCounts,
    known: FxHashMap<(RulesKey, State), Option<BigUint>>,
}

impl StateCounter {
    pub fn new(wanted: StateCounts) -> Self {
        Self {
            wanted,
            known: FxHashMap::default(),
        }
    }

    /// The number of states, or `None` if this counter is not meant to count so many. Pinned nodes
    /// are steady, so `network` may be given with or without the pins.
    pub fn count(
        &mut self,
        network: &Network,
        attractor: &Attractor,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Stopped> {
        let mut product = BigUint::from(1u8);
        if attractor.is_fixed_point() {
            return Ok(Some(product));
        }
        if self.wanted == StateCounts::Skip {
            return Ok(None);
        }
        spend(budget, network.len())?;
        let moving = Subnetwork::within(network, attractor.steady.clone());
        let state = moving.project(&attractor.state);
        for part in Subnetwork::unconnected_parts(&moving.network) {
            let key = (RulesKey::of(&part.network), part.project(&state));
            if !self.known.contains_key(&key) {
                let count = self.count_reachable(&part.network, &key.1, budget)?;
                self.known.insert(key.clone(), count);
            }
            match &self.known[&key] {
                Some(count) => product *= count,
                None => return Ok(None),
            }
        }
        Ok(Some(product))
    }

    fn count_reachable(
        &self,
        network: &Network,
        start: &State,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Stopped> {
        if let Some(count) = count_by_listing(network, start, FEW_STATES, budget)? {
            return Ok(Some(count));
        }
        if network.len() <= bitmap::MAX_NODES {
            return Ok(Some(
                bitmap::count_reachable(network, start, budget)?.into(),
            ));
        }
        if !surely_reaches_many(network, start, budget)?
            && let Some(count) = count_by_listing(network, start, ALWAYS_COUNTED_STATES, budget)?
        {
            return Ok(Some(count));
        }
        if self.wanted != StateCounts::All {
            return Ok(None);
        }
        let sets = StateSets::new(network, budget)?;
        let reached = Saturation::new(&sets, sets.of_state(start), Direction::Forwards).finish()?;
        Ok(Some(reached.count()))
    }
}

fn count_by_listing(
    network: &Network,
    start: &State,
    max_states: usize,
    budget: &Budget,
) -> Result<Option<BigUint>, Stopped> {
    match search_explicitly(network, [start.clone()], max_states, budget, |_| false)? {
        ExplicitOutcome::Exhausted(listed) => Ok(Some(listed.count().into())),
        ExplicitOutcome::Found(_) | ExplicitOutcome::TooManyStates => Ok(None),
    }
}

/// A quick proof that `start` reaches more than [`ALWAYS_COUNTED_STATES`]. False proves nothing.
///
/// This is a depth-first search that keeps only hashes of states, which makes it ten times as fast
/// as listing them. It skips a state whose hash it has seen, so it can only count too few.
fn surely_reaches_many(network: &Network, start: &State, budget: &Budget) -> Result<bool, Stopped> {
    const HASHES: u32 = 8 * ALWAYS_COUNTED_STATES as u32;
    const TRIES_BETWEEN_BUDGET_CHECKS: usize = 4096;
    let mut rng = Rng::with_seed(0);
    let hash_of_node: Vec<u32> = network.nodes().map(|_| rng.u32(..HASHES)).collect();
    let mut is_seen = vec![false; HASHES as usize];
    let mut state = start.clone();
    // A state's hash combines those of the nodes in which it differs from the start.
    let mut hash = 0;
    is_seen[0] = true;
    let mut seen = 1;
    // The nodes that changed on the way from the start. At each state, the search tries the nodes
    // in a circle that begins after the last of these and ends with it.
    let mut path: Vec<usize> = Vec::new();
    let mut node = 0;
    let mut tries = 0usize;
    while seen <= ALWAYS_COUNTED_STATES {
        tries += 1;
        if tries.is_multiple_of(TRIES_BETWEEN_BUDGET_CHECKS) {
            spend(budget, TRIES_BETWEEN_BUDGET_CHECKS / 4)?;
        }
        node = if node + 1 == state.len() { 0 } else { node + 1 };
        let next_hash = hash ^ hash_of_node[node];
        if network.rules()[node].evaluate(&state) != state[node] && !is_seen[next_hash as usize] {
            is_seen[next_hash as usize] = true;
            seen += 1;
            state[node] = !state[node];
            hash = next_hash;
            path.push(node);
            continue;
        }
        // At the end of a circle, the search takes back the step that led here.
        while node == path.last().copied().unwrap_or(0) {
            if path.pop().is_none() {
                return Ok(false);
            }
            state[node] = !state[node];
            hash ^= hash_of_node[node];
        }
    }
    Ok(true)
}
