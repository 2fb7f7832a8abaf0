//! The questions that `bnet` answers, for every front alike.

pub mod fitting;
