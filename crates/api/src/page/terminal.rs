//! A page as plain text in columns.

use std::fmt::{self, Display, Formatter};
use std::io;

use super::{Block, Layout, Page, Table};

/// Blocks stand a blank line apart, and every line is ended.
impl Display for Page {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for (index, block) in self.blocks.iter().enumerate() {
            if index > 0 {
                writeln!(out)?;
            }
            match block {
                Block::Heading(text) => writeln!(out, "{text}")?,
                Block::Paragraph(lines) => write_lines(out, lines)?,
                Block::Table(table) => table.fmt(out)?,
            }
        }
        Ok(())
    }
}

impl Page {
    /// Writes the next part of an answer that is shown while it is still being found.
    pub(crate) fn write_as_continuation(&self, out: &mut impl io::Write) -> io::Result<()> {
        if !self.blocks.is_empty() {
            write!(out, "\n{self}")?;
        }
        out.flush()
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self.layout {
            Layout::Columns => write_columns(out, self)?,
            Layout::Grid => write_grid(out, self)?,
        }
        write_lines(out, &self.footnotes)
    }
}

fn write_lines(out: &mut Formatter, lines: &[String]) -> fmt::Result {
    for line in lines {
        writeln!(out, "{line}")?;
    }
    Ok(())
}

fn write_columns(out: &mut Formatter, table: &Table) -> fmt::Result {
    let mut columns = comfy_table::Table::new();
    columns.load_style(comfy_table::presets::NOTHING);
    columns.set_header(&table.header);
    columns.add_rows(&table.rows);
    for column in columns.column_iter_mut() {
        column.set_padding((0, 2));
    }
    writeln!(out, "{}", columns.trim_fmt())
}

/// A grid holds only names and numbers, so a byte is a column.
fn write_grid(out: &mut Formatter, table: &Table) -> fmt::Result {
    let mut rows = vec![&table.header];
    rows.extend(&table.rows);
    let (mut label_width, mut cell_width) = (0, 0);
    for row in &rows {
        label_width = label_width.max(row[0].len() + 1);
        for cell in &row[1..] {
            cell_width = cell_width.max(cell.len());
        }
    }
    for row in rows {
        // A name can be longer than the widths that `write!` accepts.
        write!(out, "{}{}", row[0], " ".repeat(label_width - row[0].len()))?;
        for cell in &row[1..] {
            write!(out, " {cell:>cell_width$}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}
