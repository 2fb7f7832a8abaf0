//! States side by side, with a row for each node, since there are usually more nodes than states.

use bnet_engine::network::Names;
use bnet_engine::network::PartialState;
use bnet_model::text::{listed, plural};

use super::rows::symbol;
use crate::page::{Page, Table};
use crate::pictures::plot;

/// The columns of one table. Further states go into further tables below it.
pub(super) const COLUMNS: usize = 20;
/// The most states in a picture.
pub(super) const PLOT_COLUMNS: usize = 250;
/// The most rows of a brief table, and the most names in one of its lists.
const BRIEF_ROWS: usize = 30;

/// How much of a large answer a table shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// About one screen.
    Brief,
    Full,
}

/// What a node does across some states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Agreement {
    /// It has this value in all of them. `None` is free in all of them.
    Always(Option<bool>),
    /// It differs between them, or is not known to be the same.
    Varies,
}

impl Agreement {
    /// The indices of the nodes that do this.
    pub fn nodes_among(self, by_node: &[Agreement]) -> Vec<usize> {
        (0..by_node.len())
            .filter(|&index| by_node[index] == self)
            .collect()
    }
}

/// By node, what it does across these columns.
pub(crate) fn agreements(nodes: usize, columns: &[PartialState]) -> Vec<Agreement> {
    let mut agreements = vec![Agreement::Varies; nodes];
    let Some(first) = columns.first() else {
        return agreements;
    };
    for index in 0..nodes {
        if columns.iter().all(|column| column[index] == first[index]) {
            agreements[index] = Agreement::Always(first[index]);
        }
    }
    agreements
}

pub(super) struct Grid<'a> {
    pub names: &'a Names,
    /// By node. Only the nodes that vary get a row.
    pub agreements: &'a [Agreement],
    /// What the columns are, such as `state`.
    pub heading: &'a str,
    pub detail: Detail,
}

impl Grid<'_> {
    /// The nodes that get no row, by their value: `Always on: A, B`.
    pub fn agreed_lines(&self) -> Vec<String> {
        let at_most = match self.detail {
            Detail::Brief => BRIEF_ROWS,
            Detail::Full => usize::MAX,
        };
        let mut lines = Vec::new();
        for (value, word) in [(Some(true), "on"), (Some(false), "off"), (None, "free")] {
            let nodes = Agreement::Always(value).nodes_among(self.agreements);
            if !nodes.is_empty() {
                let names = listed(nodes.iter().map(|&index| &self.names[index]), at_most);
                lines.push(format!("Always {word}: {names}"));
            }
        }
        lines
    }

    /// Adds as many tables as the columns need, and numbers the columns from `first_number`.
    pub fn add_tables(&self, page: &mut Page, first_number: usize, columns: &[PartialState]) {
        for (index, block) in columns.chunks(COLUMNS).enumerate() {
            self.add_table(page, first_number + index * COLUMNS, block);
        }
    }

    fn add_table(&self, page: &mut Page, first_number: usize, columns: &[PartialState]) {
        let mut shown = Agreement::Varies.nodes_among(self.agreements);
        let varying = shown.len();
        if self.detail == Detail::Brief && varying > BRIEF_ROWS {
            // The nodes that tell these columns apart deserve the room.
            if columns.len() > 1 {
                shown.retain(|&index| {
                    columns
                        .iter()
                        .any(|column| column[index] != columns[0][index])
                });
            }
            shown.truncate(BRIEF_ROWS);
        }
        if !shown.is_empty() {
            let mut table = Table::grid([self.heading]);
            for number in first_number..first_number + columns.len() {
                table.header.push(number.to_string());
            }
            for &index in &shown {
                let mut row = vec![self.names[index].to_string()];
                for column in columns {
                    row.push(char::from(symbol(column[index])).to_string());
                }
                table.row(row);
            }
            page.table(table);
        }
        if shown.len() < varying {
            let more = plural(varying - shown.len(), "more node");
            page.line(format!("({more}; --limit N shows them all)"));
        }
    }
}

/// Labelled states as an SVG picture, whose title says if some are missing.
pub(super) fn picture(
    title: &str,
    names: &Names,
    columns: &[(String, PartialState)],
    total: Option<usize>,
) -> String {
    if total == Some(columns.len()) {
        plot::grid(title, names, columns)
    } else {
        plot::grid(&format!("{title} (incomplete)"), names, columns)
    }
}

pub(super) fn space_of(state: &[bool]) -> PartialState {
    state.iter().copied().map(Some).collect()
}
