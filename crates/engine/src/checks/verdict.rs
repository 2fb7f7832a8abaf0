//! Whether a check holds, and the evidence if it does not.

use num_bigint::BigUint;

use super::fixed_points::Blame;
use crate::completeness::Completeness;
use crate::long_run::{Attractor, Path, Phenotype};
use crate::network::State;

/// Every verdict but that on a probability is proven, even where an interruption has cut its
/// explanation short. Its states are states of the whole network, with the pins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// No fixed point is as a `Fixed` claim, or a `Some` claim among fixed points, wants it.
    RuledOut(Blame),
    /// A fixed point that breaks a claim among fixed points.
    Counterexample(State),
    /// An `All` or `Oscillating` claim among fixed points has none to speak of.
    NoFixedPoint,
    WrongCount {
        /// The true number if counting was complete. Otherwise there are at least so many, which
        /// is already more than the claim allows.
        count: BigUint,
        completeness: Completeness,
    },
    /// An attractor, perhaps a fixed point, that breaks an `All`, `No` or `Oscillating` claim. For
    /// the first two, its `state` is one in which the expression has the wrong value.
    BrokenBy(Attractor),
    /// The same failure, where the attractor was not worked out: each one that this state can reach
    /// breaks the claim. If the check has a start, that start reaches this state.
    BrokenFrom(State),
    /// The expression of a `Some` claim is true throughout no attractor.
    NeverThroughout,
    /// No start reaches the expression of a `Reachable` claim.
    NotReached,
    /// A path from a start to the expression of an `Unreachable` claim.
    Reached(Path),
    /// All the phenotypes that there are, sorted.
    WrongPhenotypes(Vec<Phenotype>),
    /// The probability is not on the claimed side of its bound.
    WrongProbability,
}
