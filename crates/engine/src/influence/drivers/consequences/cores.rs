//! Finding a core: a small group of candidates of which every working set must add one.

use fastrand::Rng;

use super::{Consequences, NEITHER, only};
use crate::budget::Budget;
use crate::influence::drivers::problem::DriverProblem;
use crate::influence::pin::Pin;
use crate::network::NodeId;

/// A trial can cost less than a look at the budget, so that waits for this many rule evaluations.
const WORK_PER_CHECK: u64 = 64;

/// The nodes near a missing target value, breadth first against the edges.
struct Region {
    /// The nodes inside the region, followed by the regulators on its border.
    nodes: Vec<NodeId>,
    /// How many of the nodes are inside.
    size: usize,
}

impl Region {
    fn inside(&self) -> &[NodeId] {
        &self.nodes[..self.size]
    }

    fn border(&self) -> &[NodeId] {
        &self.nodes[self.size..]
    }
}

impl Consequences<'_> {
    /// A core near `missing_node`, whose target value is not known. The pins come in node order.
    ///
    /// First a region is found in which part of the target stays missing, even if everything around
    /// the region is known. Then each candidate in the region is added, unless it would give that
    /// part. The candidates left out are the core. Once the budget has ended, the untried ones are
    /// left out too, which makes the core larger but no less true.
    pub fn find_core(
        &mut self,
        problem: &DriverProblem,
        missing_node: NodeId,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Vec<Pin> {
        let start = self.checkpoint();
        let (region, missing_elsewhere) = self.confine_to_failing_region(missing_node);

        let mut candidates = Vec::new();
        for &node in region.inside() {
            for value in [false, true] {
                let is_open = self.facts[node.index()].open() & only(value) != NEITHER;
                if is_open && problem.is_candidate((node, value)) {
                    candidates.push((node, value));
                }
            }
        }
        // In a random order most trials soon meet a value of the core and stop, so a chain of n
        // nodes costs n log n rather than n squared.
        rng.shuffle(&mut candidates);

        let mut core = Vec::new();
        let mut has_budget_ended = false;
        for (node, value) in candidates {
            if self.work >= WORK_PER_CHECK {
                has_budget_ended = budget.spend(self.take_work()).is_err();
            }
            if has_budget_ended {
                core.push((node, value));
                continue;
            }
            let before_trial = self.checkpoint();
            self.record((node, value));
            if self.propagate(before_trial, missing_elsewhere) {
                self.undo_to(before_trial);
                self.facts[node.index()].in_core |= only(value);
                core.push((node, value));
            }
        }

        budget.count_work(self.take_work());
        self.undo_to(start);
        self.leave_region(&region);
        core.sort_unstable();
        core
    }

    /// Doubles a region until part of the target stays missing in it with its whole border known,
    /// and leaves the border known. Also returns the number of missing target values that are
    /// neither in the region nor on its border.
    fn confine_to_failing_region(&mut self, missing_node: NodeId) -> (Region, usize) {
        let start = self.checkpoint();
        let mut region = Region {
            nodes: vec![missing_node],
            size: 0,
        };
        self.facts[missing_node.index()].is_listed = true;
        self.is_confined_to_region = true;
        loop {
            self.double_region(&mut region);
            let mut missing_elsewhere = self.missing;
            for node in &region.nodes {
                let facts = self.facts[node.index()];
                if facts.wanted & !facts.known != NEITHER {
                    missing_elsewhere -= 1;
                }
            }
            for &node in region.border() {
                self.record_all(node, self.facts[node.index()].open());
            }
            if !self.propagate(start, missing_elsewhere) {
                return (region, missing_elsewhere);
            }
            self.undo_to(start);
        }
    }

    /// Moves nodes from the border into the region, and puts their open regulators on the border.
    fn double_region(&mut self, region: &mut Region) {
        let wanted_size = (2 * region.size).max(1);
        while region.size < wanted_size.min(region.nodes.len()) {
            let node = region.nodes[region.size];
            region.size += 1;
            self.facts[node.index()].is_in_region = true;
            for &regulator in &self.network.rule(node).regulators {
                let facts = &mut self.facts[regulator.index()];
                if facts.open() != NEITHER && !facts.is_listed {
                    facts.is_listed = true;
                    region.nodes.push(regulator);
                }
            }
        }
    }

    fn leave_region(&mut self, region: &Region) {
        self.is_confined_to_region = false;
        for node in &region.nodes {
            let facts = &mut self.facts[node.index()];
            facts.in_core = NEITHER;
            facts.is_in_region = false;
            facts.is_listed = false;
        }
    }
}
