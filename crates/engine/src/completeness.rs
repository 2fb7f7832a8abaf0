//! Whether an answer is the whole answer, and if not, what cut it short.

/// Travels with every answer that can be partial, so that a part is never shown as the whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Completeness {
    /// Nothing is missing.
    #[default]
    Complete,
    /// There are more results than the user's `--limit`.
    Limit,
    /// The user's timeout ran out, or the user cancelled the work.
    Time,
    /// An inner limit that counts work was reached. That happens alike on every machine.
    Work,
    /// Something is too large to follow or to hold in memory.
    Size,
}

impl Completeness {
    pub fn is_complete(self) -> bool {
        self == Self::Complete
    }

    /// The completeness of an answer made of two parts. The first cut wins.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self.is_complete() { other } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::Completeness::{Complete, Limit, Time};

    #[test]
    fn the_first_cut_wins() {
        assert!(Complete.and(Complete).is_complete());
        assert_eq!(Complete.and(Time), Time);
        assert_eq!(Limit.and(Complete), Limit);
        assert_eq!(Limit.and(Time), Limit);
    }
}
