//! Sharing a budget among jobs of unknown length, without a clock.

use std::collections::VecDeque;

use crate::budget::Budget;

/// Each turn allows a job this many times the work of its turn before. A job starts afresh in each
/// turn, so a large factor keeps the repeated work small.
const GROWTH: u64 = 8;

/// Gives each job a short turn, and those that run out of work longer and longer ones until the
/// budget ends. So one hard job cannot starve the others.
pub(super) struct Turns<'a> {
    budget: &'a Budget,
    /// Each job that waits, with the work of its next turn.
    waiting: VecDeque<(usize, u64)>,
}

pub(super) struct Turn {
    /// The number of the job.
    pub job: usize,
    pub budget: Budget,
    work: u64,
}

impl<'a> Turns<'a> {
    pub fn new(jobs: usize, first_turn_work: u64, budget: &'a Budget) -> Self {
        let waiting = (0..jobs).map(|job| (job, first_turn_work.max(1))).collect();
        Self { budget, waiting }
    }

    /// The next turn, unless all jobs are done or the budget has ended.
    pub fn next(&mut self) -> Option<Turn> {
        self.budget.check().ok()?;
        let (job, work) = self.waiting.pop_front()?;
        let budget = if self.waiting.is_empty() {
            self.budget.child()
        } else {
            self.budget.with_work_limit(work)
        };
        Some(Turn { job, budget, work })
    }

    /// Queues a job that did not finish. One that gave up with work to spare would do the same with
    /// more, so it is dropped.
    pub fn try_again(&mut self, turn: Turn) {
        if turn.budget.check().is_err() {
            let work = turn.work.saturating_mul(GROWTH);
            self.waiting.push_back((turn.job, work));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The jobs that finish, in order, when each needs so many units of work.
    fn finished(needs: &[u64], budget: &Budget) -> Vec<usize> {
        let mut finished = Vec::new();
        let mut turns = Turns::new(needs.len(), 10, budget);
        while let Some(turn) = turns.next() {
            if (0..needs[turn.job]).all(|_| turn.budget.spend(1).is_ok()) {
                finished.push(turn.job);
            } else {
                turns.try_again(turn);
            }
        }
        finished
    }

    #[test]
    fn a_hard_job_waits_for_the_easy_ones() {
        let (needs, budget) = ([5000, 50, 5], Budget::unlimited());
        assert_eq!(finished(&needs, &budget), [2, 1, 0]);
        assert_eq!(finished(&needs, &budget.with_work_limit(1000)), [2, 1]);
    }
}
