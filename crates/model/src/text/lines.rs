//! Lines and columns.
//!
//! A line ends in LF, CRLF or a lone CR, as in the language server protocol. The `line-index`
//! crate does not know the last, which is why we do not use it.

use super::Span;

/// The lines without their ends. Text that finishes with a line end has an empty last line.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start?;
        let Some(length) = memchr::memchr2(b'\n', b'\r', &bytes[start..]) else {
            next_start = None;
            return Some(Span::new(start, bytes.len()));
        };
        let end = start + length;
        let line_end_length = if bytes[end..].starts_with(b"\r\n") {
            2
        } else {
            1
        };
        next_start = Some(end + line_end_length);
        Some(Span::new(start, end))
    })
}

/// What a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Columns {
    Bytes,
    Utf16,
    Characters,
}

impl Columns {
    fn width(self, character: char) -> usize {
        match self {
            Columns::Bytes => character.len_utf8(),
            Columns::Utf16 => character.len_utf16(),
            Columns::Characters => 1,
        }
    }
}

/// Converts between offsets and positions, which count from 0.
#[derive(Clone, Debug)]
pub struct LineIndex {
    lines: Vec<Span>,
    /// One entry for each character beyond ASCII, so that finding a column need not read its line,
    /// which may be megabytes long.
    wide_characters: Vec<WideCharacter>,
}

/// A character of several bytes, with totals over the text up to and including it.
#[derive(Clone, Copy, Debug, Default)]
struct WideCharacter {
    end: u32,
    /// By how much the bytes outnumber the UTF-16 units.
    bytes_over_utf16: u32,
    /// By how much the bytes outnumber the characters.
    bytes_over_characters: u32,
}

fn wide_characters(text: &str) -> Vec<WideCharacter> {
    let mut found = Vec::new();
    if text.is_ascii() {
        return found;
    }
    let mut latest = WideCharacter::default();
    for (start, character) in text.char_indices() {
        if character.is_ascii() {
            continue;
        }
        let bytes = character.len_utf8() as u32;
        latest.end = start as u32 + bytes;
        latest.bytes_over_utf16 += bytes - character.len_utf16() as u32;
        latest.bytes_over_characters += bytes - 1;
        found.push(latest);
    }
    found
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        Self {
            lines: lines(text).collect(),
            wide_characters: wide_characters(text),
        }
    }

    /// Each line without its end.
    pub fn spans(&self) -> &[Span] {
        &self.lines
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start() <= offset) - 1
    }

    /// A line with its end.
    pub fn whole_line(&self, line: usize) -> Span {
        let span = self.lines[line];
        match self.lines.get(line + 1) {
            Some(next) => Span::new(span.start(), next.start()),
            None => span,
        }
    }

    /// The line end that the text uses first, or LF if it has none.
    pub fn line_end<'a>(&self, text: &'a str) -> &'a str {
        match self.lines[..] {
            [first, second, ..] => &text[first.end()..second.start()],
            _ => "\n",
        }
    }

    /// The line and column of an offset.
    pub fn position(&self, offset: usize, columns: Columns) -> (usize, usize) {
        let line = self.line_of(offset);
        let line_start = self.lines[line].start();
        let column = self.width_before(offset, columns) - self.width_before(line_start, columns);
        (line, column)
    }

    /// The length of all the text before `offset`, in the unit of `columns`.
    fn width_before(&self, offset: usize, columns: Columns) -> usize {
        let passed = self
            .wide_characters
            .partition_point(|wide| wide.end as usize <= offset);
        let Some(latest) = self.wide_characters[..passed].last() else {
            return offset;
        };
        match columns {
            Columns::Bytes => offset,
            Columns::Utf16 => offset - latest.bytes_over_utf16 as usize,
            Columns::Characters => offset - latest.bytes_over_characters as usize,
        }
    }

    /// The offset of a position. One past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, line: usize, column: usize, columns: Columns) -> usize {
        let Some(&span) = self.lines.get(line) else {
            return text.len();
        };
        let mut width = 0;
        for (index, character) in span.of(text).char_indices() {
            width += columns.width(character);
            if width > column {
                return span.start() + index;
            }
        }
        span.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_counts() {
        let text = "a\r\nb\rc\n\nd\n";
        assert_eq!(
            lines(text).map(|span| span.of(text)).collect::<Vec<_>>(),
            ["a", "b", "c", "", "d", ""]
        );
        assert_eq!(LineIndex::new(text).line_end(text), "\r\n");
    }

    #[test]
    fn columns_follow_the_encoding_and_are_clamped() {
        let text = "x\né😀z\n";
        let index = LineIndex::new(text);
        for (columns, column) in [
            (Columns::Bytes, 6),
            (Columns::Utf16, 3),
            (Columns::Characters, 2),
        ] {
            assert_eq!(index.position(8, columns), (1, column));
            assert_eq!(index.offset(text, 1, column, columns), 8);
            assert_eq!(index.offset(text, 1, 99, columns), 9);
        }
        assert_eq!(index.position(text.len(), Columns::Utf16), (2, 0));
        assert_eq!(index.offset(text, 1, 2, Columns::Utf16), 4);
        assert_eq!(index.offset(text, 7, 0, Columns::Utf16), text.len());
    }
}
