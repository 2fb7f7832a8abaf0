//! Repairs sets of pins for a guarantee that one attractor off the target can refute.

use fastrand::Rng;

use super::constraints::{PinConstraint, PinConstraints};
use super::forcing;
use super::hitting_sets::{MinimumSearch, Verifier};
use super::problem::DriverProblem;
use crate::budget::{Budget, Interrupted, WORK_PER_SECOND};
use crate::influence::pin::Pin;

/// The work that may go into the forcing set from which the search starts. A larger start makes
/// the search slower, but does not change the size that it proves.
const WORK_FOR_FORCING_SET: u64 = WORK_PER_SECOND;

/// Looks for an attractor that misses the target.
pub(super) trait Refuter {
    /// Returns `None` if it is proven that the pins work. Otherwise it returns a constraint that
    /// they break, and that every working set obeys.
    fn refute(
        &mut self,
        pins: &[Pin],
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<PinConstraint>, Interrupted>;
}

/// A search that starts from a set that forces the target, since that has every guarantee.
pub(super) fn prepare_search<'a, R: Refuter>(
    problem: &'a DriverProblem<'a>,
    refuter: R,
    budget: &Budget,
) -> MinimumSearch<'a, RefutingVerifier<'a, R>> {
    let mut search = MinimumSearch::new(problem, RefutingVerifier { problem, refuter });
    search.best = forcing::small_set(problem, &budget.with_work_limit(WORK_FOR_FORCING_SET));
    search
}

pub(super) struct RefutingVerifier<'a, R> {
    problem: &'a DriverProblem<'a>,
    refuter: R,
}

impl<R: Refuter> Verifier for RefutingVerifier<'_, R> {
    fn repair(
        &mut self,
        pins: &[Pin],
        constraints: &mut PinConstraints,
        rng: &mut Rng,
        budget: &Budget,
    ) -> Result<Option<Vec<Pin>>, Interrupted> {
        let mut pins = pins.to_vec();
        while let Some(constraint) = self.refuter.refute(&pins, rng, budget)? {
            let mut usable = constraint.then_one_of.clone();
            usable.retain(|&(node, value)| !pins.contains(&(node, !value)));
            constraints.add(constraint);
            let Some(pin) = constraints.promising_pin(self.problem, usable.into_iter(), rng) else {
                return Ok(None);
            };
            pins.push(pin);
        }
        // Drop each pin that can be spared, beginning with those on the target.
        pins.sort_by_key(|&(node, _)| self.problem.is_in_target(node));
        for place in (0..pins.len()).rev() {
            let pin = pins.remove(place);
            if let Some(constraint) = self.refuter.refute(&pins, rng, budget)? {
                constraints.add(constraint);
                pins.insert(place, pin);
            }
        }
        Ok(Some(pins))
    }
}
