//! The sections on the model's checks and lints.

use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_model::formats::exchange::Format;
use bnet_model::project::Document;
use bnet_model::text::{Diagnostic, Severity, plural};

use super::html::{code, message, table, text};
use super::section::{Reporter, Section, file_name, tally};
use crate::checks::{ChecksQuestion, Verdict, lint_with};

impl Reporter<'_> {
    pub fn checks(&self, budget: &Budget) -> Section {
        let mut checks = match self.model.judge_checks(&ChecksQuestion::default(), budget) {
            Ok(answer) => answer.value.checks,
            Err(error) => return Section::unanswered("Checks", &error),
        };
        // A long table is folded, which must not hide a failure.
        checks.sort_by_key(|check| check.verdict == Verdict::Holds);
        let project = self.model.project();
        let mut rows = Vec::new();
        for check in &checks {
            let class = match check.verdict {
                Verdict::Holds => "verdict",
                Verdict::Fails | Verdict::Unknown => "verdict flagged",
            };
            let line = project.code_span(check.line).of(&project.source.text);
            let reason = check
                .diagnostic
                .as_ref()
                .map(|found| message(&found.message));
            rows.push([
                format!("<span class=\"{class}\">{}</span>", text(&check.label())),
                code(line.trim_start_matches("#@").trim()),
                reason.unwrap_or_default(),
            ]);
        }
        let mut counts = Vec::new();
        for (verdict, word) in [
            (Verdict::Holds, "passed"),
            (Verdict::Fails, "failed"),
            (Verdict::Unknown, "unknown"),
        ] {
            let count = checks
                .iter()
                .filter(|check| check.verdict == verdict)
                .count();
            counts.push((count, format!("{count} {word}")));
        }
        let all_hold = checks.iter().all(|check| check.verdict == Verdict::Holds);
        let header = ["verdict", "check", if all_hold { "" } else { "why" }];
        Section::new("Checks", tally("check", &counts), table(header, &rows)).flagged_if(!all_hold)
    }

    /// `analysed` are the findings that took a solver.
    pub fn lints(&self, analysed: Vec<Diagnostic>) -> Section {
        let project = self.model.project();
        let mut rows = Vec::new();
        let mut severities = Vec::new();
        for file in lint_with(&Document::Model(project.clone()), analysed) {
            // The lines of an imported model are ours, and not those of its file.
            let is_converted =
                self.model.format() != Format::Bnet && Arc::ptr_eq(&file.source, &project.source);
            for found in &file.diagnostics {
                let mut place = file_name(&file.source.path);
                if !is_converted {
                    let (line, _) = file.source.line_and_column(found.span.start());
                    place += &format!(":{line}");
                }
                severities.push(found.code.severity);
                rows.push([
                    text(&place),
                    found.code.severity.name().to_owned(),
                    message(&self.without_folders(&found.message)),
                    code(found.code.name),
                ]);
            }
        }
        // A long table is folded, which must not hide a warning.
        rows.sort_by_key(|[_, severity, ..]| severity != Severity::Warning.name());
        let mut counts = Vec::new();
        for (severity, noun) in [
            (Severity::Warning, "warning"),
            (Severity::Info, "note"),
            (Severity::Hint, "hint"),
        ] {
            let count = severities
                .iter()
                .filter(|&&found| found == severity)
                .count();
            counts.push((count, plural(count, noun)));
        }
        let body = table(["where", "severity", "finding", "code"], &rows);
        Section::new("Lints", tally("finding", &counts), body)
            .flagged_if(severities.contains(&Severity::Warning))
    }
}
