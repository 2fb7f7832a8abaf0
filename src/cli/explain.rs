//! `bnet explain`.

use std::io::Write;

use serde_json::json;

use super::console::Console;
use super::{Failure, Outcome};
use bnet_model::catalogue;
use bnet_model::text::{Code, names, quoted};

/// Explain a finding's code, or list all codes
#[derive(clap::Args)]
pub struct Explain {
    /// Such as `likely-typo`
    code: Option<String>,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Outcome {
        let entry = |code: &Code| json!({"code": code.name, "severity": code.severity.name(), "page": catalogue::page(code)});
        let Some(name) = self.code else {
            return match console.wants_json {
                true => {
                    console.json(json!({"codes": catalogue::all().map(entry).collect::<Vec<_>>()}))
                }
                false => console.table(
                    ["code", "severity"],
                    catalogue::all().map(|code| [code.name, code.severity.name()]),
                ),
            };
        };
        let code = catalogue::find(&name).ok_or_else(|| {
            let closest = names::closest(&name, catalogue::all().map(|code| code.name));
            let advice = closest.map_or("`bnet explain` lists them.".to_owned(), |code| {
                format!("Did you mean `{code}`?")
            });
            Failure::Usage(format!("{} is not a code. {advice}", quoted(&name)))
        })?;
        if console.wants_json {
            console.json(entry(code))
        } else {
            Ok(write!(console, "{}", catalogue::page(code))?)
        }
    }
}
