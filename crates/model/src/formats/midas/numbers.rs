//! How a table spells its numbers.
//!
//! Where commas do not divide the fields, `12,500` is 12.5 in much of Europe and 12500 elsewhere.
//! Only the other numbers can tell which is meant.

use super::header::Layout;
use crate::formats::codes::{AMBIGUOUS_NUMBER, POSSIBLE_THOUSANDS};
use crate::text::{Diagnostic, Span, quoted};

/// How a table may write a missing value, in any letter case.
const MISSING_VALUES: [&str; 5] = ["", "NA", "N/A", "#N/A", "NaN"];

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING_VALUES
        .iter()
        .any(|missing| missing.eq_ignore_ascii_case(cell))
}

/// What the commas and points in a table's numbers have shown so far.
pub(super) struct Punctuation(Vec<ColumnPunctuation>);

#[derive(Default)]
struct ColumnPunctuation {
    position: usize,
    /// Whether it has a number such as `0,5`, whose comma cannot set off thousands.
    has_decimal_comma: bool,
    /// Whether it has a number such as `0.5`.
    has_decimal_point: bool,
    /// The first number such as `12,500`.
    doubtful_comma: Option<Span>,
    /// The first number such as `12.500`.
    doubtful_point: Option<Span>,
}

impl Punctuation {
    pub fn new(layout: &Layout) -> Self {
        let mut positions = [layout.treatments.as_slice(), &layout.times].concat();
        positions.extend(layout.measured.iter().map(|field| field.position));
        let mut columns = Vec::new();
        for position in positions {
            columns.push(ColumnPunctuation {
                position,
                ..ColumnPunctuation::default()
            });
        }
        Self(columns)
    }

    pub fn add_row(&mut self, text: &str, fields: &[Span]) {
        for column in &mut self.0 {
            if let Some(&field) = fields.get(column.position) {
                column.add_cell(field, field.of(text));
            }
        }
    }

    /// A finding on the first number of each column that could be read in two ways.
    pub fn doubts(&self, text: &str) -> Vec<Diagnostic> {
        let has_decimal_comma = self.0.iter().any(|column| column.has_decimal_comma);
        let mut doubts = Vec::new();
        for column in &self.0 {
            if column.has_decimal_comma {
                if !column.has_decimal_point
                    && let Some(cell) = column.doubtful_point
                {
                    doubts.push(ambiguous_number(cell, text));
                }
            } else if let Some(cell) = column.doubtful_comma {
                if has_decimal_comma && !column.has_decimal_point {
                    doubts.push(possible_thousands(cell, text));
                } else {
                    doubts.push(ambiguous_number(cell, text));
                }
            }
        }
        doubts
    }
}

impl ColumnPunctuation {
    fn add_cell(&mut self, span: Span, cell: &str) {
        let unsigned = cell.trim_start_matches(['-', '+']);
        let Some((whole, fraction)) = unsigned.split_once([',', '.']) else {
            return;
        };
        if !is_digits(whole) || !is_digits(fraction) {
            return;
        }
        let may_be_thousands =
            (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
        let (is_decimal, doubtful) = if unsigned.contains(',') {
            (&mut self.has_decimal_comma, &mut self.doubtful_comma)
        } else {
            (&mut self.has_decimal_point, &mut self.doubtful_point)
        };
        if may_be_thousands {
            doubtful.get_or_insert(span);
        } else {
            *is_decimal = true;
        }
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn ambiguous_number(cell: Span, text: &str) -> Diagnostic {
    let written = cell.of(text);
    let message = format!(
        "{} may have a thousands separator or a decimal mark. Write `{}` or `{}`, and the rest of \
         the column alike.",
        quoted(written),
        written.replace([',', '.'], ""),
        as_decimal(written)
    );
    AMBIGUOUS_NUMBER.at(cell, message)
}

fn possible_thousands(cell: Span, text: &str) -> Diagnostic {
    let written = cell.of(text);
    let message = format!(
        "{} is read as {}, since other columns have decimal commas. If its comma is a thousands \
         separator, remove it.",
        quoted(written),
        as_decimal(written)
    );
    POSSIBLE_THOUSANDS.at(cell, message)
}

/// `12.5` for `12,500`.
fn as_decimal(number: &str) -> String {
    let with_point = number.replace(',', ".");
    let short = with_point.trim_end_matches('0').trim_end_matches('.');
    short.to_owned()
}
