//! Why there is no driver set, in words that claim no more than was proven.

use bnet_engine::completeness::Completeness;
use bnet_engine::influence::{DriverError, Goal, Obstruction};
use bnet_engine::network::{Network, Pins};

use crate::error::{Error, Problem};
use crate::values::Values;

/// What is proven, to be followed by the target. It names the guarantee, since pins may well lead
/// to the target without having that guarantee.
pub(super) fn verdict(obstruction: &Obstruction) -> &'static str {
    match obstruction {
        Obstruction::NotForced(_) | Obstruction::Conflict => "No set forces",
        Obstruction::OffTargetSynchronous => "No set ends every synchronous run in",
        Obstruction::OffTargetAsynchronous { .. } => "No driver set exists for",
    }
}

pub(super) fn reason(obstruction: &Obstruction, network: &Network) -> String {
    match obstruction {
        Obstruction::NotForced(values) => {
            format!(
                "no allowed pins can force {}",
                Values::new(network, values).text(8)
            )
        }
        Obstruction::Conflict => {
            "the allowed pins would have to hold some node at both 0 and 1".to_owned()
        }
        Obstruction::OffTargetSynchronous => {
            "whatever the allowed pins, some synchronous attractor misses the target".to_owned()
        }
        Obstruction::OffTargetAsynchronous { not_forced } => {
            let missed = "whatever the allowed pins, some asynchronous attractor misses the target";
            match not_forced {
                Some(why) => format!("{}, and {missed}", reason(why, network)),
                None => missed.to_owned(),
            }
        }
    }
}

pub(super) fn refusal(
    error: DriverError,
    network: &Network,
    goal: &Goal,
    in_force: &Pins,
) -> Error {
    match error {
        DriverError::Interrupted(_) => Error::out_of_time(),
        DriverError::MeanField(error) => error.into(),
        DriverError::TooManyFixedPoints { .. } => Problem::Unknown(format!(
            "Driver set unknown: {error}. Raise --limit to try more."
        ))
        .into(),
        DriverError::OnlyForcingRuledOut { not_forced, cut } => {
            let ending = match cut {
                Completeness::Time => "ran out of time",
                Completeness::Work => "gave up. `--guarantee asynchronous` goes on for longer",
                _ => "grew too large",
            };
            Problem::Unknown(format!(
                "Driver set unknown: {}, and the search for pins that lead to the target under the \
                 asynchronous update {ending}.",
                reason(&not_forced, network)
            ))
            .into()
        }
        DriverError::ProofTooLarge => {
            Problem::Unknown(format!("Driver set unknown: {error}.")).into()
        }
        DriverError::Obstructed(why) => Error::no_answer(obstructed(&why, network, goal, in_force)),
        DriverError::NoFixedPoint => Error::no_answer(no_fixed_point(network, goal, in_force)),
        DriverError::GreedyFailed => Error::no_answer(
            "The greedy search needs a fixed point that has these values and that the allowed \
             pins force, and it tries only the first. The exact method needs no such point.",
        ),
    }
}

fn obstructed(why: &Obstruction, network: &Network, goal: &Goal, in_force: &Pins) -> String {
    let (verdict, reason) = (verdict(why), reason(why, network));
    let mut text = match goal {
        Goal::Values(_) => format!("{verdict} the target: {reason}."),
        _ => format!("{verdict} any of the fixed points. For the first, {reason}."),
    };
    if matches!(why, Obstruction::NotForced(_) | Obstruction::Conflict) {
        text += " Pins that do not force a target may still lead to it: `--method exact` looks for them.";
    }
    if !in_force.is_empty() {
        text += &format!(
            " Of the pins in force ({}), only those against the target itself are set aside.",
            network.describe(in_force)
        );
    }
    text
}

fn no_fixed_point(network: &Network, goal: &Goal, in_force: &Pins) -> String {
    if let Goal::Matching { .. } = goal {
        return "No driver set: no fixed point has these values.".to_owned();
    }
    let mut text = "The network has no fixed point".to_owned();
    if !in_force.is_empty() {
        text += &format!(" under the pins in force ({})", network.describe(in_force));
    }
    text + ". Name the values wanted, or use the greedy search."
}
