//! One target, with the pins that could serve it.

use super::{DriverSet, Guarantee, is_allowed};
use crate::influence::Pin;
use crate::network::{Network, NodeId, Pins};

pub(super) struct Problem<'a> {
    pub network: &'a Network,
    pub target: &'a Pins,
    /// The pins in force that do not oppose the target.
    pub kept: Pins,
    /// The target's nodes and all that can affect them, in order.
    pub upstream: Vec<NodeId>,
    /// The pins that a set may use, in order.
    pub candidates: Vec<Pin>,
    set_aside: Pins,
    /// By [`index`].
    is_candidate: Vec<bool>,
    named: Vec<bool>,
}

/// A pin's place in a table with two entries per node.
pub(super) fn index((node, value): Pin) -> usize {
    2 * node.index() + usize::from(value)
}

pub(super) fn listed(pins: &Pins) -> impl Iterator<Item = Pin> {
    pins.iter().map(|(&node, &value)| (node, value))
}

pub(super) fn opposing(pins: &Pins, target: &Pins) -> Pins {
    listed(pins)
        .filter(|(node, value)| target.get(node) == Some(&!value))
        .collect()
}

impl<'a> Problem<'a> {
    pub fn new(
        network: &'a Network,
        in_force: &Pins,
        target: &'a Pins,
        allowed: Option<&[bool]>,
    ) -> Self {
        let set_aside = opposing(in_force, target);
        let kept: Pins = listed(in_force)
            .filter(|(node, _)| !set_aside.contains_key(node))
            .collect();
        let mut named = vec![false; network.len()];
        target.keys().for_each(|node| named[node.index()] = true);
        let (mut reached, mut pending) = (named.clone(), Vec::from_iter(target.keys().copied()));
        while let Some(node) = pending.pop() {
            let regulators = network
                .rule(node)
                .regulators
                .iter()
                .filter(|_| !kept.contains_key(&node));
            pending.extend(
                regulators.filter(|source| !std::mem::replace(&mut reached[source.index()], true)),
            );
        }
        let upstream: Vec<NodeId> = network
            .nodes()
            .filter(|node| reached[node.index()])
            .collect();
        let free = upstream
            .iter()
            .filter(|&node| is_allowed(allowed, *node) && !kept.contains_key(node));
        let pins = free.flat_map(|&node| [(node, true), (node, false)]);
        let candidates: Vec<Pin> = pins
            .filter(|(node, value)| target.get(node) != Some(&!value))
            .collect();
        let mut is_candidate = vec![false; 2 * network.len()];
        candidates
            .iter()
            .for_each(|&pin| is_candidate[index(pin)] = true);
        Self {
            network,
            target,
            kept,
            upstream,
            candidates,
            set_aside,
            is_candidate,
            named,
        }
    }

    pub fn is_candidate(&self, pin: Pin) -> bool {
        self.is_candidate[index(pin)]
    }

    pub fn is_named(&self, node: NodeId) -> bool {
        self.named[node.index()]
    }

    /// Whether the target names every node that matters to it, so that no two values of a node can compete.
    pub fn is_closed(&self) -> bool {
        self.upstream
            .iter()
            .all(|node| self.is_named(*node) || self.kept.contains_key(node))
    }

    /// The pins on named nodes, then all pins. Less is better.
    pub fn cost(&self, pins: &[Pin]) -> [usize; 2] {
        [
            pins.iter().filter(|(node, _)| self.is_named(*node)).count(),
            pins.len(),
        ]
    }

    pub fn with_kept(&self, pins: &[Pin]) -> Pins {
        listed(&self.kept).chain(pins.iter().copied()).collect()
    }

    /// Whether the pins force the target, by plain percolation.
    pub fn is_forced_by(&self, pins: &[Pin]) -> bool {
        self.is_met(
            &self
                .network
                .percolate(&self.with_kept(pins), usize::MAX)
                .values,
        )
    }

    pub fn is_met(&self, values: &[Option<bool>]) -> bool {
        listed(self.target).all(|(node, value)| values[node.index()] == Some(value))
    }

    /// A working set with its consequences, and as yet no claim to be minimum.
    pub fn describe(&self, pins: &[Pin], guarantee: Guarantee) -> DriverSet {
        let mut held = self.with_kept(pins);
        if guarantee == Guarantee::Sync {
            held.extend(self.target);
        }
        let values = self.network.percolate(&held, usize::MAX).values;
        assert!(self.is_met(&values), "a driver set must force its target");
        DriverSet {
            pins: pins.iter().copied().collect(),
            target: self.target.clone(),
            state: self
                .network
                .nodes()
                .filter_map(|node| Some((node, values[node.index()]?)))
                .collect(),
            kept: self.kept.clone(),
            set_aside: self.set_aside.clone(),
            minimum: pins.is_empty(),
            lower_bound: 0,
            stays: self.is_met(&self.self_sustaining(values)),
            picks: Vec::new(),
            cut_short: false,
        }
    }

    /// The largest part of `values` that forces itself, with only the kept pins held.
    fn self_sustaining(&self, mut values: Vec<Option<bool>>) -> Vec<Option<bool>> {
        let mut pending = self.upstream.clone();
        while let Some(node) = pending.pop() {
            let value = values[node.index()];
            if value.is_some()
                && !self.kept.contains_key(&node)
                && self.network.rule(node).evaluate_partial(&values) != value
            {
                values[node.index()] = None;
                pending.extend(self.network.targets(node));
            }
        }
        values
    }
}
