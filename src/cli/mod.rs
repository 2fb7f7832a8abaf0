//! The command line: arguments in, tables or JSON out.

mod calibration;
mod console;
mod dynamics;
mod exchange;
mod graph;
mod influence;
mod info;
mod load;
mod reports;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::budget::Interrupted;
use crate::ide::Findings;
use console::Console;

/// Check, analyse, fit and control Boolean network models.
#[derive(Parser)]
#[command(name = "bnet", version, max_term_width = 100)]
struct Arguments {
    /// Print one JSON value, and nothing else, on standard output
    #[arg(long, global = true, display_order = 900)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(info::Info),
    #[command(flatten)]
    Dynamics(dynamics::Command),
    #[command(flatten)]
    Influence(influence::Command),
    #[command(flatten)]
    Calibration(calibration::Command),
    #[command(flatten)]
    Exchange(exchange::Command),
    #[command(flatten)]
    Graph(graph::Command),
    /// Make a random network, or a toy problem for calibration
    #[command(subcommand)]
    Generate(Generate),
}

#[derive(Subcommand)]
enum Generate {
    #[command(flatten)]
    Network(influence::Generate),
    #[command(flatten)]
    Problem(calibration::Generate),
}

/// Why a command did not end with status 0.
pub(crate) enum Failure {
    /// Status 1, and the output has already said why.
    Reported,
    /// Status 1: the input has these errors.
    Invalid(Vec<Findings>),
    /// Status 1: the input allows no answer, for this reason.
    NoAnswer(String),
    /// Status 2: wrong usage, or a file on the command line that cannot be read or written.
    Usage(String),
    /// Status 3: out of time with no usable answer.
    OutOfTime,
    /// Standard output failed. A closed pipe ends the command quietly.
    Output(io::Error),
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl From<Interrupted> for Failure {
    fn from(Interrupted: Interrupted) -> Self {
        Self::OutOfTime
    }
}

pub fn main() -> ExitCode {
    let Arguments { json, command } = Arguments::parse();
    let mut console = Console::new(json);
    let outcome = match command {
        Command::Info(command) => command.run(&mut console),
        Command::Dynamics(command) => command.run(&mut console),
        Command::Influence(command) => command.run(&mut console),
        Command::Calibration(command) => command.run(&mut console),
        Command::Exchange(command) => command.run(&mut console),
        Command::Graph(command) => command.run(&mut console),
        Command::Generate(Generate::Network(command)) => command.run(&mut console),
        Command::Generate(Generate::Problem(command)) => command.run(&mut console),
    };
    console.finish(outcome).into()
}
