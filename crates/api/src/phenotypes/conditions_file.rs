//! Reads a table of conditions: a column for each node, and a row for each condition.

use bnet_engine::network::Pins;
use bnet_model::project::WholeNode;
use bnet_model::text::{Source, quoted};

use super::conditions::Condition;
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

impl Model {
    pub(super) fn read_conditions(&self, source: &Source) -> Result<Vec<Condition>, Error> {
        let file = source.path.display();
        if source.not_text().is_some() {
            return Err(Error::usage(format!("{file} is not a text file.")));
        }
        let mut columns = None;
        let mut conditions = Vec::new();
        for record in reader(&source.text).records() {
            let record = record.map_err(|error| Error::usage(format!("{file}: {error}.")))?;
            let place = format!("{file}:{}", line_of(&record, source));
            if record.iter().all(str::is_empty) {
                continue;
            }
            match &columns {
                None => columns = Some(self.read_header(&record, &place)?),
                Some(columns) => conditions.push(self.read_condition(columns, &record, &place)?),
            }
        }
        if conditions.is_empty() {
            return Err(Error::usage(format!(
                "{file} has no condition. It needs a line of node names, and then a line of values \
                 for each condition."
            )));
        }
        Ok(conditions)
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
