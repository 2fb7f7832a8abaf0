//! `bnet simulate`.

use std::io::Write;

use serde_json::{Value, json};

use super::grid::{COLUMNS, write_block};
use super::listing::{Form, FormFlag, csv_header, finish, json_array};
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::{self, Model};
use crate::cli::{Failure, Outcome};
use crate::render::plot;
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::completeness::Completeness;
use bnet_engine::dynamics::{Scheme, Simulation};
use bnet_engine::network::{Network, NodeId};
use bnet_model::project::Project;
use bnet_model::text::{plural, quoted};

const DEFAULT_STEPS: usize = 10;
const PLOT_STEPS: usize = 200;
/// Runs times nodes: each takes a bit of memory.
const MAX_BITS: u64 = 1 << 32;

/// Run the model step by step, once or many times
#[derive(clap::Args)]
pub struct Simulate {
    #[command(flatten)]
    model: Model,
    /// Starting values, or probabilities of starting on
    #[arg(long, value_name = "A=1,B=0.9")]
    initial: Vec<String>,
    /// The same for all other nodes
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = probability)]
    others: f64,
    /// Steps after the start [default: 10]
    #[arg(long, value_name = "T")]
    steps: Option<usize>,
    /// With more than one run, print the share of runs in which each node is on
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    runs: u32,
    /// synchronous (the default), asynchronous, fixed-order, random-order, random-nodes, or block:A+B/C
    #[arg(long, value_name = "SCHEME")]
    update: Option<Scheme>,
    /// Hold the pins through this step only
    #[arg(long, value_name = "T")]
    release_after: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

fn probability(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|chance| (0.0..=1.0).contains(chance))
        .ok_or("expected a number from 0 to 1")
}

impl Simulate {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let form = self.form.form(console)?;
        let (project, pins) = self.model.load(console)?;
        let (network, settings, runs) = (&project.network, &project.settings, self.runs);
        if u64::from(runs) * network.len() as u64 > MAX_BITS {
            let most = MAX_BITS / network.len() as u64;
            return Err(Failure::Usage(format!(
                "--runs: at most {most} runs of this model fit in memory."
            )));
        }
        if self.release_after.is_some() && pins.is_empty() {
            return Err(Failure::Usage(
                "--release-after: there is no pin to release.".to_owned(),
            ));
        }
        let scheme = self
            .update
            .as_ref()
            .or(settings.update.as_ref())
            .unwrap_or(&Scheme::Synchronous);
        let seed = self.seed.or(settings.seed).unwrap_or_default();
        let mut initial = vec![self.others; network.len()];
        initial_probabilities(&project, &self.initial)?
            .into_iter()
            .for_each(|(node, chance)| initial[node.index()] = chance);
        let simulation = Simulation {
            network,
            pins: &pins,
            release_after: self.release_after,
            initial: &initial,
            schedule: &scheme
                .schedule(network, seed)
                .map_err(|error| Failure::Usage(format!("--update: {error}.")))?,
            runs: runs as usize,
            seed,
        };
        let last_step = self.steps.or(settings.steps).unwrap_or(DEFAULT_STEPS);
        let budget = console.budget(self.timeout, "Simulating");
        budget.check()?;
        let title = format!("{} ({scheme}, seed {seed})", plural(runs, "run"));
        self.plot.save(console, || {
            heat_map(&title, &simulation, last_step, &budget)
        });
        let mut completeness = Completeness::Complete;
        let mut steps =
            (0..=last_step)
                .zip(simulation.steps(&budget))
                .map_while(|(step, counts)| {
                    budget.report(|| format!("step {step} of {last_step}"));
                    Some((
                        step,
                        counts
                            .map_err(|Interrupted| completeness = Completeness::Time)
                            .ok()?,
                    ))
                });
        // A single run has whole values, as states do elsewhere.
        let share = |count: u32| {
            if runs == 1 {
                Value::from(count)
            } else {
                (f64::from(count) / f64::from(runs)).into()
            }
        };
        match form {
            Form::Json => {
                write!(console, "{{\"trajectory\":")?;
                json_array(console, steps, |console, (_, counts)| {
                    let names = network.names().iter().map(|name| &**name);
                    write!(
                        console,
                        "{}",
                        names.zip(counts.into_iter().map(share)).collect::<Value>()
                    )
                })?;
            }
            Form::Csv => {
                csv_header(console, &["step"], network)?;
                steps.try_for_each(|(step, counts)| {
                    write!(console, "{step}")?;
                    counts
                        .into_iter()
                        .try_for_each(|count| write!(console, ",{}", share(count)))?;
                    writeln!(console)
                })?;
            }
            Form::Table => {
                let meaning = if runs == 1 {
                    ""
                } else {
                    ": the share in which each node is on"
                };
                writeln!(console, "{title}{meaning}")?;
                write_table(console, network, runs, steps.fuse())?;
            }
        }
        finish(
            console,
            form,
            completeness,
            json!({"runs": runs, "update": scheme.to_string(), "seed": seed}),
        )
    }
}

/// Reads the `A=1,B=0.9` of `--initial`.
pub fn initial_probabilities(project: &Project, lists: &[String]) -> Outcome<Vec<(NodeId, f64)>> {
    let read = |item: &str| match item
        .split_once('=')
        .map(|(name, value)| (name, probability(value)))
    {
        Some((name, Ok(chance))) => Ok((load::node(project, name, "--initial")?, chance)),
        _ => Err(Failure::Usage(format!(
            "--initial: expected NODE=P with P from 0 to 1, but found {}.",
            quoted(item)
        ))),
    };
    lists
        .iter()
        .flat_map(|list| list.split(','))
        .filter(|item| !item.trim().is_empty())
        .map(read)
        .collect()
}

/// A plot has room for the first steps only. They are run apart from the printed ones, with the same result.
fn heat_map(title: &str, simulation: &Simulation, last_step: usize, budget: &Budget) -> String {
    let shares = |counts: Vec<u32>| {
        counts
            .into_iter()
            .map(|count| f64::from(count) / simulation.runs as f64)
            .collect()
    };
    let shown = simulation.steps(budget).take(1 + last_step.min(PLOT_STEPS));
    let steps: Vec<Vec<f64>> = shown.map_while(Result::ok).map(shares).collect();
    let remark = if steps.len() > last_step {
        ""
    } else {
        ", first steps"
    };
    plot::heat_map(
        &format!("{title}{remark}"),
        simulation.network.names(),
        &steps,
    )
}

fn write_table(
    console: &mut Console,
    network: &Network,
    runs: u32,
    mut steps: impl Iterator<Item = (usize, Vec<u32>)>,
) -> Outcome {
    // One column more than a round number, for step 0.
    let columns = 1 + if runs == 1 { COLUMNS } else { COLUMNS / 2 };
    let cell = |count: u32| match count {
        _ if count == 0 || count == runs => (count / runs).to_string(),
        _ => format!("{:.2}", f64::from(count) / f64::from(runs)),
    };
    loop {
        let block: Vec<_> = steps.by_ref().take(columns).collect();
        if block.is_empty() {
            return Ok(());
        }
        let heading = (
            "step",
            block.iter().map(|(step, _)| step.to_string()).collect(),
        );
        let cells = |index: usize| {
            block
                .iter()
                .map(|(_, counts)| cell(counts[index]))
                .collect()
        };
        let rows = network
            .nodes()
            .map(|node| (network.name(node), cells(node.index())));
        writeln!(console)?;
        write_block(console, [heading].into_iter().chain(rows).collect())?;
    }
}
