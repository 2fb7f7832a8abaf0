//! `bnet reach`.

use bnet_api::dynamics::ReachQuestion;

use super::flags::{Form, FormFlag, OutputsFlag};
use crate::cli::console::{Console, Timeout};
use crate::cli::embedded::Kept;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::load::ModelFlags;
use crate::cli::start::StartFlags;

/// Decide whether a start can reach a target, and show a path
#[derive(clap::Args)]
pub struct Reach {
    #[command(flatten)]
    model: ModelFlags,
    #[command(flatten)]
    outputs: OutputsFlag,
    #[command(flatten)]
    start: StartFlags,
    /// The values wanted, or the name of a `fixed` line for a fixed point with its values
    #[arg(long, value_name = "A=1,B=0|NAME")]
    to: String,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

impl Reach {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.form.form(console)?;
        let model = self.model.open(console)?;
        let question = ReachQuestion {
            pin: self.model.pin,
            outputs: self.outputs.outputs,
            start: self.start.options(),
            to: self.to,
        };
        let answer = model.reach(&question, &console.budget(self.timeout, "Searching"))?;
        let reach = &answer.value;
        let is_reachable = reach.is_reachable();
        if console.is_embedded() {
            let kept = Kept::new(answer, |answer| answer.value.page())
                .with_csv_writer(|answer, out| answer.value.write_csv(out));
            console.keep(kept)?;
        } else if form == Form::Csv {
            console.caveats(&answer.caveats);
            reach.write_csv(console)?;
            if !is_reachable {
                console.note(format_args!("note: {}", reach.verdict()));
            }
        } else {
            console.answer(&answer, || reach.page())?;
        }
        if !is_reachable {
            return Err(Failure::Reported);
        }
        Ok(())
    }
}
