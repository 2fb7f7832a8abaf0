//! The table of phenotypes as a picture: conditions by combinations of the inputs.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::cells::{Cell, OutputColumn};
use super::merge::InputCell;
use super::table::{Group, PhenotypeRow, Phenotypes};
use crate::answer::Answer;
use crate::pictures::plot::{self, Behaviour, MapPanel, MapRow, PhenotypeMap};

/// The most that a picture shows.
const MAX_COLUMNS: usize = 256;
const MAX_ROWS: usize = 400;
const MAX_CELLS: usize = 30_000;

impl Answer<Phenotypes> {
    /// As SVG. With only the wild type there is a row for each output, and otherwise a panel.
    pub fn heat_map(&self) -> String {
        let table = &self.value;
        let mut axis = InputAxis::new(table);
        let mut outputs = table.columns();
        let mut groups: Vec<&Group> = table.groups.iter().collect();
        let mut remark = cut(&mut axis.columns, MAX_COLUMNS, "combinations");
        let rows = MAX_ROWS.min(MAX_CELLS / axis.columns.len());
        remark += &cut(&mut groups, rows, "conditions");
        let panels = MAX_ROWS.min(MAX_CELLS / (axis.columns.len() * groups.len()));
        remark += &cut(&mut outputs, panels, "outputs");

        let rows_by_column: Vec<_> = groups.iter().map(|it| axis.rows_of(table, it)).collect();
        let mut panels = Vec::new();
        if let [wild_type] = rows_by_column.as_slice() {
            let rows = outputs.iter().map(|it| map_row(&it.name, wild_type, it));
            panels.push(MapPanel {
                title: String::new(),
                rows: rows.collect(),
            });
        } else {
            for output in &outputs {
                let mut rows = Vec::new();
                for (group, by_column) in groups.iter().zip(&rows_by_column) {
                    rows.push(map_row(&group.condition.label, by_column, output));
                }
                let title = output.name.clone();
                panels.push(MapPanel { title, rows });
            }
        }
        if !table.common.is_empty() {
            remark += &format!(
                "With {}.",
                bnet_model::text::plural(table.common.len(), "pin")
            );
        }
        let map = PhenotypeMap {
            inputs: axis.header(table),
            columns: axis.columns.len(),
            panels,
        };
        plot::phenotype_map(&self.headline(), &remark, &map)
    }
}

/// Shortens a list, and returns the sentence that says so, or nothing.
fn cut<T>(items: &mut Vec<T>, at_most: usize, nouns: &str) -> String {
    let total = items.len();
    items.truncate(at_most);
    plot::first_of(items.len(), total, nouns)
}

/// The combinations of the inputs that have an effect.
struct InputAxis {
    /// The places of those inputs.
    inputs: Vec<usize>,
    columns: Vec<Vec<InputCell>>,
}

impl InputAxis {
    fn new(table: &Phenotypes) -> Self {
        let mut axis = Self {
            inputs: table.inputs_with_effect(),
            columns: Vec::new(),
        };
        let rows = table.rows.iter().map(|row| axis.column_of(table, row));
        let columns: BTreeSet<Vec<InputCell>> = rows.collect();
        axis.columns = columns.into_iter().collect();
        axis
    }

    fn column_of(&self, table: &Phenotypes, row: &PhenotypeRow) -> Vec<InputCell> {
        let inputs = self.inputs.iter().map(|&place| &table.inputs[place]);
        inputs.map(|it| InputCell::of(it, &row.pins)).collect()
    }

    /// For each column, a row of the condition that has those inputs, unless its pins forbid them.
    fn rows_of<'a>(&self, table: &'a Phenotypes, group: &Group) -> Vec<Option<&'a PhenotypeRow>> {
        let mut rows = vec![None; self.columns.len()];
        for row in table.rows_of(group) {
            if let Ok(column) = self.columns.binary_search(&self.column_of(table, row)) {
                rows[column] = Some(row);
            }
        }
        rows
    }

    fn header(&self, table: &Phenotypes) -> Vec<MapRow<String>> {
        let mut header = Vec::new();
        for (index, &place) in self.inputs.iter().enumerate() {
            header.push(MapRow {
                label: table.inputs[place].name.clone(),
                cells: self.columns.iter().map(|it| it[index].text()).collect(),
            });
        }
        header
    }
}

fn map_row(
    label: &str,
    by_column: &[Option<&PhenotypeRow>],
    output: &OutputColumn,
) -> MapRow<Vec<Behaviour>> {
    let mut cells = Vec::new();
    for row in by_column {
        let mut behaviours = IndexSet::new();
        match row.map(|row| &row.phenotypes) {
            None => {}
            Some(Err(_)) => behaviours.extend([Behaviour::Unknown]),
            Some(Ok(found)) => {
                let sorted: BTreeSet<Cell> = found.iter().map(|it| output.cell(it)).collect();
                behaviours.extend(sorted.into_iter().map(behaviour));
            }
        }
        cells.push(behaviours.into_iter().collect());
    }
    let label = label.to_owned();
    MapRow { label, cells }
}

fn behaviour(cell: Cell) -> Behaviour {
    match cell.steady() {
        Some(level) => Behaviour::Steady {
            level,
            top: cell.top,
        },
        None => Behaviour::Oscillates,
    }
}
