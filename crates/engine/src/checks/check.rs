//! What a check says.

use num_bigint::BigUint;

use crate::long_run::{Phenotype, Update};
use crate::network::{NodeId, Pins, Rates, Rule, Subspace};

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
    /// These are exactly the phenotypes of the attractors.
    Phenotypes(PhenotypeSet),
    /// The check is among what the claim's start can reach, and its update is asynchronous.
    Probability(ProbabilityClaim),
}

#[derive(Clone, Debug, PartialEq)]
pub struct PhenotypeSet {
    /// Sorted and distinct.
    pub nodes: Vec<NodeId>,
    /// Sorted and distinct. Each has one entry for each of the nodes.
    pub phenotypes: Vec<Phenotype>,
}

/// In the long run, the expression is true with a probability above, or below, the bound.
#[derive(Clone, Debug, PartialEq)]
pub struct ProbabilityClaim {
    pub expression: Rule,
    pub comparison: Comparison,
    /// From 0 to 1.
    pub bound: f64,
    /// By node, the probability of starting on. The check's pins win over it.
    pub start: Vec<f64>,
    pub rates: Rates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Above,
    Below,
}

impl Claim {
    pub fn expression(&self) -> Option<&Rule> {
        match self {
            Self::Fixed(_) | Self::Count(_) | Self::AttractorCount(_) | Self::Phenotypes(_) => None,
            Self::Probability(claim) => Some(&claim.expression),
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
