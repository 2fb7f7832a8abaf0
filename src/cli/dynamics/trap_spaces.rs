//! `bnet trap-spaces`.

use bnet_api::dynamics::{StateKind, StatesQuestion};

use super::flags::{FormFlag, Limit};
use super::listing;
use crate::cli::Outcome;
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::load::ModelFlags;

/// List the smallest subspaces that no update can leave, fixed points first
#[derive(clap::Args)]
pub struct TrapSpaces {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

impl TrapSpaces {
    pub fn run(self, console: &mut Console) -> Outcome {
        self.plot.plan(console)?;
        let form = self.form.form(console)?;
        let model = self.model.open(console)?;
        let question = StatesQuestion {
            pin: self.model.pin,
            limit: self.limit.of(form),
        };
        let budget = console.budget(self.timeout, "Trap spaces");
        let mut spaces = model.list(StateKind::TrapSpace, &question, &budget)?;
        self.plot.save(console, || spaces.picture());
        listing::print(spaces, form, self.limit.detail(), console)
    }
}
