//! Lists of states as they are found: their limit, their JSON and CSV forms, and how they say that they were cut short.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::cli::console::Console;
use crate::cli::{Failure, Outcome};
use crate::render::plot;
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::completeness::Completeness;
use bnet_engine::network::Network;

const TABLE_LIMIT: usize = 20;
const DATA_LIMIT: usize = 1000;
const PLOT_COLUMNS: usize = 250;
/// Results that come more slowly than this are passed on one by one.
const FLUSH_INTERVAL: Duration = Duration::from_millis(50);

/// A node's value in a state, or in a subspace, where it may be free.
pub trait Cell: Copy + PartialEq + Into<Option<bool>> {
    fn symbol(self) -> u8 {
        self.into().map_or(b'*', |value| b'0' + u8::from(value))
    }
}

impl Cell for bool {}
impl Cell for Option<bool> {}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Table,
    Csv,
    Json,
}

#[derive(clap::Args, Clone, Copy)]
pub struct FormFlag {
    /// Print CSV instead of a table
    #[arg(long, display_order = 890)]
    csv: bool,
}

impl FormFlag {
    pub fn form(self, console: &Console) -> Outcome<Form> {
        match (self.csv, console.wants_json) {
            (true, true) => Err(Failure::Usage("Give --csv or --json, not both.".to_owned())),
            (true, false) => Ok(Form::Csv),
            (false, true) => Ok(Form::Json),
            (false, false) => Ok(Form::Table),
        }
    }
}

#[derive(clap::Args, Clone, Copy)]
pub struct Limit {
    /// List at most this many, or `all` [default: 20 in a shortened table, 1000 in CSV and JSON]
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<usize>,
}

fn limit(text: &str) -> Result<usize, &'static str> {
    if text == "all" {
        Ok(usize::MAX)
    } else {
        text.parse()
            .map_err(|_| "expected a whole number, or `all`")
    }
}

impl Limit {
    pub fn of(self, form: Form) -> usize {
        self.limit.unwrap_or(if form == Form::Table {
            TABLE_LIMIT
        } else {
            DATA_LIMIT
        })
    }

    /// Without a limit from the user, tables keep to about one screen.
    pub fn is_brief(self) -> bool {
        self.limit.is_none()
    }
}

/// Results up to a limit. Once it has ended, `completeness` tells whether any are missing.
pub struct Listing<T> {
    results: Box<dyn Iterator<Item = Result<T, Interrupted>>>,
    /// Found, and not yet handed out.
    ahead: VecDeque<T>,
    found: usize,
    limit: usize,
    budget: Budget,
    has_ended: bool,
    pub completeness: Completeness,
}

impl<T> Listing<T> {
    /// Fails if time runs out before the first result, so that nothing is printed then.
    pub fn start(
        results: impl Iterator<Item = Result<T, Interrupted>> + 'static,
        limit: usize,
        budget: &Budget,
    ) -> Outcome<Self> {
        let (results, budget) = (Box::new(results), budget.clone());
        let mut listing = Self {
            results,
            ahead: VecDeque::new(),
            found: 0,
            limit,
            budget,
            has_ended: false,
            completeness: Completeness::Complete,
        };
        listing.find(1);
        if listing.completeness == Completeness::Time {
            Err(Failure::OutOfTime)
        } else {
            Ok(listing)
        }
    }

    /// The next results, which stay in the list, and whether they are proven to be the last.
    pub fn preview(&mut self, at_most: usize) -> (&[T], bool) {
        self.find(at_most + 1);
        let ahead = self.ahead.make_contiguous();
        (
            &ahead[..ahead.len().min(at_most)],
            ahead.len() <= at_most && self.completeness.is_complete(),
        )
    }

    fn find(&mut self, ahead: usize) {
        while self.ahead.len() < ahead && !self.has_ended {
            match self.results.next() {
                Some(Ok(result)) if self.found < self.limit => {
                    self.ahead.push_back(result);
                    self.found += 1;
                    if self.found < 1000 || self.found.is_multiple_of(1000) {
                        self.budget.report(|| format!("{} so far", self.found));
                    }
                }
                last => {
                    (self.has_ended, self.completeness) = (
                        true,
                        match last {
                            None => Completeness::Complete,
                            Some(Ok(_)) => Completeness::Limit,
                            Some(Err(_)) => Completeness::Time,
                        },
                    )
                }
            }
        }
    }
}

impl<V: Cell> Listing<Vec<V>> {
    /// The first results as a grid, for `--plot`.
    pub fn draw(&mut self, title: &str, network: &Network) -> String {
        let (first, is_complete) = self.preview(PLOT_COLUMNS);
        draw(
            title,
            is_complete,
            network,
            (1..)
                .zip(first)
                .map(|(number, values): (usize, _)| (number.to_string(), values)),
        )
    }
}

impl<T> Iterator for Listing<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.find(1);
        self.ahead.pop_front()
    }
}

/// Labelled states as an SVG grid.
pub fn draw<'a, V: Cell + 'a>(
    title: &str,
    is_complete: bool,
    network: &Network,
    mut columns: impl Iterator<Item = (String, &'a Vec<V>)>,
) -> String {
    let column = |(label, values): (String, &Vec<V>)| {
        (label, values.iter().map(|&value| value.into()).collect())
    };
    let shown: Vec<_> = columns.by_ref().take(PLOT_COLUMNS).map(column).collect();
    let remark = if is_complete && columns.next().is_none() {
        ""
    } else {
        " (incomplete)"
    };
    plot::grid(&format!("{title}{remark}"), network.names(), &shown)
}

/// Writes states as JSON objects or CSV fields. States share all but their digits, so one line is patched and reused.
pub struct Rows {
    form: Form,
    line: Vec<u8>,
    /// By node, the place of its digit in `line`. A comma follows each digit.
    digits: Vec<usize>,
    flushed: Option<Instant>,
}

impl Rows {
    pub fn new(network: &Network, form: Form) -> Self {
        let mut line = Vec::new();
        let add = |name: &str| {
            if form == Form::Json {
                line.extend(format!("{}:", Value::from(name)).bytes());
            }
            line.extend(b"0,");
            line.len() - 2
        };
        let digits = network
            .names()
            .iter()
            .map(|name| &**name)
            .map(add)
            .collect();
        Self {
            form,
            line,
            digits,
            flushed: None,
        }
    }

    /// A JSON object leaves free nodes out. A CSV row has `*` for them, and ends the line.
    pub fn write(&mut self, console: &mut Console, values: &[impl Cell]) -> io::Result<()> {
        self.digits
            .iter()
            .zip(values)
            .for_each(|(&place, value)| self.line[place] = value.symbol());
        let fields = &self.line[..self.line.len().saturating_sub(1)];
        if self.form == Form::Csv {
            console.write_all(fields)?;
            console.write_all(b"\n")?;
        } else {
            console.write_all(b"{")?;
            if values.iter().all(|&value| value.into().is_some()) {
                console.write_all(fields)?;
            } else {
                // Each field starts where the one before it ends.
                let starts = [0]
                    .into_iter()
                    .chain(self.digits.iter().map(|&place| place + 2));
                let fixed = starts
                    .zip(&self.digits)
                    .filter(|&(_, &place)| fields[place] != b'*');
                console.write_all(
                    &fixed
                        .map(|(start, &place)| &fields[start..=place])
                        .collect::<Vec<_>>()
                        .join(&b','),
                )?;
            }
            console.write_all(b"}")?;
        }
        if self
            .flushed
            .is_none_or(|then| then.elapsed() > FLUSH_INTERVAL)
        {
            self.flushed = Some(Instant::now());
            console.flush()?;
        }
        Ok(())
    }
}

/// Names are letters, digits and underscores, so none needs quoting.
pub fn csv_header(console: &mut Console, first: &[&str], network: &Network) -> io::Result<()> {
    let names = first
        .iter()
        .copied()
        .chain(network.names().iter().map(|name| &**name));
    writeln!(console, "{}", names.collect::<Vec<_>>().join(","))
}

/// Streams a list as CSV, or as a JSON object that has it under `key`.
pub fn write_data<V: Cell>(
    console: &mut Console,
    form: Form,
    key: &str,
    network: &Network,
    mut listing: Listing<Vec<V>>,
) -> Outcome {
    let mut rows = Rows::new(network, form);
    if form == Form::Csv {
        csv_header(console, &[], network)?;
        listing.try_for_each(|values| rows.write(console, &values))?;
    } else {
        write!(console, "{{\"{key}\":")?;
        json_array(console, &mut listing, |console, values| {
            rows.write(console, &values)
        })?;
    }
    finish(console, form, listing.completeness, json!({}))
}

pub fn json_array<T>(
    console: &mut Console,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Console, T) -> io::Result<()>,
) -> io::Result<()> {
    console.write_all(b"[")?;
    for (place, item) in items.into_iter().enumerate() {
        if place > 0 {
            console.write_all(b",")?;
        }
        write(console, item)?;
    }
    console.write_all(b"]")
}

/// Says whether the list is complete. In JSON, this also adds the keys of `rest` and closes the object.
pub fn finish(
    console: &mut Console,
    form: Form,
    completeness: Completeness,
    mut rest: Value,
) -> Outcome {
    let reason = match completeness {
        Completeness::Complete => None,
        Completeness::Limit => Some(("limit", "there are more. Raise --limit to list them.")),
        Completeness::Time => Some(("time", "time ran out, and there may be more.")),
        Completeness::Work => Some(("work", "the search gave up, and there may be more.")),
        Completeness::Size => Some((
            "size",
            "a cycle, or the way into one, is too long to follow, and there may be more.",
        )),
    };
    match (form, reason) {
        (Form::Json, _) => {
            rest["complete"] = completeness.is_complete().into();
            if let Some((word, _)) = reason {
                rest["cut"] = word.into();
            }
            if !console.uncalibrated.is_empty() {
                rest["uncalibrated"] = console.uncalibrated.clone().into();
            }
            writeln!(console, ",{}", &rest.to_string()[1..])?;
        }
        (Form::Csv, Some((_, sentence))) => {
            console.note(format_args!("note: incomplete: {sentence}"))
        }
        (Form::Table, Some((_, sentence))) => writeln!(console, "\nIncomplete: {sentence}")?,
        (_, None) => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_found_before_time_ran_out_is_kept_but_not_called_complete() {
        let results = [Ok('a'), Ok('b'), Err(Interrupted)].into_iter();
        let mut listing = Listing::start(results, 2, &Budget::unlimited())
            .ok()
            .unwrap();
        assert_eq!(listing.preview(5), (&['a', 'b'][..], false));
        assert_eq!(
            (listing.by_ref().count(), listing.completeness),
            (2, Completeness::Time)
        );
    }
}
