//! The states that every rule leaves as they are. They are the same under every update scheme.

use super::search::{Phase, Rails, Search, rails_of};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, Pins, State, Subspace};
use crate::sat::{Lit, Solver};

/// Lists the fixed points lazily, in memory that does not grow with their number. `pins` replace rules, while
/// `matching` only filters. An error is the last item.
///
/// It spends the budget's work at roughly [`WORK_PER_SECOND`](crate::budget::WORK_PER_SECOND).
pub fn fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
) -> impl Iterator<Item = Result<State, Interrupted>> + use<> {
    let (mut search, state) = encode(network, pins, matching);
    let budget = budget.clone();
    until_error(move || {
        let found = search.solve(&budget)?.then(|| {
            state
                .iter()
                .map(|&literal| search.is_true(literal))
                .collect()
        });
        search.skip_solution();
        Ok(found)
    })
}

/// The values that all fixed points share, or `None` if there is no fixed point.
///
/// It spends the budget's work at roughly [`WORK_PER_SECOND`](crate::budget::WORK_PER_SECOND).
pub fn common_values(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> Result<Option<Subspace>, Interrupted> {
    let (mut search, state) = encode(network, pins, &Subspace::new());
    if !search.solve(budget)? {
        return Ok(None);
    }
    let mut common: Subspace = network
        .nodes()
        .zip(&state)
        .map(|(node, &on)| (node, search.is_true(on)))
        .collect();
    loop {
        let differs =
            |(node, &value): (&NodeId, &bool)| Solver::signed(state[node.index()], !value);
        let clause: Vec<Lit> = common.iter().map(differs).collect();
        search.add(&clause);
        clause.iter().for_each(|&literal| search.prefer(literal));
        if !search.solve(budget)? {
            return Ok(Some(common));
        }
        common.retain(|node, value| search.is_true(state[node.index()]) == *value);
    }
}

/// A search with one solution for each fixed point, and each node's literal in it.
pub(super) fn encode(network: &Network, pins: &Pins, matching: &Subspace) -> (Search, Vec<Lit>) {
    let mut search = Search::new(Phase::Saved);
    let state: Vec<Lit> = network.nodes().map(|_| search.fresh()).collect();
    let space: Vec<Rails> = state.iter().copied().map(rails_of).collect();
    pins.iter()
        .chain(matching)
        .for_each(|(node, &value)| search.add(&[space[node.index()][usize::from(value)]]));
    for node in network.nodes().filter(|node| !pins.contains_key(node)) {
        search.define(state[node.index()], network.rule(node), true, &space);
    }
    (search, state)
}

/// Calls `next` until it runs dry or fails.
pub(super) fn until_error<T>(
    mut next: impl FnMut() -> Result<Option<T>, Interrupted>,
) -> impl Iterator<Item = Result<T, Interrupted>> {
    let mut failed = false;
    std::iter::from_fn(move || {
        if failed {
            None
        } else {
            next().inspect_err(|_| failed = true).transpose()
        }
    })
}
