//! `bnet fates`.

use bnet_api::defaults;
use bnet_api::fates::{FatesQuestion, RunOptions};

use super::flags::{Form, ShowFlags, number_or_all};
use crate::cli::console::Console;
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;
use crate::cli::start::StartFlags;

/// Estimate how likely each fate of a cell is, in the wild type and in mutants
#[derive(clap::Args)]
pub struct Fates {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    start: StartFlags,
    /// The nodes that make up a fate [default: those of the `#@ outputs` line]
    #[arg(long, value_name = "A,B")]
    outputs: Vec<String>,
    /// Also show the fates under these pins, or under a condition; give it once for each mutant
    #[arg(long, value_name = "A=0,B=1")]
    mutant: Vec<String>,
    /// Look at the runs at this time; a node takes about 1 to flip [default: the long run]
    #[arg(long, value_name = "T")]
    time: Option<f64>,
    /// Also follow the fates over time; --plot then draws that in place of bars
    #[arg(long)]
    course: bool,
    /// Simulate this many cells [default: 10000]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Show at most this many fates in the table, or `all`
    #[arg(long, value_name = "N", default_value_t = defaults::TABLE_LIMIT, value_parser = number_or_all)]
    limit: usize,
    #[command(flatten)]
    show: ShowFlags,
}

impl Fates {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let question = FatesQuestion {
            pin: self.model.pin,
            start: self.start.options(),
            outputs: self.outputs,
            mutant: self.mutant,
            runs: RunOptions {
                time: self.time,
                runs: self.runs,
                seed: self.seed,
            },
            course: self.course,
        };
        let answer = model.fates(&question, &console.budget(self.show.timeout, "Simulating"))?;
        self.show.plot.save(console, || answer.value.picture());
        if console.is_embedded() {
            let kept = Kept::new(answer, move |answer| answer.page(self.limit))
                .with_csv(|answer| answer.value.csv())
                .with_picture(|answer| answer.value.picture());
            return console.keep(kept);
        }
        if form == Form::Csv {
            return console.csv(&answer, &answer.value.csv());
        }
        console.answer(&answer, || answer.page(self.limit))
    }
}
