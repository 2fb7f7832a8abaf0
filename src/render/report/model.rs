//! The sections on what the model says: its checks, lints, graph and rules.

use crate::ide::influence::wording::*;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use super::html::{self, code, figure, message, remark, table, text};
use super::{Report, Section};
use crate::ide::stages::{STAGES, data_findings};
use bnet_api::Model;
use bnet_api::checks::lint_with;
use bnet_api::pictures::network::{
    Colouring, GraphvizError, NetworkQuestion, PictureFormat, WithoutColours,
};
use bnet_api::wiring::signed_name;
use bnet_engine::budget::Budget;
use bnet_engine::influence::Estimate;
use bnet_engine::network::NodeId;
use bnet_model::analysis_codes::FAILED_CHECK;
use bnet_model::findings::Findings;
use bnet_model::formats::exchange::Format;
use bnet_model::project::Document;
use bnet_model::text::{Diagnostic, Severity, Source, listed, plural};

/// A picture of more edges shows nothing, and takes minutes to lay out.
const MAX_EDGES: usize = 5000;
/// A graph of more nodes is likely to be shrunk to fit the page.
const ZOOM_NODES: usize = 20;

/// Without its folder, which is no business of whoever gets the page.
pub fn file_name(source: &Source) -> String {
    source
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

impl Report<'_> {
    /// A message in which the model's files go by their names alone, however it spelt their paths.
    pub(super) fn without_folders(&self, message: &str) -> String {
        let mut paths = Vec::new();
        for (source, _) in self.project.findings() {
            paths.push(source.path.to_string_lossy().into_owned());
        }
        for written in self.project.written_paths() {
            paths.push(written.of(&self.project.source.text).to_owned());
        }
        // One path may be the end of another.
        paths.sort_by_key(|path| Reverse(path.len()));
        let mut message = message.to_owned();
        for path in &paths {
            let name = Path::new(path).file_name().unwrap_or_default();
            message = message.replace(path, &name.to_string_lossy());
        }
        message
    }

    pub(super) fn checks(&self, budget: &Budget) -> Section {
        let project = self.project;
        let (mut labels, mut doubts) = (BTreeMap::new(), BTreeMap::new());
        for stage in STAGES.iter().filter(|stage| stage.judges_checks) {
            let insight = (stage.producer)(project, budget);
            labels.extend(
                insight
                    .hints
                    .into_iter()
                    .map(|hint| (hint.line, hint.label)),
            );
            let line = |doubt: &Diagnostic| project.source.lines.line_of(doubt.span.start());
            doubts.extend(
                insight
                    .diagnostics
                    .into_iter()
                    .map(|doubt| (line(&doubt), doubt)),
            );
        }
        let row = |(line, label): (&usize, &String)| {
            let class = if doubts.contains_key(line) {
                "verdict flagged"
            } else {
                "verdict"
            };
            [
                format!("<span class=\"{class}\">{}</span>", text(label)),
                code(
                    project
                        .code_span(*line)
                        .of(&project.source.text)
                        .trim_start_matches("#@")
                        .trim(),
                ),
                doubts
                    .get(line)
                    .map(|doubt| message(&doubt.message))
                    .unwrap_or_default(),
            ]
        };
        let failed = doubts
            .values()
            .filter(|doubt| *doubt.code == FAILED_CHECK)
            .count();
        let counts = [
            (labels.len() - doubts.len(), "passed"),
            (failed, "failed"),
            (doubts.len() - failed, "unknown"),
        ];
        let summary = tally(
            labels.len(),
            "check",
            counts.map(|(count, word)| (count, format!("{count} {word}"))),
        );
        let body = table(
            [
                "verdict",
                "check",
                if doubts.is_empty() { "" } else { "why" },
            ],
            labels.iter().map(row),
        );
        Section::new("Checks", summary, body).flagged_if(!doubts.is_empty())
    }

    pub(super) fn lints(&self, budget: &Budget) -> Section {
        let document = Document::Model(self.project.clone());
        let files = lint_with(&document, data_findings(self.project, budget));
        let all = || {
            files
                .iter()
                .flat_map(|file| file.diagnostics.iter().map(move |found| (file, found)))
        };
        let row = |(Findings { source, .. }, found): (&Findings, &Diagnostic)| {
            // The lines of an imported model are ours, and not those of its file.
            let is_imported = Format::of(&source.path)
                .is_some_and(|of| ![Format::Bnet, Format::Sif].contains(&of));
            let line = source.line_and_column(found.span.start()).0;
            let place = if is_imported {
                file_name(source)
            } else {
                format!("{}:{line}", file_name(source))
            };
            [
                text(&place),
                found.code.severity.name().to_owned(),
                message(&self.without_folders(&found.message)),
                code(found.code.name),
            ]
        };
        let count = |severity: Severity| {
            all()
                .filter(|(_, found)| found.code.severity == severity)
                .count()
        };
        let kinds = [
            (Severity::Warning, "warning"),
            (Severity::Info, "note"),
            (Severity::Hint, "hint"),
        ];
        let summary = tally(
            all().count(),
            "finding",
            kinds.map(|(kind, noun)| (count(kind), plural(count(kind), noun))),
        );
        let body = table(["where", "severity", "finding", "code"], all().map(row));
        Section::new("Lints", summary, body).flagged_if(count(Severity::Warning) > 0)
    }

    pub(super) fn graph(&self, estimate: Option<&Estimate>, budget: &Budget) -> Section {
        let question = NetworkQuestion {
            pin: vec![self.project.network.describe(self.pins)],
            // A mean field that has failed once would only use up the time for drawing.
            colouring: if estimate.is_some() {
                Colouring::Probability
            } else {
                Colouring::None
            },
            without_colours: WithoutColours::Draw,
            ..NetworkQuestion::default()
        };
        let graph = match Model::new(self.project.clone()).draw_network(&question, budget) {
            Ok(answer) => answer.value,
            Err(error) => return Section::missing("Network", error),
        };
        let undrawn = |reason: &str| {
            let body = remark("The table under Rules has each node's regulators.");
            Section::new(
                "Network",
                format!("{}; not drawn. {reason}", graph.summary),
                body,
            )
            .flagged_if(true)
        };
        if graph.edges.max(graph.nodes.len()) > MAX_EDGES {
            return undrawn(
                "It is too large for one picture, but `bnet graph --around NODE` draws a part.",
            );
        }
        let svg = match graph.render(PictureFormat::Svg, budget) {
            Ok(svg) => svg,
            Err(GraphvizError::Interrupted(_)) => return undrawn("The time ran out."),
            Err(error @ GraphvizError::Missing) => return undrawn(&error.to_string()),
            // The words of Graphviz and of the system may name the user's folders.
            Err(_) => return undrawn("Graphviz failed; `bnet graph -o FILE.svg` says why."),
        };
        let mut body = remark(
            "An arrow activates, a bar inhibits, and a circle acts both ways or with unknown sign. Inputs have square \
             corners, pinned nodes a thick border, and nodes without a rule a dashed one.",
        );
        if graph.nodes.len() > ZOOM_NODES {
            body += "<input type=\"checkbox\" id=\"zoom\"/> <label for=\"zoom\">Show at full size</label>\n";
        }
        Section::new(
            "Network",
            graph.summary,
            body + &figure(&String::from_utf8_lossy(&svg)),
        )
    }

    pub(super) fn rules(&self, estimate: Option<&Estimate>) -> Section {
        let (project, network, notes) = (
            self.project,
            &self.project.network,
            self.project.comments().nodes,
        );
        let row = |node: NodeId| {
            let mut rule = match (project.node(node).rule_line, project.body(node)) {
                _ if project.is_input(node) => "input".to_owned(),
                (Some(line), Some(body)) => code(body.span().of(project.source.line(line))),
                _ => "uncalibrated".to_owned(),
            };
            rule += &html::notes(&notes[node.index()]);
            let regulators = project
                .regulators(node)
                .into_iter()
                .filter(|_| !project.is_input(node));
            let regulators = listed(
                regulators.map(|edge| signed_name(network.name(edge.source), edge.sign)),
                100,
            );
            let probability = |estimate: &Estimate| {
                estimate
                    .forcing_text(node)
                    .unwrap_or(estimate.probability_text(node, 2))
            };
            [
                code(network.name(node)),
                rule,
                code(&regulators),
                text(&estimate.map_or("unknown".into(), probability)),
            ]
        };
        let inputs = network
            .nodes()
            .filter(|&node| project.is_input(node))
            .count();
        let uncalibrated = project.uncalibrated().count();
        let ruled = network.len() - inputs - uncalibrated;
        let parts = [
            (ruled, format!("{ruled} with a rule")),
            (inputs, plural(inputs, "input")),
            (uncalibrated, format!("{uncalibrated} uncalibrated")),
        ];
        let body = table(
            ["node", "rule and comments", "regulators", "probability"],
            network.nodes().map(row),
        );
        Section::new("Rules", tally(network.len(), "node", parts), body)
    }
}

/// `3 checks: 2 passed, 1 failed`, without the parts that count nothing.
fn tally(total: usize, noun: &str, parts: [(usize, String); 3]) -> String {
    let parts: Vec<String> = parts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(_, part)| part)
        .collect();
    if total == 0 {
        format!("No {noun}s")
    } else {
        format!("{}: {}", plural(total, noun), parts.join(", "))
    }
}
