//! `bnet attractors`.

use bnet_api::defaults;
use bnet_api::dynamics::{AttractorsQuestion, StateCounts};
use bnet_engine::dynamics::Scheme;

use super::flags::{Form, Limit, OutputsFlag, ShowFlags};
use crate::cli::console::Console;
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;
use crate::cli::start::StartFlags;

/// List the stable states and cycles of the synchronous or the asynchronous update
#[derive(clap::Args)]
pub struct Attractors {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: OutputsFlag,
    /// synchronous (the default, unless the model sets the other) or asynchronous
    #[arg(long, value_name = "SCHEME")]
    update: Option<Scheme>,
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    limit: Limit,
    /// Count the states of every asynchronous attractor, however long that takes
    #[arg(long)]
    count_states: bool,
    /// Random starts for the synchronous basins, where the model is too large for exact ones
    #[arg(long, value_name = "N", default_value_t = defaults::BASIN_SAMPLES, value_parser = clap::value_parser!(u64).range(1..))]
    samples: u64,
    /// The seed of those starts [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    show: ShowFlags,
}

impl Attractors {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let question = AttractorsQuestion {
            pin: self.model.pin,
            outputs: self.outputs.outputs,
            update: self.update,
            start: self.start.options(),
            limit: self.limit.of(form),
            state_counts: if self.count_states {
                StateCounts::All
            } else {
                StateCounts::WhereCheap
            },
            samples: self.samples,
            seed: self.seed,
        };
        let answer =
            model.attractors(&question, &console.budget(self.show.timeout, "Attractors"))?;
        self.show.plot.save(console, || answer.picture());
        if console.is_embedded() {
            let kept = Kept::new(answer, move |answer| answer.page(self.limit.detail()))
                .with_csv_writer(|answer, out| answer.write_csv(out))
                .with_picture(|answer| answer.picture());
            return console.keep(kept);
        }
        if form != Form::Csv {
            return console.answer(&answer, || answer.page(self.limit.detail()));
        }
        console.caveats(&answer.caveats);
        answer.write_csv(console)?;
        console.note_shortfall(&answer);
        Ok(())
    }
}
