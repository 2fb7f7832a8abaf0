//! A comparison in words and tables: the rules and `#@` lines, then the phenotypes, then the checks.

use std::collections::BTreeSet;

use bnet_engine::diff::Difference;
use bnet_engine::long_run::Phenotype;
use bnet_model::text::{listed, plural, quoted};
use indexmap::IndexSet;

use super::rules::Change;
use super::{Diff, DiffGroup};
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::checks::Verdict;
use crate::dynamics::Detail;
use crate::page::{Page, Table};
use crate::phenotypes::cells::{Cell, OutputColumn};
use crate::phenotypes::conditions::MAX_COMBINATIONS;
use crate::phenotypes::merge::{InputCell, merge};
use crate::phenotypes::page::{Room, legend};
use crate::phenotypes::table::{describe_cut, describe_unknown};

/// A longer rule is left out of the table.
const LONGEST_RULE: usize = 60;

impl Answer<Diff> {
    /// Such as `Phenotypes differ in 3 of 16 cases`.
    pub fn headline(&self) -> String {
        let diff = &self.value;
        let cases = plural(diff.listed_cases(), "case");
        match diff.is_same() {
            _ if diff.outputs.is_empty() => "The versions share no node".to_owned(),
            Some(true) if diff.is_searched() => {
                "Phenotypes are the same under all inputs".to_owned()
            }
            Some(true) => format!("Phenotypes are the same in {cases}"),
            Some(false) if diff.is_searched() => "Phenotypes differ under some inputs".to_owned(),
            Some(false) => {
                let extent = if self.is_complete() && diff.outputs_not_compared.is_empty() {
                    ""
                } else {
                    "at least "
                };
                let differing = diff.differences().count();
                format!("Phenotypes differ in {extent}{differing} of {cases}")
            }
            None => "It is unknown whether phenotypes differ".to_owned(),
        }
    }

    /// For a terminal, which shows the caveats apart. `subject` names the model.
    pub fn page(&self, subject: &str, detail: Detail) -> Page {
        let mut page = Page::new();
        page.paragraph(subject.replace(char::is_control, " "));
        self.add_sections(&mut page, Room::of(detail));
        page
    }

    /// For a page that stands alone, with its caveats. `subject` starts its title.
    pub fn titled_page(&self, subject: &str, detail: Detail) -> Page {
        let mut page = Page::titled(format!("{subject}: {}", self.headline().to_lowercase()));
        page.lines(self.caveats.iter().map(Caveat::sentence).collect());
        let room = match detail {
            Detail::Brief => Room::EDITOR,
            Detail::Full => Room::of(detail),
        };
        self.add_sections(&mut page, room);
        page
    }

    /// Sentences on the outputs and the cases that could not be compared.
    pub fn left_out(&self, detail: Detail) -> Vec<String> {
        self.left_out_within(Room::of(detail))
    }

    fn left_out_within(&self, room: Room) -> Vec<String> {
        let mut sentences = Vec::new();
        let outputs = &self.value.outputs_not_compared;
        if !outputs.is_empty() {
            sentences.push(format!(
                "Outputs not compared, since only one version has the node: {}.",
                listed(outputs, room.names)
            ));
        }
        if let Some(sentence) = self.unknown_rows() {
            sentences.push(sentence);
        }
        sentences
    }

    fn unknown_rows(&self) -> Option<String> {
        let diff = &self.value;
        if !diff.is_searched() {
            let unknown = diff.groups.iter().map(|group| group.unknown).sum();
            return describe_unknown(unknown, diff.listed_cases(), self.completeness);
        }
        let groups = diff.groups.iter().filter(|group| group.unknown > 0);
        let labels = groups.map(|group| &group.condition.label);
        let labels = listed(labels, Room::EDITOR.names);
        Some(format!(
            "Not proven the same for {labels}: {}",
            describe_cut(self.completeness)?
        ))
    }

    fn add_sections(&self, page: &mut Page, room: Room) {
        let diff = &self.value;
        diff.add_rules(page, room);
        diff.add_lines(page, room);
        page.lines(diff.remarks.clone());
        page.heading(self.headline());
        diff.add_differences(page, room);
        page.lines(self.left_out_within(room));
        diff.add_checks(page, room);
    }
}

impl Diff {
    fn listed_cases(&self) -> usize {
        self.groups.iter().filter_map(|group| group.cases).sum()
    }

    fn add_rules(&self, page: &mut Page, room: Room) {
        let mut counts = Vec::new();
        for (change, noun) in [
            (Change::Changed, "rule"),
            (Change::Added, "node"),
            (Change::Removed, "node"),
        ] {
            let count = self.nodes_that(change).len();
            if count > 0 {
                counts.push(format!("{} {}", plural(count, noun), change.word()));
            }
        }
        if counts.is_empty() {
            return page.heading("Every rule is the same function");
        }
        page.heading(counts.join(", "));
        let mut table = Table::new(["node", "edges gained", "edges lost", "rule now"]);
        for rule in &self.rules {
            let node = marked(&rule.node, rule.change);
            let written = match &rule.after {
                Some(text) if text.len() <= LONGEST_RULE => quoted(text),
                Some(_) => "(too long to show)".to_owned(),
                None => "-".to_owned(),
            };
            let [gained, lost] = [&rule.gained, &rule.lost].map(|it| list_or_dash(it, room));
            table.row([node, gained, lost, written]);
        }
        add_shortened(page, table, room);
    }

    fn add_lines(&self, page: &mut Page, room: Room) {
        if self.lines.is_empty() {
            return;
        }
        page.heading(format!(
            "{} changed",
            plural(self.lines.len(), "other line")
        ));
        let mut table = Table::new(["line", "gained", "lost"]);
        for line in &self.lines {
            table.row([
                marked(&line.line, line.change),
                list_or_dash(&line.gained, room),
                list_or_dash(&line.lost, room),
            ]);
        }
        add_shortened(page, table, room);
    }

    fn add_differences(&self, page: &mut Page, room: Room) {
        let mut notes = Vec::new();
        if !self.common.is_empty() {
            let pins = self.new.project().describe_values(&self.common);
            notes.push(format!("Pinned: {pins}"));
        }
        if self.differences().next().is_none() {
            return page.lines(notes);
        }
        let mut table = if self.is_searched() {
            notes.push(format!(
                "The inputs have more than {MAX_COMBINATIONS} combinations, so these are examples. \
                 The inputs that a row does not name are off."
            ));
            self.table_of_examples(room)
        } else {
            self.table_of_cases(room)
        };
        if self.groups.len() == 1 {
            remove_column(&mut table, 0);
        }
        let legend = legend(&table);
        table.footnotes.extend(legend);
        add_shortened(page, table, room);
        for group in self.groups.iter().filter(|it| !it.differences.is_empty()) {
            if let Some(meaning) = &group.condition.meaning {
                notes.push(format!("{}: {meaning}", group.condition.label));
            }
        }
        page.lines(notes);
    }

    /// A column for each input that decides what changes.
    fn table_of_cases(&self, room: Room) -> Table {
        let columns = self.columns();
        let mut table = Table::new(["condition"]);
        table
            .header
            .extend(self.inputs.iter().map(|it| it.name.clone()));
        table.header.extend(["before", "after"].map(str::to_owned));
        for group in &self.groups {
            let differences = group.differences.iter();
            let rows = differences.map(|it| (&it.pins, before_and_after(it, &columns, room)));
            for (index, merged) in merge(&self.inputs, rows).into_iter().enumerate() {
                let mut row = vec![label_of_row(group, index)];
                row.extend(merged.inputs.iter().map(|cell| cell.text()));
                row.extend(merged.content);
                table.row(row);
            }
        }
        for column in (1..=self.inputs.len()).rev() {
            if table
                .rows
                .iter()
                .all(|row| row[column] == InputCell::Any.text())
            {
                remove_column(&mut table, column);
            }
        }
        table
    }

    fn table_of_examples(&self, room: Room) -> Table {
        let columns = self.columns();
        let mut table = Table::new(["condition", "inputs on", "before", "after"]);
        for group in &self.groups {
            for (index, difference) in group.differences.iter().enumerate() {
                let mut on = Vec::new();
                for input in &self.inputs {
                    match InputCell::of(input, &difference.pins) {
                        InputCell::Level(0) => {}
                        InputCell::Level(1) if !input.has_levels() => on.push(input.name.clone()),
                        cell => on.push(format!("{}={}", input.name, cell.text())),
                    }
                }
                let mut row = vec![label_of_row(group, index)];
                row.push(list_or_dash(&on, Room::of(Detail::Full)));
                row.extend(before_and_after(difference, &columns, room));
                table.row(row);
            }
        }
        table
    }

    fn add_checks(&self, page: &mut Page, room: Room) {
        if self.checks.is_empty() {
            if !self.new.project().checks.is_empty() {
                page.heading("No check flipped");
            }
            return;
        }
        let mut table = Table::new(["line", "before", "after", "check"]);
        let (mut flipped, mut new_failing, mut unknown) = (0, 0, 0);
        let (mut removed, mut new_holding) = (0, 0);
        for check in &self.checks {
            match (check.before, check.after) {
                (_, None) => removed += 1,
                (Some(Verdict::Unknown), _) | (_, Some(Verdict::Unknown)) => unknown += 1,
                (Some(_), _) => flipped += 1,
                (None, Some(Verdict::Fails)) => new_failing += 1,
                (None, Some(Verdict::Holds)) => new_holding += 1,
            }
            let line = check.line.map_or("-".to_owned(), |line| line.to_string());
            let [before, after] = [check.before, check.after].map(|verdict| match verdict {
                Some(Verdict::Holds) => "holds",
                Some(Verdict::Fails) => "fails",
                Some(Verdict::Unknown) => "unknown",
                None => "-",
            });
            table.row([&line, before, after, &quoted(&check.check)]);
        }
        let mut counts = Vec::new();
        for (count, noun, ending) in [
            (flipped, "check", "flipped"),
            (new_failing, "new check", "failing"),
            (unknown, "check", "unknown"),
            (removed, "check", "removed"),
            (new_holding, "new check", "holding"),
        ] {
            if count > 0 {
                counts.push(format!("{} {ending}", plural(count, noun)));
            }
        }
        page.heading(counts.join(", "));
        add_shortened(page, table, room);
    }
}

/// The phenotypes of both versions in words, with only the outputs that tell them apart.
fn before_and_after(difference: &Difference, columns: &[OutputColumn], room: Room) -> [String; 2] {
    let Difference { before, after, .. } = difference;
    let cells = |column: &OutputColumn, found: &[Phenotype]| -> BTreeSet<Cell> {
        found.iter().map(|it| column.cell(it)).collect()
    };
    let mut telling: Vec<&OutputColumn> = columns.iter().collect();
    telling.retain(|column| cells(column, before) != cells(column, after));
    if telling.is_empty() {
        // Each output does what it did, so they only go together in other ways.
        telling.extend(columns.iter().filter(|it| cells(it, before).len() > 1));
    }
    [before, after].map(|found| describe(found, &telling, room))
}

/// Such as `A=1, B=0`, or `(A=1, B=0) or (A=0, B=~)`.
fn describe(found: &[Phenotype], columns: &[&OutputColumn], room: Room) -> String {
    let mut distinct = IndexSet::new();
    for phenotype in found {
        let values: Vec<String> = columns.iter().map(|it| it.describe(phenotype)).collect();
        distinct.insert(values);
    }
    let mut texts = Vec::new();
    // Both versions share a line, and so its room.
    for values in distinct.iter().take(room.alternatives / 2) {
        let text = listed(values, room.names.saturating_sub(2));
        let needs_brackets = distinct.len() > 1 && values.len() > 1;
        texts.push(if needs_brackets {
            format!("({text})")
        } else {
            text
        });
    }
    if texts.len() < distinct.len() {
        texts.push(format!("{} more", distinct.len() - texts.len()));
    }
    texts.join(" or ")
}

/// Such as `A (added)`. What both versions have needs no mark.
fn marked(name: &str, change: Change) -> String {
    match change {
        Change::Changed => name.to_owned(),
        change => format!("{name} ({})", change.word()),
    }
}

fn label_of_row(group: &DiffGroup, index: usize) -> String {
    match index {
        0 => group.condition.label.clone(),
        _ => String::new(),
    }
}

fn list_or_dash(items: &[String], room: Room) -> String {
    if items.is_empty() {
        return "-".to_owned();
    }
    listed(items, room.names)
}

fn remove_column(table: &mut Table, column: usize) {
    table.header.remove(column);
    for row in &mut table.rows {
        row.remove(column);
    }
}

fn add_shortened(page: &mut Page, mut table: Table, room: Room) {
    if table.rows.len() > room.lines {
        let more = plural(table.rows.len() - room.lines, "more row");
        table.rows.truncate(room.lines);
        table
            .footnotes
            .insert(0, format!("({more}; --all shows them)"));
    }
    page.table(table);
}
