//! Which checks are quick. An editor shows their verdicts before it starts on the others.

use bnet_engine::checks::{Check, Claim};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// The check looks for one fixed point.
    Search,
    /// The check counts all fixed points, which can take much longer.
    Count,
}

impl Effort {
    /// The order of judging, in which a slow check cannot take the time of a quick one.
    pub(super) const QUICKEST_FIRST: [Self; 2] = [Self::Search, Self::Count];

    pub(super) fn of(check: &Check) -> Self {
        match check.claim {
            Claim::Count(_) | Claim::AttractorCount(_) => Self::Count,
            _ => Self::Search,
        }
    }
}
