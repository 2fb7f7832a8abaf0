//! Finding a minimal set of rules that together rule out a wanted state.
//!
//! The search starts at the nodes that the check names and widens until the rules suffice. Then it
//! tries to leave out one rule after another, the farthest first.

use rustc_hash::FxHashSet;

use super::queries::{Query, QuerySolver};
use crate::budget::{Budget, Interrupted, WORK_PER_SECOND};
use crate::completeness::Completeness;
use crate::network::{Network, NodeId, State};

/// The work that minimising one blame may take. It can be far harder than deciding the check.
const MAX_WORK: u64 = 10 * WORK_PER_SECOND;

/// Why no fixed point is as a claim wants it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Blame {
    /// No wanted state obeys the rules of all these nodes. They come nearest first. There are none
    /// when the claim contradicts itself or its pins.
    pub rules: Vec<NodeId>,
    /// If this is complete, none of the rules can be left out. Otherwise some may be needless.
    pub completeness: Completeness,
}

impl Blame {
    /// The rules that the solver has just used to prove that the query has no fixed point.
    pub(super) fn unminimised(solver: &mut QuerySolver, query: &Query) -> Self {
        let rules = solver.rules_in_proof(&solver.nearest_first(query));
        Self {
            rules,
            completeness: Completeness::Work,
        }
    }

    /// Makes the blame minimal, or as small as the budget allows.
    pub(super) fn minimise(
        &mut self,
        network: &Network,
        solver: &mut QuerySolver,
        query: &Query,
        budget: &Budget,
    ) {
        let budget = budget.with_work_limit(MAX_WORK);
        solver.set_budget(&budget);
        let outcome = self
            .prefer_near_rules(solver, query)
            .and_then(|()| self.drop_needless_rules(network, solver, query));
        self.completeness = match outcome {
            Ok(()) => Completeness::Complete,
            // Of no rules, none can be left out.
            Err(Interrupted) if self.rules.is_empty() => Completeness::Complete,
            Err(Interrupted) => budget.cause_of_cut(),
        };
    }

    /// Doubles the number of nearest rules until they suffice, since a near cause is the easiest to
    /// understand.
    fn prefer_near_rules(
        &mut self,
        solver: &mut QuerySolver,
        query: &Query,
    ) -> Result<(), Interrupted> {
        let nearest = solver.nearest_first(query);
        let mut taken = nearest.len().min(1);
        while solver.has_state(query, &nearest[..taken])? {
            taken = nearest.len().min(2 * taken);
        }
        self.rules = solver.rules_in_proof(&nearest[..taken]);
        Ok(())
    }

    /// A rule goes only once the others are proven to suffice, so an interruption does no harm.
    fn drop_needless_rules(
        &mut self,
        network: &Network,
        solver: &mut QuerySolver,
        query: &Query,
    ) -> Result<(), Interrupted> {
        let mut needed = FxHashSet::default();
        while let Some(place) = self.rules.iter().rposition(|node| !needed.contains(node)) {
            let mut others = self.rules.clone();
            let left_out = others.remove(place);
            if solver.has_state(query, &others)? {
                let state = solver.state_found();
                self.mark_needed(network, query, left_out, state, &mut needed);
            } else {
                self.rules = solver.rules_in_proof(&others);
            }
        }
        Ok(())
    }

    /// `state` is wanted and breaks no blamed rule but that of `first`, so that rule is needed.
    /// Where flipping one node mends it and breaks exactly one other, that other is needed too.
    /// This is known as model rotation, and spares a solver call for each link of a cascade.
    fn mark_needed(
        &self,
        network: &Network,
        query: &Query,
        first: NodeId,
        mut state: State,
        needed: &mut FxHashSet<NodeId>,
    ) {
        let blamed: FxHashSet<NodeId> = self.rules.iter().copied().collect();
        // Flipping one of these nodes could make the state unwanted.
        let mut unflippable: FxHashSet<NodeId> = query.pins.keys().copied().collect();
        unflippable.extend(&query.named_nodes);

        needed.insert(first);
        let mut path = vec![BrokenRule::new(network, first, None)];
        while let Some(broken) = path.last_mut() {
            let Some(flipped) = broken.untried_flips.pop() else {
                if let Some(node) = broken.broken_by {
                    flip(&mut state, node);
                }
                path.pop();
                continue;
            };
            if unflippable.contains(&flipped) {
                continue;
            }
            flip(&mut state, flipped);
            if let Some(next) = only_broken_rule(network, &blamed, &state, flipped)
                && needed.insert(next)
            {
                path.push(BrokenRule::new(network, next, Some(flipped)));
            } else {
                flip(&mut state, flipped);
            }
        }
    }
}

/// A step of the depth-first walk from one needed rule to the next.
struct BrokenRule {
    /// The node whose flip broke the rule. It is flipped back when the walk returns.
    broken_by: Option<NodeId>,
    /// The nodes whose flip might mend the rule, with the next one last.
    untried_flips: Vec<NodeId>,
}

impl BrokenRule {
    fn new(network: &Network, node: NodeId, broken_by: Option<NodeId>) -> Self {
        let mut untried_flips = vec![node];
        untried_flips.extend(network.rule(node).regulators.iter().rev());
        Self {
            broken_by,
            untried_flips,
        }
    }
}

fn flip(state: &mut State, node: NodeId) {
    state[node.index()] = !state[node.index()];
}

/// Among the blamed rules that involve `flipped`, the one that `state` breaks, if it is only one.
fn only_broken_rule(
    network: &Network,
    blamed: &FxHashSet<NodeId>,
    state: &State,
    flipped: NodeId,
) -> Option<NodeId> {
    let mut broken = None;
    for &node in network.targets(flipped).iter().chain([&flipped]) {
        if !blamed.contains(&node) || network.rule(node).evaluate(state) == state[node.index()] {
            continue;
        }
        // A node that regulates itself comes twice.
        if broken.is_some_and(|other| other != node) {
            return None;
        }
        broken = Some(node);
    }
    broken
}
