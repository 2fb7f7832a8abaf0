//! What a long computation may spend, and how it says what it is doing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A deadline, a cancellation flag and a progress listener. Clones share the flag.
#[derive(Clone, Default)]
pub struct Budget {
    flag: Arc<Flag>,
    deadline: Option<Instant>,
    listener: Option<Listener>,
}

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
struct Flag {
    raised: AtomicBool,
    parent: Option<Arc<Flag>>,
}

/// The budget ran out, or the work was cancelled, before there was an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("out of time")]
pub struct Interrupted;

impl Budget {
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A budget that ends with this one, and can also be cancelled alone.
    pub fn child(&self) -> Self {
        let flag = Flag {
            raised: AtomicBool::new(false),
            parent: Some(self.flag.clone()),
        };
        Self {
            flag: Arc::new(flag),
            ..self.clone()
        }
    }

    /// A child that also ends after `time`.
    pub fn within(&self, time: Duration) -> Self {
        let deadline = self
            .deadline
            .into_iter()
            .chain(Instant::now().checked_add(time))
            .min();
        Self {
            deadline,
            ..self.child()
        }
    }

    /// A child with an even share of the time left.
    pub fn share(&self, parts: usize) -> Self {
        self.fraction(1.0 / parts as f64)
    }

    /// The time for the next of `searches`. Most searches take none, so each may have nearly twice its even share.
    pub fn turn_among(&self, searches: usize) -> Self {
        self.fraction(2.0 / (searches + 1) as f64)
    }

    /// A child with part of the time left.
    pub fn fraction(&self, share: f64) -> Self {
        self.remaining().map_or_else(
            || self.child(),
            |left| self.within(left.mul_f64(share.min(1.0))),
        )
    }

    pub fn with_listener(self, listener: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self {
            listener: Some(Arc::new(listener)),
            ..self
        }
    }

    pub fn cancel(&self) {
        self.flag.raised.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        std::iter::successors(Some(&self.flag), |flag| flag.parent.as_ref())
            .any(|flag| flag.raised.load(Ordering::Relaxed))
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Reads the clock, so tight loops should call it only now and then.
    pub fn check(&self) -> Result<(), Interrupted> {
        if self.is_cancelled() || self.remaining() == Some(Duration::ZERO) {
            Err(Interrupted)
        } else {
            Ok(())
        }
    }

    /// Tells the user what is going on. The message is built only if someone listens.
    pub fn report(&self, message: impl FnOnce() -> String) {
        if let Some(listener) = &self.listener {
            listener(&message());
        }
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
}
