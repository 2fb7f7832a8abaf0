//! Trap spaces: subspaces that no update can leave, under any scheme. Each minimal one holds an attractor.
//!
//! With `A, !A` and `B, B`, there is no fixed point, and the minimal trap spaces are `B=0` and `B=1` with `A` free.

use super::fixed_points::{fixed_points, until_error};
use super::search::{Phase, Rails, Search, rails_of};
use crate::budget::{Budget, Interrupted};
use crate::network::{Network, NodeId, PartialState, Pins, Subspace};
use crate::sat::Lit;

/// Lists the minimal trap spaces lazily, fixed points first. An error is the last item.
pub fn minimal_trap_spaces(
    network: &Network,
    pins: &Pins,
    budget: &Budget,
) -> impl Iterator<Item = Result<PartialState, Interrupted>> + use<> {
    let (network, budget) = (network.pinned(pins), budget.clone());
    let list_fixed = |network: &Network, budget: &Budget| {
        fixed_points(network, &Pins::new(), &Subspace::new(), budget)
    };
    // Fixed points are far cheaper to list, and often more than the caller wants.
    let mut fixed = list_fixed(&network, &budget);
    let mut others: Option<Others> = None;
    until_error(move || {
        if let Some(others) = &mut others {
            return others.next(&budget);
        }
        if let Some(state) = fixed.next() {
            return Ok(Some(state?.into_iter().map(Some).collect()));
        }
        let others = others.insert(Others::new(&network));
        // Listing them again costs little, and spares keeping them for callers that never get this far.
        for state in list_fixed(&network, &budget) {
            let state = state?;
            others
                .search
                .add(&others.apart_from(|node| Some(state[node.index()])));
        }
        others.next(&budget)
    })
}

/// A search for spaces that fix exactly the nodes whose rules are constant in them. Every minimal trap space is such
/// a space. The search fixes all that it can, so each solution is minimal without further proof.
struct Others {
    search: Search,
    space: Vec<Rails>,
    feedback: Vec<NodeId>,
}

impl Others {
    fn new(network: &Network) -> Self {
        let mut search = Search::new(Phase::AlwaysTrue);
        let is_input = |node: NodeId| network.rule(node).is_copy_of(node);
        // No minimal space leaves an input free, and spaces that differ in one are never nested.
        let rails = |node| {
            if is_input(node) {
                rails_of(search.fresh())
            } else {
                [search.fresh(), search.fresh()]
            }
        };
        let space: Vec<Rails> = network.nodes().map(rails).collect();
        for node in network.nodes().filter(|&node| !is_input(node)) {
            let [off, on] = space[node.index()];
            search.add(&[!off, !on]);
            search.define(off, network.rule(node), false, &space);
            search.define(on, network.rule(node), true, &space);
        }
        Self {
            search,
            space,
            feedback: feedback_nodes(network),
        }
    }

    fn next(&mut self, budget: &Budget) -> Result<Option<PartialState>, Interrupted> {
        if !self.search.solve(budget)? {
            return Ok(None);
        }
        let value = |rails: &Rails| {
            rails
                .iter()
                .position(|&rail| self.search.is_true(rail))
                .map(|value| value == 1)
        };
        let found: PartialState = self.space.iter().map(value).collect();
        self.search
            .reject(&self.apart_from(|node| found[node.index()]));
        Ok(Some(found))
    }

    /// Minimal trap spaces are disjoint, so any two oppose each other at some node. They then do at one of its
    /// regulators too, and so on around a cycle, which is why the feedback nodes suffice.
    fn apart_from(&self, value: impl Fn(NodeId) -> Option<bool>) -> Vec<Lit> {
        self.feedback
            .iter()
            .filter_map(|&node| Some(self.space[node.index()][usize::from(!value(node)?)]))
            .collect()
    }
}

/// Nodes that between them lie on every cycle: those that a depth-first walk meets again on its own path.
fn feedback_nodes(network: &Network) -> Vec<NodeId> {
    let (mut visited, mut on_path) = (vec![false; network.len()], vec![false; network.len()]);
    let mut feedback = Vec::new();
    let mut path: Vec<(NodeId, &[NodeId])> = Vec::new();
    let mut roots = network.nodes();
    loop {
        let next = match path.last_mut() {
            Some((_, regulators)) => regulators.split_off_first().copied(),
            None => roots.next(),
        };
        match next {
            Some(node) if std::mem::take(&mut on_path[node.index()]) => feedback.push(node),
            Some(node) if !std::mem::replace(&mut visited[node.index()], true) => {
                on_path[node.index()] = true;
                path.push((node, &network.rule(node).regulators));
            }
            Some(_) => {}
            None => match path.pop() {
                Some((node, _)) => on_path[node.index()] = false,
                None => return feedback,
            },
        }
    }
}
