//! The flags that choose the rows and columns of `phenotypes` and `diff`.

use std::path::PathBuf;

use bnet_api::dynamics::Detail;
use bnet_api::phenotypes::ConditionOptions;

use crate::cli::console::Console;
use crate::cli::failure::CommandResult;

#[derive(clap::Args)]
pub struct ConditionFlags {
    /// Add rows for this mutant; repeat it for more
    #[arg(long, value_name = "A=0,B=1")]
    mutant: Vec<String>,
    /// Add rows from a table with a column for each node and a line for each condition
    #[arg(long, value_name = "CSV")]
    conditions: Option<PathBuf>,
    /// Add rows for the knock-out of each node that is no input
    #[arg(long)]
    knock_outs: bool,
    /// Shorten no table or list
    #[arg(long)]
    all: bool,
}

impl ConditionFlags {
    pub fn options(&self, console: &mut Console) -> CommandResult<ConditionOptions> {
        let mut table = None;
        if let Some(path) = &self.conditions {
            table = Some(console.read_table(path)?);
            console.protect(path)?;
        }
        Ok(ConditionOptions {
            mutants: self.mutant.clone(),
            table,
            knock_outs: self.knock_outs,
        })
    }

    pub fn detail(&self) -> Detail {
        if self.all {
            Detail::Full
        } else {
            Detail::Brief
        }
    }
}
