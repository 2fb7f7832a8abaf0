//! The codes of findings, and what each means.

use bnet_model::catalogue;
use bnet_model::text::{Code, names, quoted};
use serde::Serialize;

use crate::page::{Page, Table};
use crate::{Answer, Error};

#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub code: &'static str,
    pub severity: &'static str,
    /// The code's page of the manual, in Markdown.
    pub page: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Codes {
    pub codes: Vec<Explanation>,
}

impl Explanation {
    fn of(code: &Code) -> Self {
        Self {
            code: code.name,
            severity: code.severity.name(),
            page: catalogue::page(code),
        }
    }
}

/// Explains a code such as `likely-typo`.
pub fn explain(name: &str) -> Result<Answer<Explanation>, Error> {
    if let Some(code) = catalogue::find(name) {
        return Ok(Answer::whole(Explanation::of(code), Vec::new()));
    }
    let advice = match names::closest(name, catalogue::all().map(|code| code.name)) {
        Some(similar) => format!("Did you mean `{similar}`?"),
        None => "`bnet explain` lists them.".to_owned(),
    };
    let name = quoted(name);
    Err(Error::usage(format!("{name} is not a code. {advice}")))
}

/// All codes, in the order of the manual.
pub fn codes() -> Answer<Codes> {
    let codes = catalogue::all().map(Explanation::of).collect();
    Answer::whole(Codes { codes }, Vec::new())
}

impl Codes {
    pub fn page(&self) -> Page {
        let mut table = Table::new(["code", "severity"]);
        for explanation in &self.codes {
            table.row([explanation.code, explanation.severity]);
        }
        let mut page = Page::new();
        page.table(table);
        page
    }
}
