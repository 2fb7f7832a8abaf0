//! What an embedded console has in place of files and a terminal.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use bnet_api::checks::CheckReport;
use bnet_api::diagnostics::write_concise;
use bnet_api::dynamics::FinishedListing;
use bnet_api::page::Page;
use bnet_api::{Budget, Error, Model};
use bnet_model::text::Source;

use super::kept::{Kept, Views, incomplete, written};
use super::model::OpenModel;
use super::records;
use crate::cli::console::Console;
use crate::cli::failure::CommandResult;
use crate::cli::load;

pub struct Session {
    pub budget: Budget,
    /// The lines that the command would print on standard error.
    pub notes: Vec<String>,
    /// Those among them that put the answer in doubt, as sentences.
    pub warnings: Vec<String>,
    pub(super) views: Views,
    /// In the order in which the command opens its files.
    models: VecDeque<Model>,
    tables: Vec<Arc<Source>>,
}

impl Session {
    pub(super) fn new(models: &[OpenModel], tables: &[Arc<Source>], budget: &Budget) -> Self {
        Self {
            budget: budget.clone(),
            notes: Vec::new(),
            warnings: Vec::new(),
            views: Views::default(),
            models: models.iter().map(|open| open.model.clone()).collect(),
            tables: tables.to_vec(),
        }
    }

    pub fn keep_json(&mut self, json: String) {
        self.views.json = Some(Box::new(move || json.clone()));
    }

    pub fn keep_page(&mut self, page: Page) {
        self.views.page = Some(Box::new(move || page.clone()));
    }
}

impl Console {
    pub fn is_embedded(&self) -> bool {
        self.session.is_some()
    }

    /// Whether the program that asked no longer wants the answer.
    pub fn is_cancelled(&self) -> bool {
        let session = self.session.as_ref();
        session.is_some_and(|session| session.budget.is_cancelled())
    }

    /// The model in memory that stands for the command's next file.
    pub fn take_given_model(&mut self) -> Option<Model> {
        self.session.as_mut()?.models.pop_front()
    }

    /// A table that a flag names.
    pub fn read_table(&self, path: &Path) -> CommandResult<Arc<Source>> {
        let Some(session) = &self.session else {
            return load::source(path);
        };
        if let Some(table) = session.tables.iter().find(|table| table.path == path) {
            return Ok(table.clone());
        }
        // A question may be started twice, and a pipe can be read only once.
        if path.exists() && !path.is_file() {
            let reason = format!("Cannot read {}: it is not a plain file.", path.display());
            return Err(Error::usage(reason).into());
        }
        Ok(bnet_api::files::read(path)?)
    }

    /// Hands the answer to the program that asked. A command that calls [`Self::answer`] instead
    /// gives it the JSON and the page, but no CSV and no picture.
    pub fn keep<T>(&mut self, kept: Kept<T>) -> CommandResult {
        self.caveats(&kept.answer.caveats);
        self.keep_views(kept.views)
    }

    pub fn keep_listing(&mut self, listing: FinishedListing) -> CommandResult {
        let shortfall = incomplete(listing.shortfall());
        let for_json = Arc::new(listing);
        let (for_csv, for_picture) = (for_json.clone(), for_json.clone());
        self.keep_views(Views {
            json: Some(Box::new(move || {
                written(|out| for_json.replay().write_json(out))
            })),
            csv: Some(Box::new(move || {
                written(|out| for_csv.replay().write_csv(out))
            })),
            picture: Some(Box::new(move |_| Ok(for_picture.replay().picture()))),
            shortfall,
            ..Views::default()
        })
    }

    pub fn keep_checks(&mut self, report: &CheckReport) -> CommandResult {
        let findings = written(|out| write_concise(out, report.findings()));
        let mut page = Page::new();
        page.lines(findings.lines().map(str::to_owned).collect());
        page.paragraph(report.summary());
        let json = serde_json::to_value(report).map_err(std::io::Error::from)?;
        self.keep_views(Views {
            page: Some(Box::new(move || page.clone())),
            csv: Some(Box::new(move || records::csv(&json["checks"], None))),
            ..Views::default()
        })?;
        self.json(report)
    }

    fn keep_views(&mut self, views: Views) -> CommandResult {
        let session = self.session.as_mut();
        session.expect("only an embedded console keeps").views = views;
        Ok(())
    }
}
