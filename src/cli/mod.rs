//! The command line: arguments in, tables or JSON out.

mod answers;
mod calibration;
mod check;
mod console;
mod dynamics;
pub mod embedded;
mod exchange;
mod explain;
mod failure;
mod format;
mod graph;
mod influence;
mod info;
mod init;
mod interrupt;
mod load;
mod outputs;
mod reports;
mod start;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use serde::Serialize;

use console::Console;
use failure::CommandResult;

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
    Init(init::Init),
    Check(check::Check),
    Fmt(format::Format),
    Explain(explain::Explain),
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
    /// Serve an editor over standard input and output
    Lsp {
        /// Accepted for clients that always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Subcommand)]
enum Generate {
    #[command(flatten)]
    Network(influence::Generate),
    #[command(flatten)]
    Problem(calibration::Generate),
}

impl Command {
    fn run(self, console: &mut Console) -> CommandResult {
        match self {
            Command::Init(command) => command.run(console),
            Command::Check(command) => command.run(console),
            Command::Fmt(command) => command.run(console),
            Command::Explain(command) => command.run(console),
            Command::Lsp { .. } => crate::lsp::serve(),
            Command::Completions { shell } => completions(shell, console),
            Command::Info(command) => command.run(console),
            Command::Dynamics(command) => command.run(console),
            Command::Influence(command) => command.run(console),
            Command::Calibration(command) => command.run(console),
            Command::Exchange(command) => command.run(console),
            Command::Graph(command) => command.run(console),
            Command::Generate(Generate::Network(command)) => command.run(console),
            Command::Generate(Generate::Problem(command)) => command.run(console),
        }
    }
}

pub fn main() -> ExitCode {
    interrupt::own_the_signals();
    let Arguments { json, command } = Arguments::parse();
    let mut console = Console::new(json);
    let outcome = command.run(&mut console);
    let status = console.finish(outcome);
    interrupt::end_if_interrupted();
    status.into()
}

/// Every command and flag, from which completions and the reference are made.
pub fn definition() -> clap::Command {
    Arguments::command()
}

#[derive(Serialize)]
struct Completions<'a> {
    script: &'a str,
}

fn completions(shell: clap_complete::Shell, console: &mut Console) -> CommandResult {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition(), "bnet", &mut script);
    if console.wants_json {
        return console.json(Completions {
            script: &String::from_utf8_lossy(&script),
        });
    }
    Ok(console.write_all(&script)?)
}
