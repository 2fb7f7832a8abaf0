//! What a file holds: the nodes and edges of a model, or the design of a table.

use std::sync::Arc;

use bnet_model::text::{Source, listed, plural};
use serde::{Serialize, Serializer};

use crate::page::{Page, Table};
use crate::wiring::signed_name;
use crate::{Answer, Error, Model, open_table};

/// The most regulators in a row of the table.
const MOST_REGULATORS: usize = 12;
/// The most time points in a row of the table.
const MOST_TIMES: usize = 40;

#[derive(Clone, Debug, Serialize)]
pub struct ModelInfo {
    pub nodes: Vec<String>,
    pub edges: Vec<NamedEdge>,
    pub inputs: Vec<String>,
    pub uncalibrated: Vec<String>,
    #[serde(skip)]
    model: Model,
}

/// In JSON it is `[source, sign, target]`, like a line of a SIF.
#[derive(Clone, Debug)]
pub struct NamedEdge {
    pub source: String,
    /// 1 activates, -1 inhibits, and 0 is unknown.
    pub sign: i8,
    pub target: String,
}

impl Serialize for NamedEdge {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.source, self.sign, &self.target).serialize(serializer)
    }
}

impl Model {
    pub fn info(&self) -> Result<Answer<ModelInfo>, Error> {
        self.ensure_sound()?;
        let (project, network) = (self.project(), self.network());
        let mut edges = Vec::new();
        for edge in project.edges() {
            edges.push(NamedEdge {
                source: network.name(edge.source).to_owned(),
                sign: edge.sign.number(),
                target: network.name(edge.target).to_owned(),
            });
        }
        let info = ModelInfo {
            nodes: self.names_of(network.nodes()),
            edges,
            inputs: self.names_of(network.nodes().filter(|&node| project.is_input(node))),
            uncalibrated: self.names_of(project.uncalibrated()),
            model: self.clone(),
        };
        Ok(Answer::whole(info, Vec::new()))
    }
}

impl ModelInfo {
    pub fn page(&self) -> Page {
        let (project, network) = (self.model.project(), self.model.network());
        let counts = [
            plural(self.nodes.len(), "node"),
            plural(self.edges.len(), "edge"),
            plural(self.inputs.len(), "input"),
            plural(project.checks.len(), "check"),
        ];
        let mut table = Table::new(["node", "kind", "regulators"]);
        for node in network.nodes() {
            let kind = if project.is_input(node) {
                "input"
            } else if project.is_uncalibrated(node) {
                "uncalibrated"
            } else {
                "rule"
            };
            let mut regulators = Vec::new();
            for edge in project.regulators(node) {
                regulators.push(signed_name(network.name(edge.source), edge.sign));
            }
            let regulators = listed(regulators, MOST_REGULATORS);
            table.row([network.name(node), kind, &regulators]);
        }
        let mut page = Page::new();
        page.paragraph(counts.join(", "));
        page.table(table);
        page
    }
}

/// The design of the experiment in a MIDAS table.
#[derive(Clone, Debug, Default, Serialize)]
pub struct TableInfo {
    pub stimuli: Vec<String>,
    pub inhibitors: Vec<String>,
    pub measured: Vec<String>,
    pub times: Vec<f64>,
    pub conditions: usize,
    pub cell_lines: Vec<String>,
}

pub fn table_info(source: &Arc<Source>) -> Result<Answer<TableInfo>, Error> {
    let midas = open_table(source, None)?;
    let mut info = TableInfo {
        times: midas.times,
        conditions: midas.conditions.len(),
        cell_lines: midas.cell_lines,
        ..TableInfo::default()
    };
    for treatment in midas.treatments {
        if treatment.is_inhibitor {
            info.inhibitors.push(treatment.column.name);
        } else {
            info.stimuli.push(treatment.column.name);
        }
    }
    for column in midas.measured {
        info.measured.push(column.name);
    }
    Ok(Answer::whole(info, Vec::new()))
}

impl TableInfo {
    pub fn page(&self) -> Page {
        let times = self.times.iter().map(f64::to_string);
        let rows = [
            ("stimuli", self.stimuli.join(", ")),
            ("inhibitors", self.inhibitors.join(", ")),
            ("measured", self.measured.join(", ")),
            ("times", listed(times, MOST_TIMES)),
            ("cell lines", self.cell_lines.join(", ")),
        ];
        let mut table = Table::new(["conditions", &self.conditions.to_string()]);
        for (label, list) in rows {
            if !list.is_empty() {
                table.row([label, &list]);
            }
        }
        let mut page = Page::new();
        page.table(table);
        page
    }
}
