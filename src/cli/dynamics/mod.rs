//! The commands on fixed points, trap spaces, attractors and runs.

use clap::Subcommand;

use super::Outcome;
use super::console::Console;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &mut Console) -> Outcome {
        match self {}
    }
}
