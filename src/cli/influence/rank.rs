//! `bnet rank`.

use bnet_api::defaults;
use bnet_api::influence::{Order, RankMethod, RankQuestion};

use super::flags::{MeanFieldFlags, PinnableFlags, between};
use crate::cli::console::Console;
use crate::cli::dynamics::flags::{Form, ShowFlags, number_or_all};
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// Screen knock-outs and over-expressions, alone or combined, by their effect on readouts, a score or the entropy
#[derive(clap::Args)]
#[command(visible_alias = "screen")]
pub struct Rank {
    #[command(flatten)]
    model: ModelFlags,
    /// Try every set of up to this many pins: 1, 2 or 3
    #[arg(long, value_name = "N", default_value_t = defaults::RANKED_SET_SIZE, value_parser = between(1, 3))]
    size: usize,
    /// Pin only to this value: 0 for knock-outs and inhibitors, 1 for over-expression [default: both]
    #[arg(long, value_name = "0|1", value_parser = between(0, 1))]
    value: Option<usize>,
    /// Rank by the rise in the probability of these values; their nodes are pinned only if --among names them
    #[arg(long, value_name = "A=1,B=0")]
    readout: Vec<String>,
    /// Rank by the rise in the `#@ score` of this name
    #[arg(long, value_name = "NAME")]
    score: Option<String>,
    #[command(flatten)]
    pinnable: PinnableFlags,
    /// Look at the runs at this time [default: the long run, or the step if --steps or --update is given]
    #[arg(long, value_name = "T")]
    time: Option<f64>,
    /// Simulate this many cells for every set [default: 10000 for the best, fewer for the others]
    #[arg(long, value_name = "N")]
    runs: Option<u64>,
    /// Where the figures come from [default: runs for a readout or a score, else mean-field]
    #[arg(long)]
    method: Option<Method>,
    /// Synergy is the effect of a pair or a triple less that of its best part
    #[arg(long, default_value = "effect")]
    sort: Sort,
    /// Show this many of the best sets, or `all`
    #[arg(long, value_name = "N", default_value_t = defaults::TABLE_LIMIT, value_parser = positive_or_all)]
    limit: usize,
    #[command(flatten)]
    show: ShowFlags,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Method {
    Runs,
    MeanField,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Sort {
    Effect,
    Synergy,
}

fn positive_or_all(text: &str) -> Result<usize, &'static str> {
    let limit = number_or_all(text).ok().filter(|&limit| limit > 0);
    limit.ok_or("expected a whole number from 1 up, or `all`")
}

impl Rank {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.show.prepare(console)?;
        let model = self.model.open(console)?;
        let question = RankQuestion {
            pin: self.model.pin,
            size: self.size,
            value: self.value.map(|value| value == 1),
            readout: self.readout,
            score: self.score,
            pinnable: self.pinnable.into(),
            limit: self.limit,
            sort: match self.sort {
                Sort::Effect => Order::Effect,
                Sort::Synergy => Order::Synergy,
            },
            method: self.method.map(|method| match method {
                Method::Runs => RankMethod::Runs,
                Method::MeanField => RankMethod::MeanField,
            }),
            time: self.time,
            runs: self.runs,
            mean_field: self.mean_field.into(),
        };
        let answer = model.rank(&question, &console.budget(self.show.timeout, "Ranking"))?;
        self.show.plot.save(console, || answer.picture());
        if console.is_embedded() {
            let kept = Kept::new(answer, |answer| answer.page())
                .with_csv(|answer| answer.value.csv())
                .with_picture(|answer| answer.picture());
            return console.keep(kept);
        }
        if form == Form::Csv {
            return console.csv(&answer, &answer.value.csv());
        }
        console.answer(&answer, || answer.page())
    }
}
