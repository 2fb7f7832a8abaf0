//! `bnet explain`.

use std::io::Write;

use bnet_api::explain::{codes, explain};

use super::console::Console;
use super::failure::CommandResult;

/// Explain a finding's code, or list all codes
#[derive(clap::Args)]
pub struct Explain {
    /// Such as `likely-typo`
    code: Option<String>,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> CommandResult {
        let Some(name) = self.code else {
            let answer = codes();
            return console.answer(&answer, || answer.value.page());
        };
        let answer = explain(&name)?;
        if console.wants_json {
            return console.json(answer);
        }
        Ok(write!(console, "{}", answer.value.page)?)
    }
}
