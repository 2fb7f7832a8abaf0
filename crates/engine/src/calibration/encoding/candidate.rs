//! A network that has failed a check on attractors or paths, and the ways to look at it.

use crate::budget::Budget;
use crate::calibration::behaviour::{Behaviour, Subject};
use crate::checks::{Check, Update};
use crate::dynamics;
use crate::long_run::{self, Destination, StateCounts, closure_of_space, find_path};
use crate::network::{Network, NodeId, PartialState, Rule, State, Subspace};

/// Synchronous cycles are sought from so many random starts first.
const CYCLE_SAMPLES: u64 = 256;

pub(super) struct Candidate<'a> {
    /// The number of the check.
    pub index: usize,
    pub check: &'a Check,
    /// The network under the check's pins.
    pub network: Network,
    /// By node, whether it can affect the check under any choice of the unknown rules.
    pub is_feeding: Vec<bool>,
}

impl Candidate<'_> {
    /// All that can happen after the check's starts. That decides any verdict.
    pub fn after_starts(&self) -> Behaviour<'_> {
        let starts = self.network.partial_state(&self.check.possible_starts());
        let steady = closure_of_space(&self.network, starts.clone());
        self.behaviour(starts, steady)
    }

    /// All that can happen after a state, of which the `steady` values never change.
    pub fn after(&self, state: &[bool], steady: PartialState) -> Behaviour<'_> {
        self.behaviour(state.iter().copied().map(Some).collect(), steady)
    }

    /// That no step leaves a trap space.
    pub fn trapped_in(&self, space: &PartialState) -> Behaviour<'_> {
        let fixed = self
            .network
            .nodes()
            .filter(|it| space[it.index()].is_some());
        Behaviour {
            subject: Subject::Nodes(fixed.collect()),
            ..self.behaviour(space.clone(), space.clone())
        }
    }

    fn behaviour(&self, starts: PartialState, steady: PartialState) -> Behaviour<'_> {
        let subject = match self.check.claim.expression() {
            Some(expression) => Subject::Expression(expression),
            None => Subject::Nodes(self.network.nodes().collect()),
        };
        Behaviour {
            network: &self.network,
            pins: &self.check.when,
            update: self.check.update,
            starts,
            steady,
            subject,
        }
    }

    /// So many attractors, each with the nodes that tell it from the others as its subject. `None`
    /// if they are not found within the budget.
    pub fn distinct_attractors(&self, count: usize, budget: &Budget) -> Option<Vec<Behaviour<'_>>> {
        let mut attractors = match self.check.update {
            Update::Asynchronous => self.asynchronous_attractors(count, budget),
            Update::Synchronous => self.synchronous_attractors(count, budget),
        };
        if attractors.len() < count {
            return None;
        }
        attractors.truncate(count);
        let mut telling_nodes = vec![Vec::new(); count];
        for first in 0..count {
            for second in 0..first {
                let nodes = self.nodes_that_tell_apart(&attractors[first], &attractors[second]);
                telling_nodes[first].extend(&nodes);
                telling_nodes[second].extend(&nodes);
            }
        }
        for (attractor, nodes) in attractors.iter_mut().zip(telling_nodes) {
            attractor.subject = Subject::Nodes(nodes);
        }
        Some(attractors)
    }

    /// One node that is steady at opposite values in the two, or else all nodes.
    fn nodes_that_tell_apart(&self, first: &Behaviour, second: &Behaviour) -> Vec<NodeId> {
        for node in self.network.nodes() {
            if let Some(value) = first.steady[node.index()]
                && second.steady[node.index()] == Some(!value)
            {
                return vec![node];
            }
        }
        self.network.nodes().collect()
    }

    fn asynchronous_attractors(&self, limit: usize, budget: &Budget) -> Vec<Behaviour<'_>> {
        let options = long_run::AttractorOptions {
            limit,
            state_counts: StateCounts::Skip,
        };
        let listed = long_run::attractors(&self.network, &self.check.when, &options, budget);
        let mut behaviours = Vec::new();
        for attractor in listed.attractors {
            behaviours.push(self.after(&attractor.state, attractor.steady));
        }
        behaviours
    }

    fn synchronous_attractors(&self, limit: usize, budget: &Budget) -> Vec<Behaviour<'_>> {
        let options = dynamics::AttractorOptions {
            limit,
            samples: CYCLE_SAMPLES,
            seed: 1,
        };
        let mut behaviours = Vec::new();
        for cycle in dynamics::attractors(&self.network, &self.check.when, options, budget).found {
            let first = &cycle.states[0];
            let mut steady = Vec::new();
            for (node, &value) in first.iter().enumerate() {
                let is_steady = cycle.states.iter().all(|state| state[node] == value);
                steady.push(is_steady.then_some(value));
            }
            behaviours.push(self.after(first, steady));
        }
        behaviours
    }

    /// A path from a state with these values to one where `goal` is true. `None` if there is none,
    /// or none is found within the budget.
    pub fn path(&self, start: Subspace, goal: Rule, budget: &Budget) -> Option<Vec<State>> {
        let (network, check) = (&self.network, self.check);
        let goal = Destination::Expression(goal);
        let path = find_path(network, &check.when, &start, &goal, check.update, budget);
        Some(path.ok()??.states)
    }
}
