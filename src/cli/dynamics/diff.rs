//! `bnet diff`.

use std::io::Write;
use std::path::{Path, PathBuf};

use bnet_api::phenotypes::DiffQuestion;
use bnet_api::{Error, Model};
use bnet_model::text::quoted;

use super::conditions::ConditionFlags;
use super::flags::{Form, FormFlag, OutputsFlag};
use crate::cli::console::{Console, Timeout};
use crate::cli::embedded::Kept;
use crate::cli::failure::{CommandResult, Failure};
use crate::cli::load;

/// Compare two versions of a model: their rules, their phenotypes and their checks
#[derive(clap::Args)]
pub struct Diff {
    /// The old version; an empty file has no nodes
    old: PathBuf,
    /// The new version
    new: PathBuf,
    /// Hold nodes at values in both versions, besides and over their own pins
    #[arg(long, value_name = "A=1,B=0")]
    pin: Vec<String>,
    #[command(flatten)]
    outputs: OutputsFlag,
    #[command(flatten)]
    conditions: ConditionFlags,
    /// Where the model lives, if the versions are temporary copies [default: NEW]
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// The .cfg file of both MaBoSS versions; given twice, that of the old and that of the new
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// How to write the tables
    #[arg(long, value_enum, default_value_t, conflicts_with = "csv")]
    format: Format,
    #[command(flatten)]
    timeout: Timeout,
    #[command(flatten)]
    form: FormFlag,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
}

impl Diff {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let form = self.form.form(console)?;
        if form == Form::Json && self.format == Format::Markdown {
            return Err(Error::usage("Give --format markdown or --json, not both.").into());
        }
        if load::is_stdin(&self.old) && load::is_stdin(&self.new) {
            return Err(Error::usage("Only one version can come from standard input.").into());
        }
        if self.config.len() > 2 {
            return Err(Error::usage("Give --config once, or once for each version.").into());
        }
        let home = self.path.as_deref().unwrap_or(&self.new);
        let old = open(&self.old, home, self.config.first(), console)?;
        let new = open(&self.new, home, self.config.last(), console)?;
        let subject = match &self.path {
            Some(path) => path.display().to_string(),
            None => format!("{} → {}", self.old.display(), self.new.display()),
        };
        let question = DiffQuestion {
            pin: self.pin,
            outputs: self.outputs.outputs,
            conditions: self.conditions.options(console)?,
        };
        let answer = old.diff(&new, &question, &console.budget(self.timeout, "Comparing"))?;

        let detail = self.conditions.detail();
        let is_same = answer.value.is_same();
        let printed = if console.is_embedded() {
            let left_out = answer.left_out(detail);
            let kept = Kept::new(answer, move |answer| answer.page(&subject, detail))
                .with_csv_writer(|answer, out| answer.value.write_csv(out));
            console.keep(kept.with_shortfall(left_out))
        } else if form == Form::Csv {
            console.caveats(&answer.caveats);
            for sentence in answer.left_out(detail) {
                console.note(format_args!("note: {sentence}"));
            }
            answer.value.write_csv(console).map_err(Failure::from)
        } else if self.format == Format::Markdown {
            let page = answer.titled_page(&quoted(&subject), detail);
            write!(console, "{}", page.markdown()).map_err(Failure::from)
        } else {
            console.answer(&answer, || answer.page(&subject, detail))
        };
        // A reader that closes the pipe must not turn a difference into success.
        if let Err(failure) = printed {
            console.fail_later(failure);
        }
        match is_same {
            Some(true) => Ok(()),
            Some(false) => Err(Failure::Reported),
            None => Err(Failure::ReportedOutOfTime),
        }
    }
}

fn open(
    file: &Path,
    home: &Path,
    config: Option<&PathBuf>,
    console: &mut Console,
) -> CommandResult<Model> {
    if let Some(model) = console.take_given_model() {
        return Ok(model);
    }
    let source = load::source(file)?;
    match config {
        Some(config) => Ok(Model::with_config(&source, &load::source(config)?)?),
        None => Ok(Model::open_version(source, home)?),
    }
}
