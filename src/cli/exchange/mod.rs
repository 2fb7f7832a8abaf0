//! The commands that write other formats.

mod convert;
pub mod plot;

use clap::Subcommand;

use super::Outcome;
use super::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Convert(convert::Convert),
}

impl Command {
    pub fn run(self, console: &mut Console) -> Outcome {
        match self {
            Command::Convert(command) => command.run(console),
        }
    }
}
