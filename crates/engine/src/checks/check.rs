//! What a check says.

use num_bigint::BigUint;

use crate::long_run::Update;
use crate::network::{Pins, Rule, Subspace};

#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub claim: Claim,
    pub among: Among,
    /// The claim is about the network with these nodes pinned.
    pub when: Pins,
    pub update: Update,
}

impl Check {
    /// A check on the fixed points, which are the same under every update.
    pub fn of_fixed_points(claim: Claim, when: Pins) -> Self {
        Self {
            claim,
            among: Among::FixedPoints,
            when,
            update: Update::Asynchronous,
        }
    }

    /// The values that every possible start has, with the pins.
    pub fn possible_starts(&self) -> Subspace {
        let mut start = match &self.among {
            Among::ReachedFrom(start) => start.clone(),
            Among::Attractors | Among::FixedPoints => Subspace::new(),
        };
        start.extend(&self.when);
        start
    }
}

/// "Attractor" here means one of those that the check is [`Among`].
#[derive(Clone, Debug, PartialEq)]
pub enum Claim {
    /// Some fixed point has these values, whatever the check is among.
    Fixed(Subspace),
    /// There are exactly so many fixed points, whatever the check is among.
    Count(BigUint),
    /// The expression is true throughout at least one attractor.
    Some(Rule),
    /// There is an attractor, and the expression is true in every state of each.
    All(Rule),
    /// The expression is true in no state of any attractor.
    No(Rule),
    /// There is an attractor, and in each the expression is true in some states and false in
    /// others.
    Oscillating(Rule),
    /// There are exactly so many attractors.
    AttractorCount(BigUint),
    /// Some possible start can reach a state where the expression is true. The start is that of
    /// [`Among::ReachedFrom`]; without one, every state is a possible start.
    Reachable(Rule),
    /// No possible start can reach such a state.
    Unreachable(Rule),
}

impl Claim {
    pub fn expression(&self) -> Option<&Rule> {
        match self {
            Self::Fixed(_) | Self::Count(_) | Self::AttractorCount(_) => None,
            Self::Some(expression)
            | Self::All(expression)
            | Self::No(expression)
            | Self::Oscillating(expression)
            | Self::Reachable(expression)
            | Self::Unreachable(expression) => Some(expression),
        }
    }
}

/// The attractors that a claim speaks of.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Among {
    #[default]
    Attractors,
    /// Those with one state. There may be none.
    FixedPoints,
    /// Those that a start with these values can reach. Any other node may start either way, and a
    /// pinned node starts at its pin.
    ReachedFrom(Subspace),
}
