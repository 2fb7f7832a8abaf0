//! The two updates that paths and checks can follow.

/// What one step of a path does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    /// One node takes the value of its rule.
    Asynchronous,
    /// All nodes do.
    Synchronous,
}
