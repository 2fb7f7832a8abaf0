//! The states that every rule leaves as they are. They are the same under every update scheme.
//!
//! With `A, !B` and `B, !A`, they are `A=0, B=1` and `A=1, B=0`. On a published model each takes
//! microseconds to find. On a randomly wired one, the time for the first grows exponentially with
//! the number of nodes.
//!
//! Everything here spends the budget's work, at roughly
//! [`WORK_PER_SECOND`](crate::budget::WORK_PER_SECOND).

use super::encoding::{NodeLiterals, encode_rule};
use super::search::{HAND_OVER_CONFLICTS, Search, Solutions};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, Pins, State, Subspace};
use crate::sat::{Lit, Solver};

/// Lists the fixed points lazily, in memory that does not grow with their number. `pins` replace
/// rules, while `matching` only filters. An error is the last item.
pub fn fixed_points(
    network: &Network,
    pins: &Pins,
    matching: &Subspace,
    budget: &Budget,
) -> impl Iterator<Item = Result<State, Interrupted>> + use<> {
    let mut listing = FixedPointSearch::new(network, pins, matching, HAND_OVER_CONFLICTS);
    let budget = budget.clone();
    until_interrupted(move || listing.next(&budget))
}

/// The values that all fixed points share, or `None` if there is no fixed point.
///
/// This lists no more fixed points than there are nodes: each further one must differ from the
/// values shared so far.
pub fn common_values(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> Result<Option<Subspace>, Interrupted> {
    FixedPointSearch::new(network, pins, &Subspace::new(), HAND_OVER_CONFLICTS)
        .common_values(budget)
}

/// A search with one solution for each fixed point.
pub(super) struct FixedPointSearch {
    pub search: Search,
    /// By node, the literal that says that it is on.
    state: Vec<Lit>,
}

impl FixedPointSearch {
    pub fn new(
        network: &Network,
        pins: &Pins,
        matching: &Subspace,
        hand_over_conflicts: u64,
    ) -> Self {
        let mut search = Search::new(Solutions::Any, hand_over_conflicts);
        let state: Vec<Lit> = network.nodes().map(|_| search.fresh()).collect();
        let nodes: Vec<NodeLiterals> = state
            .iter()
            .copied()
            .map(NodeLiterals::never_free)
            .collect();
        for (node, &value) in pins.iter().chain(matching) {
            search.add(&[nodes[node.index()].fixed_at(value)]);
        }
        for node in network.nodes() {
            if !pins.contains_key(&node) {
                encode_rule(
                    &mut search,
                    network.rule(node),
                    true,
                    &nodes,
                    state[node.index()],
                );
            }
        }
        Self { search, state }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<State>, Interrupted> {
        if !self.search.solve(budget)? {
            return Ok(None);
        }
        let state = self.search.values(&self.state);
        self.search.skip_solution();
        Ok(Some(state))
    }

    pub fn common_values(self, budget: &Budget) -> Result<Option<Subspace>, Interrupted> {
        let Self { mut search, state } = self;
        if !search.solve(budget)? {
            return Ok(None);
        }
        let mut common: Subspace = (0..).map(NodeId::new).zip(search.values(&state)).collect();
        loop {
            let differences: Vec<Lit> = common
                .iter()
                .map(|(node, &value)| Solver::signed(state[node.index()], !value))
                .collect();
            search.add(&differences);
            // The more differences a solution has, the fewer solutions are needed.
            for literal in differences {
                search.prefer(literal);
            }
            if !search.solve(budget)? {
                return Ok(Some(common));
            }
            common.retain(|node, value| search.is_true(state[node.index()]) == *value);
        }
    }
}

/// The results of `next`, until it has no more or is interrupted.
pub(super) fn until_interrupted<T>(
    mut next: impl FnMut() -> Result<Option<T>, Interrupted>,
) -> impl Iterator<Item = Result<T, Interrupted>> {
    let mut was_interrupted = false;
    std::iter::from_fn(move || {
        if was_interrupted {
            return None;
        }
        let result = next();
        was_interrupted = result.is_err();
        result.transpose()
    })
}
