//! `bnet generate problem`.

use std::path::PathBuf;

use bnet_api::fitting::{SavedToy, ToyQuestion};
use bnet_api::{defaults, probability};
use clap::value_parser;

use crate::cli::console::{Console, Timeout};
use crate::cli::failure::CommandResult;
use crate::cli::outputs::{check_new_files, make_folder, write_new_files};

/// A toy calibration problem: network.sif, data.csv, held-out test.csv, and the true rules in truth.bnet
#[derive(clap::Args)]
pub struct Problem {
    /// The folder to write the four files in
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    /// Nodes, the stimuli among them
    #[arg(long, default_value_t = defaults::TOY_NODES, value_parser = value_parser!(u16).range(2..=10_000))]
    nodes: u16,
    /// Nodes that are given or withheld [default: a fifth of the nodes, and at least 3]
    #[arg(long, value_parser = value_parser!(u16).range(1..))]
    stimuli: Option<u16>,
    /// Regulators of each other node
    #[arg(long, visible_alias = "inputs", default_value_t = defaults::TOY_REGULATORS, value_parser = value_parser!(u16).range(1..=128))]
    regulators: u16,
    /// Conditions in data.csv
    #[arg(long, default_value_t = defaults::TOY_CONDITIONS, value_parser = value_parser!(u16).range(1..=1000))]
    conditions: u16,
    /// Conditions in test.csv
    #[arg(long, default_value_t = defaults::TOY_CONDITIONS, value_parser = value_parser!(u16).range(1..=1000))]
    held_out: u16,
    /// Time points of each condition
    #[arg(long, default_value_t = defaults::TOY_TIMES, value_parser = value_parser!(u16).range(2..=100))]
    times: u16,
    /// The chance that a value in data.csv is flipped
    #[arg(long, default_value_t = 0.0, value_parser = probability)]
    noise: f64,
    /// The share of nodes that are not measured
    #[arg(long, default_value_t = 0.0, value_parser = probability)]
    hidden: f64,
    /// The seed of every random choice
    #[arg(long, default_value_t = defaults::TOY_SEED)]
    seed: u64,
    #[command(flatten)]
    timeout: Timeout,
}

impl Problem {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let question = ToyQuestion {
            nodes: self.nodes,
            stimuli: self.stimuli,
            regulators: self.regulators,
            conditions: self.conditions,
            held_out: self.held_out,
            times: self.times,
            noise: self.noise,
            hidden: self.hidden,
            seed: self.seed,
        };
        question.ensure_possible()?;
        check_new_files(&self.output, ToyQuestion::FILE_NAMES)?;
        make_folder(&self.output)?;
        let problem = question.generate(&console.budget(self.timeout, "Generating"))?;
        let answer = SavedToy::answer(write_new_files(&self.output, &problem.files)?);
        console.answer(&answer, || answer.page())
    }
}
