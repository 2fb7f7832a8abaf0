//! `bnet generate network`.

use std::io::Write;
use std::path::PathBuf;

use bnet_api::defaults;
use bnet_api::influence::{Family, random_network};
use serde::Serialize;

use crate::cli::console::Console;
use crate::cli::failure::CommandResult;

/// A network with random truth tables, in which every node has the same number of regulators
#[derive(clap::Args)]
pub struct RandomNetwork {
    /// The number of nodes
    #[arg(long, value_name = "N", default_value_t = defaults::RANDOM_NETWORK.size)]
    size: usize,
    /// Regulators per node: 1 makes a directed ring, 2 a two-way ring, more a random regular two-way graph
    #[arg(long, value_name = "K", default_value_t = defaults::RANDOM_NETWORK.in_degree)]
    in_degree: usize,
    /// The probability that a row of a truth table is 1
    #[arg(long, value_name = "P", default_value_t = defaults::RANDOM_NETWORK.bias)]
    bias: f64,
    /// The seed of the wiring and the tables
    #[arg(long, value_name = "N", default_value_t = defaults::SEED)]
    seed: u64,
    /// Write the model to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// The JSON has either the model or the file that it went to.
#[derive(Serialize)]
#[serde(untagged)]
enum Generated {
    Printed { nodes: usize, model: String },
    Saved { nodes: usize, file: String },
}

impl RandomNetwork {
    pub fn run(self, console: &mut Console) -> CommandResult {
        console.plan_output(self.output.as_deref())?;
        let family = Family {
            size: self.size,
            in_degree: self.in_degree,
            bias: self.bias,
        };
        let (nodes, model) = (self.size, random_network(&family, self.seed)?);
        match &self.output {
            None if console.wants_json => console.json(Generated::Printed { nodes, model }),
            None => Ok(console.write_all(model.as_bytes())?),
            Some(path) => {
                console.save(path, model);
                if console.wants_json {
                    let file = path.to_string_lossy().into_owned();
                    console.json(Generated::Saved { nodes, file })?;
                }
                Ok(())
            }
        }
    }
}
