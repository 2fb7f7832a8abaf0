//! The few values of the rules that make a failure certain. Calibration learns from them: whatever
//! rules it tries next must differ in one.

use std::collections::BTreeSet;

use super::check::{Among, Check, Claim};
use super::cycles::cycle_from;
use super::verdict::Verdict;
use crate::budget::Budget;
use crate::long_run::{
    Destination, ExplicitOutcome, Stopped, Update, closure, closure_of_space, find_path,
    search_explicitly,
};
use crate::network::{Network, NodeId, PartialState, Pins, State, Subspace, Target};

/// A larger attractor gives so many values that nothing is learnt from them.
const MAX_STATES: usize = 256;

/// The rule of `node` has `value` wherever its regulators have the values of `throughout`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleValue {
    pub node: NodeId,
    pub value: bool,
    pub throughout: Subspace,
}

/// Values of the unpinned rules such that the check fails in every network that has them all, as
/// long as its rules list the same regulators. `verdict` is the check's verdict on `network`.
///
/// They describe a trap space or a small attractor, with the path there if the check has a start.
/// The answer is `None` if the failure rests on more than that, as a wrong count does.
pub fn grounds_of_failure(
    network: &Network,
    check: &Check,
    verdict: &Verdict,
    budget: &Budget,
) -> Result<Option<BTreeSet<RuleValue>>, Stopped> {
    let Some(expression) = check.claim.expression() else {
        return Ok(None);
    };
    let network = &network.pinned(&check.when);
    let mut grounds = Grounds {
        network,
        check,
        nodes: feeding_nodes(network, &expression.regulators),
        values: BTreeSet::new(),
    };
    let state = match verdict {
        Verdict::BrokenBy(attractor) => &attractor.state,
        Verdict::BrokenFrom(state) => state,
        Verdict::Counterexample(state) => {
            // A state is a fixed point only while every rule agrees with it.
            grounds.nodes = network.nodes().collect();
            grounds.add_state(state);
            return Ok(Some(grounds.values));
        }
        Verdict::Reached(path) => {
            grounds.add_path(&path.states);
            return Ok(Some(grounds.values));
        }
        Verdict::NotReached => {
            let start = network.partial_state(&check.possible_starts());
            let trap_space = closure_of_space(network, start);
            grounds.add_trap_space(&trap_space);
            let is_certain = expression.evaluate_partial(&trap_space) == Some(false);
            return Ok(is_certain.then_some(grounds.values));
        }
        _ => return Ok(None),
    };

    let mut entrance: PartialState = closure(network, state);
    let is_broken_throughout = match (expression.evaluate_partial(&entrance), &check.claim) {
        (None, _) => false,
        (Some(value), Claim::All(_)) => !value,
        (Some(value), Claim::No(_)) => value,
        (Some(_), _) => true,
    };
    if is_broken_throughout {
        grounds.add_trap_space(&entrance);
    } else {
        let Some(states) = few_later_states(network, state, check.update, budget)? else {
            return Ok(None);
        };
        for later in &states {
            grounds.add_state(later);
        }
        entrance = states[0].iter().copied().map(Some).collect();
    }
    if matches!(check.among, Among::ReachedFrom(_)) {
        let entrance = Destination::Values(Target(Subspace::of(&entrance).0));
        let start = check.possible_starts();
        let path = find_path(
            network,
            &Pins::new(),
            &start,
            &entrance,
            check.update,
            budget,
        )?;
        grounds.add_path(
            &path
                .expect("the start reaches what breaks the claim")
                .states,
        );
    }
    Ok(Some(grounds.values))
}

/// States that `state` reaches and that no step leaves, unless they are many.
fn few_later_states(
    network: &Network,
    state: &State,
    update: Update,
    budget: &Budget,
) -> Result<Option<Vec<State>>, Stopped> {
    if update == Update::Synchronous {
        let cycle = cycle_from(network, state, budget)?;
        return Ok((cycle.len() <= MAX_STATES).then_some(cycle));
    }
    match search_explicitly(network, [state.clone()], MAX_STATES, budget, |_| false)? {
        ExplicitOutcome::Exhausted(listed) => Ok(Some(listed.iter().collect())),
        _ => Ok(None),
    }
}

/// The `nodes` and all that their rules list, directly or not.
fn feeding_nodes(network: &Network, nodes: &[NodeId]) -> BTreeSet<NodeId> {
    let mut feeding = BTreeSet::new();
    let mut pending = nodes.to_vec();
    while let Some(node) = pending.pop() {
        if feeding.insert(node) {
            pending.extend(&network.rule(node).regulators);
        }
    }
    feeding
}

struct Grounds<'a> {
    network: &'a Network,
    check: &'a Check,
    /// The nodes whose rules can matter.
    nodes: BTreeSet<NodeId>,
    values: BTreeSet<RuleValue>,
}

impl Grounds<'_> {
    fn add_trap_space(&mut self, space: &[Option<bool>]) {
        for node in self.nodes.clone() {
            if let Some(value) = space[node.index()] {
                self.add(node, value, |regulator| space[regulator.index()]);
            }
        }
    }

    fn add_state(&mut self, state: &[bool]) {
        for node in self.nodes.clone() {
            let value = self.network.rule(node).evaluate(state);
            self.add(node, value, |regulator| Some(state[regulator.index()]));
        }
    }

    fn add_path(&mut self, path: &[State]) {
        for (state, next) in path.iter().zip(&path[1..]) {
            for node in self.nodes.clone() {
                let value = next[node.index()];
                if self.check.update == Update::Synchronous || value != state[node.index()] {
                    self.add(node, value, |regulator| Some(state[regulator.index()]));
                }
            }
        }
    }

    fn add(&mut self, node: NodeId, value: bool, known: impl Fn(NodeId) -> Option<bool>) {
        if self.check.when.contains_key(&node) {
            return;
        }
        let mut throughout = Subspace::new();
        for &regulator in &self.network.rule(node).regulators {
            if let Some(is_on) = known(regulator) {
                throughout.insert(regulator, is_on);
            }
        }
        self.values.insert(RuleValue {
            node,
            value,
            throughout,
        });
    }
}
