//! One target, with the pins that could serve it.

use super::answer::DriverSet;
use super::question::{DriverOptions, Guarantee};
use crate::completeness::Completeness;
use crate::influence::pin::{Pin, entries, table_index};
use crate::network::{Network, NodeId, NodeValues, Pins, Subspace, Target};

pub(super) struct DriverProblem<'a> {
    pub network: &'a Network,
    pub target: &'a Target,
    /// The pins in force that do not oppose the target.
    pub kept: Pins,
    /// The target's nodes and all that can affect them, in node order.
    pub upstream: Vec<NodeId>,
    /// The pins that a set may use, in node order, with 1 before 0.
    pub candidates: Vec<Pin>,
    /// The pins in force that oppose the target.
    set_aside: Pins,
    /// By [`table_index`].
    is_candidate: Vec<bool>,
    /// By node.
    is_in_target: Vec<bool>,
}

/// What a set costs. Less is better, and the first field decides before the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SetCost {
    /// Holding a node of the target itself explains nothing, so it is the last resort.
    pub pins_on_target: usize,
    pub all_pins: usize,
}

impl<'a> DriverProblem<'a> {
    pub fn new(
        network: &'a Network,
        in_force: &Pins,
        target: &'a Target,
        options: &DriverOptions,
    ) -> Self {
        let set_aside = opposing_pins(in_force, target);
        let mut kept = in_force.clone();
        kept.retain(|node, _| !set_aside.contains_key(node));

        let mut is_in_target = vec![false; network.len()];
        for node in target.keys() {
            is_in_target[node.index()] = true;
        }

        let upstream = upstream_nodes(network, target, &kept);
        let mut candidates = Vec::new();
        let mut is_candidate = vec![false; 2 * network.len()];
        for &node in &upstream {
            if kept.contains_key(&node) {
                continue;
            }
            let wanted = target.get(&node);
            for value in [true, false] {
                if wanted != Some(&!value) && options.allows_pin((node, value)) {
                    candidates.push((node, value));
                    is_candidate[table_index((node, value))] = true;
                }
            }
        }
        Self {
            network,
            target,
            kept,
            upstream,
            candidates,
            set_aside,
            is_candidate,
            is_in_target,
        }
    }

    pub fn is_candidate(&self, pin: Pin) -> bool {
        self.is_candidate[table_index(pin)]
    }

    pub fn is_in_target(&self, node: NodeId) -> bool {
        self.is_in_target[node.index()]
    }

    /// Whether some node can affect the target but has no wanted or kept value. Such a node could
    /// be useful at either value, and then one pin can undo what another forces.
    pub fn has_free_nodes(&self) -> bool {
        self.upstream
            .iter()
            .any(|node| !self.is_in_target(*node) && !self.kept.contains_key(node))
    }

    pub fn cost(&self, pins: &[Pin]) -> SetCost {
        let on_target = pins.iter().filter(|(node, _)| self.is_in_target(*node));
        SetCost {
            pins_on_target: on_target.count(),
            all_pins: pins.len(),
        }
    }

    /// These pins together with the kept ones.
    pub fn with_kept(&self, pins: &[Pin]) -> Pins {
        entries(&self.kept).chain(pins.iter().copied()).collect()
    }

    /// Whether these pins and the kept ones force the target.
    pub fn is_forced_by(&self, pins: &[Pin]) -> bool {
        let percolation = self.network.percolate(&self.with_kept(pins), usize::MAX);
        self.is_met_by(&percolation.values)
    }

    /// Whether the known values, given by node, include the whole target.
    pub fn is_met_by(&self, values: &[Option<bool>]) -> bool {
        entries(self.target).all(|(node, value)| values[node.index()] == Some(value))
    }

    /// Describes pins that are known to work. Only the empty set is marked as minimum.
    pub fn driver_set(&self, pins: &[Pin], guarantee: Guarantee) -> DriverSet {
        let mut held = self.with_kept(pins);
        if guarantee != Guarantee::Forcing {
            // Every run ends with the target's values, so in the end they act like pins.
            held.extend(self.target);
        }
        let values = self.network.percolate(&held, usize::MAX).values;
        assert!(
            self.is_met_by(&values),
            "a driver set must force its target"
        );
        DriverSet {
            pins: pins.iter().copied().collect(),
            target: self.target.clone(),
            guarantee,
            state: Subspace(known_values(&values)),
            kept: self.kept.clone(),
            set_aside: self.set_aside.clone(),
            minimum: pins.is_empty(),
            lower_bound: 0,
            stays: self.is_met_by(&self.self_sustaining_part(values)),
            picks: Vec::new(),
            completeness: Completeness::Complete,
        }
    }

    /// The largest part of `values` that forces itself when only the kept pins are held.
    fn self_sustaining_part(&self, mut values: Vec<Option<bool>>) -> Vec<Option<bool>> {
        let mut pending = self.upstream.clone();
        while let Some(node) = pending.pop() {
            let value = values[node.index()];
            if value.is_none() || self.kept.contains_key(&node) {
                continue;
            }
            if self.network.rule(node).evaluate_partial(&values) != value {
                values[node.index()] = None;
                pending.extend(self.network.targets(node));
            }
        }
        values
    }
}

/// The pins that hold a node of the target at the other value.
pub(super) fn opposing_pins(pins: &Pins, target: &Target) -> Pins {
    entries(pins)
        .filter(|(node, value)| target.get(node) == Some(&!value))
        .collect()
}

/// The values that are known, out of a list by node.
pub(super) fn known_values(values: &[Option<bool>]) -> NodeValues {
    // A map is built much faster from a sorted list than entry by entry.
    let mut known = Vec::new();
    for (index, value) in values.iter().enumerate() {
        if let Some(value) = *value {
            known.push((NodeId::new(index), value));
        }
    }
    NodeValues::from_iter(known)
}

/// The target's nodes and all that can affect them, in node order. Nothing acts through a pin.
fn upstream_nodes(network: &Network, target: &Target, pins: &Pins) -> Vec<NodeId> {
    let mut is_upstream = vec![false; network.len()];
    let mut pending: Vec<NodeId> = target.keys().copied().collect();
    while let Some(node) = pending.pop() {
        if is_upstream[node.index()] {
            continue;
        }
        is_upstream[node.index()] = true;
        if !pins.contains_key(&node) {
            pending.extend(&network.rule(node).regulators);
        }
    }
    network
        .nodes()
        .filter(|node| is_upstream[node.index()])
        .collect()
}
