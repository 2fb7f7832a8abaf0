//! Reads the rows of a MIDAS table, and groups those with the same cell line and treatments.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::Midas;
use super::header::Layout;
use super::records::Records;
use crate::formats::codes::{BAD_ROW, DOSE, OUT_OF_RANGE};
use crate::text::{Diagnostic, Span, plural, quoted};

pub(super) struct Group {
    pub cell_line: Option<usize>,
    pub doses: Vec<f64>,
    pub row: Span,
    /// By the bits of the time, which sort as times do, the `(measured column, value, cell)` of each replicate.
    pub cells: BTreeMap<u64, Vec<(usize, f64, Span)>>,
}

struct Reader<'a> {
    midas: &'a mut Midas,
    text: &'a str,
    layout: &'a Layout,
    has_decimal_commas: bool,
    /// By field: whether its column has had its warning.
    warned: Vec<bool>,
    cell_lines: IndexSet<&'a str>,
    groups: IndexMap<(Option<usize>, Vec<u64>), Group>,
}

pub(super) fn read(midas: &mut Midas, text: &str, layout: &Layout, records: Records) -> Vec<Group> {
    midas.values = vec![Vec::new(); layout.measured.len()];
    let mut reader = Reader {
        midas,
        text,
        layout,
        has_decimal_commas: records.separator != b',',
        warned: vec![false; layout.titles.len()],
        cell_lines: IndexSet::new(),
        groups: IndexMap::new(),
    };
    for fields in records.filter(|fields| fields.iter().any(|field| !field.of(text).is_empty())) {
        if let Err(error) = reader.row(&fields) {
            reader.midas.diagnostics.push(error);
        }
    }
    let Reader {
        midas,
        cell_lines,
        groups,
        ..
    } = reader;
    midas.cell_lines = cell_lines.into_iter().map(str::to_owned).collect();
    midas.times.sort_by(f64::total_cmp);
    midas.times.dedup();
    groups.into_values().collect()
}

impl Reader<'_> {
    fn title(&self, position: usize) -> String {
        quoted(self.layout.titles[position].of(self.text))
    }

    /// `None` for a missing value.
    fn number(&self, fields: &[Span], position: usize) -> Result<Option<f64>, Diagnostic> {
        let cell = fields[position].of(self.text);
        if ["", "NA", "NaN"]
            .iter()
            .any(|missing| missing.eq_ignore_ascii_case(cell))
        {
            return Ok(None);
        }
        let number = if self.has_decimal_commas {
            cell.replace(',', ".").parse()
        } else {
            cell.parse::<f64>()
        };
        match number {
            // Adding zero turns -0 into 0, so that equal numbers have equal bits.
            Ok(number) if number.is_finite() => Ok(Some(number + 0.0)),
            _ => {
                let advice = "Write a missing value as `NA`.";
                let message = format!(
                    "{} in the column {} is not a number. {advice}",
                    quoted(cell),
                    self.title(position)
                );
                Err(BAD_ROW.at(fields[position], message))
            }
        }
    }

    fn amount(&self, fields: &[Span], position: usize) -> Result<Option<f64>, Diagnostic> {
        let number = self.number(fields, position)?;
        if number.is_some_and(|number| number < 0.0) {
            let message = format!(
                "{} in the column {} is negative.",
                quoted(fields[position].of(self.text)),
                self.title(position)
            );
            return Err(BAD_ROW.at(fields[position], message));
        }
        Ok(number)
    }

    fn is_first_warning(&mut self, position: usize) -> bool {
        !std::mem::replace(&mut self.warned[position], true)
    }

    fn row(&mut self, fields: &[Span]) -> Result<(), Diagnostic> {
        let (text, layout) = (self.text, self.layout);
        let (row, width) = (fields[0].to(fields[fields.len() - 1]), layout.titles.len());
        if fields.len() < width {
            let (count, title) = (plural(fields.len(), "field"), self.title(fields.len()));
            return Err(BAD_ROW.at(
                row,
                format!("This row has {count}, and stops before the column {title}."),
            ));
        }
        if let Some(&extra) = fields[width..]
            .iter()
            .find(|field| !field.of(text).is_empty())
        {
            let advice = if self.has_decimal_commas {
                ""
            } else {
                " Is a decimal comma splitting a number?"
            };
            return Err(BAD_ROW.at(
                extra,
                format!(
                    "{} stands after the last column.{advice}",
                    quoted(extra.of(text))
                ),
            ));
        }
        let mut doses = Vec::with_capacity(layout.treatments.len());
        for &position in &layout.treatments {
            let dose = self.amount(fields, position)?.unwrap_or(0.0);
            if dose != 0.0 && dose != 1.0 && self.is_first_warning(position) {
                let (dose, title) = (quoted(fields[position].of(text)), self.title(position));
                let message = format!(
                    "The dose {dose} in the column {title} counts as on, like every dose above 0."
                );
                self.midas
                    .diagnostics
                    .push(DOSE.at(fields[position], message));
            }
            doses.push(dose);
        }
        let mut times = vec![None; width];
        for &position in &layout.times {
            times[position] = self.amount(fields, position)?;
            if times[position].is_some() && times[position] != self.midas.times.last().copied() {
                self.midas.times.extend(times[position]);
            }
        }
        let mut cells = Vec::with_capacity(layout.measured.len());
        for (column, (position, clocks)) in layout.measured.iter().enumerate() {
            let value = self.number(fields, *position)?;
            if let Some(value) = value {
                self.note_value(column, value, fields[*position]);
            }
            match clocks.iter().find_map(|&clock| times[clock]) {
                Some(time) => {
                    cells.push((time, value.map(|value| (column, value, fields[*position]))))
                }
                None if value.is_none() || clocks.is_empty() => {}
                None => {
                    let message = format!(
                        "The measurement in the column {} has no time.",
                        self.title(*position)
                    );
                    return Err(BAD_ROW.at(fields[*position], message));
                }
            }
        }
        let mut lines = layout
            .cell_lines
            .iter()
            .filter(|(position, _)| self.number(fields, *position) == Ok(Some(1.0)));
        for line in lines.next().map_or(vec![None], |first| {
            [first].into_iter().chain(lines).map(Some).collect()
        }) {
            let cell_line = line.map(|(_, name)| self.cell_lines.insert_full(name).0);
            let key = (cell_line, doses.iter().map(|dose| dose.to_bits()).collect());
            let new_group = || Group {
                cell_line,
                doses: doses.clone(),
                row,
                cells: BTreeMap::new(),
            };
            let group = self.groups.entry(key).or_insert_with(new_group);
            cells.iter().for_each(|&(time, cell)| {
                group.cells.entry(time.to_bits()).or_default().extend(cell)
            });
        }
        Ok(())
    }

    fn note_value(&mut self, column: usize, value: f64, cell: Span) {
        let position = self.layout.measured[column].0;
        self.midas.values[column].push(value);
        if !(-0.1..=1.1).contains(&value) {
            self.midas.raw_cell.get_or_insert(cell);
        }
        if !(0.0..=1.0).contains(&value) && self.is_first_warning(position) {
            let (value, title) = (quoted(cell.of(self.text)), self.title(position));
            let message = format!(
                "{value} in the column {title} is outside 0..1. Raw values need the setting `binarise`."
            );
            self.midas.diagnostics.push(OUT_OF_RANGE.at(cell, message));
        }
    }
}
