//! The commands that fit rules to data.

mod calibrate;
mod generate;
mod inputs;
mod predict;
mod save;
mod suggest;

use clap::Subcommand;

use super::console::Console;
use super::{Failure, Outcome};
use bnet_api::fitting::Refusal;

#[derive(Subcommand)]
pub enum Command {
    Calibrate(calibrate::Calibrate),
    Predict(predict::Predict),
    Suggest(suggest::Suggest),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Command::Calibrate(command) => command.run(console),
            Command::Predict(command) => command.run(console),
            Command::Suggest(command) => command.run(console),
        }
    }
}

#[derive(Subcommand)]
pub enum Generate {
    Problem(generate::Problem),
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Outcome {
        let Generate::Problem(command) = self;
        command.run(console)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match &refusal {
            Refusal::OutOfTime => Failure::OutOfTime,
            Refusal::NothingUncalibrated => Failure::NoAnswer(format!(
                "{refusal} `--all` refits the written rules, and `--node X` one of them."
            )),
            Refusal::Choose {
                setting, choices, ..
            } => {
                let flags = choices
                    .iter()
                    .map(|(value, meaning)| format!("\n  --{setting} {value}: {meaning}"));
                Failure::NoAnswer(format!("{refusal}{}", flags.collect::<String>()))
            }
            Refusal::Impossible(_) => Failure::NoAnswer(refusal.to_string()),
        }
    }
}
