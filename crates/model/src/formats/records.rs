//! Splits a table into records and fields. The `csv` crate would do, but it gives no spans to
//! report.

use crate::text::Span;

/// Counts outside quotes. In a tie a comma wins, and then a semicolon.
pub(super) fn commonest_separator(line: &str) -> u8 {
    let unquoted: String = line.split('"').step_by(2).collect();
    let separators = [b'\t', b';', b','].into_iter();
    separators
        .max_by_key(|&separator| unquoted.matches(char::from(separator)).count())
        .unwrap_or(b',')
}

/// Yields the fields of each record, trimmed and without their quotes. A record is one line, unless
/// a quoted field spans several.
pub(super) struct Records<'a> {
    text: &'a str,
    /// Where the next field starts.
    offset: usize,
    pub separator: u8,
}

struct Field<'a> {
    content: &'a str,
    /// Where the separator or line end after it stands.
    end: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, offset: usize, separator: u8) -> Self {
        Self {
            text,
            offset,
            separator,
        }
    }

    fn next_field(&self) -> Field<'a> {
        let end = self.next_boundary(self.offset);
        let content = self.text[self.offset..end].trim();
        if content.starts_with('"')
            && let Some(field) = self.quoted_field(Span::within(self.text, content).start() + 1)
        {
            return field;
        }
        Field { content, end }
    }

    /// The field whose opening quote is just before `start`. `None` if no quote ends the field, so
    /// that the first one is just a character.
    fn quoted_field(&self, start: usize) -> Option<Field<'a>> {
        let mut closing = start + self.text[start..].find('"')?;
        // Two quotes in a row stand for one inside the field.
        while self.text[closing..].starts_with("\"\"") {
            closing += 2;
            closing += self.text[closing..].find('"')?;
        }
        let end = self.next_boundary(closing);
        if !self.text[closing + 1..end].trim().is_empty() {
            return None;
        }
        Some(Field {
            content: self.text[start..closing].trim(),
            end,
        })
    }

    /// The first separator or line end from `start` on, or else the end of the text.
    fn next_boundary(&self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        start + memchr::memchr3(self.separator, b'\n', b'\r', rest).unwrap_or(rest.len())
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
            let field = self.next_field();
            fields.push(Span::within(self.text, field.content));
            self.offset = field.end + 1;
            if self.text.as_bytes().get(field.end) != Some(&self.separator) {
                return Some(fields);
            }
        }
    }
}
