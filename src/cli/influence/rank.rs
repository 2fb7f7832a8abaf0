//! `bnet rank`.

use bnet_api::defaults;
use bnet_api::influence::RankQuestion;

use super::flags::{MeanFieldFlags, PinnableFlags, between, positive};
use crate::cli::console::{Console, Timeout};
use crate::cli::exchange::plot::Plot;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// Rank single pins, pairs or triples by the drop in entropy or by their effect on readouts
#[derive(clap::Args)]
pub struct Rank {
    #[command(flatten)]
    model: ModelFlags,
    /// Try every set of up to this many pins: 1, 2 or 3
    #[arg(long, value_name = "N", default_value_t = defaults::RANKED_SET_SIZE, value_parser = between(1, 3))]
    size: usize,
    /// Pin only to this value: 0 for knock-outs, 1 for drugs [default: both]
    #[arg(long, value_name = "0|1", value_parser = between(0, 1))]
    value: Option<usize>,
    /// Rank by the rise in the probability of these values; their nodes are pinned only if --among names them
    #[arg(long, value_name = "A=1,B=0")]
    readout: Vec<String>,
    #[command(flatten)]
    pinnable: PinnableFlags,
    /// Show this many of the best sets
    #[arg(long, value_name = "N", default_value_t = defaults::TABLE_LIMIT, value_parser = positive())]
    limit: usize,
    #[command(flatten)]
    plot: Plot,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
}

impl Rank {
    pub fn run(self, console: &mut Console) -> CommandResult {
        self.plot.plan(console)?;
        let model = self.model.open(console)?;
        let question = RankQuestion {
            pin: self.model.pin,
            size: self.size,
            value: self.value.map(|value| value == 1),
            readout: self.readout,
            pinnable: self.pinnable.into(),
            limit: self.limit,
            mean_field: self.mean_field.into(),
        };
        let answer = model.rank(&question, &console.budget(self.timeout, "Ranking"))?;
        self.plot.save(console, || answer.picture());
        console.answer(&answer, || answer.page())
    }
}
