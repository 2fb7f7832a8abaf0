//! What an embedded command gives back.

use std::sync::Arc;

use bnet_api::diagnostics::write_concise;
use bnet_api::page::{Block, Page};
use bnet_api::report::notebook;
use bnet_api::{Budget, Error, Problem};
use bnet_model::findings::Findings;
use bnet_model::text::Source;

use super::kept::{Views, written};
use super::model::OpenModel;
use super::records;

/// An answer, which can be shown in each of the command's forms.
pub struct Reply {
    pub command: String,
    /// The command's exit status. It is 1 where the answer is "no", and 3 where a part is unknown.
    pub status: u8,
    /// The lines that the command would print on standard error.
    pub notes: Vec<String>,
    /// Those among them that put the answer in doubt, as sentences.
    pub warnings: Vec<String>,
    pub(super) views: Views,
    /// The tables in memory that the command was given.
    pub(super) tables: Vec<Arc<Source>>,
}

/// Why there is no answer.
#[derive(Debug)]
pub struct Refusal {
    /// The command's exit status.
    pub status: u8,
    pub message: String,
}

impl Reply {
    pub fn json(&self) -> String {
        self.views.json.as_ref().expect("every command has JSON")()
    }

    pub fn csv(&self) -> String {
        match &self.views.csv {
            Some(csv) => csv(),
            None => records::csv_of_one(&self.json()),
        }
    }

    /// Says why the CSV lacks some rows, if it does.
    pub fn shortfall(&self) -> Option<String> {
        let sentences = &self.views.shortfall;
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The page for a terminal, with the notes.
    pub fn text(&self) -> String {
        self.page().to_string()
    }

    /// The page for a notebook. Where the picture cannot be drawn, it says why.
    pub fn html(&self, budget: &Budget) -> String {
        let mut page = self.page();
        let picture = self.picture(budget).unwrap_or_else(|refusal| {
            page.paragraph(refusal.message);
            None
        });
        notebook::view(&page, picture.as_deref())
    }

    /// An SVG document, if the command draws one.
    pub fn picture(&self, budget: &Budget) -> Result<Option<String>, Refusal> {
        match &self.views.picture {
            Some(draw) => Ok(Some(draw(budget)?)),
            None => Ok(None),
        }
    }

    /// The models that a fit made. Other commands make none.
    pub fn models(&self) -> Result<Vec<OpenModel>, Refusal> {
        let Some(make) = &self.views.models else {
            return Ok(Vec::new());
        };
        let mut fitted_tables = Vec::new();
        for table in &self.tables {
            fitted_tables.push(Arc::from(table.text.as_str()));
        }
        let mut models = Vec::new();
        for model in make()? {
            models.push(OpenModel {
                fitted_tables: fitted_tables.clone(),
                ..OpenModel::new(model)
            });
        }
        Ok(models)
    }

    /// The command's page. If that has no table, the first lines of the CSV follow it.
    fn page(&self) -> Page {
        let mut page = match &self.views.page {
            Some(page) => page(),
            None => Page::new(),
        };
        let has_words = !page.blocks.is_empty();
        let has_table = page.blocks.iter().any(|it| matches!(it, Block::Table(_)));
        let is_only_picture = self.views.csv.is_none() && self.views.picture.is_some();
        if !has_table && !is_only_picture {
            let mut table = records::shown(&self.csv());
            if table.rows.is_empty() && !table.header.is_empty() {
                let mut cells = vec![""; table.header.len()];
                cells[0] = "none";
                table.row(cells);
            }
            if !table.rows.is_empty() {
                page.table(table);
            }
        }
        if !has_words && let Some(shortfall) = self.shortfall() {
            page.paragraph(shortfall);
        }
        page.lines(self.notes.clone());
        page
    }
}

impl Refusal {
    /// The findings come first, one to a line.
    pub(super) fn new(status: u8, findings: &[Findings], lines: &[String]) -> Self {
        let message = written(|out| write_concise(out, findings)) + &lines.join("\n");
        Self { status, message }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let findings = match &error.problem {
            Problem::Invalid(findings) => findings.as_slice(),
            _ => &[],
        };
        let status = crate::cli::failure::status_of(&error.problem);
        Self::new(status, findings, &[error.message()])
    }
}

impl From<clap::Error> for Refusal {
    /// Leaves out the usage and the advice to try `--help`, which follow the first empty line.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let first_paragraph = text.split("\n\n").next().unwrap_or_default();
        let message = first_paragraph.trim_start_matches("error: ").trim_end();
        Self {
            status: 2,
            message: message.to_owned(),
        }
    }
}
