//! Tables from JSON, for the answers whose command prints no CSV.

use bnet_api::page::Table;
use serde_json::{Map, Value};

/// The most rows that a page shows of a table that stands in for its own.
const SHOWN_ROWS: usize = 20;

/// A line for each object of a list. The objects have the keys of the first.
pub fn csv(records: &Value, label: Option<&str>) -> String {
    let (Some(list), Some(first)) = (records.as_array(), records[0].as_object()) else {
        return String::new();
    };
    let mut table = Table::new(label.into_iter().chain(first.keys().map(String::as_str)));
    for (index, record) in list.iter().enumerate() {
        let mut cells = Vec::new();
        if label.is_some() {
            cells.push(index.to_string());
        }
        for key in first.keys() {
            cells.push(cell(&record[key]));
        }
        table.row(cells);
    }
    write(&table)
}

pub fn csv_of_lists(lists: &Value, header: &[&str]) -> String {
    let mut table = Table::new(header.iter().copied());
    for list in lists.as_array().into_iter().flatten() {
        table.row((0..header.len()).map(|index| cell(&list[index])));
    }
    write(&table)
}

/// One line with the plain values of a JSON object.
pub fn csv_of_one(json: &str) -> String {
    let mut object: Map<String, Value> = serde_json::from_str(json).expect("an answer's JSON");
    object.retain(|_, value| !value.is_array() && !value.is_object());
    csv(&Value::Array(vec![object.into()]), None)
}

/// The first rows of some CSV, for a page.
pub fn shown(csv: &str) -> Table {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(csv.as_bytes());
    let mut lines = reader.records().flatten();
    let mut table = Table::new(&lines.next().unwrap_or_default());
    for line in lines.by_ref().take(SHOWN_ROWS) {
        table.row(&line);
    }
    let left_out = lines.count();
    if left_out > 0 {
        let total = SHOWN_ROWS + left_out;
        let footnote = format!("The first {SHOWN_ROWS} of {total} rows.");
        table.footnotes.push(footnote);
    }
    table
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Bool(truth) => u8::from(*truth).to_string(),
        other => other.to_string(),
    }
}

fn write(table: &Table) -> String {
    super::kept::written(|out| {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&table.header)?;
        for row in &table.rows {
            writer.write_record(row)?;
        }
        writer.flush()
    })
}
