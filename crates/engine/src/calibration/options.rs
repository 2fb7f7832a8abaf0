//! The choices that turn a graph and data into one optimisation problem.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// The network makes between 1 and this many updates from one time point to the next.
    pub max_steps: usize,
    /// The last time point lies on a cycle no longer than this; 0 demands nothing.
    pub max_period: usize,
    /// The most regulators in one term of a fitted rule's Zhegalkin polynomial.
    pub max_degree: Option<usize>,
    pub start: Start,
    pub weights: Weights,
    /// A rule with more regulators is a hub, and is fitted without a truth table. The optimum is the same.
    pub table_regulators: usize,
}

impl Options {
    /// The problem as Deman and others pose it.
    pub const PUBLISHED: Options = Options {
        max_steps: 2,
        max_period: 2,
        max_degree: None,
        start: Start::Free,
        weights: Weights::Levels,
        table_regulators: 10,
    };

    /// The update counts of which one must lead from the last state back to itself. A shorter period divides one.
    pub(super) fn periods(&self) -> RangeInclusive<usize> {
        self.max_period / 2 + 1..=self.max_period
    }
}

/// Which conditions begin in the same state, clamped nodes aside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Start {
    /// None: each has its own.
    Free,
    /// All.
    Shared,
    /// Those with the same inhibitors.
    Inhibitors,
}

/// How mismatches at different times compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Weights {
    /// The last time point outranks the first, which outranks the rest; then constant rules count.
    Levels,
    /// Every mismatch costs 1.
    Equal,
}

impl Start {
    pub const ALL: [Start; 3] = [Start::Free, Start::Shared, Start::Inhibitors];
}

impl Weights {
    pub const ALL: [Weights; 2] = [Weights::Levels, Weights::Equal];
}

impl fmt::Display for Start {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Start::Free => "free",
            Start::Shared => "shared",
            Start::Inhibitors => "inhibitors",
        })
    }
}

impl fmt::Display for Weights {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Weights::Levels => "levels",
            Weights::Equal => "equal",
        })
    }
}

impl FromStr for Start {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|choice| choice.to_string() == text);
        found.ok_or_else(|| "expected `free`, `shared` or `inhibitors`".to_owned())
    }
}

impl FromStr for Weights {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL
            .into_iter()
            .find(|choice| choice.to_string() == text);
        found.ok_or_else(|| "expected `levels` or `equal`".to_owned())
    }
}
