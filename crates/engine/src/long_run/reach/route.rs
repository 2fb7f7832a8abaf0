//! An asynchronous path as a start and a list of changes, and the removal of needless ones.

use std::ops::Range;

use super::question::Question;
use crate::budget::{Budget, WORK_PER_SECOND};
use crate::long_run::stopped::{Stopped, spend};
use crate::network::{NodeId, State};

/// After this much work a route stays as long as it is.
const SHORTENING_WORK: u64 = WORK_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub node: NodeId,
    /// The value that it takes.
    pub value: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Route {
    pub start: State,
    pub steps: Vec<Step>,
    pub is_shortest: bool,
}

impl Route {
    /// The route through `states`, of which each differs from the one before in one node.
    pub fn through(states: &[State]) -> Self {
        let mut steps = Vec::new();
        for pair in states.windows(2) {
            for (index, &value) in pair[1].iter().enumerate() {
                if pair[0][index] != value {
                    let node = NodeId::new(index);
                    steps.push(Step { node, value });
                }
            }
        }
        Self {
            start: states[0].clone(),
            steps,
            is_shortest: false,
        }
    }

    /// Leaves out steps for as long as the others still lead to the destination.
    pub fn shorten(&mut self, question: &Question, budget: &Budget) -> Result<(), Stopped> {
        if self.is_shortest {
            return Ok(());
        }
        // The route is an answer already, so only the user's clock makes this fail.
        let budget = budget.with_work_limit(SHORTENING_WORK);
        self.try_steps(question, self.start.clone(), |_, _| true);
        if self.leave_out_steps(question, &budget) == Err(Stopped::Time) {
            return Err(Stopped::Time);
        }
        self.is_shortest = self.steps.len() <= fewest_steps_conceivable(question);
        Ok(())
    }

    fn leave_out_steps(&mut self, question: &Question, budget: &Budget) -> Result<(), Stopped> {
        loop {
            let length_before = self.steps.len();
            for node in question.network.nodes() {
                spend(budget, self.steps.len())?;
                self.try_without_node(question, node);
            }
            // Long stretches go first, since each that can be left out saves many tries.
            let mut width = self.steps.len();
            while width > 1 {
                width /= 2;
                let mut first = 0;
                while first < self.steps.len() {
                    spend(budget, self.steps.len())?;
                    if !self.try_without_stretch(question, first..first + width) {
                        first += width;
                    }
                }
            }
            if self.steps.len() == length_before {
                return Ok(());
            }
        }
    }

    fn try_without_node(&mut self, question: &Question, node: NodeId) {
        if self.steps.iter().all(|step| step.node != node) {
            return;
        }
        let mut start = self.start.clone();
        let is_left_out = self.try_steps(question, start.clone(), |_, step| step.node != node);
        if !is_left_out && question.start[node.index()].is_none() {
            start[node.index()] = !start[node.index()];
            self.try_steps(question, start, |_, _| true);
        }
    }

    fn try_without_stretch(&mut self, question: &Question, stretch: Range<usize>) -> bool {
        self.try_steps(question, self.start.clone(), |position, _| {
            !stretch.contains(&position)
        })
    }

    /// Follows from `start` those steps that `is_kept` accepts and that are possible when their
    /// turn comes. If they reach the destination sooner, they become the route, and this returns
    /// true.
    fn try_steps(
        &mut self,
        question: &Question,
        start: State,
        is_kept: impl Fn(usize, Step) -> bool,
    ) -> bool {
        let mut state = start.clone();
        let mut taken = Vec::with_capacity(self.steps.len());
        for (position, &step) in self.steps.iter().enumerate() {
            if !is_kept(position, step)
                || state[step.node.index()] == step.value
                || question.network.rule(step.node).evaluate(&state) != step.value
            {
                continue;
            }
            state[step.node.index()] = step.value;
            taken.push(step);
            if question.destination.is_met_by(&state) {
                if taken.len() == self.steps.len() {
                    return false;
                }
                self.start = start;
                self.steps = taken;
                return true;
            }
        }
        false
    }
}

/// Each node that starts with another value than the destination needs takes at least one step.
fn fewest_steps_conceivable(question: &Question) -> usize {
    let everything = vec![None; question.network.len()];
    let Some(end) = question.destination.smallest_space_within(&everything) else {
        return 0;
    };
    let mut steps = 0;
    for (&at_start, at_end) in question.start.iter().zip(end) {
        if at_start.is_some() && at_end.is_some() && at_start != at_end {
            steps += 1;
        }
    }
    steps
}
