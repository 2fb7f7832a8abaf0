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
use super::variable_order::along_the_wiring;
use super::walk::{Walk, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, PartialState, State};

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
/// Where `k` nodes can change whatever the others among them do, `2^k` states are reachable. This
/// collects such states along a walk. It keeps only their hashes, since distinct hashes are proof
/// of distinct states.
fn surely_reaches_many(network: &Network, start: &State, budget: &Budget) -> Result<bool, Stopped> {
    const HASHES: usize = 4 * ALWAYS_COUNTED_STATES;
    const TRIES: usize = 1024;
    let mut rng = Rng::with_seed(0);
    let hash_of_node: Vec<usize> = network
        .nodes()
        .map(|_| rng.u32(..HASHES as u32) as usize)
        .collect();
    let order = along_the_wiring(network);
    let mut is_seen = vec![false; HASHES];
    let mut seen = 0;
    let mut walk = Walk::new(network, start.clone(), WalkStyle::OneWay, 0);
    for _ in 0..TRIES {
        walk.run(1, budget, |_, _| false)?;
        let on = (0..network.len()).filter(|&node| walk.state[node]);
        let mut hashes = vec![on.fold(0, |hash, node| hash ^ hash_of_node[node])];
        let mut space: PartialState = walk.state.iter().copied().map(Some).collect();
        for &node in order.iter().rev() {
            if network.rule(node).evaluate_partial(&space) != Some(!walk.state[node.index()]) {
                continue;
            }
            space[node.index()] = None;
            if 2 * hashes.len() > ALWAYS_COUNTED_STATES {
                return Ok(true);
            }
            for index in 0..hashes.len() {
                hashes.push(hashes[index] ^ hash_of_node[node.index()]);
            }
        }
        budget.count_work(hashes.len() as u64 / 32);
        for hash in hashes {
            seen += usize::from(!is_seen[hash]);
            is_seen[hash] = true;
        }
        if seen > ALWAYS_COUNTED_STATES {
            return Ok(true);
        }
    }
    Ok(false)
}
