//! Every remaining cycle, after Dubrova and Teslenko, "A SAT-based algorithm for finding attractors in synchronous
//! Boolean networks" (2011).
//!
//! The solver looks for a path that ends outside the known cycles. Followed further, such a path leads either to a
//! new cycle or to a known one, in which case paths must be longer. When there is no such path, no cycle is missing.

use super::Cycles;
use super::reduction::Reduction;
use crate::completeness::Completeness;
use crate::dynamics::search::{Phase, Rails, Search, rails_of};
use crate::network::{Network, NodeId, Pins, State};
use crate::sat::{Lit, Solver};

/// The literals that the clauses of a path may have.
const MAX_SIZE: usize = 8 << 20;

impl Cycles<'_> {
    pub(super) fn unroll(&mut self) -> Result<(), Completeness> {
        // Constants have spread as far as they can on every cycle, though not on the way there.
        let reduction = Reduction::new(
            self.core,
            self.core.percolate(&Pins::new(), usize::MAX).values,
        );
        let mut paths = Paths::new(&reduction.core);
        let mut excluded = 0;
        loop {
            for state in self.found[excluded..]
                .iter()
                .flat_map(|attractor| &attractor.states)
            {
                paths.exclude(&reduction.project(state));
            }
            excluded = self.found.len();
            self.budget.report(|| {
                format!(
                    "{excluded} attractors; searching paths of {} steps",
                    paths.steps
                )
            });
            if !paths.search.solve(self.budget)? {
                return Ok(());
            }
            let end: State = paths
                .last
                .iter()
                .map(|&literal| paths.search.is_true(literal))
                .collect();
            let start = reduction.expand(&[end]).swap_remove(0);
            let (words, 0) = self.settle(
                start
                    .into_iter()
                    .map(|on| if on { u64::MAX } else { 0 })
                    .collect(),
            )?
            else {
                return Err(Completeness::Size);
            };
            if self.record(words.iter().map(|&word| word != 0).collect())? < excluded {
                for _ in 0..paths.steps.max(2) {
                    self.budget.check()?;
                    paths.lengthen()?;
                }
            }
            self.check_limit()?;
        }
    }
}

/// Paths grow backwards, so that what is known of their last state stays valid.
struct Paths<'a> {
    network: &'a Network,
    search: Search,
    first: Vec<Rails>,
    last: Vec<Lit>,
    steps: usize,
}

impl<'a> Paths<'a> {
    fn new(network: &'a Network) -> Self {
        let mut search = Search::new(Phase::Saved);
        let last: Vec<Lit> = network.nodes().map(|_| search.fresh()).collect();
        Self {
            network,
            search,
            first: last.iter().copied().map(rails_of).collect(),
            last,
            steps: 0,
        }
    }

    fn exclude(&mut self, state: &[bool]) {
        let differs = self
            .last
            .iter()
            .zip(state)
            .map(|(&literal, &value)| Solver::signed(literal, !value));
        self.search.add(&differs.collect::<Vec<_>>());
    }

    fn lengthen(&mut self) -> Result<(), Completeness> {
        if self.search.size() > MAX_SIZE {
            return Err(Completeness::Size);
        }
        let network = self.network;
        let is_input = |node| network.rule(node).is_copy_of(node);
        let rails = |node: NodeId| {
            if is_input(node) {
                self.first[node.index()]
            } else {
                rails_of(self.search.fresh())
            }
        };
        let before: Vec<Rails> = network.nodes().map(rails).collect();
        for (rule, &[_, on]) in network.rules().iter().zip(&self.first) {
            self.search.define(on, rule, true, &before);
        }
        self.first = before;
        self.steps += 1;
        Ok(())
    }
}
