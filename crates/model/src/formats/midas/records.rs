//! Splits a table into fields. The `csv` crate would do, but it gives no spans to report.

use crate::text::{Source, Span};

/// The first line with a `DV:` field, and its separator.
pub(super) fn find_header(source: &Source) -> Option<(usize, u8)> {
    (0..source.lines.spans().len()).find_map(|number| {
        let line = Some(source.line(number)).filter(|line| line.contains(':'))?;
        let count = |&separator: &u8| {
            line.split('"')
                .step_by(2)
                .flat_map(str::bytes)
                .filter(|&byte| byte == separator)
                .count()
        };
        let separator = [b'\t', b';', b','].into_iter().max_by_key(count)?;
        let is_measurement = |field: &Span| {
            field
                .of(line)
                .get(..3)
                .is_some_and(|prefix| prefix.eq_ignore_ascii_case("DV:"))
        };
        Records::new(line, 0, separator)
            .next()?
            .iter()
            .any(is_measurement)
            .then_some((number, separator))
    })
}

/// Each record's fields, trimmed and without their quotes.
pub(super) struct Records<'a> {
    text: &'a str,
    offset: usize,
    pub separator: u8,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, offset: usize, separator: u8) -> Self {
        Self {
            text,
            offset,
            separator,
        }
    }

    /// The content of the field at `offset`, and where its separator or line end is.
    fn field(&self) -> (&'a str, usize) {
        let end_from = |start: usize| {
            let length =
                memchr::memchr3(self.separator, b'\n', b'\r', &self.text.as_bytes()[start..]);
            length.map_or(self.text.len(), |length| start + length)
        };
        let end = end_from(self.offset);
        let plain = self.text[self.offset..end].trim();
        if plain.starts_with('"') {
            let start = Span::within(self.text, plain).start() + 1;
            let mut quotes = self.text[start..]
                .match_indices('"')
                .map(|(at, _)| start + at)
                .peekable();
            while let Some(quote) = quotes.next() {
                if quotes.next_if_eq(&(quote + 1)).is_none() {
                    let end = end_from(quote);
                    if self.text[quote + 1..end].trim().is_empty() {
                        return (self.text[start..quote].trim(), end);
                    }
                    break;
                }
            }
        }
        (plain, end)
    }
}

impl Iterator for Records<'_> {
    type Item = Vec<Span>;

    fn next(&mut self) -> Option<Vec<Span>> {
        if self.offset >= self.text.len() {
            return None;
        }
        let mut fields = Vec::new();
        loop {
            let (content, end) = self.field();
            fields.push(Span::within(self.text, content));
            self.offset = end + 1;
            if self.text.as_bytes().get(end) != Some(&self.separator) {
                return Some(fields);
            }
        }
    }
}
