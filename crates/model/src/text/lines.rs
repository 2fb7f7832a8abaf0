//! Lines and columns. A line ends in LF, CRLF or a lone CR, as in the protocol; the `line-index` crate misses the last.

use super::Span;

/// The lines without their ends. Text that finishes with a line end has an empty last line.
pub fn lines(text: &str) -> impl Iterator<Item = Span> {
    let bytes = text.as_bytes();
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next?;
        let end = memchr::memchr2(b'\n', b'\r', &bytes[start..]).map(|length| start + length);
        next = end.map(|end| {
            end + if bytes[end..].starts_with(b"\r\n") {
                2
            } else {
                1
            }
        });
        Some(Span::new(start, end.unwrap_or(bytes.len())))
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
    /// After each character beyond ASCII: its end, and by how much the bytes so far outnumber UTF-16 units and characters.
    surplus: Vec<[u32; 3]>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let is_ascii = text.is_ascii();
        let wide = text
            .char_indices()
            .take_while(|_| !is_ascii)
            .filter(|(_, character)| !character.is_ascii());
        let surplus = wide.scan([0; 3], |total, (start, character)| {
            let [bytes, units] =
                [character.len_utf8(), character.len_utf16()].map(|length| length as u32);
            *total = [
                start as u32 + bytes,
                total[1] + bytes - units,
                total[2] + bytes - 1,
            ];
            Some(*total)
        });
        Self {
            lines: lines(text).collect(),
            surplus: surplus.collect(),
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
        Span::new(
            span.start(),
            self.lines
                .get(line + 1)
                .map_or(span.end(), |next| next.start()),
        )
    }

    /// The line end that the text uses first, or LF.
    pub fn line_end<'a>(&self, text: &'a str) -> &'a str {
        self.lines
            .get(1)
            .map_or("\n", |second| &text[self.lines[0].end()..second.start()])
    }

    pub fn position(&self, offset: usize, columns: Columns) -> (usize, usize) {
        let units_before = |offset: usize| {
            let passed = &self.surplus[..self
                .surplus
                .partition_point(|&[end, ..]| end as usize <= offset)];
            let [_, over_units, over_characters] = passed.last().copied().unwrap_or_default();
            offset
                - match columns {
                    Columns::Bytes => 0,
                    Columns::Utf16 => over_units as usize,
                    Columns::Characters => over_characters as usize,
                }
        };
        let line = self.line_of(offset);
        (
            line,
            units_before(offset) - units_before(self.lines[line].start()),
        )
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, line: usize, column: usize, columns: Columns) -> usize {
        let Some(&span) = self.lines.get(line) else {
            return text.len();
        };
        let mut passed = 0;
        let inside = span.of(text).char_indices().find(|&(_, character)| {
            passed += columns.width(character);
            passed > column
        });
        inside.map_or(span.end(), |(index, _)| span.start() + index)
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
