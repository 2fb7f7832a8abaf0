//! MIDAS tables as conditions on a project's nodes.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Refusal;
use bnet_engine::calibration::Condition;
use bnet_engine::network::{NodeId, Pins};
use bnet_model::formats::midas::{self, Measurement, Midas};
use bnet_model::project::{Project, Settings};
use bnet_model::text::{Source, listed, quoted};

#[derive(Clone, Debug)]
pub struct Table {
    pub source: Arc<Source>,
    pub midas: Arc<Midas>,
    /// Its values are then split where those of the training tables are.
    pub is_held_out: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Data {
    pub tables: Vec<Table>,
    pub conditions: Vec<Condition>,
    /// One for each condition.
    pub courses: Vec<Course>,
}

/// Where a condition comes from.
#[derive(Clone, Debug)]
pub struct Course {
    pub table: usize,
    /// Its place among the table's conditions.
    place: usize,
    /// The treatments, as in `EGF + MEKi`. It may hold a cell line's name, which is the user's own text.
    pub label: String,
}

impl Table {
    pub fn all_of(project: &Project) -> Vec<Table> {
        project
            .data
            .iter()
            .map(|linked| Table {
                source: linked.source.clone(),
                midas: linked.content.clone(),
                is_held_out: false,
            })
            .collect()
    }
}

impl Data {
    /// Columns that match no node are left out.
    pub fn read(
        project: &Project,
        tables: Vec<Table>,
        settings: &Settings,
    ) -> Result<Data, Refusal> {
        let chosen = settings.cell_line.as_deref().filter(|&name| name != "all");
        let named: IndexSet<&str> = tables
            .iter()
            .flat_map(|table| &table.midas.cell_lines)
            .map(String::as_str)
            .collect();
        if let Some(name) = chosen.filter(|name| !named.is_empty() && !named.contains(name)) {
            return Err(Refusal::unknown_cell_line(name, named));
        }
        let (mut conditions, mut courses, mut thresholds) =
            (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, table @ Table { midas, .. }) in tables.iter().enumerate() {
            if let (Some(cell), None) = (midas.raw_cell, settings.binarise) {
                return Err(Refusal::raw_values(table, cell));
            }
            if midas.cell_lines.len() > 1 && settings.cell_line.is_none() {
                return Err(Refusal::several_cell_lines(table));
            }
            if named.len() > 1 && settings.cell_line.is_none() && midas.cell_lines.len() == 1 {
                let names = listed(named.iter().map(|name| quoted(name)), 6);
                return Err(Refusal::Impossible(format!(
                    "The tables are of several cell lines: {names}. Set `cell-line` to one, or to `all`."
                )));
            }
            let is_chosen = |read: &&midas::Condition| {
                chosen
                    .zip(read.cell_line)
                    .is_none_or(|(chosen, own)| chosen == midas.cell_lines[own])
            };
            let binarise = settings.binarise.unwrap_or_default();
            let column = |(place, column): (usize, &midas::Column)| {
                let node = project.network.find(&column.name)?;
                let threshold = if midas.conditions.iter().all(|read| is_chosen(&read)) {
                    binarise.threshold(&midas.values[place])
                } else {
                    // Another cell line's values may be on another scale.
                    let samples = midas
                        .conditions
                        .iter()
                        .filter(is_chosen)
                        .flat_map(|read| &read.samples);
                    binarise.threshold(
                        &samples
                            .filter_map(|sample| Some(sample.measurements[place].as_ref()?.value))
                            .collect::<Vec<_>>(),
                    )
                };
                let is_used = midas.conditions.iter().any(|read| is_chosen(&read));
                let first = if is_used {
                    *thresholds.entry(node).or_insert(threshold)
                } else {
                    threshold
                };
                Some((node, if table.is_held_out { first } else { threshold }))
            };
            let columns: Vec<Option<(NodeId, f64)>> =
                midas.measured.iter().enumerate().map(column).collect();
            for (place, read) in midas
                .conditions
                .iter()
                .enumerate()
                .filter(|(_, read)| is_chosen(read))
            {
                let cell_line = read.cell_line.map(|line| midas.cell_lines[line].as_str());
                let culture = cell_line
                    .or(chosen)
                    .and_then(|name| named.get_index_of(name))
                    .unwrap_or(0);
                conditions.push(Condition {
                    culture,
                    ..condition(project, midas, read, &columns)
                });
                let label = label(
                    midas,
                    read,
                    cell_line.filter(|_| chosen.is_none() && named.len() > 1),
                );
                courses.push(Course {
                    table: index,
                    place,
                    label,
                });
            }
        }
        Ok(Data {
            tables,
            conditions,
            courses,
        })
    }

    /// The number of measurements.
    pub fn size(&self) -> usize {
        self.conditions.iter().map(Condition::size).sum()
    }

    /// Takes away the conditions of the tables from this one on.
    pub fn split_off(&mut self, first_table: usize) -> Data {
        let first = self
            .courses
            .partition_point(|course| course.table < first_table);
        Data {
            tables: self.tables.clone(),
            conditions: self.conditions.split_off(first),
            courses: self.courses.split_off(first),
        }
    }

    /// What a table says of a node at one time point of a condition, before binarisation.
    pub fn measurement(
        &self,
        condition: usize,
        time: usize,
        name: &str,
    ) -> Option<(&Source, &Measurement)> {
        let Course { table, place, .. } = self.courses[condition];
        let Table { source, midas, .. } = &self.tables[table];
        let column = midas
            .measured
            .iter()
            .position(|column| column.name == name)?;
        Some((
            source,
            midas.conditions[place].samples[time].measurements[column].as_ref()?,
        ))
    }
}

/// `columns` has the node and threshold of each measured column.
fn condition(
    project: &Project,
    midas: &Midas,
    read: &midas::Condition,
    columns: &[Option<(NodeId, f64)>],
) -> Condition {
    let mut condition = Condition::default();
    for (treatment, &dose) in midas.treatments.iter().zip(&read.doses) {
        match project.network.find(&treatment.column.name) {
            Some(node) if !treatment.is_inhibitor => {
                _ = condition.stimuli.insert(node, dose != 0.0)
            }
            Some(node) if dose != 0.0 => _ = condition.inhibited.insert(node),
            _ => {}
        }
    }
    let sample = |sample: &midas::Sample| -> Pins {
        let cells = columns.iter().zip(&sample.measurements);
        cells
            .filter_map(|(column, cell)| column.zip(cell.as_ref()))
            .map(|((node, threshold), cell)| (node, cell.is_on(threshold)))
            .collect()
    };
    condition.times = read.samples.iter().map(|sample| sample.time).collect();
    condition.samples = read.samples.iter().map(sample).collect();
    condition
}

fn label(midas: &Midas, condition: &midas::Condition, cell_line: Option<&str>) -> String {
    let given = midas
        .treatments
        .iter()
        .zip(&condition.doses)
        .filter(|&(_, &dose)| dose != 0.0);
    let name = |(treatment, &dose): (&midas::Treatment, &f64)| {
        let dose = if dose == 1.0 {
            String::new()
        } else {
            format!(" at {dose}")
        };
        format!(
            "{}{}{dose}",
            treatment.column.name,
            if treatment.is_inhibitor { "i" } else { "" }
        )
    };
    let names: Vec<String> = given.map(name).collect();
    let treatments = if names.is_empty() {
        "untreated".to_owned()
    } else {
        names.join(" + ")
    };
    cell_line.map_or(treatments.clone(), |name| format!("{name}: {treatments}"))
}
