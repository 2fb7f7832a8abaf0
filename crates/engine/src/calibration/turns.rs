//! Sharing a budget among jobs of unknown length, without a clock.

use crate::budget::Budget;

/// Each round allows a job this many times the work of the round before. A job starts afresh in
/// each round, so a large factor keeps the repeated work small.
const GROWTH: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Progress {
    Finished,
    Unfinished,
}

/// Gives each job, by its number, `first_turn` units of work. Those that run out get longer and
/// longer turns until the budget ends, so one hard job cannot starve the others.
pub(super) fn take_turns<E>(
    jobs: usize,
    first_turn: u64,
    budget: &Budget,
    mut attempt: impl FnMut(usize, &Budget) -> Result<Progress, E>,
) -> Result<(), E> {
    let mut waiting: Vec<usize> = (0..jobs).collect();
    let mut turn = first_turn.max(1);
    while !waiting.is_empty() {
        let is_last_job = waiting.len() == 1;
        for job in std::mem::take(&mut waiting) {
            if budget.check().is_err() {
                return Ok(());
            }
            let turn_budget = if is_last_job {
                budget.child()
            } else {
                budget.with_work_limit(turn)
            };
            let progress = attempt(job, &turn_budget)?;
            // A job that gave up with work to spare would do the same with more.
            if progress == Progress::Unfinished && turn_budget.check().is_err() {
                waiting.push(job);
            }
        }
        turn = turn.saturating_mul(GROWTH);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The jobs that finish, in order, when each needs so many units of work.
    fn finished(needs: &[u64], budget: &Budget) -> Vec<usize> {
        let mut finished = Vec::new();
        let outcome: Result<(), ()> = take_turns(needs.len(), 10, budget, |job, turn| {
            for _ in 0..needs[job] {
                if turn.spend(1).is_err() {
                    return Ok(Progress::Unfinished);
                }
            }
            finished.push(job);
            Ok(Progress::Finished)
        });
        assert_eq!(outcome, Ok(()));
        finished
    }

    #[test]
    fn a_hard_job_waits_for_the_easy_ones() {
        let (needs, budget) = ([5000, 50, 5], Budget::unlimited());
        assert_eq!(finished(&needs, &budget), [2, 1, 0]);
        assert_eq!(finished(&needs, &budget.with_work_limit(1000)), [2, 1]);
    }
}
