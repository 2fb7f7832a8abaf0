//! One HTML page about a model. It has no script and loads nothing, so it can be mailed as it is.

mod analyses;
mod html;
mod model;

use std::sync::Arc;
use std::time::Duration;

use html::{code, table, text};

use bnet_engine::budget::Budget;
use bnet_engine::network::Pins;
use bnet_model::project::Project;
use bnet_model::text::{listed, plural};

pub struct Report<'a> {
    /// Without errors.
    pub project: &'a Arc<Project>,
    pub pins: &'a Pins,
    /// The most fixed points to show, each with its driver set.
    pub limit: usize,
    /// The whole of the budget, for the record.
    pub timeout: Duration,
}

pub struct Section {
    pub title: &'static str,
    /// The result in one line of plain text.
    pub summary: String,
    /// Whether the result asks for attention: a failed check, or a missing answer.
    pub is_flagged: bool,
    body: String,
}

impl Section {
    fn new(title: &'static str, summary: impl Into<String>, body: impl Into<String>) -> Self {
        Self {
            title,
            summary: summary.into(),
            is_flagged: false,
            body: body.into(),
        }
    }

    fn flagged_if(self, is_flagged: bool) -> Self {
        Self { is_flagged, ..self }
    }

    /// A section that has only the reason for having nothing more.
    fn missing(title: &'static str, reason: impl ToString) -> Self {
        Self::new(title, reason.to_string(), "").flagged_if(true)
    }
}

/// Whether bnet made this page. Reports of every release must stay recognisable.
pub fn is_report(page: &str) -> bool {
    page.starts_with("<!DOCTYPE html>")
        && page.contains("<section id=\"settings\">")
        && page.contains("<p class=\"summary\">Made by bnet ")
}

impl Report<'_> {
    /// Each analysis gets a share of the time that is left, and says "unknown" if that does not suffice.
    pub fn sections(&self, budget: &Budget) -> Vec<Section> {
        let mut left = if self.project.data.is_empty() { 6 } else { 8 };
        let mut turn = |activity: &str| {
            budget.report(|| activity.to_owned());
            left -= 1;
            budget.turn_among(left + 1)
        };
        let estimate = self.project.mean_field().estimate(
            &self.project.network,
            self.pins,
            &turn("mean field"),
        );
        let checks = self.checks(&turn("checks"));
        let lints = if self.project.data.is_empty() {
            self.lints(budget)
        } else {
            self.lints(&turn("lints"))
        };
        let (fixed_points, states) = self.fixed_points(&turn("fixed points"));
        let entropy = self.entropy(estimate.as_ref(), &turn("entropy"));
        let graph = self.graph(estimate.as_ref().ok(), &turn("graph"));
        let fit = (!self.project.data.is_empty()).then(|| self.fit(&turn("fit")));
        let drivers = self.drivers(&states, &turn("driver sets"));
        let closing = [self.rules(estimate.as_ref().ok()), self.settings()];
        [checks, lints, graph, fixed_points, entropy, drivers]
            .into_iter()
            .chain(fit)
            .chain(closing)
            .collect()
    }

    pub fn page(&self, sections: &[Section]) -> String {
        let (project, network) = (self.project, &self.project.network);
        let mut introduction = html::notes(&project.comments().model);
        let unpinned = project
            .uncalibrated()
            .filter(|node| !self.pins.contains_key(node));
        let caveats = [
            (
                "Pinned, in all but the checks and the fit",
                network.describe(self.pins),
            ),
            (
                "Uncalibrated, so analysed as inputs",
                listed(unpinned.map(|node| network.name(node)), 20),
            ),
        ];
        for (caveat, nodes) in caveats.iter().filter(|(_, nodes)| !nodes.is_empty()) {
            introduction += &format!("<p class=\"caveat\">{caveat}: {}</p>\n", code(nodes));
        }
        html::page(
            &project
                .source
                .path
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy(),
            &introduction,
            sections,
        )
    }

    fn settings(&self) -> Section {
        let (project, field) = (self.project, self.project.mean_field());
        let files = project
            .findings()
            .map(|(source, _)| model::file_name(source));
        let rows = [
            ("files", listed(files, 20)),
            (
                "pin",
                Some(project.network.describe(self.pins))
                    .filter(|pins| !pins.is_empty())
                    .unwrap_or("none".into()),
            ),
            ("steps", field.steps.to_string()),
            ("update", field.scheme.to_string()),
            ("seed", field.seed.to_string()),
            ("limit", plural(self.limit, "fixed point")),
            ("timeout", format!("{} s", self.timeout.as_secs_f64())),
        ];
        let body = table(
            ["setting", "value"],
            rows.map(|(name, value)| [text(name), code(&value)]),
        );
        Section::new(
            "Settings",
            concat!("Made by bnet ", env!("CARGO_PKG_VERSION")),
            body,
        )
    }
}
