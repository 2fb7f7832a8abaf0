//! The parts of a network's rules on which one piece of its behaviour rests.
//!
//! Take `A, B` and `B, B | C`, and the attractor in which `A` and `B` stay on. It rests on two
//! facts: `A` is on where `B` is, and so is `B`. Every network that shares them has an attractor
//! with `A` on, whatever `C` does. So when that attractor breaks a check, one clause rules out all
//! those networks.

use rustc_hash::FxHashSet;

use super::partial::{Mask, Point, point_of};
use crate::budget::{Budget, Interrupted};
use crate::checks::Update;
use crate::long_run::{ExplicitOutcome, search_explicitly};
use crate::network::{Network, NodeId, PartialState, Pins, Rule, State};

/// Up to so many states are listed, to find the rows that they read. With more, every row counts
/// that the steady nodes allow. Tests reach both cases with their small networks.
const MAX_LISTED_STATES: usize = if cfg!(test) { 6 } else { 1024 };

/// All that can happen from some states on: in an attractor, in a trap space, or after a start.
pub(super) struct Behaviour<'a> {
    /// The network, with the pins in place of their nodes' rules.
    pub network: &'a Network,
    pub pins: &'a Pins,
    pub update: Update,
    /// The behaviour begins in every state that has these values.
    pub starts: PartialState,
    /// Values of the starts that are known never to change. The pins are among them.
    pub steady: PartialState,
    pub subject: Subject<'a>,
}

/// What matters about a behaviour.
pub(super) enum Subject<'a> {
    Expression(&'a Rule),
    Nodes(Vec<NodeId>),
}

/// Some rows of a truth table.
#[derive(Clone, Debug)]
pub struct Rows {
    /// The regulators whose values are given. The others may have either value.
    pub regulators: Mask,
    /// The combinations of their values, sorted. Inhibitors are not negated here.
    pub values: Vec<Point>,
}

/// A behaviour as some nodes show it. In any network whose rules agree in [`Self::rows`], the
/// subject behaves the same.
pub(super) struct Dependence<'a> {
    behaviour: &'a Behaviour<'a>,
    /// By node, whether it is one of those nodes.
    is_involved: &'a [bool],
    /// The states that they go through, if those are few. Any other node is left as it started.
    states: Option<FxHashSet<State>>,
    /// True if it only matters that no step leaves `states`, and not which steps join them.
    only_exits_matter: bool,
}

impl Behaviour<'_> {
    /// By node, whether the subject depends on it. Of the steady regulators of a rule, only enough
    /// are taken to make the rule act as it does. The pinned nodes are always included.
    pub fn needed_nodes(&self) -> Vec<bool> {
        let mut is_needed = vec![false; self.network.len()];
        for node in self.pins.keys() {
            is_needed[node.index()] = true;
        }
        let mut pending = Vec::new();
        match &self.subject {
            Subject::Expression(rule) => self.add_regulators(rule, &mut is_needed, &mut pending),
            Subject::Nodes(nodes) => {
                for &node in nodes {
                    mark(node, &mut is_needed, &mut pending);
                }
            }
        }
        while let Some(node) = pending.pop() {
            self.add_regulators(self.network.rule(node), &mut is_needed, &mut pending);
        }
        is_needed
    }

    /// Marks enough regulators that, at their steady values, the rule ignores all others.
    fn add_regulators(&self, rule: &Rule, is_needed: &mut [bool], pending: &mut Vec<NodeId>) {
        let mut known = Vec::new();
        for regulator in &rule.regulators {
            known.push(self.steady[regulator.index()]);
        }
        let acting = rule.function.restricted(|variable| known[variable]);
        for variable in acting.support() {
            mark(rule.regulators[variable], is_needed, pending);
        }
        for (variable, &regulator) in rule.regulators.iter().enumerate() {
            if is_needed[regulator.index()] || known[variable].is_none() {
                continue;
            }
            let value = known[variable].take();
            if rule.function.restricted(|other| known[other]) != acting {
                known[variable] = value;
                mark(regulator, is_needed, pending);
            }
        }
    }

    /// The states that the involved nodes go through, unless they are too many.
    fn list_states(
        &self,
        is_involved: &[bool],
        budget: &Budget,
    ) -> Result<Option<FxHashSet<State>>, Interrupted> {
        let mut starts: Vec<State> = vec![self.starts.iter().map(|&it| it == Some(true)).collect()];
        let mut held = Vec::new();
        for node in self.network.nodes() {
            if !is_involved[node.index()] || self.steady[node.index()].is_some() {
                held.push((node, Rule::copy_of(node)));
            } else if self.starts[node.index()].is_none() {
                if 2 * starts.len() > MAX_LISTED_STATES {
                    return Ok(None);
                }
                for mut start in starts.clone() {
                    start[node.index()] = true;
                    starts.push(start);
                }
            }
        }
        let network = self.network.with_rules(held);
        if self.update == Update::Asynchronous {
            let outcome =
                search_explicitly(&network, starts, MAX_LISTED_STATES, budget, |_| false)?;
            let ExplicitOutcome::Exhausted(listed) = outcome else {
                return Ok(None);
            };
            return Ok(Some(listed.iter().collect()));
        }
        let mut states = FxHashSet::default();
        for mut state in starts {
            while states.insert(state.clone()) {
                if states.len() > MAX_LISTED_STATES {
                    return Ok(None);
                }
                budget.count_work(network.len() as u64);
                state = network.step(&state);
            }
        }
        Ok(Some(states))
    }
}

fn mark(node: NodeId, is_marked: &mut [bool], pending: &mut Vec<NodeId>) {
    if !is_marked[node.index()] {
        is_marked[node.index()] = true;
        pending.push(node);
    }
}

/// By node, whether it is pinned or some chain of unpinned regulators leads from it to the
/// expression. `regulators_of` lists every regulator that a node's rule may read.
pub(super) fn feeding_nodes(
    network: &Network,
    pins: &Pins,
    expression: &Rule,
    regulators_of: impl Fn(NodeId) -> Vec<NodeId>,
) -> Vec<bool> {
    let mut is_feeding = vec![false; network.len()];
    for node in pins.keys() {
        is_feeding[node.index()] = true;
    }
    let mut pending = Vec::new();
    for &node in &expression.regulators {
        mark(node, &mut is_feeding, &mut pending);
    }
    while let Some(node) = pending.pop() {
        for regulator in regulators_of(node) {
            mark(regulator, &mut is_feeding, &mut pending);
        }
    }
    is_feeding
}

impl<'a> Dependence<'a> {
    /// The involved nodes are the [`Behaviour::needed_nodes`], or all that feed the subject. The
    /// first are fewer, and the second need fewer rows each.
    pub fn new(
        behaviour: &'a Behaviour<'a>,
        is_involved: &'a [bool],
        budget: &Budget,
    ) -> Result<Self, Interrupted> {
        let states = behaviour.list_states(is_involved, budget)?;
        // An expression with one value in all the states has it in whatever becomes of them.
        let mut only_exits_matter = false;
        if let Some(states) = &states
            && let Subject::Expression(expression) = behaviour.subject
            && behaviour.update == Update::Asynchronous
        {
            let true_in = states.iter().filter(|it| expression.evaluate(it)).count();
            only_exits_matter = true_in == 0 || true_in == states.len();
        }
        Ok(Self {
            behaviour,
            is_involved,
            states,
            only_exits_matter,
        })
    }

    /// The nodes whose rules matter.
    pub fn nodes(&self) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = self.behaviour.network.nodes().collect();
        nodes.retain(|it| self.is_involved[it.index()] && !self.behaviour.pins.contains_key(it));
        nodes
    }

    /// The rows that matter, of a rule with at most [`Point::BITS`] regulators.
    pub fn rows(&self, node: NodeId) -> Rows {
        let regulators = &self.behaviour.network.rule(node).regulators;
        let involved = point_of(regulators.iter().map(|it| self.is_involved[it.index()]));
        let Some(states) = &self.states else {
            let steady = regulators
                .iter()
                .map(|it| self.behaviour.steady[it.index()]);
            let given = involved & point_of(steady.clone().map(|value| value.is_some()));
            return Rows {
                regulators: given,
                values: vec![given & point_of(steady.map(|value| value == Some(true)))],
            };
        };
        let mut values = Vec::new();
        for state in states {
            if self.only_exits_matter {
                let mut after_step = state.clone();
                after_step[node.index()] = !state[node.index()];
                if states.contains(&after_step) {
                    continue;
                }
            }
            values.push(involved & point_of(regulators.iter().map(|it| state[it.index()])));
        }
        values.sort_unstable();
        values.dedup();
        Rows {
            regulators: involved,
            values,
        }
    }

    /// The work of finding the rows of one rule.
    pub fn work_per_rule(&self) -> u64 {
        self.states.as_ref().map_or(1, |states| states.len() as u64)
    }
}

impl Rows {
    pub fn all() -> Self {
        Self {
            regulators: 0,
            values: vec![0],
        }
    }

    pub fn contains(&self, row: Point) -> bool {
        self.values.binary_search(&(row & self.regulators)).is_ok()
    }

    /// One group of rows that holds all of these, which must not be empty.
    pub fn merged(&self) -> Self {
        let first = self.values[0];
        let mut regulators = self.regulators;
        for &values in &self.values {
            regulators &= !(values ^ first);
        }
        Self {
            regulators,
            values: vec![first & regulators],
        }
    }
}
