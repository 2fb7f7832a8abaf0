//! A comparison for programs: as JSON, and as CSV.

use std::io::{self, Write};

use bnet_engine::long_run::Phenotype;
use serde::{Serialize, Serializer};

use super::Diff;
use super::checks::CheckChange;
use super::lines::LineChange;
use super::rules::{Change, RuleChange};
use crate::phenotypes::cells::OutputColumn;
use crate::phenotypes::data::{NamedPhenotype, PhenotypeCsv, names_in};
use crate::values::Values;

impl Diff {
    pub(super) fn columns(&self) -> Vec<OutputColumn> {
        let mut found: Vec<&Phenotype> = Vec::new();
        for difference in self.differences() {
            found.extend(&difference.before);
            found.extend(&difference.after);
        }
        OutputColumn::all(self.new.project(), &self.outputs, &found)
    }

    /// Whether the combinations of the inputs were too many to list under some condition.
    pub(super) fn is_searched(&self) -> bool {
        self.groups.iter().any(|group| group.cases.is_none())
    }

    pub(super) fn nodes_that(&self, change: Change) -> Vec<&str> {
        let rules = self.rules.iter().filter(|rule| rule.change == change);
        rules.map(|rule| rule.node.as_str()).collect()
    }

    /// The cases that differ, with a line for each phenotype of each version.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let labels = ["condition", "version"];
        let mut csv = PhenotypeCsv::start(out, &labels, &self.inputs, self.columns())?;
        for group in &self.groups {
            let label = &group.condition.label;
            for difference in &group.differences {
                csv.write(&[label, "before"], &difference.pins, &difference.before)?;
                csv.write(&[label, "after"], &difference.pins, &difference.after)?;
            }
        }
        csv.finish()
    }
}

impl Serialize for Diff {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            rules: Vec<&'a str>,
            rows: Vec<Row<'a>>,
            same: Option<bool>,
            searched: bool,
            outputs: &'a [String],
            outputs_not_compared: &'a [String],
            nodes: &'a [RuleChange],
            lines: &'a [LineChange],
            checks: &'a [CheckChange],
        }
        #[derive(Serialize)]
        struct Row<'a> {
            condition: &'a str,
            pins: Values,
            before: Vec<NamedPhenotype<'a>>,
            after: Vec<NamedPhenotype<'a>>,
        }

        let network = &self.versions.after.network;
        let outputs = &names_in(network, &self.outputs);
        let mut rows = Vec::new();
        for group in &self.groups {
            for difference in &group.differences {
                rows.push(Row {
                    condition: &group.condition.label,
                    pins: Values::new(network, &difference.pins),
                    before: NamedPhenotype::all(outputs, &difference.before),
                    after: NamedPhenotype::all(outputs, &difference.after),
                });
            }
        }
        let object = Object {
            rules: self.nodes_that(Change::Changed),
            rows,
            same: self.is_same(),
            searched: self.is_searched(),
            outputs,
            outputs_not_compared: &self.outputs_not_compared,
            nodes: &self.rules,
            lines: &self.lines,
            checks: &self.checks,
        };
        object.serialize(serializer)
    }
}
