//! One attractor, and what can be learnt about it from one of its states.

use num_bigint::BigUint;

use super::closure::closure;
use super::forward::{Goal, find_reachable, steady_from};
use super::stopped::Stopped;
use super::subnetwork::Subnetwork;
use super::thresholds::Thresholds;
use super::walk::{Walk, WalkEnd, WalkStyle};
use crate::budget::Budget;
use crate::network::{Network, PartialState, Rule, State};

/// A set of states that all reach each other and that no asynchronous step leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attractor {
    /// For each node, its value if it never changes. Each other node does change. Two attractors
    /// can agree in this.
    pub steady: PartialState,
    /// One of its states. The attractor is all that this state can reach.
    pub state: State,
    /// The number of its states, if they were counted.
    pub state_count: Option<BigUint>,
}

/// States of an attractor that show the values of an expression. At least one is there, and a
/// missing one is proven not to exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Witnesses {
    pub true_in: Option<State>,
    pub false_in: Option<State>,
}

impl Attractor {
    pub fn fixed_point(state: State) -> Self {
        Self {
            steady: state.iter().copied().map(Some).collect(),
            state,
            state_count: Some(1u8.into()),
        }
    }

    pub fn is_fixed_point(&self) -> bool {
        !self.steady.contains(&None)
    }

    /// Whether the expression is true in all, some or none of the states. Pinned nodes are steady,
    /// so `network` may be given with or without the pins.
    pub fn witnesses(
        &self,
        network: &Network,
        expression: &Rule,
        budget: &Budget,
    ) -> Result<Witnesses, Stopped> {
        Ok(Witnesses {
            true_in: self.state_where(network, expression, true, budget)?,
            false_in: self.state_where(network, expression, false, budget)?,
        })
    }

    /// A state of the attractor in which the expression has `value`, or `None` if it is proven
    /// that there is none.
    pub fn state_where(
        &self,
        network: &Network,
        expression: &Rule,
        value: bool,
        budget: &Budget,
    ) -> Result<Option<State>, Stopped> {
        self.state_where_with(network, expression, value, Thresholds::default(), budget)
    }

    pub(super) fn state_where_with(
        &self,
        network: &Network,
        expression: &Rule,
        value: bool,
        thresholds: Thresholds,
        budget: &Budget,
    ) -> Result<Option<State>, Stopped> {
        if expression.evaluate(&self.state) == value {
            return Ok(Some(self.state.clone()));
        }
        if expression.evaluate_partial(&self.steady).is_some() {
            return Ok(None);
        }
        let moving = Subnetwork::within(network, self.steady.clone());
        let expression = moving.inner_rule(expression);
        let feeding = Subnetwork::feeding(&moving.network, expression.regulators.iter().copied());
        let goal = Goal::Value {
            expression: &feeding.inner_rule(&expression),
            value,
        };
        let mut moving_state = moving.project(&self.state);
        let start = feeding.project(&moving_state);
        let mut walk = Walk::new(&feeding.network, start, WalkStyle::OneWay, 0);
        let end = walk.run(thresholds.sweeps, budget, |_, state| goal.is_met_by(state))?;
        let mut found = walk.state;
        if end != WalkEnd::Arrived {
            match find_reachable(&feeding.network, &found, &goal, thresholds, budget)? {
                Some(state) => found = state,
                None => return Ok(None),
            }
        }
        // The path changed only feeding nodes, so it is a path of the whole network too.
        feeding.write_into(&found, &mut moving_state);
        Ok(Some(moving.outer_state(&moving_state)))
    }

    /// The attractor of a state that is known to lie in one. Its states are not counted.
    pub(super) fn around(
        network: &Network,
        state: State,
        thresholds: Thresholds,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let space = closure(network, &state);
        if !space.contains(&None) {
            return Ok(Self::fixed_point(state));
        }
        let inside = Subnetwork::within(network, space);
        let steady = steady_nodes(&inside.network, inside.project(&state), thresholds, budget)?;
        Ok(Self {
            steady: inside.outer_space(&steady),
            state,
            state_count: None,
        })
    }

    /// The same attractor in the network that `subnetwork` came from, which left no node out.
    pub fn in_outer_network(self, subnetwork: &Subnetwork) -> Self {
        Self {
            steady: subnetwork.outer_space(&self.steady),
            state: subnetwork.outer_state(&self.state),
            state_count: self.state_count,
        }
    }
}

/// The nodes that never change in the attractor that holds `state`. A walk usually sees every node
/// change. Only those that it does not see need an exact search.
fn steady_nodes(
    network: &Network,
    state: State,
    thresholds: Thresholds,
    budget: &Budget,
) -> Result<PartialState, Stopped> {
    let mut steady: PartialState = state.iter().copied().map(Some).collect();
    let mut unchanged = network.len();
    let mut walk = Walk::new(network, state, WalkStyle::OneWay, 0);
    loop {
        let unchanged_before = unchanged;
        walk.run(4 * thresholds.sweeps, budget, |node, _| {
            if steady[node.index()].take().is_some() {
                unchanged -= 1;
            }
            unchanged == 0
        })?;
        if unchanged == 0 {
            return Ok(steady);
        }
        if unchanged == unchanged_before {
            break;
        }
    }
    let doubtful = network.nodes().filter(|it| steady[it.index()].is_some());
    let feeding = Subnetwork::feeding(network, doubtful);
    let start = feeding.project(&walk.state);
    let exact = steady_from(&feeding.network, &start, thresholds, budget)?;
    feeding.write_into(&exact, &mut steady);
    Ok(steady)
}
