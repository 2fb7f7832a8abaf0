//! All the states that a set can reach, or that can reach it.
//!
//! Saturation always changes the last node in the order of the variables that still adds states.
//! The sets on the way then stay far smaller than those of a breadth-first search.

use super::state_sets::{Direction, StateSet, StateSets};
use super::stopped::Stopped;
use crate::network::NodeId;

/// A set that grows one node's steps at a time, so that a caller can stop early or take turns.
pub struct Saturation<'a> {
    sets: &'a StateSets<'a>,
    direction: Direction,
    bound: Option<&'a StateSet>,
    reached: StateSet,
    /// By node, whether its steps are known to add nothing.
    is_saturated: Vec<bool>,
}

impl<'a> Saturation<'a> {
    pub fn new(sets: &'a StateSets<'a>, start: StateSet, direction: Direction) -> Self {
        Self {
            sets,
            direction,
            bound: None,
            reached: start,
            is_saturated: vec![false; sets.network().len()],
        }
    }

    /// Searches backwards among the states of `trap_set`, which must hold `start` and which no
    /// step may leave.
    pub fn backwards_within(
        sets: &'a StateSets<'a>,
        start: StateSet,
        trap_set: &'a StateSet,
    ) -> Self {
        Self {
            bound: Some(trap_set),
            ..Self::new(sets, start, Direction::Backwards)
        }
    }

    /// The start and all that has been added to it.
    pub fn reached(&self) -> &StateSet {
        &self.reached
    }

    /// Adds the states that are one change of some node away, and returns that node. Returns
    /// `None` once there is nothing to add.
    pub fn grow(&mut self) -> Result<Option<NodeId>, Stopped> {
        let sets = self.sets;
        for &node in sets.order().iter().rev() {
            if self.is_saturated[node.index()] {
                continue;
            }
            let stepped = sets.step(&self.reached, node, self.direction)?;
            let mut added = sets.difference(&stepped, &self.reached)?;
            if let Some(bound) = self.bound {
                added = sets.intersection(&added, bound)?;
            }
            if added.is_empty() {
                self.is_saturated[node.index()] = true;
                continue;
            }
            self.reached = sets.union(&self.reached, &added)?;
            // The steps of two nodes that do not read each other can be swapped, so only the
            // neighbours of this node can have something new to add.
            let regulators = &sets.network().rule(node).regulators;
            for neighbour in regulators.iter().chain(sets.network().targets(node)) {
                self.is_saturated[neighbour.index()] = false;
            }
            self.is_saturated[node.index()] = true;
            return Ok(Some(node));
        }
        Ok(None)
    }

    /// Grows the set to the end.
    pub fn finish(mut self) -> Result<StateSet, Stopped> {
        while self.grow()?.is_some() {}
        Ok(self.reached)
    }
}
