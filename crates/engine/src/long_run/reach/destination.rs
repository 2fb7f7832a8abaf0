//! The states that a path should end in.

use crate::long_run::state_sets::{StateSet, StateSets};
use crate::long_run::stopped::Stopped;
use crate::long_run::subnetwork::Subnetwork;
use crate::network::{NodeId, PartialState, Rule, State, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Destination {
    /// The states that have all these values.
    Values(Target),
    /// The states in which this is true.
    Expression(Rule),
}

impl Destination {
    pub fn is_met_by(&self, state: &[bool]) -> bool {
        match self {
            Self::Values(target) => target.iter().all(|(node, &on)| state[node.index()] == on),
            Self::Expression(rule) => rule.evaluate(state),
        }
    }

    /// Whether some state of `space` is at the destination.
    pub fn is_met_within(&self, space: &[Option<bool>]) -> bool {
        match self {
            Self::Values(target) => {
                let mut values = target.iter();
                values.all(|(node, &on)| space[node.index()] != Some(!on))
            }
            Self::Expression(rule) => rule.evaluate_partial(space) != Some(false),
        }
    }

    pub(super) fn nodes(&self) -> Vec<NodeId> {
        match self {
            Self::Values(target) => target.keys().copied().collect(),
            Self::Expression(rule) => rule.regulators.to_vec(),
        }
    }

    /// A state of `space` that is at the destination, if there is one.
    pub(super) fn state_within(&self, space: &[Option<bool>]) -> Option<State> {
        let mut space = self.smallest_space_within(space)?;
        for node in self.nodes() {
            if space[node.index()].is_none() {
                space[node.index()] = Some(false);
                if !self.is_met_within(&space) {
                    space[node.index()] = Some(true);
                }
            }
        }
        Some(space.iter().map(|&value| value == Some(true)).collect())
    }

    /// The values shared by all states of `space` that are at the destination, if there are any.
    pub(super) fn smallest_space_within(&self, space: &[Option<bool>]) -> Option<PartialState> {
        if !self.is_met_within(space) {
            return None;
        }
        let mut space = space.to_vec();
        match self {
            Self::Values(target) => {
                for (node, &value) in target {
                    space[node.index()] = Some(value);
                }
            }
            Self::Expression(rule) => {
                for node in &rule.regulators {
                    if space[node.index()].is_some() {
                        continue;
                    }
                    space[node.index()] = Some(false);
                    let may_be_off = self.is_met_within(&space);
                    space[node.index()] = Some(true);
                    let may_be_on = self.is_met_within(&space);
                    space[node.index()] = (may_be_off != may_be_on).then_some(may_be_on);
                }
            }
        }
        Some(space)
    }

    /// The same over the nodes of a subnetwork, whose constants must allow it.
    pub(super) fn inside(&self, subnetwork: &Subnetwork) -> Self {
        match self {
            Self::Values(target) => {
                let mut inner = Target::new();
                for (&node, &value) in target {
                    if let Some(node) = subnetwork.inner_node(node) {
                        inner.insert(node, value);
                    }
                }
                Self::Values(inner)
            }
            Self::Expression(rule) => Self::Expression(subnetwork.inner_rule(rule)),
        }
    }

    pub(super) fn as_set(&self, sets: &StateSets) -> Result<StateSet, Stopped> {
        match self {
            Self::Values(target) => Ok(sets.of_space(&sets.network().partial_state(target))),
            Self::Expression(rule) => sets.where_true(rule),
        }
    }
}
