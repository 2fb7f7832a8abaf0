//! Phenotypes for programs: as JSON, and as CSV with a line for each phenotype.

use std::io::{self, Write};

use bnet_engine::long_run::{Phenotype, Update};
use bnet_engine::network::{Network, NodeId, Pins};
use bnet_model::project::WholeNode;
use serde::{Serialize, Serializer};

use super::cells::OutputColumn;
use super::merge::InputCell;
use super::table::Phenotypes;
use crate::csv_tables::text_cell;
use crate::values::Values;

/// Serialises as `{"A": 1, "B": null}`.
pub(super) struct NamedPhenotype<'a> {
    names: &'a [String],
    values: &'a Phenotype,
}

impl<'a> NamedPhenotype<'a> {
    pub fn all(names: &'a [String], phenotypes: &'a [Phenotype]) -> Vec<Self> {
        let named = phenotypes.iter().map(|values| Self { names, values });
        named.collect()
    }
}

impl Serialize for NamedPhenotype<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let values = self.values.iter().map(|value| value.map(u8::from));
        serializer.collect_map(self.names.iter().zip(values))
    }
}

pub(super) fn names_in(network: &Network, nodes: &[NodeId]) -> Vec<String> {
    let names = nodes.iter().map(|&node| network.name(node).to_owned());
    names.collect()
}

impl Serialize for Phenotypes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            rows: Vec<Row<'a>>,
            outputs: &'a [String],
            update: &'static str,
        }
        #[derive(Serialize)]
        struct Row<'a> {
            condition: &'a str,
            pins: Values,
            phenotypes: Option<Vec<NamedPhenotype<'a>>>,
        }

        let network = self.model.network();
        let outputs = &names_in(network, &self.outputs.nodes);
        let mut rows = Vec::new();
        for group in &self.groups {
            for row in self.rows_of(group) {
                let found = row.phenotypes.as_ref().ok();
                rows.push(Row {
                    condition: &group.condition.label,
                    pins: Values::new(network, &row.pins),
                    phenotypes: found.map(|found| NamedPhenotype::all(outputs, found)),
                });
            }
        }
        let update = match self.update {
            Update::Asynchronous => "asynchronous",
            Update::Synchronous => "synchronous",
        };
        let object = Object {
            rows,
            outputs,
            update,
        };
        object.serialize(serializer)
    }
}

impl Phenotypes {
    /// A row that is unknown has no line, since an empty cell means an output that oscillates.
    pub fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let mut csv = PhenotypeCsv::start(out, &["condition"], &self.inputs, self.columns())?;
        for group in &self.groups {
            for row in self.rows_of(group) {
                let found = row.phenotypes.as_deref().unwrap_or_default();
                csv.write(&[&group.condition.label], &row.pins, found)?;
            }
        }
        csv.finish()
    }
}

/// The columns are some labels, the inputs, the number of the phenotype, and the outputs.
pub(super) struct PhenotypeCsv<'a, W: Write> {
    out: W,
    inputs: &'a [WholeNode],
    outputs: Vec<OutputColumn>,
}

impl<'a, W: Write> PhenotypeCsv<'a, W> {
    pub fn start(
        mut out: W,
        labels: &[&str],
        inputs: &'a [WholeNode],
        mut outputs: Vec<OutputColumn>,
    ) -> io::Result<Self> {
        // An input that is also an output would have the same column twice.
        outputs.retain(|output| inputs.iter().all(|input| input.name != output.name));
        let mut header = labels.to_vec();
        header.extend(inputs.iter().map(|input| input.name.as_str()));
        header.push("phenotype");
        header.extend(outputs.iter().map(|output| output.name.as_str()));
        writeln!(out, "{}", header.join(","))?;
        Ok(Self {
            out,
            inputs,
            outputs,
        })
    }

    pub fn write(&mut self, labels: &[&str], pins: &Pins, found: &[Phenotype]) -> io::Result<()> {
        let mut start = String::new();
        for label in labels {
            start += &text_cell(label);
            start.push(',');
        }
        for input in self.inputs {
            if let InputCell::Level(level) = InputCell::of(input, pins) {
                start += &level.to_string();
            }
            start.push(',');
        }
        for (index, phenotype) in found.iter().enumerate() {
            write!(self.out, "{start}{}", index + 1)?;
            for output in &self.outputs {
                match output.cell(phenotype).steady() {
                    Some(level) => write!(self.out, ",{level}")?,
                    None => write!(self.out, ",")?,
                }
            }
            writeln!(self.out)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}
