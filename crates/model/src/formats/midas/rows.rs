//! Reads the rows of a MIDAS table, and groups those with the same cell line and treatments.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::Midas;
use super::header::Layout;
use super::numbers::{self, Punctuation};
use crate::formats::codes::{BAD_ROW, DOSE, OUT_OF_RANGE};
use crate::formats::records::Records;
use crate::text::{Diagnostic, Span, plural, quoted};

/// The rows that have one cell line and the same doses.
pub(super) struct RowGroup {
    pub cell_line: Option<usize>,
    pub doses: Vec<f64>,
    pub first_row: Span,
    /// The key is the bits of the time. No time is negative, so the keys sort as the times do.
    pub cells_by_time: BTreeMap<u64, Vec<Cell>>,
}

/// One number in a `DV:` column.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// An index into [`Midas::measured`].
    pub column: usize,
    pub value: f64,
    pub span: Span,
}

/// A time at which a row samples a column, and the cell unless its value is missing.
struct TimedCell {
    time: f64,
    cell: Option<Cell>,
}

/// Adds the cell lines, times, values and findings of the rows to `midas`.
pub(super) fn read(
    midas: &mut Midas,
    text: &str,
    layout: &Layout,
    records: Records,
) -> Vec<RowGroup> {
    midas.values = vec![Vec::new(); layout.measured.len()];
    let mut reader = RowReader {
        midas,
        text,
        layout,
        has_decimal_commas: records.separator != b',',
        has_warning: vec![false; layout.titles.len()],
        cell_lines: IndexSet::new(),
        groups: IndexMap::new(),
    };
    let mut punctuation = Punctuation::new(layout);
    for fields in records {
        if reader.has_decimal_commas {
            punctuation.add_row(text, &fields);
        }
        let is_blank = fields.iter().all(|field| field.of(text).is_empty());
        if !is_blank && let Err(error) = reader.read_row(&fields) {
            reader.midas.diagnostics.push(error);
        }
    }
    let RowReader {
        midas,
        cell_lines,
        groups,
        ..
    } = reader;
    midas.diagnostics.extend(punctuation.doubts(text));
    midas.cell_lines = cell_lines.into_iter().map(str::to_owned).collect();
    midas.times.sort_by(f64::total_cmp);
    midas.times.dedup();
    groups.into_values().collect()
}

struct RowReader<'a> {
    midas: &'a mut Midas,
    text: &'a str,
    layout: &'a Layout,
    has_decimal_commas: bool,
    /// By position, whether the column has had a warning. Each gets one at most.
    has_warning: Vec<bool>,
    cell_lines: IndexSet<&'a str>,
    /// By cell line and the bits of the doses.
    groups: IndexMap<(Option<usize>, Vec<u64>), RowGroup>,
}

impl RowReader<'_> {
    /// Stops at the first error of the row.
    fn read_row(&mut self, fields: &[Span]) -> Result<(), Diagnostic> {
        let row = fields[0].to(fields[fields.len() - 1]);
        self.check_length(row, fields)?;
        let doses = self.read_doses(fields)?;
        let times = self.read_times(fields)?;
        let cells = self.read_measurements(fields, &times)?;
        for cell_line in self.read_cell_lines(fields) {
            let dose_bits = doses.iter().map(|dose| dose.to_bits()).collect();
            let group = self
                .groups
                .entry((cell_line, dose_bits))
                .or_insert_with(|| RowGroup {
                    cell_line,
                    doses: doses.clone(),
                    first_row: row,
                    cells_by_time: BTreeMap::new(),
                });
            for timed in &cells {
                // A time counts as sampled even if all its values are missing.
                let cells_at_time = group.cells_by_time.entry(timed.time.to_bits()).or_default();
                cells_at_time.extend(timed.cell);
            }
        }
        Ok(())
    }

    fn check_length(&self, row: Span, fields: &[Span]) -> Result<(), Diagnostic> {
        let width = self.layout.titles.len();
        if fields.len() < width {
            let count = plural(fields.len(), "field");
            let title = self.title(fields.len());
            let message = format!("This row has {count}, and stops before the column {title}.");
            return Err(BAD_ROW.at(row, message));
        }
        for &extra in &fields[width..] {
            let content = extra.of(self.text);
            if content.is_empty() {
                continue;
            }
            let mut message = format!("{} stands after the last column.", quoted(content));
            if !self.has_decimal_commas {
                message += " Is a decimal comma splitting a number?";
            }
            return Err(BAD_ROW.at(extra, message));
        }
        Ok(())
    }

    /// The dose of each treatment. A missing one is 0.
    fn read_doses(&mut self, fields: &[Span]) -> Result<Vec<f64>, Diagnostic> {
        let mut doses = Vec::with_capacity(self.layout.treatments.len());
        for &position in &self.layout.treatments {
            let dose = self.non_negative_number(fields, position)?.unwrap_or(0.0);
            if dose != 0.0 && dose != 1.0 && !self.has_warning[position] {
                self.has_warning[position] = true;
                let cell = self.describe_cell(fields, position);
                let message = format!("The dose {cell} counts as on, like every dose above 0.");
                self.midas
                    .diagnostics
                    .push(DOSE.at(fields[position], message));
            }
            doses.push(dose);
        }
        Ok(doses)
    }

    /// By position, the time in each `DA:` field.
    fn read_times(&mut self, fields: &[Span]) -> Result<Vec<Option<f64>>, Diagnostic> {
        let mut times = vec![None; self.layout.titles.len()];
        for &position in &self.layout.times {
            let Some(time) = self.non_negative_number(fields, position)? else {
                continue;
            };
            times[position] = Some(time);
            // The other repeats are removed at the end; this test only saves memory.
            if self.midas.times.last() != Some(&time) {
                self.midas.times.push(time);
            }
        }
        Ok(times)
    }

    fn read_measurements(
        &mut self,
        fields: &[Span],
        times: &[Option<f64>],
    ) -> Result<Vec<TimedCell>, Diagnostic> {
        let mut cells = Vec::with_capacity(self.layout.measured.len());
        for (column, field) in self.layout.measured.iter().enumerate() {
            let span = fields[field.position];
            let mut cell = None;
            if let Some(value) = self.number(fields, field.position)? {
                self.midas.values[column].push(value);
                self.check_range(fields, field.position, value);
                cell = Some(Cell {
                    column,
                    value,
                    span,
                });
            }
            if let Some(time) = field
                .time_positions
                .iter()
                .find_map(|&position| times[position])
            {
                cells.push(TimedCell { time, cell });
            } else if cell.is_some() && !field.time_positions.is_empty() {
                // A column that has no time column at all has its error in the header.
                let title = self.title(field.position);
                let message = format!("The measurement in the column {title} has no time.");
                return Err(BAD_ROW.at(span, message));
            }
        }
        Ok(cells)
    }

    /// Normalised values may stray a little outside 0..1; further out, they are taken to be raw.
    fn check_range(&mut self, fields: &[Span], position: usize, value: f64) {
        if !(-0.1..=1.1).contains(&value) {
            self.midas.raw_cell.get_or_insert(fields[position]);
        }
        if !(0.0..=1.0).contains(&value) && !self.has_warning[position] {
            self.has_warning[position] = true;
            let cell = self.describe_cell(fields, position);
            let message =
                format!("{cell} is outside 0..1. Raw values need the setting `binarise`.");
            self.midas
                .diagnostics
                .push(OUT_OF_RANGE.at(fields[position], message));
        }
    }

    /// The cell lines whose column has a 1 in this row, or a single `None` if no column has.
    fn read_cell_lines(&mut self, fields: &[Span]) -> Vec<Option<usize>> {
        let mut cell_lines = Vec::new();
        for field in &self.layout.cell_lines {
            if self.number(fields, field.position) == Ok(Some(1.0)) {
                let (index, _) = self.cell_lines.insert_full(&field.name);
                cell_lines.push(Some(index));
            }
        }
        if cell_lines.is_empty() {
            cell_lines.push(None);
        }
        cell_lines
    }

    /// `None` for a missing value.
    fn number(&self, fields: &[Span], position: usize) -> Result<Option<f64>, Diagnostic> {
        let content = fields[position].of(self.text);
        if numbers::is_missing(content) {
            return Ok(None);
        }
        let parsed: Result<f64, _> = if self.has_decimal_commas && content.contains(',') {
            content.replace(',', ".").parse()
        } else {
            content.parse()
        };
        if let Ok(number) = parsed
            && number.is_finite()
        {
            // Adding zero turns -0 into 0, so that equal numbers have equal bits.
            return Ok(Some(number + 0.0));
        }
        let cell = self.describe_cell(fields, position);
        let advice = if content.contains(',') {
            "Write it with a decimal point, and without thousands separators."
        } else {
            "Write a missing value as `NA`."
        };
        let message = format!("{cell} is not a number. {advice}");
        Err(BAD_ROW.at(fields[position], message))
    }

    fn non_negative_number(
        &self,
        fields: &[Span],
        position: usize,
    ) -> Result<Option<f64>, Diagnostic> {
        let number = self.number(fields, position)?;
        if number.is_some_and(|number| number < 0.0) {
            let cell = self.describe_cell(fields, position);
            return Err(BAD_ROW.at(fields[position], format!("{cell} is negative.")));
        }
        Ok(number)
    }

    fn title(&self, position: usize) -> String {
        quoted(self.layout.titles[position].of(self.text))
    }

    /// "`low` in the column `DV:ERK`".
    fn describe_cell(&self, fields: &[Span], position: usize) -> String {
        let content = quoted(fields[position].of(self.text));
        format!("{content} in the column {}", self.title(position))
    }
}
