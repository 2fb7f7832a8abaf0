//! What a long computation may spend, and how it says what it is doing.
//!
//! Only the user sets a deadline. A step that must not take over the whole computation gets a work
//! limit instead, which ends it at the same point on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Roughly how many units of work a laptop does in a second, for choosing limits. One unit is a
/// small step, such as evaluating one rule or one propagation in the SAT solver.
pub const WORK_PER_SECOND: u64 = 10_000_000;

/// A deadline, a work limit, a cancellation flag and a progress listener. Clones share the flag and
/// the count of work.
#[derive(Clone, Default)]
pub struct Budget {
    scope: Arc<Scope>,
    deadline: Option<Instant>,
    listener: Option<Listener>,
}

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

/// The state that a budget shares with its clones, and that also binds its children.
#[derive(Default)]
struct Scope {
    is_cancelled: AtomicBool,
    work_limit: Option<u64>,
    work_done: AtomicU64,
    parent: Option<Arc<Scope>>,
}

/// The budget ended before there was an answer. [`Budget::stop_reason`] says why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of time")]
pub struct Interrupted;

/// Why a budget has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopReason {
    Cancelled,
    /// The deadline has passed, so a faster machine might have got further.
    Timeout,
    /// The work limit is used up, which happens at the same point on every machine.
    WorkLimit,
}

impl Budget {
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A budget that ends with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        self.child_with(None)
    }

    /// A child that also ends after so many units of work; see [`WORK_PER_SECOND`].
    ///
    /// The SAT solver counts its own work, and a plain loop calls [`Self::spend`]. Threads that
    /// share one limit would race for it, so give each parallel job a limit of its own.
    pub fn with_work_limit(&self, units: u64) -> Self {
        self.child_with(Some(units))
    }

    fn child_with(&self, work_limit: Option<u64>) -> Self {
        let scope = Scope {
            work_limit,
            parent: Some(self.scope.clone()),
            ..Scope::default()
        };
        Self {
            scope: Arc::new(scope),
            ..self.clone()
        }
    }

    /// A child that also ends after `time`.
    pub fn within(&self, time: Duration) -> Self {
        let mut child = self.child();
        if let Some(deadline) = Instant::now().checked_add(time)
            && self.deadline.is_none_or(|inherited| deadline < inherited)
        {
            child.deadline = Some(deadline);
        }
        child
    }

    /// A child with an even share of the time left.
    pub fn share(&self, parts: usize) -> Self {
        self.fraction(1.0 / parts as f64)
    }

    /// The time for the next of `searches`. Most searches take none, so each may have nearly twice
    /// its even share.
    pub fn turn_among(&self, searches: usize) -> Self {
        self.fraction(2.0 / (searches + 1) as f64)
    }

    /// A child with part of the time left.
    pub fn fraction(&self, share: f64) -> Self {
        match self.remaining() {
            Some(left) => self.within(left.mul_f64(share.min(1.0))),
            None => self.child(),
        }
    }

    pub fn with_listener(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..self
        }
    }

    pub fn cancel(&self) {
        self.scope.is_cancelled.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.scopes()
            .any(|scope| scope.is_cancelled.load(Ordering::Relaxed))
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        let deadline = self.deadline?;
        Some(deadline.saturating_duration_since(Instant::now()))
    }

    /// The units of work left, if this budget or one of its ancestors has a work limit.
    pub fn work_left(&self) -> Option<u64> {
        self.scopes().filter_map(Scope::work_left).min()
    }

    /// Counts work against this budget and its ancestors, and then does as [`Self::check`].
    pub fn spend(&self, units: u64) -> Result<(), Interrupted> {
        self.count_work(units);
        self.check()
    }

    /// Counts work that has already given its answer. The next check sees it.
    pub fn count_work(&self, units: u64) {
        for scope in self.scopes() {
            if scope.work_limit.is_some() {
                scope.work_done.fetch_add(units, Ordering::Relaxed);
            }
        }
    }

    /// Fails once the budget has ended. This reads the clock, so a tight loop should call it only
    /// now and then.
    pub fn check(&self) -> Result<(), Interrupted> {
        match self.stop_reason() {
            Some(_) => Err(Interrupted),
            None => Ok(()),
        }
    }

    /// Why the budget has ended, if it has. The user's reasons come before the work limit.
    pub fn stop_reason(&self) -> Option<StopReason> {
        if self.is_cancelled() {
            Some(StopReason::Cancelled)
        } else if self.remaining() == Some(Duration::ZERO) {
            Some(StopReason::Timeout)
        } else if self.work_left() == Some(0) {
            Some(StopReason::WorkLimit)
        } else {
            None
        }
    }

    /// Tells the user what is going on. The message is built only if someone listens.
    pub fn report(&self, message: impl FnOnce() -> String) {
        if let Some(listener) = &self.listener {
            listener(&message());
        }
    }

    /// This budget's scope, and then those of its ancestors.
    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&*self.scope), |scope| scope.parent.as_deref())
    }
}

impl Scope {
    fn work_left(&self) -> Option<u64> {
        let limit = self.work_limit?;
        Some(limit.saturating_sub(self.work_done.load(Ordering::Relaxed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cancelling_reaches_children_but_not_parents() {
        let parent = Budget::unlimited();
        let (first, second) = (parent.child(), parent.within(Duration::MAX));
        first.cancel();
        assert_eq!(
            (first.check(), second.check(), parent.check()),
            (Err(Interrupted), Ok(()), Ok(()))
        );
        parent.cancel();
        assert_eq!(second.check(), Err(Interrupted));
    }

    #[test]
    fn a_child_cannot_outlast_its_parent() {
        let spent = Budget::unlimited().within(Duration::ZERO);
        assert_eq!(
            spent.within(Duration::from_secs(3600)).check(),
            Err(Interrupted)
        );
    }

    #[test]
    fn work_counts_against_every_limit_above_it() {
        let user = Budget::unlimited();
        let outer = user.with_work_limit(10);
        let inner = outer.with_work_limit(6);
        assert_eq!(inner.child().spend(5), Ok(()));
        assert_eq!(inner.spend(1), Err(Interrupted));
        assert_eq!(inner.stop_reason(), Some(StopReason::WorkLimit));
        assert_eq!(outer.with_work_limit(100).work_left(), Some(4));
        assert_eq!((user.work_left(), user.stop_reason()), (None, None));
    }

    #[test]
    fn the_user_s_reasons_come_before_the_work_limit() {
        let spent = Budget::unlimited().with_work_limit(0);
        let late = spent.within(Duration::ZERO);
        assert_eq!(late.stop_reason(), Some(StopReason::Timeout));
        spent.cancel();
        assert_eq!(late.stop_reason(), Some(StopReason::Cancelled));
    }
}
