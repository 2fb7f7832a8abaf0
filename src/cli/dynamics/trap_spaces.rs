//! `bnet trap-spaces`.

use bnet_api::dynamics::{StateKind, StatesQuestion};

use super::flags::{Limit, OutputsFlag, ShowFlags};
use super::listing;
use crate::cli::console::Console;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// List the smallest subspaces that no update can leave, fixed points first
#[derive(clap::Args)]
pub struct TrapSpaces {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: OutputsFlag,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    show: ShowFlags,
}

impl TrapSpaces {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let question = StatesQuestion {
            pin: self.model.pin,
            outputs: self.outputs.outputs,
            limit: self.limit.of(form),
        };
        let budget = console.budget(self.show.timeout, "Trap spaces");
        let mut spaces = model.list(StateKind::TrapSpace, &question, &budget)?;
        self.show.plot.save(console, || spaces.picture());
        listing::print(spaces, form, self.limit.detail(), console)
    }
}
