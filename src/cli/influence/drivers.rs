//! `bnet drivers`.

use crate::ide::influence::wording::*;
use std::io::Write;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::flags::{MeanFieldFlags, Pinnable, positive};
use super::state;
use crate::cli::console::{Console, Timeout};
use crate::cli::load::{self, Model};
use crate::cli::{Failure, Outcome};
use bnet_engine::completeness::Completeness;
use bnet_engine::influence::{
    self, DriverError, DriverOptions, DriverSet, Forced, Goal, Obstructed, Pick,
};
use bnet_engine::network::{Network, NodeValues, Pins, Target};
use bnet_model::project::Project;
use bnet_model::text::{listed, quoted};

/// Find the fewest pins that take the network to a target from every initial state
#[derive(clap::Args)]
pub struct Drivers {
    #[command(flatten)]
    model: Model,
    /// The name of a `fixed` line, or the values wanted [default: each fixed point]
    #[arg(long, value_name = "NAME|A=1,B=0")]
    to: Option<String>,
    /// How to search
    #[arg(long, value_enum, default_value_t = Method::Exact)]
    method: Method,
    /// What the pins must achieve
    #[arg(long, value_enum, default_value_t = Guarantee::Any)]
    guarantee: Guarantee,
    #[command(flatten)]
    pinnable: Pinnable,
    /// List up to this many minimum sets for each target
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = positive())]
    solutions: usize,
    /// List sets for at most this many fixed points
    #[arg(long, value_name = "N", default_value_t = DriverOptions::default().limit, value_parser = positive())]
    limit: usize,
    /// Show round by round how each set works, as is done when there is only one
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Prove a minimum
    Exact,
    /// Add the pin that lowers the mean-field entropy most, again and again
    Greedy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Guarantee {
    /// Force the target, whatever the update scheme
    Any,
    /// End every synchronous run in the target, which can take fewer pins
    Sync,
}

impl Drivers {
    pub fn run(self, console: &mut Console) -> Outcome {
        if self.method == Method::Greedy && self.solutions > 1 {
            return Err(Failure::Usage(
                "--solutions needs --method exact: the greedy search finds one set.".into(),
            ));
        }
        if self.method == Method::Greedy && self.guarantee == Guarantee::Sync {
            return Err(Failure::Usage(
                "--guarantee sync needs --method exact: the greedy search forces its target."
                    .into(),
            ));
        }
        let (project, pins) = self.model.load(console)?;
        let network = &project.network;
        let goal = self
            .to
            .as_deref()
            .map_or(Ok(Goal::Anywhere), |to| goal(&project, to))?;
        let settings = self.mean_field.settings(&project)?;
        let options = DriverOptions {
            method: match self.method {
                Method::Exact => influence::Method::Exact,
                Method::Greedy => influence::Method::Greedy(settings),
            },
            guarantee: match self.guarantee {
                Guarantee::Any => influence::Guarantee::Forcing,
                Guarantee::Sync => influence::Guarantee::Synchronous,
            },
            allowed: Some(self.pinnable.allowed(&project)?),
            solutions: self.solutions,
            limit: self.limit,
        };
        let budget = console.budget(self.timeout, "Searching");
        let found = influence::drivers(network, &pins, &goal, &options, &budget).map_err(|error| match error {
            DriverError::Interrupted(interrupted) => interrupted.into(),
            DriverError::MeanField(error) => error.into(),
            DriverError::TooManyFixedPoints { .. } => {
                Failure::Unknown(format!("{} Raise --limit to try more.", error.explanation(network, &goal)))
            }
            DriverError::RunsTooLong => Failure::Unknown(error.explanation(network, &goal)),
            DriverError::NoFixedPoint if goal == Goal::Anywhere && !pins.is_empty() => Failure::NoAnswer(format!(
                "The network has no fixed point under the pins in force ({}). Name the values wanted, or use the greedy search.",
                network.describe(&pins)
            )),
            DriverError::Obstructed(_) if !pins.is_empty() => {
                let in_force = network.describe(&pins);
                Failure::NoAnswer(format!(
                    "{} Of the pins in force ({in_force}), only those against the target itself are set aside.",
                    error.explanation(network, &goal)
                ))
            }
            _ => Failure::NoAnswer(error.explanation(network, &goal)),
        })?;
        if console.wants_json {
            let obstructed = found.obstructed.iter();
            let obstructed = obstructed.map(
                |Obstructed { target, obstruction }| json!({"target": state(network, target), "reason": obstruction.reason(network)}),
            );
            return console.json(json!({
                "sets": found.sets.iter().map(|set| set_json(network, set)).collect::<Vec<_>>(),
                "obstructed": obstructed.collect::<Vec<_>>(),
                "complete": found.completeness.is_complete(),
            }));
        }
        if self.explain || found.sets.len() == 1 {
            for (index, set) in found.sets.iter().enumerate() {
                write!(console, "{}", if index > 0 { "\n" } else { "" })?;
                explain(network, set, console)?;
            }
        } else {
            let row = |set: &DriverSet| {
                [
                    set.size_text(),
                    set.pins_text(network, usize::MAX),
                    nodes_on(network, &set.state),
                ]
            };
            console.table(
                ["size", "pins", "on in the state reached"],
                found.sets.iter().map(row),
            )?;
        }
        for Obstructed {
            target,
            obstruction,
        } in &found.obstructed
        {
            writeln!(
                console,
                "{} the fixed point with {} on: {}.",
                obstruction.verdict(),
                nodes_on(network, target),
                obstruction.reason(network)
            )?;
        }
        let advice = match found.completeness {
            Completeness::Complete => return Ok(()),
            Completeness::Limit => "raise --limit for more",
            Completeness::Time => "raise --timeout for more",
            Completeness::Work | Completeness::Size => "part of the search is too large",
        };
        console.note(format_args!("note: the list is incomplete; {advice}"));
        Ok(())
    }
}

fn goal(project: &Project, to: &str) -> Outcome<Goal> {
    if to.contains('=') {
        return Ok(Goal::Values(Target(load::values(project, to, "--to")?.0)));
    }
    project.goal_named(to.trim()).ok_or_else(|| {
        let names = listed(
            project
                .checks
                .iter()
                .filter_map(|line| line.name.as_deref().map(quoted)),
            12,
        );
        let choices = if names.is_empty() {
            names
        } else {
            format!(", or one of {names}")
        };
        Failure::Usage(format!(
            "--to: no `fixed` line is called {}. Give values such as A=1,B=0{choices}.",
            quoted(to)
        ))
    })
}

fn nodes_on(network: &Network, state: &NodeValues) -> String {
    let names = listed(
        state
            .iter()
            .filter(|(_, on)| **on)
            .map(|(&node, _)| network.name(node)),
        12,
    );
    if names.is_empty() {
        "nothing".to_owned()
    } else {
        names
    }
}

fn explain(network: &Network, set: &DriverSet, console: &mut Console) -> Outcome {
    let rounds = set.rounds(network);
    writeln!(console, "Pins: {}", set.pins_text(network, usize::MAX))?;
    writeln!(console, "Size: {}", set.size_text())?;
    for sentence in set.remarks(network, &rounds) {
        writeln!(console, "{sentence}")?;
    }
    if !set.picks.is_empty() {
        writeln!(console)?;
        let row = |(number, pick): (usize, &Pick)| {
            let fate = if set.pins.contains_key(&pick.pin.0) {
                ""
            } else {
                "not needed"
            };
            let (entropy, random) = (
                format!("{:.4}", pick.entropy),
                format!("{:.4}", pick.random_entropy),
            );
            [
                number.to_string(),
                network.describe(&Pins::from([pick.pin])),
                entropy,
                random,
                fate.to_owned(),
            ]
        };
        console.table(
            ["pick", "pin", "entropy", "with random pins", ""],
            (1..).zip(&set.picks).map(row),
        )?;
    }
    if !rounds.is_empty() {
        writeln!(console)?;
        console.table(Forced::COLUMNS, Forced::rows(network, &rounds))?;
    }
    Ok(())
}

fn set_json(network: &Network, set: &DriverSet) -> Value {
    let forced = |Forced {
                      node,
                      value,
                      because,
                      ..
                  }: &Forced| json!({"node": network.name(*node), "value": u8::from(*value), "because": state(network, because)});
    let pick = |&Pick {
                    pin: (node, value),
                    entropy,
                    random_entropy,
                }: &Pick| json!({"node": network.name(node), "value": u8::from(value), "entropy": entropy, "random_entropy": random_entropy});
    let mut answer = json!({
        "pins": state(network, &set.pins),
        "state": state(network, &set.state),
        "minimum": set.minimum,
        "lower_bound": set.lower_bound,
        "out_of_time": set.completeness == Completeness::Time,
        "stays": set.stays,
        "kept": state(network, &set.kept),
        "set_aside": state(network, &set.set_aside),
    });
    answer["picks"] = set.picks.iter().map(pick).collect();
    answer["rounds"] = set
        .rounds(network)
        .iter()
        .map(|round| round.iter().map(forced).collect::<Value>())
        .collect();
    answer
}
