//! Claims about an expression in the attractors, judged without listing them.
//!
//! One attractor decides such a claim, so each is a search for that attractor. `scope` cuts the
//! network down to the nodes that matter, and `asynchronous` or `synchronous` searches there. Both
//! leave the free inputs to a SAT solver, so fifty of them cost little more than none.

mod asynchronous;
mod candidates;
mod scope;
mod support;
mod synchronous;

use self::scope::Scope;
use super::check::{Check, Claim};
use super::cycles::{as_attractor, cycle_from};
use super::verdict::Verdict;
use crate::budget::Budget;
use crate::long_run::{Attractor, Stopped, Update, descend};
use crate::network::{Network, Rule};

/// What the expression does in the attractor that a search looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wanted {
    /// It has this value in some state.
    Somewhere(bool),
    /// It has this value in every state.
    Throughout(bool),
}

impl Wanted {
    /// The kinds of attractor that prove a `Some` claim, or that break another.
    fn deciding(claim: &Claim) -> &'static [Self] {
        match claim {
            Claim::Some(_) => &[Self::Throughout(true)],
            Claim::All(_) => &[Self::Somewhere(false)],
            Claim::No(_) => &[Self::Somewhere(true)],
            _ => &[Self::Throughout(false), Self::Throughout(true)],
        }
    }

    fn value(self) -> bool {
        match self {
            Self::Somewhere(value) | Self::Throughout(value) => value,
        }
    }
}

/// Judges an `All`, `No`, `Some` or `Oscillating` claim, whose expression is `expression`.
pub(super) fn judge_expression(
    network: &Network,
    check: &Check,
    expression: &Rule,
    budget: &Budget,
) -> Result<Verdict, Stopped> {
    let scope = Scope::new(network, check, expression, budget)?;
    let kinds = Wanted::deciding(&check.claim);
    let found = if let Some(value) = scope.expression.function.as_constant() {
        let is_wanted = kinds.iter().any(|wanted| wanted.value() == value);
        is_wanted.then(Vec::new)
    } else {
        match check.update {
            Update::Asynchronous => asynchronous::find(&scope, kinds, budget)?,
            Update::Synchronous => synchronous::find(&scope, kinds, budget)?,
        }
    };
    Ok(match (found, &check.claim) {
        (Some(_), Claim::Some(_)) => Verdict::Holds,
        (None, Claim::Some(_)) => Verdict::NeverThroughout,
        (Some(state), _) => Verdict::BrokenFrom(scope.whole_state(&state)),
        (None, _) => Verdict::Holds,
    })
}

/// The attractor for [`Verdict::BrokenBy`], given the state of [`Verdict::BrokenFrom`].
pub(super) fn breaking_attractor(
    network: &Network,
    check: &Check,
    state: &[bool],
    budget: &Budget,
) -> Result<Attractor, Stopped> {
    let network = network.pinned(&check.when);
    let wrong_value = match &check.claim {
        Claim::All(expression) => Some((expression, false)),
        Claim::No(expression) => Some((expression, true)),
        _ => None,
    };
    if check.update == Update::Synchronous {
        let mut cycle = cycle_from(&network, state, budget)?;
        if let Some((expression, value)) = wrong_value
            && let Some(place) = cycle.iter().position(|it| expression.evaluate(it) == value)
        {
            cycle.rotate_left(place);
        }
        return Ok(as_attractor(&cycle));
    }
    let mut attractor = descend(&network, state, budget)?;
    if let Some((expression, value)) = wrong_value
        && let Some(state) = attractor.state_where(&network, expression, value, budget)?
    {
        attractor.state = state;
    }
    Ok(attractor)
}
