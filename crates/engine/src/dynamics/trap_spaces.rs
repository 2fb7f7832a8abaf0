//! Trap spaces: subspaces that no update can leave, under any scheme. Each minimal one holds an
//! attractor.
//!
//! With `A, !A` and `B, B`, there is no fixed point, and the minimal trap spaces are `B=0` and
//! `B=1` with `A` free. The search is quick on published models. On a randomly wired network it is
//! harder than that for fixed points, since a node has three values instead of two.

use super::encoding::{NodeLiterals, encode_rule};
use super::fixed_points::{FixedPointSearch, until_interrupted};
use super::search::{HAND_OVER_CONFLICTS, Search, Solutions};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, PartialState, Pins, State, Subspace};
use crate::sat::Lit;

/// Up to this many fixed points are kept for the search for larger spaces. More are listed again
/// when needed, which spares the memory for the many callers that never get that far.
const MAX_KEPT_FIXED_POINTS: usize = 64;

/// Lists the minimal trap spaces lazily, fixed points first. An error is the last item.
pub fn minimal_trap_spaces(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> impl Iterator<Item = Result<PartialState, Interrupted>> + use<> {
    let mut listing = TrapSpaceListing::new(network.pinned(pins), HAND_OVER_CONFLICTS);
    let budget = budget.clone();
    until_interrupted(move || listing.next(&budget))
}

/// Fixed points come first, since they are far cheaper to list and often more than the caller
/// wants.
pub(super) struct TrapSpaceListing {
    network: Network,
    hand_over_conflicts: u64,
    fixed_points: FixedPointSearch,
    /// The fixed points listed so far, unless they have become too many to keep.
    kept_fixed_points: Option<Vec<PartialState>>,
    /// The search for the spaces with free nodes, once the fixed points are done.
    larger_spaces: Option<TrapSpaceSearch>,
}

impl TrapSpaceListing {
    pub fn new(network: Network, hand_over_conflicts: u64) -> Self {
        Self {
            fixed_points: all_fixed_points(&network, hand_over_conflicts),
            network,
            hand_over_conflicts,
            kept_fixed_points: Some(Vec::new()),
            larger_spaces: None,
        }
    }

    pub fn next(&mut self, budget: &Budget) -> Result<Option<PartialState>, Interrupted> {
        if let Some(search) = &mut self.larger_spaces {
            return search.next(budget);
        }
        if let Some(state) = self.fixed_points.next(budget)? {
            let space = without_free_nodes(state);
            match &mut self.kept_fixed_points {
                Some(kept) if kept.len() < MAX_KEPT_FIXED_POINTS => kept.push(space.clone()),
                _ => self.kept_fixed_points = None,
            }
            return Ok(Some(space));
        }
        let mut search = TrapSpaceSearch::new(&self.network, self.hand_over_conflicts);
        if let Some(kept) = &self.kept_fixed_points {
            for space in kept {
                search.exclude(space);
            }
        } else {
            let mut fixed_points = all_fixed_points(&self.network, self.hand_over_conflicts);
            while let Some(state) = fixed_points.next(budget)? {
                search.exclude(&without_free_nodes(state));
            }
        }
        self.larger_spaces.insert(search).next(budget)
    }
}

fn all_fixed_points(network: &Network, hand_over_conflicts: u64) -> FixedPointSearch {
    FixedPointSearch::new(network, &Pins::new(), &Subspace::new(), hand_over_conflicts)
}

fn without_free_nodes(state: State) -> PartialState {
    state.into_iter().map(Some).collect()
}

/// A search for the subspaces that fix exactly the nodes whose rules are constant in them. Every
/// minimal trap space is one of those. The search fixes all that it can, so each solution is a
/// minimal trap space without further proof.
struct TrapSpaceSearch {
    search: Search,
    nodes: Vec<NodeLiterals>,
    feedback_nodes: Vec<NodeId>,
}

impl TrapSpaceSearch {
    fn new(network: &Network, hand_over_conflicts: u64) -> Self {
        let mut search = Search::new(Solutions::Maximal, hand_over_conflicts);
        let mut nodes = Vec::new();
        for node in network.nodes() {
            // No minimal space leaves an input free, and spaces that differ in one are never
            // nested.
            if network.is_input(node) {
                nodes.push(NodeLiterals::never_free(search.fresh()));
            } else {
                nodes.push(NodeLiterals {
                    off: search.fresh(),
                    on: search.fresh(),
                });
            }
        }
        for node in network.nodes() {
            if !network.is_input(node) {
                let NodeLiterals { off, on } = nodes[node.index()];
                search.add(&[!off, !on]);
                encode_rule(&mut search, network.rule(node), false, &nodes, off);
                encode_rule(&mut search, network.rule(node), true, &nodes, on);
            }
        }
        Self {
            search,
            nodes,
            feedback_nodes: feedback_nodes(network),
        }
    }

    fn next(&mut self, budget: &Budget) -> Result<Option<PartialState>, Interrupted> {
        if !self.search.solve(budget)? {
            return Ok(None);
        }
        let space: PartialState = self.nodes.iter().map(|&node| self.value(node)).collect();
        let clause = disjoint_from(&space, &self.nodes, &self.feedback_nodes);
        self.search.reject_solution(&clause);
        Ok(Some(space))
    }

    fn exclude(&mut self, space: &[Option<bool>]) {
        let clause = disjoint_from(space, &self.nodes, &self.feedback_nodes);
        self.search.add(&clause);
    }

    /// The node's value in the current solution.
    fn value(&self, node: NodeLiterals) -> Option<bool> {
        if self.search.is_true(node.off) {
            Some(false)
        } else if self.search.is_true(node.on) {
            Some(true)
        } else {
            None
        }
    }
}

/// The clause that every other minimal trap space satisfies. Any two are disjoint, so they oppose
/// each other at some node. They then do at one of its regulators too, and so on around a cycle,
/// which is why the feedback nodes suffice.
pub(super) fn disjoint_from(
    space: &[Option<bool>],
    nodes: &[NodeLiterals],
    feedback_nodes: &[NodeId],
) -> Vec<Lit> {
    let mut clause = Vec::new();
    for node in feedback_nodes {
        if let Some(value) = space[node.index()] {
            clause.push(nodes[node.index()].fixed_at(!value));
        }
    }
    clause
}

/// Nodes that between them lie on every cycle: those that a depth-first walk along the regulators
/// meets again on its own path.
pub(super) fn feedback_nodes(network: &Network) -> Vec<NodeId> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unvisited,
        OnPath,
        /// The walk has left the node, or has chosen it and so broken every cycle through it.
        Done,
    }

    let mut marks = vec![Mark::Unvisited; network.len()];
    let mut feedback = Vec::new();
    for root in network.nodes() {
        if marks[root.index()] != Mark::Unvisited {
            continue;
        }
        marks[root.index()] = Mark::OnPath;
        // Each node on the path, with the regulators that are still to visit.
        let mut path = vec![(root, network.rule(root).regulators.iter())];
        while let Some((node, regulators)) = path.last_mut() {
            let Some(&regulator) = regulators.next() else {
                marks[node.index()] = Mark::Done;
                path.pop();
                continue;
            };
            match marks[regulator.index()] {
                Mark::Unvisited => {
                    marks[regulator.index()] = Mark::OnPath;
                    path.push((regulator, network.rule(regulator).regulators.iter()));
                }
                Mark::OnPath => {
                    marks[regulator.index()] = Mark::Done;
                    feedback.push(regulator);
                }
                Mark::Done => {}
            }
        }
    }
    feedback
}
