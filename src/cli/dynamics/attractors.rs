//! `bnet attractors`.

use std::io::Write;

use num_bigint::BigUint;
use serde_json::{Value, json};

use super::grid::{COLUMNS, Grid, shared_values};
use super::listing::{Form, FormFlag, Limit, Rows, csv_header, draw, finish, json_array};
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::Model;
use crate::cli::{Failure, Outcome};
use bnet_engine::completeness::Completeness;
use bnet_engine::dynamics::{self, Attractor, AttractorOptions, Starts, percentage};
use bnet_engine::network::{Network, PartialState, State};
use bnet_model::text::plural;

/// The cycles that a brief view shows step by step.
const BRIEF_CYCLES: usize = 3;

/// List the cycles and fixed points of the synchronous update, with their basins
#[derive(clap::Args)]
pub struct Attractors {
    #[command(flatten)]
    model: Model,
    #[command(flatten)]
    limit: Limit,
    /// Random starts for the basins, where the model is too large for exact ones
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    /// The seed of those starts [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

impl Attractors {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let form = self.form.form(console)?;
        let (project, pins) = self.model.load(console)?;
        let (network, budget) = (&project.network, console.budget(self.timeout, "Attractors"));
        let seed = self.seed.or(project.settings.seed).unwrap_or_default();
        let options = AttractorOptions {
            limit: self.limit.of(form),
            samples: self.samples,
            seed,
        };
        let dynamics::Attractors {
            found,
            starts,
            completeness,
        } = dynamics::attractors(network, &pins, options, &budget);
        match completeness {
            Completeness::Time if found.is_empty() => return Err(Failure::OutOfTime),
            Completeness::Size if found.is_empty() => {
                let reason = "This model's cycles are too long to list. `bnet trap-spaces` shows where they lie.";
                return Err(Failure::NoAnswer(reason.to_owned()));
            }
            _ => {}
        }
        self.plot.save(console, || {
            draw(
                "Synchronous attractors",
                completeness.is_complete(),
                network,
                labelled_states(&found),
            )
        });
        let mut rest = json!({});
        match form {
            Form::Json => rest = write_json(console, network, &found, starts)?,
            Form::Csv => write_csv(console, network, &found, starts)?,
            Form::Table => {
                let count = plural(found.len(), "attractor");
                writeln!(
                    console,
                    "{}{count} of the synchronous update",
                    if completeness.is_complete() {
                        ""
                    } else {
                        "At least "
                    }
                )?;
                write_basins(console, &found, starts)?;
                write_states(
                    console,
                    Grid {
                        network,
                        is_brief: self.limit.is_brief(),
                    },
                    &found,
                    completeness.is_complete(),
                )?;
            }
        }
        finish(console, form, completeness, rest)
    }
}

/// A fixed point is labelled `2`, and the steps of a cycle `3.0`, `3.1` and so on.
fn labelled_states(found: &[Attractor]) -> impl Iterator<Item = (String, &State)> {
    (1..)
        .zip(found)
        .flat_map(|(number, Attractor { states, .. }): (usize, _)| {
            let label = move |step| {
                if states.len() == 1 {
                    number.to_string()
                } else {
                    format!("{number}.{step}")
                }
            };
            (0..states.len()).map(label).zip(states)
        })
}

/// There is none if no start could be followed to its end.
fn share(attractor: &Attractor, starts: Starts) -> Option<f64> {
    (starts.count() > 0).then(|| attractor.basin as f64 / starts.count() as f64)
}

/// Returns the keys that follow the attractors.
fn write_json(
    console: &mut Console,
    network: &Network,
    found: &[Attractor],
    starts: Starts,
) -> Outcome<Value> {
    let mut rows = Rows::new(network, Form::Json);
    write!(console, "{{\"attractors\":")?;
    json_array(console, found, |console, attractor| {
        json_array(console, &attractor.states, |console, state| {
            rows.write(console, state)
        })
    })?;
    let basin = |attractor: &Attractor| match starts {
        Starts::All { ignored, .. } => {
            json!({"share": share(attractor, starts), "states": (BigUint::from(attractor.basin) << ignored).to_string()})
        }
        Starts::Sampled { .. } => {
            json!({"share": share(attractor, starts), "samples": attractor.basin})
        }
    };
    let is_sampled = matches!(starts, Starts::Sampled { .. });
    Ok(json!({"basins": found.iter().map(basin).collect::<Value>(), "sampled": is_sampled}))
}

fn write_csv(
    console: &mut Console,
    network: &Network,
    found: &[Attractor],
    starts: Starts,
) -> Outcome {
    let basin = if matches!(starts, Starts::Sampled { .. }) {
        "sampled basin"
    } else {
        "basin"
    };
    csv_header(console, &["attractor", basin, "step"], network)?;
    let mut rows = Rows::new(network, Form::Csv);
    for (number, attractor) in (1..).zip(found) {
        let share = share(attractor, starts)
            .map(|share| share.to_string())
            .unwrap_or_default();
        for (step, state) in attractor.states.iter().enumerate() {
            write!(console, "{number},{share},{step},")?;
            rows.write(console, state)?;
        }
    }
    Ok(())
}

fn write_basins(console: &mut Console, found: &[Attractor], starts: Starts) -> Outcome {
    let (heading, scale) = match starts {
        Starts::All { count, ignored } => (
            format!("of {} states", BigUint::from(count) << ignored),
            ignored,
        ),
        Starts::Sampled { count } => (format!("of {count} sampled starts"), 0),
    };
    let row = |(number, attractor): (usize, &Attractor)| {
        let basin = BigUint::from(attractor.basin);
        let share = if attractor.basin == 0 {
            "-".to_owned()
        } else {
            percentage(&basin, &starts.count().into())
        };
        [
            number.to_string(),
            attractor.states.len().to_string(),
            share,
            (basin << scale).to_string(),
        ]
    };
    writeln!(console)?;
    console.table(
        ["attractor", "period", "basin", &heading],
        (1..).zip(found).map(row),
    )
}

/// All attractors side by side, and then each cycle step by step.
fn write_states(
    console: &mut Console,
    grid: Grid,
    found: &[Attractor],
    is_complete: bool,
) -> Outcome {
    let network = grid.network;
    let steady = |attractor: &Attractor| shared_values(network, &attractor.states);
    let spaces: Vec<PartialState> = found
        .iter()
        .map(|found| steady(found).into_iter().map(Option::flatten).collect())
        .collect();
    let is_shared = |value: &Option<bool>| is_complete && value.is_some();
    let shared: Vec<_> = shared_values(network, &spaces)
        .into_iter()
        .map(|value| value.filter(is_shared))
        .collect();
    if shared.iter().any(Option::is_some) {
        writeln!(console)?;
    }
    grid.write_shared(console, &shared)?;
    if found.len() > 1 {
        grid.write(console, ("attractor", 1), &shared, spaces)?;
    }
    let (max_cycles, max_steps) = if grid.is_brief {
        (BRIEF_CYCLES, COLUMNS)
    } else {
        (usize::MAX, usize::MAX)
    };
    let mut cycles = (1..)
        .zip(found)
        .filter(|(_, attractor)| attractor.states.len() > 1);
    for (number, attractor) in cycles.by_ref().take(max_cycles) {
        let period = attractor.states.len();
        let part = if period > max_steps {
            format!(", in the first {max_steps} of {period} steps")
        } else {
            String::new()
        };
        writeln!(
            console,
            "\nThe nodes that oscillate (*) in attractor {number}{part}:"
        )?;
        grid.write(
            console,
            ("step", 0),
            &steady(attractor),
            attractor.states.iter().take(max_steps),
        )?;
    }
    match cycles.count() {
        0 => Ok(()),
        more => Ok(writeln!(
            console,
            "\n({}; --limit N shows each step by step)",
            plural(more, "more cycle")
        )?),
    }
}
