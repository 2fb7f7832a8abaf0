//! Where each cheap method gives way to a dearer one.

/// These change how long an answer takes, never what is true. Tests shrink them to force each
/// fallback.
#[derive(Clone, Copy, Debug)]
pub(super) struct Thresholds {
    /// A walk gives up after this many sweeps without progress.
    pub sweeps: usize,
    /// Past this many states, diagrams take over from the explicit search.
    pub listed_states: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self {
            sweeps: 256,
            listed_states: 1 << 13,
        }
    }
}
