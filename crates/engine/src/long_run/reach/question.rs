//! Cuts a network down to the nodes that can matter on a path from a start to a destination.

use fastrand::Rng;

use super::Update;
use super::destination::Destination;
use crate::budget::Budget;
use crate::long_run::closure::closure_of_space;
use crate::long_run::state_sets::Direction;
use crate::long_run::stopped::{Stopped, spend};
use crate::long_run::subnetwork::Subnetwork;
use crate::network::{Network, NodeId, PartialState, Pins, State, Subspace};

/// The start by node, with each pinned node at its pin.
pub(super) fn start_space(network: &Network, pins: &Pins, start: &Subspace) -> PartialState {
    let mut space = network.partial_state(start);
    for (node, &value) in pins {
        space[node.index()] = Some(value);
    }
    space
}

pub(super) fn random_state_in(space: &[Option<bool>], rng: &mut Rng) -> State {
    let values = space
        .iter()
        .map(|fixed| fixed.unwrap_or_else(|| rng.bool()));
    values.collect()
}

/// What a search needs to know. The network has its pins written into its rules.
pub(super) struct Question<'a> {
    pub network: &'a Network,
    pub start: &'a [Option<bool>],
    pub destination: &'a Destination,
}

impl Question<'_> {
    /// Every state of the start, unless there are more than `at_most`.
    pub fn start_states(&self, at_most: usize) -> Option<impl Iterator<Item = State>> {
        let open_nodes = self.start.iter().filter(|value| value.is_none()).count();
        let count = 1usize.checked_shl(open_nodes as u32)?;
        if count > at_most {
            return None;
        }
        Some((0..count).map(|mut bits| {
            let mut state = Vec::with_capacity(self.start.len());
            for &fixed in self.start {
                state.push(fixed.unwrap_or(bits & 1 == 1));
                if fixed.is_none() {
                    bits >>= 1;
                }
            }
            state
        }))
    }
}

/// A smaller question that has a path if the whole one has, and a shortest one of the same length.
pub(super) struct Reduced {
    /// Without the nodes that keep one value on every path to the destination.
    moving: Subnetwork,
    /// Also without the nodes that do not feed the destination.
    feeding: Subnetwork,
    /// The states of the start that are not ruled out, over the nodes of the whole network.
    outer_start: PartialState,
    start: PartialState,
    destination: Destination,
}

impl Reduced {
    /// Returns `None` if this alone proves that there is no path.
    pub fn new(
        network: &Network,
        start: &[Option<bool>],
        destination: &Destination,
        update: Update,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        let mut start = start.to_vec();
        let mut bounds = closure_of_space(network, start.clone());
        // Each round fixes more nodes: those that cannot leave their value at the start, and those
        // that could not come back to the value that the destination needs.
        loop {
            spend(budget, 4 * network.len())?;
            let Some(end) = destination.smallest_space_within(&bounds) else {
                return Ok(None);
            };
            // A node can be made to wait only under the asynchronous update.
            if update == Update::Synchronous {
                break;
            }
            let before_end = widen(network, end, &bounds, Direction::Backwards);
            if before_end == bounds {
                break;
            }
            for (at_start, &needed) in start.iter_mut().zip(&before_end) {
                if let Some(value) = needed
                    && at_start.replace(value) == Some(!value)
                {
                    return Ok(None);
                }
            }
            bounds = widen(network, start.clone(), &before_end, Direction::Forwards);
        }
        let moving = Subnetwork::within(network, bounds);
        let destination = destination.inside(&moving);
        let feeding = Subnetwork::feeding(&moving.network, destination.nodes());
        Ok(Some(Self {
            start: feeding.project(&moving.project(&start)),
            destination: destination.inside(&feeding),
            outer_start: start,
            moving,
            feeding,
        }))
    }

    pub fn question(&self) -> Question<'_> {
        Question {
            network: &self.feeding.network,
            start: &self.start,
            destination: &self.destination,
        }
    }

    pub fn outer_node(&self, inner: NodeId) -> NodeId {
        self.moving.outer_node(self.feeding.outer_node(inner))
    }

    /// A state of the whole start with these values. Open nodes that do not matter are off.
    pub fn outer_start(&self, inner: &[bool]) -> State {
        let values = self.outer_start.iter();
        let mut state: State = values.map(|&value| value == Some(true)).collect();
        for (index, &value) in inner.iter().enumerate() {
            state[self.outer_node(NodeId::new(index)).index()] = value;
        }
        state
    }
}

/// The smallest space around `space` that no step within `bounds` leaves, or going backwards, that
/// none enters.
fn widen(
    network: &Network,
    mut space: PartialState,
    bounds: &[Option<bool>],
    direction: Direction,
) -> PartialState {
    let mut pending: Vec<NodeId> = network.nodes().collect();
    while let Some(node) = pending.pop() {
        let (Some(value), None) = (space[node.index()], bounds[node.index()]) else {
            continue;
        };
        let before_step = match direction {
            Direction::Forwards => value,
            Direction::Backwards => !value,
        };
        space[node.index()] = Some(before_step);
        if network.rule(node).evaluate_partial(&space) == Some(before_step) {
            space[node.index()] = Some(value);
        } else {
            space[node.index()] = None;
            pending.extend(network.targets(node));
        }
    }
    space
}
