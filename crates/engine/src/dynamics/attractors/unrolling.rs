//! Every remaining cycle, after Dubrova and Teslenko, "A SAT-based algorithm for finding attractors
//! in synchronous Boolean networks" (2011).
//!
//! The solver looks for a path that ends outside the known cycles. Followed further, such a path
//! leads either to a new cycle or to a known one, in which case paths must be longer. When there is
//! no such path, no cycle is missing.

use super::cycles::{Cycles, EarlyEnd};
use super::reduction::Reduction;
use super::sampling::run_into_cycles;
use crate::budget::{Budget, Interrupted};
use crate::dynamics::encoding::{NodeLiterals, encode_rule};
use crate::dynamics::lanes::{in_all_lanes, state_in_lane};
use crate::dynamics::search::{HAND_OVER_CONFLICTS, Search, Solutions};
use crate::network::{Network, Pins, State};
use crate::sat::{Lit, Solver};

/// The literals that the clauses of a path may have.
const MAX_LITERALS: usize = 8 << 20;

pub fn find_remaining_cycles(cycles: &mut Cycles) -> Result<(), EarlyEnd> {
    let (network, budget) = (cycles.network, cycles.budget);
    // Constants have spread as far as they can on every cycle, though not on the way there.
    let constants = network.percolate(&Pins::new(), usize::MAX).values;
    let reduction = Reduction::new(network, constants);
    let mut paths = PathSearch::new(&reduction.core);
    let mut excluded_cycles = 0;
    loop {
        for cycle in &cycles.found[excluded_cycles..] {
            for state in &cycle.states {
                paths.exclude_end(&reduction.project(state));
            }
        }
        excluded_cycles = cycles.found.len();
        budget.report(|| {
            let steps = paths.steps;
            format!("{excluded_cycles} attractors; searching paths of {steps} steps")
        });
        let Some(end) = paths.find_end(budget)? else {
            return Ok(());
        };
        // Any state with these values in the core leads to the same cycle.
        let end = reduction.expand(&[end]).swap_remove(0);
        let place = record_cycle_reached_from(cycles, end)?;
        if place < excluded_cycles {
            paths.double_length(budget)?;
        }
        cycles.check_limit()?;
    }
}

/// Returns the cycle's place among those found.
fn record_cycle_reached_from(cycles: &mut Cycles, start: State) -> Result<usize, EarlyEnd> {
    let ends = run_into_cycles(cycles, start.into_iter().map(in_all_lanes).collect())?;
    if !ends.is_on_cycle(0) {
        return Err(EarlyEnd::TooLong);
    }
    cycles.record(state_in_lane(&ends.words, 0))
}

/// A search for paths of one length. They grow backwards, so that what is known of their last state
/// stays valid.
struct PathSearch<'a> {
    network: &'a Network,
    search: Search,
    first_state: Vec<NodeLiterals>,
    last_state: Vec<Lit>,
    steps: usize,
}

impl<'a> PathSearch<'a> {
    fn new(network: &'a Network) -> Self {
        let mut search = Search::new(Solutions::Any, HAND_OVER_CONFLICTS);
        let last_state: Vec<Lit> = network.nodes().map(|_| search.fresh()).collect();
        Self {
            network,
            search,
            first_state: last_state
                .iter()
                .copied()
                .map(NodeLiterals::never_free)
                .collect(),
            last_state,
            steps: 0,
        }
    }

    /// The last state of some path, unless all are excluded.
    fn find_end(&mut self, budget: &Budget) -> Result<Option<State>, Interrupted> {
        if !self.search.solve(budget)? {
            return Ok(None);
        }
        Ok(Some(self.search.values(&self.last_state)))
    }

    fn exclude_end(&mut self, state: &[bool]) {
        let differences: Vec<Lit> = self
            .last_state
            .iter()
            .zip(state)
            .map(|(&literal, &value)| Solver::signed(literal, !value))
            .collect();
        self.search.add(&differences);
    }

    /// Paths of no steps get two.
    fn double_length(&mut self, budget: &Budget) -> Result<(), EarlyEnd> {
        for _ in 0..self.steps.max(2) {
            budget.spend(self.network.len() as u64)?;
            if self.search.literal_count() > MAX_LITERALS {
                return Err(EarlyEnd::TooLong);
            }
            self.prepend_step();
        }
        Ok(())
    }

    fn prepend_step(&mut self) {
        let mut earlier_state = self.first_state.clone();
        for node in self.network.nodes() {
            // An input has one value all along a path, so it keeps its variable.
            if !self.network.is_input(node) {
                earlier_state[node.index()] = NodeLiterals::never_free(self.search.fresh());
            }
        }
        for (rule, node) in self.network.rules().iter().zip(&self.first_state) {
            encode_rule(&mut self.search, rule, true, &earlier_state, node.on);
        }
        self.first_state = earlier_state;
        self.steps += 1;
    }
}
