//! One value for each node, stepped along a schedule.
//!
//! With probabilities as values this is the mean field. With off, on and unknown it is percolation.

use fastrand::Rng;

use super::program::Program;
use crate::dynamics::Schedule;
use crate::network::NodeId;

/// What a rule can be evaluated on: a probability, or a truth value that may be unknown.
pub(super) trait RuleValue: Copy + PartialEq + Send + Sync {
    const OFF: Self;
    const ON: Self;

    /// The value of "if `test` then `high` else `low`", for a test independent of both branches.
    fn choose(test: &Self, low: &Self, high: &Self) -> Self;

    fn constant(is_on: bool) -> Self {
        if is_on { Self::ON } else { Self::OFF }
    }
}

impl RuleValue for f64 {
    const OFF: Self = 0.0;
    const ON: Self = 1.0;

    /// This is not a fused multiply-add, so that every processor gives the same bits.
    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        low + test * (high - low)
    }
}

impl RuleValue for Option<bool> {
    const OFF: Self = Some(false);
    const ON: Self = Some(true);

    #[inline(always)]
    fn choose(test: &Self, low: &Self, high: &Self) -> Self {
        match test {
            Some(true) => *high,
            Some(false) => *low,
            None if low == high => *low,
            None => None,
        }
    }
}

/// A node's new value.
#[derive(Clone, Copy)]
pub(super) struct NodeUpdate<V> {
    pub node: NodeId,
    pub value: V,
}

pub(super) struct ProgramRun<'a, V> {
    /// By node.
    pub state: Vec<V>,
    program: &'a Program,
    schedule: Schedule,
    rng: Rng,
    /// The order in which to evaluate a block that holds every node.
    synchronous_order: Option<&'a [NodeId]>,
    scratch: Vec<V>,
    /// The new values of the current block, which wait here until all of them are known.
    updates: Vec<NodeUpdate<V>>,
}

impl<'a, V: RuleValue> ProgramRun<'a, V> {
    /// A pinned node starts at its pin, whatever `start` says.
    pub fn new(program: &'a Program, schedule: &Schedule, rng: Rng, start: &[V]) -> Self {
        let mut state = start.to_vec();
        for (value, pin) in state.iter_mut().zip(program.pinned_values()) {
            if let Some(is_on) = *pin {
                *value = V::constant(is_on);
            }
        }
        Self {
            state,
            program,
            schedule: schedule.clone(),
            rng,
            synchronous_order: None,
            scratch: program.scratch(V::OFF, V::ON),
            updates: Vec::new(),
        }
    }

    /// The order within a block changes no result, so it can be one that suits the processor.
    /// `order` must hold every node that is not pinned.
    pub fn with_synchronous_order(mut self, order: &'a [NodeId]) -> Self {
        self.synchronous_order = Some(order);
        self
    }

    /// Takes one step, and shows the updates of each block in turn to `observe_block`.
    pub fn step(&mut self, mut observe_block: impl FnMut(&[NodeUpdate<V>])) {
        self.schedule.draw(&mut self.rng);
        for block in self.schedule.blocks() {
            let nodes = match self.synchronous_order {
                Some(order) if block.len() == self.state.len() => order,
                _ => block,
            };
            self.updates.clear();
            for &node in nodes {
                if self.program.is_pinned(node.index()) {
                    continue;
                }
                let choose =
                    |tested: usize, low: &V, high: &V| V::choose(&self.state[tested], low, high);
                let value = *self
                    .program
                    .evaluate(node.index(), &mut self.scratch, choose);
                self.updates.push(NodeUpdate { node, value });
            }
            let state = self.state.as_mut_slice();
            for update in &self.updates {
                state[update.node.index()] = update.value;
            }
            observe_block(&self.updates);
        }
    }
}
