//! `bnet entropy`.

use std::path::PathBuf;

use bnet_api::influence::EntropyQuestion;

use super::flags::{MeanFieldFlags, between};
use crate::cli::console::{Console, Timeout};
use crate::cli::dynamics::flags::{Form, FormFlag};
use crate::cli::embedded::Kept;
use crate::cli::exchange::plot::{Plot, svg_path};
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// Estimate by the mean field how much doubt is left in the network, beside simulated runs
#[derive(clap::Args)]
pub struct Entropy {
    #[command(flatten)]
    model: ModelFlags,
    /// Also show the error of the estimate at each step, beside the spread of the runs
    #[arg(long)]
    compare: bool,
    /// Runs to simulate [default: 100 with --compare, otherwise up to 1024]
    #[arg(long, value_name = "N", value_parser = between(2, 1_000_000))]
    runs: Option<usize>,
    #[command(flatten)]
    plot: Plot,
    /// Also draw each node's simulated probability over time into this file
    #[arg(long, value_name = "FILE.svg", value_parser = svg_path, display_order = 701)]
    heat_map: Option<PathBuf>,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
    #[command(flatten)]
    form: FormFlag,
}

impl Entropy {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.form.form(console)?;
        self.plot.plan(console)?;
        console.plan_output(self.heat_map.as_deref())?;
        let model = self.model.open(console)?;
        let question = EntropyQuestion {
            pin: self.model.pin,
            compare: self.compare,
            runs: self.runs,
            mean_field: self.mean_field.into(),
        };
        let answer = model.entropy(&question, &console.budget(self.timeout, "Estimating"))?;
        self.plot.save(console, || answer.value.picture());
        if let Some(path) = &self.heat_map {
            console.save(path, answer.value.heat_map());
        }
        if form == Form::Csv {
            return console.csv(&answer, &answer.value.csv());
        }
        if console.is_embedded() {
            let kept = Kept::new(answer, |answer| answer.value.page())
                .with_csv(|answer| answer.value.csv())
                .with_picture(|answer| answer.value.picture());
            return console.keep(kept);
        }
        console.answer(&answer, || answer.value.page())
    }
}
