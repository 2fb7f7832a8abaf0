//! `bnet drivers`.

use bnet_api::defaults;
use bnet_api::dynamics::Detail;
use bnet_api::influence::{self, DriversQuestion, SearchMethod};
use clap::ValueEnum;

use super::flags::{MeanFieldFlags, PinnableFlags, between, positive};
use crate::cli::console::{Console, Timeout};
use crate::cli::dynamics::flags::{Form, FormFlag};
use crate::cli::embedded::Kept;
use crate::cli::failure::CommandResult;
use crate::cli::load::ModelFlags;

/// Find the fewest pins that take the network to a target from every initial state
#[derive(clap::Args)]
pub struct Drivers {
    #[command(flatten)]
    model: ModelFlags,
    /// The name of a `fixed` line, or the values wanted [default: each fixed point]
    #[arg(long, value_name = "NAME|A=1,B=0")]
    to: Option<String>,
    /// How to search
    #[arg(long, value_enum, default_value_t = Method::Exact)]
    method: Method,
    /// What the pins must achieve
    #[arg(long, value_enum, default_value_t = Guarantee::Any)]
    guarantee: Guarantee,
    #[command(flatten)]
    pinnable: PinnableFlags,
    /// Pin only to this value: 0 for knock-outs, 1 for over-expression [default: both]
    #[arg(long, value_name = "0|1", value_parser = between(0, 1))]
    value: Option<usize>,
    /// List up to this many minimum sets for each target
    #[arg(long, value_name = "K", default_value_t = defaults::DRIVER_SOLUTIONS, value_parser = positive())]
    solutions: usize,
    /// List sets for at most this many fixed points
    #[arg(long, value_name = "N", default_value_t = defaults::DRIVER_TARGETS, value_parser = positive())]
    limit: usize,
    /// Show round by round how each set works, as is done when there is only one
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    mean_field: MeanFieldFlags,
    #[command(flatten)]
    form: FormFlag,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Method {
    /// Prove a minimum
    Exact,
    /// Add the pin that lowers the mean-field entropy most, again and again
    Greedy,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Guarantee {
    /// Force the target, whatever the update scheme; if no pins can, go on to `asynchronous`
    Any,
    /// End every synchronous run in the target, which can take fewer pins
    #[value(alias = "synchronous")]
    Sync,
    /// Leave only asynchronous attractors that have the target, which can take fewer pins
    #[value(alias = "async")]
    Asynchronous,
}

impl Drivers {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.form.form(console)?;
        let model = self.model.open(console)?;
        let question = DriversQuestion {
            pin: self.model.pin,
            to: self.to,
            method: match self.method {
                Method::Exact => SearchMethod::Exact,
                Method::Greedy => SearchMethod::Greedy,
            },
            guarantee: match self.guarantee {
                Guarantee::Any => influence::Guarantee::Forcing,
                Guarantee::Sync => influence::Guarantee::Synchronous,
                Guarantee::Asynchronous => influence::Guarantee::Asynchronous,
            },
            pinnable: self.pinnable.into(),
            value: self.value.map(|value| value == 1),
            solutions: self.solutions,
            limit: self.limit,
            mean_field: self.mean_field.into(),
        };
        let answer = model.drivers(&question, &console.budget(self.timeout, "Searching"))?;
        if form == Form::Csv {
            console.csv(&answer, &answer.value.csv(&model))?;
            console.note_shortfall(&answer);
            return Ok(());
        }
        let detail = if self.explain {
            Detail::Full
        } else {
            Detail::Brief
        };
        if console.is_embedded() {
            let kept = Kept::new(answer, move |answer| answer.page(detail))
                .with_csv(move |answer| answer.value.csv(&model));
            return console.keep(kept);
        }
        console.answer(&answer, || answer.page(detail))
    }
}
