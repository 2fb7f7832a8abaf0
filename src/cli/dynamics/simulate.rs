//! `bnet simulate`.

use bnet_api::dynamics::SimulationQuestion;
use bnet_api::page::Page;
use bnet_api::{UpdateOptions, defaults};
use bnet_engine::dynamics::Scheme;

use super::flags::{Form, ShowFlags};
use crate::cli::console::Console;
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;
use crate::cli::start::StartFlags;

/// Run the model step by step, once or many times
#[derive(clap::Args)]
pub struct Simulate {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    start: StartFlags,
    /// Steps after the start [default: 10]
    #[arg(long, value_name = "T")]
    steps: Option<usize>,
    /// With more than one run, print the share of runs in which each node is on
    #[arg(long, value_name = "N", default_value_t = defaults::RUNS, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    runs: u32,
    /// synchronous (the default), asynchronous, fixed-order, random-order, random-nodes, or block:A+B/C
    #[arg(long, value_name = "SCHEME")]
    update: Option<Scheme>,
    /// Hold the pins through this step only
    #[arg(long, value_name = "T")]
    release_after: Option<usize>,
    /// The seed of every random choice [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    show: ShowFlags,
}

impl Simulate {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let question = SimulationQuestion {
            pin: self.model.pin,
            start: self.start.options(),
            runs: self.runs,
            release_after: self.release_after,
            update: UpdateOptions {
                steps: self.steps,
                scheme: self.update,
                seed: self.seed,
            },
        };
        let runs =
            model.prepare_runs(&question, &console.budget(self.show.timeout, "Simulating"))?;
        self.show.plot.save(console, || runs.picture());
        if console.is_embedded() {
            let answer = runs.into_answer();
            let kept = Kept::new(answer, |_| Page::new())
                .with_records("trajectory", Some("step"))
                .with_slow_picture(move |_, budget| {
                    Ok(model.prepare_runs(&question, budget)?.picture())
                });
            return console.keep(kept);
        }
        console.caveats(runs.caveats());
        let ending = match form {
            Form::Table => runs.write_tables(console)?,
            Form::Json => runs.write_json(&mut console.paced())?,
            Form::Csv => runs.write_csv(&mut console.paced())?,
        };
        if form == Form::Csv {
            console.note_shortfall(&ending);
        }
        console.caveats(&ending.caveats);
        Ok(())
    }
}
