//! `bnet info`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::console::Console;
use super::{Outcome, load};
use crate::ide::signed_name;
use bnet_engine::network::NodeId;
use bnet_model::formats::midas::Midas;
use bnet_model::project::{FileKind, Project};
use bnet_model::text::{Diagnostic, listed, plural};

/// Show the nodes and edges of a model or SIF, or the design of a MIDAS table
#[derive(clap::Args)]
pub struct Info {
    /// A model, SIF or MIDAS file; `-` reads a model from standard input
    file: PathBuf,
}

impl Info {
    pub fn run(self, console: &mut Console) -> Outcome {
        if FileKind::of(&self.file) != FileKind::Midas {
            return network(&*load::project(&self.file)?, console);
        }
        let source = load::source(&self.file)?;
        let midas = Midas::parse(&source, &|_| false);
        if midas.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(load::invalid([(&source, &*midas.diagnostics)]));
        }
        table(&midas, console)
    }
}

fn network(project: &Project, console: &mut Console) -> Outcome {
    let network = &project.network;
    let names = |test: fn(&Project, NodeId) -> bool| -> Vec<&str> {
        network
            .nodes()
            .filter(|&node| test(project, node))
            .map(|node| network.name(node))
            .collect()
    };
    let (inputs, uncalibrated) = (names(Project::is_input), names(Project::is_uncalibrated));
    let edges: Vec<_> = project
        .edges()
        .map(|edge| {
            (
                network.name(edge.source),
                edge.sign.number(),
                network.name(edge.target),
            )
        })
        .collect();
    if console.wants_json {
        return console.json(
            json!({"nodes": names(|_, _| true), "edges": edges, "inputs": inputs, "uncalibrated": uncalibrated}),
        );
    }
    let counts = [
        (network.len(), "node"),
        (edges.len(), "edge"),
        (inputs.len(), "input"),
        (project.checks.len(), "check"),
    ];
    writeln!(
        console,
        "{}\n",
        counts.map(|(count, noun)| plural(count, noun)).join(", ")
    )?;
    let row = |node: NodeId| {
        let kind = match node {
            _ if project.is_input(node) => "input",
            _ if project.is_uncalibrated(node) => "uncalibrated",
            _ => "rule",
        };
        let regulators = project
            .regulators(node)
            .into_iter()
            .map(|edge| signed_name(network.name(edge.source), edge.sign));
        [
            network.name(node).to_owned(),
            kind.to_owned(),
            listed(regulators, 12),
        ]
    };
    console.table(["node", "kind", "regulators"], network.nodes().map(row))
}

fn table(midas: &Midas, console: &mut Console) -> Outcome {
    let treatments = |inhibitors: bool| -> Vec<&str> {
        midas
            .treatments
            .iter()
            .filter(|treatment| treatment.is_inhibitor == inhibitors)
            .map(|treatment| &*treatment.column.name)
            .collect()
    };
    let measured: Vec<&str> = midas.measured.iter().map(|column| &*column.name).collect();
    if console.wants_json {
        return console.json(json!({
            "stimuli": treatments(false),
            "inhibitors": treatments(true),
            "measured": measured,
            "times": midas.times,
            "conditions": midas.conditions.len(),
            "cell_lines": midas.cell_lines,
        }));
    }
    let rows = [
        ["stimuli", &treatments(false).join(", ")].map(str::to_owned),
        ["inhibitors", &treatments(true).join(", ")].map(str::to_owned),
        ["measured", &measured.join(", ")].map(str::to_owned),
        ["times", &listed(midas.times.iter().map(f64::to_string), 40)].map(str::to_owned),
        ["cell lines", &midas.cell_lines.join(", ")].map(str::to_owned),
    ];
    console.table(
        ["conditions", &midas.conditions.len().to_string()],
        rows.into_iter().filter(|[_, list]| !list.is_empty()),
    )
}
