//! `bnet generate problem`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use serde_json::json;

use crate::cli::console::{Console, Timeout};
use crate::cli::outputs::{check_new_files, make_folder, write_new_files};
use crate::cli::{Failure, Outcome};
use bnet_engine::calibration::{Condition, Recipe, Toy};
use bnet_engine::network::NodeId;
use bnet_model::syntax::HEADER;

/// A network that never settles in time would otherwise be sought for ever.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

/// A toy calibration problem: network.sif, data.csv, held-out test.csv, and the true rules in truth.bnet
#[derive(clap::Args)]
pub struct Problem {
    /// The folder to write the four files in
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Nodes, the stimuli among them
    #[arg(long, default_value_t = 10, value_parser = value_parser!(u16).range(2..=10_000))]
    nodes: u16,
    /// Nodes that are given or withheld [default: a fifth of the nodes, and at least 3]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    stimuli: Option<u16>,
    /// Regulators of each other node
    #[arg(long, visible_alias = "inputs", default_value_t = 2, value_parser = value_parser!(u16).range(1..=128))]
    regulators: u16,
    /// Conditions in data.csv
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..=1000))]
    conditions: u16,
    /// Conditions in test.csv
    #[arg(long, default_value_t = 5, value_parser = value_parser!(u16).range(1..=1000))]
    held_out: u16,
    /// Time points of each condition
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u16).range(2..=100))]
    times: u16,
    /// The chance that a value in data.csv is flipped
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    noise: f64,
    /// The share of nodes that are not measured
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    hidden: f64,
    /// The seed of every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    timeout: Timeout,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a number from 0 to 1")
}

impl Problem {
    pub fn run(self, console: &mut Console) -> Outcome {
        let recipe = Recipe {
            nodes: self.nodes.into(),
            stimuli: self
                .stimuli
                .unwrap_or((self.nodes / 5).max(3).min(self.nodes - 1))
                .into(),
            regulators: self.regulators.into(),
            training: self.conditions.into(),
            held_out: self.held_out.into(),
            times: self.times.into(),
            noise: self.noise,
            hidden: self.hidden,
            seed: self.seed,
        };
        if recipe.stimuli.max(recipe.regulators) >= recipe.nodes {
            return Err(Failure::Usage(
                "--stimuli and --regulators must each be less than --nodes.".to_owned(),
            ));
        }
        let possible = recipe.possible_conditions();
        if recipe.training + recipe.held_out > possible {
            return Err(Failure::Usage(format!(
                "There are only {possible} conditions: raise --stimuli, or lower --conditions or --held-out."
            )));
        }
        check_new_files(
            &self.output,
            ["network.sif", "data.csv", "test.csv", "truth.bnet"],
        )?;
        make_folder(&self.output)?;
        let budget = console.budget(
            Timeout {
                timeout: self.timeout.timeout.or(Some(DEFAULT_TIMEOUT)),
            },
            "Generating",
        );
        let toy = recipe.generate(&budget).inspect_err(|_| {
            console.note("note: no network settled by the last time point; raise --times")
        })?;
        let files = [
            ("network.sif", sif(&toy)),
            ("data.csv", midas(&toy, &toy.training)),
            ("test.csv", midas(&toy, &toy.held_out)),
            ("truth.bnet", model(&toy)),
        ];
        let paths = write_new_files(&self.output, &files)?;
        if console.wants_json {
            console.json(json!({"files": paths}))
        } else {
            Ok(writeln!(console, "Wrote {}.", paths.join(", "))?)
        }
    }
}

fn sif(Toy { truth, .. }: &Toy) -> String {
    let lines = |target: NodeId| {
        let rule = truth.rule(target);
        if rule.is_copy_of(target) {
            return format!("{}\n", truth.name(target));
        }
        let edges = rule.regulators.iter().zip(rule.function.effects());
        edges
            .map(|(&source, effect)| {
                format!(
                    "{}\t{}\t{}\n",
                    truth.name(source),
                    effect.sign().number(),
                    truth.name(target)
                )
            })
            .collect()
    };
    // A stimulus needs a line of its own only when no edge names it.
    let listed = truth
        .nodes()
        .filter(|&node| !truth.rule(node).is_copy_of(node) || truth.targets(node).len() == 1);
    listed.map(lines).collect()
}

fn model(Toy { truth, .. }: &Toy) -> String {
    let line = |node: NodeId| {
        let rule = truth.rule(node);
        let formula = rule
            .function
            .short_formula()
            .expect("a chain has a short formula");
        format!(
            "{}, {}\n",
            truth.name(node),
            formula.text(|at| truth.name(rule.regulators[at]))
        )
    };
    format!(
        "# The random network behind a toy calibration problem.\n{HEADER}\n{}",
        truth.nodes().map(line).collect::<String>()
    )
}

fn midas(toy: &Toy, conditions: &[Condition]) -> String {
    let columns = |nodes: &[NodeId], before: &str, after: &str| -> Vec<String> {
        nodes
            .iter()
            .map(|&node| format!("{before}{}{after}", toy.truth.name(node)))
            .collect()
    };
    let treatments = [
        columns(&toy.stimuli, "TR:", ""),
        columns(&toy.inhibitable, "TR:", "i"),
    ]
    .concat();
    let mut text = format!(
        "TR:toy:CellLine,{},DA:ALL,{}\n",
        treatments.join(","),
        columns(&toy.measured, "DV:", "").join(",")
    );
    let digit = |on: bool| if on { "1" } else { "0" };
    for condition in conditions {
        let inhibitors = toy
            .inhibitable
            .iter()
            .map(|node| condition.inhibited.contains(node));
        let doses: Vec<&str> = condition
            .stimuli
            .values()
            .copied()
            .chain(inhibitors)
            .map(digit)
            .collect();
        for (time, sample) in condition.samples.iter().enumerate() {
            let values: Vec<&str> = toy
                .measured
                .iter()
                .map(|node| sample.get(node).map_or("NA", |&on| digit(on)))
                .collect();
            text += &format!("1,{},{time},{}\n", doses.join(","), values.join(","));
        }
    }
    text
}
