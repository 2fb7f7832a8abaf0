//! The commands on entropies and driver sets.

mod drivers;
mod entropy;
mod flags;
mod generate;
mod rank;

use clap::Subcommand;
use serde::Serialize;

use super::console::{Console, Values};
use super::{Failure, Outcome};
use bnet_engine::influence::MeanFieldError;
use bnet_engine::network::{Network, NodeValues};

#[derive(Subcommand)]
pub enum Command {
    Entropy(entropy::Entropy),
    Drivers(drivers::Drivers),
    Rank(rank::Rank),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Self::Entropy(command) => command.run(console),
            Self::Drivers(command) => command.run(console),
            Self::Rank(command) => command.run(console),
        }
    }
}

#[derive(Subcommand)]
pub enum Generate {
    Network(generate::RandomNetwork),
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Self::Network(command) = self;
        command.run(console)
    }
}

impl From<MeanFieldError> for Failure {
    fn from(error: MeanFieldError) -> Self {
        match error {
            MeanFieldError::Interrupted(_) => Self::OutOfTime,
            MeanFieldError::Scheme(_) => Self::Usage(format!("--update: {error}.")),
            MeanFieldError::TooLarge => Self::Usage(format!("--steps: {error}.")),
        }
    }
}

fn state<'a>(network: &'a Network, values: &'a NodeValues) -> impl Serialize + 'a {
    Values(network, values.iter().map(|(&node, &value)| (node, value)))
}
