//! A state or a subspace as a JSON object, or as a line of CSV.

use std::io::{self, Write};

use bnet_engine::network::Names;
use serde::{Serialize, Serializer};

/// Serialises as `{"A": 1, "B": 0}`, without the free nodes.
pub(super) struct NamedRow<'a, V> {
    names: &'a Names,
    values: &'a [V],
}

impl<'a, V> NamedRow<'a, V> {
    pub fn new(names: &'a Names, values: &'a [V]) -> Self {
        Self { names, values }
    }
}

impl<V: Copy + Into<Option<bool>>> Serialize for NamedRow<'_, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pairs = self.names.iter().zip(self.values);
        serializer.collect_map(
            pairs.filter_map(|(name, &value)| Some((&**name, u8::from(value.into()?)))),
        )
    }
}

/// The same JSON as [`NamedRow`] gives, for long lists. Writing the names anew for each state would
/// take longer than finding it, so one object is serialised and then only its digits are changed.
pub(super) struct JsonRows<'a> {
    names: &'a Names,
    all_off: Vec<u8>,
    /// By node, the place of its digit in `all_off`.
    digits: Vec<usize>,
}

impl<'a> JsonRows<'a> {
    pub fn new(names: &'a Names) -> Self {
        let all_off = to_json(names, &vec![Some(false); names.len()]);
        // Names are letters, digits and underscores, so each colon comes before a value.
        let mut digits = Vec::with_capacity(names.len());
        for (place, &byte) in all_off.iter().enumerate() {
            if byte == b':' {
                digits.push(place + 1);
            }
        }
        Self {
            names,
            all_off,
            digits,
        }
    }

    pub fn render(&self, values: &[Option<bool>]) -> Vec<u8> {
        if values.contains(&None) {
            return to_json(self.names, values);
        }
        let mut json = self.all_off.clone();
        for (&place, &value) in self.digits.iter().zip(values) {
            json[place] = b'0' + u8::from(value == Some(true));
        }
        json
    }
}

fn to_json(names: &Names, values: &[Option<bool>]) -> Vec<u8> {
    serde_json::to_vec(&NamedRow::new(names, values)).expect("names and digits are valid JSON")
}

/// Names are letters, digits and underscores, so none needs quoting.
pub(super) fn write_csv_header(
    out: &mut impl Write,
    first: &[&str],
    names: &Names,
) -> io::Result<()> {
    let mut columns = first.to_vec();
    columns.extend(names.iter().map(|name| &**name));
    writeln!(out, "{}", columns.join(","))
}

/// Writes a field for each node, which is empty if the node has no value, and ends the line.
pub(super) fn write_csv_values<V: Copy + Into<Option<bool>>>(
    out: &mut impl Write,
    values: &[V],
) -> io::Result<()> {
    let mut line = Vec::with_capacity(2 * values.len());
    for &value in values {
        if let Some(value) = value.into() {
            line.push(b'0' + u8::from(value));
        }
        line.push(b',');
    }
    line.pop();
    line.push(b'\n');
    out.write_all(&line)
}
