//! Edge tables, whose header names the columns of sources, targets and signs.

use super::Sif;
use super::fields::{self, is_amount_or_no_sign, is_spreadsheet_error, sign_of_relation};
use super::titles::{RACIPE_TITLES, SIGN_TITLES, SOURCE_TITLES, TARGET_TITLES, key, positions};
use crate::formats::codes::BAD_SIF_LINE;
use crate::formats::records::{Records, commonest_separator};
use crate::text::{Diagnostic, Source, Span, plural, quoted};
use bnet_engine::logic::Sign;

const MOST_LINES_ABOVE_HEADER: usize = 5;

/// Whether a column holds signs is judged by this many rows.
const SAMPLED_ROWS: usize = 1000;

/// The first line of a table, and the position in a row of each thing that it names.
pub(super) struct Header {
    pub line: usize,
    /// Whether the titles name the source and the target. If not, they are the first and third.
    pub names_both_ends: bool,
    has_text_above: bool,
    titles: Vec<Span>,
    separator: Separator,
    /// The columns that may name the source. The first that is not empty in a row counts.
    sources: Vec<usize>,
    targets: Vec<usize>,
    signs: SignColumns,
    /// OmniPath's `is_directed`.
    directed: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Blanks,
    Tab,
    /// A comma or a semicolon.
    Punctuation(u8),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SignColumns {
    Missing,
    /// One column of relations, as in a SIF.
    Relation(usize),
    /// One column in which 1 activates and 2 inhibits.
    RacipeCodes(usize),
    /// OmniPath's two columns of truth values.
    Flags {
        stimulation: usize,
        inhibition: usize,
    },
}

pub(super) enum Row {
    /// It is empty, a comment, or the header again.
    Blank,
    /// A node without edges.
    Node(Span),
    Edge(TableEdge),
}

pub(super) struct TableEdge {
    pub row: Span,
    pub source: Span,
    pub relation: Relation,
    pub target: Span,
    pub is_directed: bool,
}

pub(super) enum Relation {
    Word(Span),
    Known(Sign),
}

impl Header {
    /// The first line with fields, if it holds titles and no edge. The header of a spreadsheet may
    /// also follow a few lines of text.
    pub fn find(source: &Source) -> Option<Header> {
        let mut lines = (0..source.lines.spans().len()).filter(|&line| {
            let content = fields::without_comment(source.line(line));
            content.contains(|character: char| character.is_alphanumeric())
        });
        let first = lines.next()?;
        if let Some(header) = Self::on_line(source, first) {
            return Some(header);
        }
        let mut previous = first;
        for line in lines.take(MOST_LINES_ABOVE_HEADER) {
            if Sif::is_signed_edge(source.line(previous)) {
                return None;
            }
            if let Some(mut header) = Self::on_line(source, line)
                && header.names_both_ends
                && header.separator != Separator::Blanks
                && header.has_signed_row(source)
            {
                header.has_text_above = true;
                return Some(header);
            }
            previous = line;
        }
        None
    }

    fn on_line(source: &Source, line: usize) -> Option<Header> {
        let text = source.text.as_str();
        let content = fields::without_comment(source.line(line));
        let separator = Separator::of(content);
        let titles = separator.split(text, Span::within(text, content));
        let mut keys: Vec<String> = titles.iter().map(|title| key(title.of(text))).collect();
        let sources = positions(&keys, &SOURCE_TITLES);
        let targets = positions(&keys, &TARGET_TITLES);
        let mut header = Header {
            line,
            names_both_ends: !sources.is_empty() && !targets.is_empty(),
            has_text_above: false,
            titles,
            separator,
            sources,
            targets,
            signs: SignColumns::Missing,
            directed: positions(&keys, &["isdirected"]).pop(),
        };
        if !header.names_both_ends {
            if keys.len() < 2 || !fields::starts_with_any(&keys[0], &["source", "from", "node1"]) {
                return None;
            }
            header.sources = vec![0];
            header.targets = vec![keys.len().min(3) - 1];
            if let Some(second) = keys.get(1)
                && second.starts_with("target")
            {
                header.targets = vec![1];
            }
        }
        if header.could_be_an_edge(source) {
            return None;
        }
        if header.has_row_numbers(source) {
            header.add_column_of_row_numbers();
            keys.insert(0, String::new());
        }
        header.signs = header.find_signs(source, &keys);
        Some(header)
    }

    /// `node1 pp node2` is an edge if any of its words comes again. With a known title for the
    /// signs it is a header even so, since a node may well be called `Target`.
    fn could_be_an_edge(&self, source: &Source) -> bool {
        let text = source.text.as_str();
        let titles: Vec<&str> = self.titles.iter().map(|title| title.of(text)).collect();
        if matches!(self.separator, Separator::Punctuation(_)) {
            return false;
        }
        let has_title_second = [&SOURCE_TITLES[..], &TARGET_TITLES, &SIGN_TITLES]
            .concat()
            .contains(&key(titles[1]).as_str());
        if has_title_second && self.names_both_ends {
            return false;
        }
        if sign_of_relation(titles[1]).is_some() {
            return true;
        }
        for &line in &source.lines.spans()[self.line + 1..] {
            let words = fields::split(text, line).spans;
            if words.iter().any(|word| titles.contains(&word.of(text))) {
                return true;
            }
        }
        false
    }

    /// R's `write.table` starts each row with its number, and gives that column no title.
    fn has_row_numbers(&self, source: &Source) -> bool {
        let mut row_count = 0;
        for fields in self.records(source).take(SAMPLED_ROWS) {
            if width(&fields) == 0 {
                continue;
            }
            let is_numbered = fields[0].of(&source.text).parse::<u64>().is_ok();
            if !is_numbered || fields.len() != self.titles.len() + 1 {
                return false;
            }
            row_count += 1;
        }
        row_count > 0
    }

    fn add_column_of_row_numbers(&mut self) {
        self.titles.insert(0, Span::at(self.titles[0].start()));
        let positions = self.sources.iter_mut().chain(&mut self.targets);
        for position in positions.chain(&mut self.directed) {
            *position += 1;
        }
    }

    /// Of several columns that could hold the signs, the first that surely does is taken. Numbers
    /// that are all above 0 may be strengths or confidences, so they come last.
    fn find_signs(&self, source: &Source, keys: &[String]) -> SignColumns {
        if let [stimulation, inhibition] = positions(keys, &["isstimulation", "isinhibition"])[..] {
            return SignColumns::Flags {
                stimulation,
                inhibition,
            };
        }
        let mut candidates = positions(keys, &SIGN_TITLES);
        if let [_, _, position] = positions(keys, &RACIPE_TITLES)[..]
            && candidates == [position]
            && self.has_racipe_codes(source, position)
        {
            return SignColumns::RacipeCodes(position);
        }
        if self.sources.contains(&0) && self.targets.contains(&2) && !self.sources.contains(&1) {
            candidates.push(1);
        }
        let mut signed = candidates.clone();
        signed.retain(|&position| self.has_sign_in(source, position));
        for &position in &signed {
            if !self.column(source, position).all(is_amount_or_no_sign) {
                return SignColumns::Relation(position);
            }
        }
        for position in positions(keys, &["weight"]) {
            let mut signs = self.column(source, position).map(sign_of_relation);
            if signs.any(|sign| sign == Some(Sign::Inhibits)) {
                return SignColumns::Relation(position);
            }
        }
        match signed.first().or(candidates.first()) {
            Some(&position) => SignColumns::Relation(position),
            None => SignColumns::Missing,
        }
    }

    /// The fields of one column that are not empty.
    fn column<'a>(&self, source: &'a Source, position: usize) -> impl Iterator<Item = &'a str> {
        self.records(source)
            .filter_map(move |fields| Some(fields.get(position)?.of(&source.text)))
            .filter(|field| !field.is_empty())
    }

    fn has_sign_in(&self, source: &Source, position: usize) -> bool {
        let mut fields = self.column(source, position).take(SAMPLED_ROWS);
        fields.any(|field| sign_of_relation(field).is_some_and(|sign| sign != Sign::Unknown))
    }

    /// Whether a column has a 2, and no sign but 1 and 2.
    fn has_racipe_codes(&self, source: &Source, position: usize) -> bool {
        let mut has_inhibition = false;
        for field in self.column(source, position) {
            if field.parse() == Ok(2.0) {
                has_inhibition = true;
            } else if field.parse() != Ok(1.0) && sign_of_relation(field).is_some() {
                return false;
            }
        }
        has_inhibition
    }

    /// The first number other than 1 in a column that states no sign but by numbers above 0.
    fn doubtful_amount<'a>(&self, source: &'a Source, position: usize) -> Option<&'a str> {
        if !self.column(source, position).all(is_amount_or_no_sign) {
            return None;
        }
        self.column(source, position).find(|field| {
            sign_of_relation(field) == Some(Sign::Activates) && field.parse() != Ok(1.0)
        })
    }

    pub fn has_signed_row(&self, source: &Source) -> bool {
        match self.signs {
            SignColumns::Missing => false,
            SignColumns::Relation(position) => self.has_sign_in(source, position),
            SignColumns::RacipeCodes(_) | SignColumns::Flags { .. } => true,
        }
    }

    /// Whether it names just the three fields of a SIF, so that a line may have several targets.
    pub fn is_of_plain_sif(&self) -> bool {
        !matches!(self.separator, Separator::Punctuation(_))
            && self.width() == 3
            && self.sources == [0]
            && self.targets == [2]
    }

    pub fn span(&self) -> Span {
        self.titles[0].to(self.titles[self.titles.len() - 1])
    }

    /// The number of columns up to the last that has a title.
    fn width(&self) -> usize {
        width(&self.titles)
    }

    /// What the user should know about how the header was read.
    pub fn doubts(&self, source: &Source) -> Vec<String> {
        let mut doubts = Vec::new();
        if self.has_text_above {
            let header = quoted(self.span().of(&source.text));
            doubts.push(format!("The text above the header {header} is skipped."));
        }
        if let Some(doubt) = self.doubt_about_signs(source) {
            doubts.push(doubt);
        }
        doubts
    }

    fn doubt_about_signs(&self, source: &Source) -> Option<String> {
        let text = source.text.as_str();
        let header = quoted(self.span().of(text));
        match self.signs {
            SignColumns::RacipeCodes(_) => Some(format!(
                "Under the header {header}, 1 activates and 2 inhibits, as in RACIPE."
            )),
            SignColumns::Missing => Some(format!(
                "The header {header} has no column `sign` or `effect`, so all signs are unknown."
            )),
            SignColumns::Relation(1)
                if self.is_of_plain_sif()
                    && !SIGN_TITLES.contains(&key(self.titles[1].of(text)).as_str()) =>
            {
                Some(format!(
                    "{header} is taken for the header. If it is an edge, put a header above it."
                ))
            }
            SignColumns::Relation(position) => {
                let amount = quoted(self.doubtful_amount(source, position)?);
                let title = quoted(self.titles[position].of(text));
                Some(format!(
                    "No number in the column {title} is below 0, so no edge inhibits. If {amount} \
                     is a code or a confidence, write the signs as 1 and -1."
                ))
            }
            SignColumns::Flags { .. } => None,
        }
    }

    /// Tables that were joined end to end have the header again.
    pub fn is_repeated(&self, text: &str, fields: &[Span]) -> bool {
        let titles = self.titles[..self.width()]
            .iter()
            .map(|title| title.of(text));
        titles.eq(fields[..width(fields)].iter().map(|field| field.of(text)))
    }

    /// The fields of each row below the header.
    pub fn records<'a>(&self, source: &'a Source) -> Box<dyn Iterator<Item = Vec<Span>> + 'a> {
        let text = source.text.as_str();
        let lines = &source.lines.spans()[self.line + 1..];
        let separator = self.separator;
        if let Separator::Punctuation(separator) = separator
            && let Some(first) = lines.first()
        {
            return Box::new(Records::new(text, first.start(), separator));
        }
        // Tables with tabs seldom pair their quotes, so a row never goes on past its line.
        Box::new(lines.iter().map(move |&line| separator.split(text, line)))
    }

    pub fn read_row(&self, text: &str, fields: &[Span]) -> Result<Row, Diagnostic> {
        let filled = width(fields);
        if filled == 0 || self.is_repeated(text, fields) {
            return Ok(Row::Blank);
        }
        let first = fields[0].of(text);
        if first.starts_with('#') && !is_spreadsheet_error(first) {
            return Ok(Row::Blank);
        }
        let row = fields[0].to(fields[filled - 1]);
        if let Some(extra) = fields[..filled].get(self.titles.len())
            && !extra.of(text).starts_with('#')
        {
            let (fields, columns) = (plural(filled, "field"), plural(self.width(), "column"));
            let message = format!("This row has {fields}, but the header names {columns}.");
            return Err(BAD_SIF_LINE.at(row, message));
        }

        let source = self.name(text, row, fields, &self.sources)?;
        let has_one_field = fields
            .iter()
            .all(|field| *field == source || is_empty(*field));
        let is_undivided = fields.len() == 1 && source.of(text).contains([' ', '\t', ',', ';']);
        let is_word = source.of(text).contains(char::is_alphanumeric);
        if has_one_field && !is_undivided && is_word {
            return Ok(Row::Node(source));
        }
        Ok(Row::Edge(TableEdge {
            row,
            source,
            target: self.name(text, row, fields, &self.targets)?,
            relation: self.relation(text, row, fields)?,
            is_directed: match self.directed {
                Some(position) => self.flag(text, row, fields, position)?,
                None => true,
            },
        }))
    }

    /// The first of these columns that the row fills. `NA` is R's word for an empty field, but may
    /// be noradrenaline if the row has no other name.
    fn name(
        &self,
        text: &str,
        row: Span,
        fields: &[Span],
        positions: &[usize],
    ) -> Result<Span, Diagnostic> {
        let mut last_resort = None;
        for &position in positions {
            let Some(&field) = fields.get(position) else {
                continue;
            };
            if field.of(text) == "NA" {
                last_resort = Some(field);
            } else if !is_empty(field) && !is_spreadsheet_error(field.of(text)) {
                return Ok(field);
            }
        }
        last_resort.ok_or_else(|| self.missing_field(text, row, positions[0]))
    }

    fn relation(&self, text: &str, row: Span, fields: &[Span]) -> Result<Relation, Diagnostic> {
        let sign = match self.signs {
            SignColumns::Missing => Sign::Unknown,
            SignColumns::Relation(position) => return self.word(text, row, fields, position),
            SignColumns::RacipeCodes(position) => match fields.get(position) {
                Some(code) if code.of(text).parse() == Ok(2.0) => Sign::Inhibits,
                _ => return self.word(text, row, fields, position),
            },
            SignColumns::Flags {
                stimulation,
                inhibition,
            } => {
                let stimulates = self.flag(text, row, fields, stimulation)?;
                let inhibits = self.flag(text, row, fields, inhibition)?;
                if stimulates == inhibits {
                    Sign::Unknown
                } else if stimulates {
                    Sign::Activates
                } else {
                    Sign::Inhibits
                }
            }
        };
        Ok(Relation::Known(sign))
    }

    fn word(
        &self,
        text: &str,
        row: Span,
        fields: &[Span],
        position: usize,
    ) -> Result<Relation, Diagnostic> {
        match fields.get(position) {
            None => Err(self.missing_field(text, row, position)),
            Some(&word) if is_empty(word) => Ok(Relation::Known(Sign::Unknown)),
            Some(&word) => Ok(Relation::Word(word)),
        }
    }

    fn flag(
        &self,
        text: &str,
        row: Span,
        fields: &[Span],
        position: usize,
    ) -> Result<bool, Diagnostic> {
        let Some(field) = fields.get(position) else {
            return Err(self.missing_field(text, row, position));
        };
        let value = field.of(text);
        let number = value.parse::<f64>();
        if number == Ok(1.0) || value.eq_ignore_ascii_case("true") {
            return Ok(true);
        }
        if number == Ok(0.0) || value.eq_ignore_ascii_case("false") || value.is_empty() {
            return Ok(false);
        }
        let (value, title) = (quoted(value), quoted(self.titles[position].of(text)));
        let message = format!("{value} in the column {title} is neither 1 nor 0.");
        Err(BAD_SIF_LINE.at(row, message))
    }

    fn missing_field(&self, text: &str, row: Span, position: usize) -> Diagnostic {
        let title = quoted(self.titles[position].of(text));
        let message = format!(
            "{} has nothing in the column {title}.",
            quoted(row.of(text))
        );
        BAD_SIF_LINE.at(row, message)
    }
}

impl Separator {
    fn of(header: &str) -> Self {
        match commonest_separator(header.trim_end()) {
            separator if !header.trim_end().contains(char::from(separator)) => Self::Blanks,
            b'\t' => Self::Tab,
            separator => Self::Punctuation(separator),
        }
    }

    /// The fields of one line. Only blanks leave out the empty ones.
    fn split(self, text: &str, line: Span) -> Vec<Span> {
        let separator = match self {
            Self::Blanks => return fields::split(text, line).spans,
            Self::Tab => b'\t',
            Self::Punctuation(separator) => separator,
        };
        let mut records = Records::new(&text[..line.end()], line.start(), separator);
        records.next().unwrap_or_default()
    }
}

fn is_empty(field: Span) -> bool {
    field.range().is_empty()
}

/// The number of fields up to the last that is not empty.
fn width(fields: &[Span]) -> usize {
    let last = fields.iter().rposition(|&field| !is_empty(field));
    last.map_or(0, |position| position + 1)
}
