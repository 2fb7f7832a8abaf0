//! One HTML page about a model. It loads nothing, so it can be mailed as it is.
//!
//! Each section asks the model the same question as a command does, and draws the answer.

mod fates;
mod findings;
mod fit;
mod html;
mod influence;
pub mod notebook;
mod section;
mod states;
mod wiring;

use std::sync::Arc;
use std::time::Duration;

use bnet_engine::budget::Budget;
use bnet_model::text::{listed, plural};
use serde::Serialize;

pub use section::Section;

use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::defaults;
use crate::error::Error;
use crate::fates::{ChancesQuestion, RunOptions};
use crate::influence::{EntropyQuestion, Probabilities};
use crate::mean_field::MeanFieldOptions;
use crate::model::Model;
use crate::page::{Page, Table};
use crate::settings::UpdateOptions;
use section::{Reporter, file_name};

#[derive(Clone, Debug)]
pub struct ReportQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// The most fixed points to show, each with its driver set.
    pub limit: usize,
    pub update: UpdateOptions,
    /// The user's timeout, which the page records. The budget is what enforces it.
    pub timeout: Option<Duration>,
}

impl Default for ReportQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            limit: defaults::REPORT_STATES.into(),
            update: UpdateOptions::default(),
            timeout: None,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub sections: Vec<Section>,
    #[serde(skip)]
    pub html: String,
}

impl Report {
    /// A line for each section.
    pub fn page(&self) -> Page {
        let mut table = Table::new(["section", "result"]);
        for section in &self.sections {
            table.row([section.title, &section.summary]);
        }
        let mut page = Page::new();
        page.table(table);
        page
    }
}

/// Whether bnet made this page. Reports of every release must stay recognisable.
pub fn is_report(page: &str) -> bool {
    page.starts_with("<!DOCTYPE html>")
        && page.contains("<section id=\"settings\">")
        && page.contains("<p class=\"summary\">Made by bnet ")
}

/// Shares the time out among the analyses, so that a hard one cannot starve those after it.
struct Turns<'a> {
    budget: &'a Budget,
    left: usize,
}

impl Turns<'_> {
    fn next(&mut self, activity: &str) -> Budget {
        self.budget.report(|| activity.to_owned());
        let turn = self.budget.turn_among(self.left);
        self.left -= 1;
        turn
    }
}

impl Model {
    /// A section whose share of the time does not suffice says "unknown".
    pub fn report(
        &self,
        question: &ReportQuestion,
        budget: &Budget,
    ) -> Result<Answer<Report>, Error> {
        let setup = self.setup(&question.pin)?;
        self.schedule(&self.update_settings(&question.update))?;
        let reporter = Reporter {
            model: self,
            pin: question.pin.clone(),
            pins: setup.pins,
            mean_field: MeanFieldOptions {
                update: question.update.clone(),
                ..MeanFieldOptions::default()
            },
            limit: question.limit,
        };
        let budget = defaults::or_timeout(budget, defaults::REPORT_TIMEOUT);
        let mut sections = reporter.analyses(&budget);
        sections.push(reporter.settings(question));

        let name = self.project().source.path.file_stem().unwrap_or_default();
        let introduction = reporter.introduction(&setup.caveats);
        let html = html::page(&name.to_string_lossy(), &introduction, &sections);
        Ok(Answer::whole(Report { sections, html }, setup.caveats))
    }
}

impl Reporter<'_> {
    fn analyses(&self, budget: &Budget) -> Vec<Section> {
        let has_data = !self.model.project().data.is_empty();
        let mut turns = Turns {
            budget,
            left: if has_data { 11 } else { 9 },
        };
        let question = EntropyQuestion {
            pin: self.pin.clone(),
            mean_field: self.mean_field.clone(),
            ..EntropyQuestion::default()
        };
        let answer = self.model.entropy(&question, &turns.next("mean field"));
        let entropy = answer.as_ref().map(|answer| &answer.value);

        let mut sections = vec![self.checks(&turns.next("checks"))];
        let mut contradictions = Vec::new();
        if has_data {
            contradictions = self.model.data_findings(&turns.next("lints"));
        }
        sections.push(self.lints(contradictions));
        let long_run = self.long_run(&turns.next("attractors"));
        let (fixed_points, states) = self.fixed_points(&turns.next("fixed points"));
        let entropy_section = self.entropy(entropy, &turns.next("entropy"));
        let fates = self.fates(&turns.next("fates"));
        let probabilities = self.probabilities(&turns.next("probabilities"));
        sections.push(self.graph(probabilities.clone(), &turns.next("graph")));
        sections.extend([long_run, fates, fixed_points, entropy_section]);
        let fit = has_data.then(|| self.fit(&turns.next("fit")));
        sections.push(self.drivers(&states, &turns.next("driver sets")));
        sections.extend(fit);
        sections.push(self.rules(probabilities.as_deref()));
        sections
    }

    fn probabilities(&self, budget: &Budget) -> Option<Arc<Probabilities>> {
        let question = ChancesQuestion {
            pin: self.pin.clone(),
            runs: RunOptions {
                seed: self.mean_field.update.seed,
                ..RunOptions::default()
            },
            ..ChancesQuestion::default()
        };
        let answer = self.model.node_probabilities(&question, budget).ok()?;
        Some(Arc::new(answer.value))
    }

    /// The model's own comments, and what every section rests on.
    fn introduction(&self, caveats: &[Caveat]) -> String {
        let mut introduction = html::notes(&self.model.project().comments().model);
        if !self.pins.is_empty() {
            let pins = self.model.network().describe(&self.pins);
            introduction += &html::caveat(&format!(
                "Pinned, in all but the checks and the fit: `{pins}`"
            ));
        }
        for caveat in caveats {
            introduction += &html::caveat(&caveat.sentence());
        }
        introduction
    }

    fn settings(&self, question: &ReportQuestion) -> Section {
        let files = self.model.project().findings();
        let files = listed(files.map(|(source, _)| file_name(&source.path)), 20);
        let mut pins = self.model.network().describe(&self.pins);
        if pins.is_empty() {
            pins = "none".to_owned();
        }
        let update = self.model.update_settings(&question.update);
        let timeout = question.timeout.unwrap_or(defaults::REPORT_TIMEOUT);
        let settings = [
            ("files", files),
            ("pin", pins),
            ("steps of the entropy", update.steps.to_string()),
            ("update of the entropy", update.scheme.to_string()),
            ("seed", update.seed.to_string()),
            ("limit", plural(self.limit, "fixed point")),
            ("timeout", format!("{} s", timeout.as_secs_f64())),
        ];
        let rows = settings.map(|(name, value)| [html::text(name), html::code(&value)]);
        let summary = concat!("Made by bnet ", env!("CARGO_PKG_VERSION"));
        Section::new(
            "Settings",
            summary,
            html::table(["setting", "value"], &rows),
        )
    }
}
