//! `bnet info`.

use std::path::PathBuf;

use bnet_api::info::table_info;
use bnet_model::project::FileType;

use super::console::Console;
use super::embedded::Kept;
use super::failure::CommandResult;
use super::load;

/// Show the nodes and edges of a model or SIF, or the design of a MIDAS table
#[derive(clap::Args)]
pub struct Info {
    /// A model, SIF or MIDAS file; `-` reads a model from standard input
    file: PathBuf,
    #[command(flatten)]
    config: load::ConfigFlag,
}

impl Info {
    pub fn run(self, console: &mut Console) -> CommandResult {
        if let Some(model) = console.take_given_model() {
            let kept = Kept::new(model.info()?, |answer| answer.value.page());
            return console.keep(kept.with_lists("edges", &["source", "sign", "target"]));
        }
        let source = load::source(&self.file)?;
        if FileType::of(&source) == FileType::Table {
            let answer = table_info(&source)?;
            return console.answer(&answer, || answer.value.page());
        }
        let answer = load::model(source, &self.config, console)?.info()?;
        console.answer(&answer, || answer.value.page())
    }
}
