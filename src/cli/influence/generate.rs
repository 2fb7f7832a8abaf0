//! `bnet generate network`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use crate::cli::console::Console;
use crate::cli::{Failure, Outcome};
use bnet_engine::influence::Family;
use bnet_model::syntax::HEADER;

/// A network with random truth tables, in which every node has the same number of regulators
#[derive(clap::Args)]
pub struct RandomNetwork {
    /// The number of nodes
    #[arg(long, value_name = "N", default_value_t = 100)]
    size: usize,
    /// Regulators per node: 1 makes a directed ring, 2 a two-way ring, more a random regular two-way graph
    #[arg(long, value_name = "K", default_value_t = 3)]
    in_degree: usize,
    /// The probability that a row of a truth table is 1
    #[arg(long, value_name = "P", default_value_t = 0.5)]
    bias: f64,
    /// The seed of the wiring and the tables
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write the model to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl RandomNetwork {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self {
            size,
            in_degree,
            bias,
            seed,
            output,
        } = self;
        console.plan_output(output.as_deref())?;
        let network = Family {
            size,
            in_degree,
            bias,
        }
        .generate(seed);
        let network = network
            .map_err(|error| Failure::Usage(format!("There is no such network: {error}.")))?;
        let mut text = format!(
            "# bnet generate network --size {size} --in-degree {in_degree} --bias {bias} --seed {seed}\n"
        );
        text.extend([HEADER, "\n"]);
        for (name, rule) in network.names().iter().zip(network.rules()) {
            let formula = rule
                .function
                .short_formula()
                .expect("a table of limited size has a formula");
            text.extend([
                name,
                ", ",
                &formula.text(|variable| network.name(rule.regulators[variable])),
                "\n",
            ]);
        }
        match (&output, console.wants_json) {
            (Some(path), false) => {
                console.save(path, text);
                Ok(())
            }
            (Some(path), true) => {
                console.save(path, text);
                console.json(json!({"nodes": size, "file": path.to_string_lossy()}))
            }
            (None, true) => console.json(json!({"nodes": size, "model": text})),
            (None, false) => Ok(console.write_all(text.as_bytes())?),
        }
    }
}
