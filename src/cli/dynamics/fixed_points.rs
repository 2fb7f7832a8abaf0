//! `bnet fixed-points`.

use bnet_api::dynamics::{CountQuestion, StateKind, StatesQuestion};

use super::flags::{Form, Limit, OutputsFlag, ShowFlags};
use super::listing;
use crate::cli::console::Console;
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// List or count the states that no update changes
#[derive(clap::Args)]
pub struct FixedPoints {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: OutputsFlag,
    #[command(flatten)]
    limit: Limit,
    /// Print their exact number, without listing them
    #[arg(long, conflicts_with_all = ["limit", "plot", "outputs"])]
    count: bool,
    /// Count them, and for each node those in which it is on
    #[arg(long, conflicts_with_all = ["limit", "plot", "outputs"])]
    shares: bool,
    #[command(flatten)]
    show: ShowFlags,
}

impl FixedPoints {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let budget = console.budget(self.show.timeout, "Fixed points");
        let pin = self.model.pin;
        if self.shares {
            let answer = model.fixed_point_shares(&CountQuestion { pin }, &budget)?;
            if console.is_embedded() {
                let kept = Kept::new(answer, |answer| answer.page());
                return console.keep(kept.with_csv(|answer| answer.csv()));
            }
            return match form {
                Form::Csv => console.csv(&answer, &answer.csv()),
                Form::Table | Form::Json => console.answer(&answer, || answer.page()),
            };
        }
        if self.count {
            let answer = model.count_fixed_points(&CountQuestion { pin }, &budget)?;
            if console.is_embedded() {
                let kept = Kept::new(answer, |answer| answer.page());
                return console.keep(kept.with_csv(|answer| answer.csv()));
            }
            return match form {
                Form::Csv => console.csv(&answer, &answer.csv()),
                Form::Table | Form::Json => console.answer(&answer, || answer.page()),
            };
        }
        let question = StatesQuestion {
            pin,
            outputs: self.outputs.outputs,
            limit: self.limit.of(form),
        };
        let mut states = model.list(StateKind::FixedPoint, &question, &budget)?;
        self.show.plot.save(console, || states.picture());
        listing::print(states, form, self.limit.detail(), console)
    }
}
