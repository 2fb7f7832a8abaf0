//! CSV for the answers whose public fields hold all that it needs, and text in a cell of any CSV.

mod drivers;
mod fitting;

/// The text as a cell that no spreadsheet takes for a formula, or for several cells.
pub(crate) fn text_cell(text: &str) -> String {
    let mut cell = text.replace(char::is_control, " ");
    if cell.starts_with(['=', '+', '-', '@']) {
        cell.insert(0, '\'');
    }
    if cell.contains([',', ';', '"']) {
        cell = format!("\"{}\"", cell.replace('"', "\"\""));
    }
    cell
}
