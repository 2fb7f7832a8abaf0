//! The number of attractors, without listing them where there are many.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::candidates::{Candidates, number_of_fixed_points};
use super::list::most_that_fit;
use super::search::{JOINT_INPUTS, Search, inputs};
use super::stopped::{Stopped, spend};
use super::subnetwork::{RulesKey, Subnetwork};
use super::thresholds::{Thresholds, with_default_work_limit};
use crate::budget::Budget;
use crate::network::{Network, Pins};

/// Up to this many attractors, listing them is the first thing to try.
const FEW_ATTRACTORS: usize = 512;
/// The remembered networks may have this many vertices in all, at 12 bytes each.
const MAX_REMEMBERED_VERTICES: usize = 1 << 22;
/// Splitting on an input recurses, so there is a limit on inputs split within each other.
const MAX_DEPTH: usize = 400;

/// The exact number of attractors of the asynchronous update.
///
/// Billions are quick to count if they are all fixed points, come from unconnected parts, or come
/// from inputs whose values leave few different networks. Otherwise they are listed. If the budget
/// has no deadline, a work limit ends the count after about a minute.
pub fn count_attractors(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> Result<BigUint, Stopped> {
    count_attractors_with(network, pins, Thresholds::default(), budget)
}

pub(super) fn count_attractors_with(
    network: &Network,
    pins: &Pins,
    thresholds: Thresholds,
    budget: &Budget,
) -> Result<BigUint, Stopped> {
    let mut counter = Counter {
        search: Search {
            thresholds,
            budget: &with_default_work_limit(budget),
        },
        known: FxHashMap::default(),
        remembered_vertices: 0,
    };
    counter.count(network, pins, 0)
}

struct Counter<'a> {
    search: Search<'a>,
    /// The counts of the connected networks met so far.
    known: FxHashMap<RulesKey, BigUint>,
    remembered_vertices: usize,
}

impl Counter<'_> {
    fn count(&mut self, network: &Network, pins: &Pins, depth: usize) -> Result<BigUint, Stopped> {
        spend(self.search.budget, 8 * network.len())?;
        let core = Subnetwork::spread(network, pins);
        let mut product = BigUint::from(1u8);
        for part in Subnetwork::unconnected_parts(&without_outputs(&core.network)) {
            let key = RulesKey::of(&part.network);
            if let Some(count) = self.known.get(&key) {
                product *= count;
                continue;
            }
            let count = self.count_connected(&part.network, depth)?;
            product *= &count;
            self.remembered_vertices += key.vertices();
            if self.remembered_vertices > MAX_REMEMBERED_VERTICES {
                self.known.clear();
                self.remembered_vertices = key.vertices();
            }
            self.known.insert(key, count);
        }
        Ok(product)
    }

    fn count_connected(&mut self, network: &Network, depth: usize) -> Result<BigUint, Stopped> {
        let Search { thresholds, budget } = self.search;
        let inputs = inputs(network);
        let candidates = Candidates::new(network, thresholds, budget)?;
        if inputs.len() <= JOINT_INPUTS {
            let found = self
                .search
                .with_candidates(network, &candidates, FEW_ATTRACTORS);
            if !found.is_full() && found.stopped.is_none() {
                return Ok(found.attractors.len().into());
            }
        }
        if candidates.are_all_fixed_points() {
            return number_of_fixed_points(network, budget);
        }
        // There are no more attractors than candidates. There are at least as many as combinations
        // of the inputs, and as fixed points.
        let briefly = thresholds.for_one_search(budget);
        if let Ok(most) = candidates.count(&briefly)
            && (most == BigUint::from(1u8) << inputs.len()
                || number_of_fixed_points(network, &briefly).is_ok_and(|least| least == most))
        {
            return Ok(most);
        }
        let Some(&input) = inputs.iter().max_by_key(|&&it| network.targets(it).len()) else {
            return self.count_by_listing(network);
        };
        if depth == MAX_DEPTH {
            return Err(Stopped::Size);
        }
        let when_off = self.count(network, &Pins::from([(input, false)]), depth + 1)?;
        let when_on = self.count(network, &Pins::from([(input, true)]), depth + 1)?;
        Ok(when_off + when_on)
    }

    fn count_by_listing(&self, network: &Network) -> Result<BigUint, Stopped> {
        let search = Search {
            thresholds: self.search.thresholds.thorough(),
            ..self.search
        };
        let found = search.run(network, &Pins::new(), most_that_fit(network));
        match found.stopped {
            Some(stopped) => Err(stopped),
            None if found.is_full() => Err(Stopped::Size),
            None => Ok(found.attractors.len().into()),
        }
    }
}

/// The network without the nodes from which no cycle can be reached. They only follow the others,
/// so they add no attractors.
fn without_outputs(network: &Network) -> Network {
    let mut readers: Vec<usize> = network
        .nodes()
        .map(|it| network.targets(it).len())
        .collect();
    let mut unread: Vec<_> = network
        .nodes()
        .filter(|it| readers[it.index()] == 0)
        .collect();
    while let Some(node) = unread.pop() {
        for &regulator in &network.rule(node).regulators {
            readers[regulator.index()] -= 1;
            if readers[regulator.index()] == 0 {
                unread.push(regulator);
            }
        }
    }
    let read = network.nodes().filter(|it| readers[it.index()] > 0);
    Subnetwork::feeding(network, read).network
}
