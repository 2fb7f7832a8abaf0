//! The commands that write other formats.

#[allow(dead_code)]
pub mod plot;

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
