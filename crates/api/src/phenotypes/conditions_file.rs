//! Reads a table of conditions: a column for each node, and a row for each condition.

use std::collections::HashMap;

use bnet_engine::network::Pins;
use bnet_model::project::WholeNode;
use bnet_model::text::{Source, quoted};

use super::conditions::Condition;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;

/// The titles of a column that names the conditions.
const NAME_TITLES: [&str; 4] = ["", "name", "condition", "mutant"];
/// The cells that leave a node to its rule.
const BLANKS: [&str; 4] = ["", "-", "*", "NA"];

enum Column {
    Names,
    Node(WholeNode),
}

struct Row {
    /// The file and the line, as a message starts.
    place: String,
    condition: Condition,
}

impl Model {
    /// Adds the rows to the wild type and the model's own conditions. A name stands for one set of
    /// pins, since it is all that tells the conditions apart in a table or a heat map.
    pub(super) fn add_conditions_of_table(
        &self,
        source: &Source,
        conditions: &mut Vec<Condition>,
        caveats: &mut Vec<Caveat>,
    ) -> Result<(), Error> {
        let mut positions = HashMap::new();
        for (position, condition) in conditions.iter().enumerate() {
            positions.insert(condition.label.clone(), position);
        }
        for Row { place, condition } in self.read_rows(source)? {
            let Some(&position) = positions.get(&condition.label) else {
                positions.insert(condition.label.clone(), conditions.len());
                conditions.push(condition);
                continue;
            };
            let name = quoted(&condition.label);
            let known_pins = &conditions[position].pins;
            if *known_pins != condition.pins {
                let meaning = if known_pins.is_empty() {
                    "no pins".to_owned()
                } else {
                    self.project().describe_values(known_pins)
                };
                return Err(Error::usage(format!(
                    "{place}: {name} already names the condition with {meaning}. Choose another \
                     name."
                )));
            }
            caveats.push(Caveat::Note(format!(
                "{place}: {name} is already a condition with these pins, and is shown once."
            )));
        }
        Ok(())
    }

    fn read_rows(&self, source: &Source) -> Result<Vec<Row>, Error> {
        let file = source.path.display();
        if source.not_text().is_some() {
            return Err(Error::usage(format!("{file} is not a text file.")));
        }
        let mut columns = None;
        let mut rows = Vec::new();
        for record in reader(&source.text).records() {
            let record = record.map_err(|error| Error::usage(format!("{file}: {error}.")))?;
            let place = format!("{file}:{}", line_of(&record, source));
            if record.iter().all(str::is_empty) {
                continue;
            }
            match &columns {
                None => columns = Some(self.read_header(&record, &place)?),
                Some(columns) => {
                    let condition = self.read_condition(columns, &record, &place)?;
                    rows.push(Row { place, condition });
                }
            }
        }
        if rows.is_empty() {
            return Err(Error::usage(format!(
                "{file} has no condition. It needs a line of node names, and then a line of values \
                 for each condition."
            )));
        }
        Ok(rows)
    }

    fn read_header(&self, record: &csv::StringRecord, place: &str) -> Result<Vec<Column>, Error> {
        let mut columns = Vec::new();
        for title in record {
            let is_node = self.project().whole_node(title).is_some();
            if !is_node && NAME_TITLES.contains(&title.to_lowercase().as_str()) {
                columns.push(Column::Names);
            } else {
                columns.push(Column::Node(self.whole_node(title, place)?));
            }
        }
        Ok(columns)
    }

    fn read_condition(
        &self,
        columns: &[Column],
        record: &csv::StringRecord,
        place: &str,
    ) -> Result<Condition, Error> {
        let refusal = |problem: String| Error::usage(format!("{place}: {problem}"));
        if record.len() != columns.len() {
            let (wanted, found) = (columns.len(), record.len());
            return Err(refusal(format!(
                "expected {wanted} cells, but found {found}."
            )));
        }
        let mut name = "";
        let mut pins = Pins::new();
        for (column, cell) in columns.iter().zip(record) {
            let Column::Node(whole) = column else {
                if name.is_empty() {
                    name = cell;
                }
                continue;
            };
            if BLANKS.contains(&cell) {
                continue;
            }
            // A data frame with gaps writes its whole numbers as `1.0`.
            let level = cell.strip_suffix(".0").unwrap_or(cell).parse();
            let values = whole.values_at(level.unwrap_or(usize::MAX));
            let values = values
                .map_err(|reason| refusal(format!("found {}, but {reason}", quoted(cell))))?;
            for (part, value) in values {
                if pins.insert(part, value) == Some(!value) {
                    let part = self.network().name(part);
                    return Err(refusal(format!("`{part}` is given both 0 and 1.")));
                }
            }
        }
        if !name.is_empty() {
            return Ok(Condition::named(name, pins, self.project()));
        }
        if pins.is_empty() {
            return Ok(Condition::named("no pins", pins, self.project()));
        }
        Ok(Condition::unnamed(pins, self.project()))
    }
}

/// Names hold no tab or semicolon, so one in the header is what separates the cells.
fn reader(text: &str) -> csv::Reader<&[u8]> {
    let header = text.trim_start_matches(['\r', '\n']).lines().next();
    let header = header.unwrap_or_default().as_bytes();
    let separator = [b'\t', b';'].into_iter().find(|it| header.contains(it));
    csv::ReaderBuilder::new()
        .delimiter(separator.unwrap_or(b','))
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes())
}

/// Counts from 1. The reader's position lies before the line ends that lead up to a record.
fn line_of(record: &csv::StringRecord, source: &Source) -> usize {
    let position = record.position().map_or(0, csv::Position::byte) as usize;
    let rest = source.text[position..].trim_start_matches(['\r', '\n']);
    source.lines.line_of(source.text.len() - rest.len()) + 1
}
