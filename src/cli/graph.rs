//! `bnet graph`.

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
