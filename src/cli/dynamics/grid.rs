//! States side by side: a row for each node, since there are usually more nodes than states to show.

use std::io::Write;

use super::listing::Cell;
use crate::cli::Outcome;
use crate::cli::console::Console;
use bnet_engine::network::{Network, NodeId};
use bnet_model::text::{listed, plural};

/// The columns of one block. Further ones go into further blocks below it.
pub const COLUMNS: usize = 20;
/// The rows, and the names in one list, of a brief view.
const BRIEF: usize = 30;

#[derive(Clone, Copy)]
pub struct Grid<'a> {
    pub network: &'a Network,
    pub is_brief: bool,
}

impl Grid<'_> {
    /// The nodes that have one value in every state, in file order and by value. `shared` gives that value.
    pub fn write_shared(self, console: &mut Console, shared: &[Option<Option<bool>>]) -> Outcome {
        for (value, label) in [(Some(true), "on"), (Some(false), "off"), (None, "free")] {
            let nodes = self
                .network
                .nodes()
                .filter(|node| shared[node.index()] == Some(value));
            let names = listed(
                nodes.map(|node| self.network.name(node)),
                if self.is_brief { BRIEF } else { usize::MAX },
            );
            if !names.is_empty() {
                writeln!(console, "Always {label}: {names}")?;
            }
        }
        Ok(())
    }

    /// The nodes without a shared value, in columns numbered from `first`.
    pub fn write<V: Cell>(
        self,
        console: &mut Console,
        (heading, first): (&str, usize),
        shared: &[Option<Option<bool>>],
        columns: impl IntoIterator<Item = impl AsRef<[V]>>,
    ) -> Outcome {
        let varying: Vec<NodeId> = self
            .network
            .nodes()
            .filter(|node| shared[node.index()].is_none())
            .collect();
        let mut columns = columns.into_iter();
        for first in (first..).step_by(COLUMNS) {
            let block: Vec<_> = columns.by_ref().take(COLUMNS).collect();
            if block.is_empty() {
                break;
            }
            let cells = |node: NodeId| {
                block
                    .iter()
                    .map(move |column| column.as_ref()[node.index()])
            };
            let mut rows = varying.clone();
            if self.is_brief && rows.len() > BRIEF {
                // Nodes that tell these columns apart deserve the room.
                if block.len() > 1 {
                    rows.retain(|&node| cells(node).any(|cell| Some(cell) != cells(node).next()));
                }
                rows.truncate(BRIEF);
            }
            let symbols = |node| {
                cells(node)
                    .map(|cell| char::from(cell.symbol()).to_string())
                    .collect()
            };
            let numbers = (first..first + block.len())
                .map(|number| number.to_string())
                .collect();
            if !rows.is_empty() {
                writeln!(console)?;
                let rows = rows
                    .iter()
                    .map(|&node| (self.network.name(node), symbols(node)));
                write_block(
                    console,
                    [(heading, numbers)].into_iter().chain(rows).collect(),
                )?;
            }
            if rows.len() < varying.len() {
                let more = plural(varying.len() - rows.len(), "more node");
                writeln!(console, "({more}; --limit N shows them all)")?;
            }
        }
        Ok(())
    }
}

/// Labelled rows of equally wide cells, more tightly set than a general table.
pub fn write_block(console: &mut Console, rows: Vec<(&str, Vec<String>)>) -> Outcome {
    let label_width = rows
        .iter()
        .map(|(label, _)| label.len() + 1)
        .max()
        .unwrap_or(0);
    let cell_width = rows
        .iter()
        .flat_map(|(_, cells)| cells)
        .map(String::len)
        .max()
        .unwrap_or(0);
    for (label, cells) in rows {
        write!(console, "{label}{}", " ".repeat(label_width - label.len()))?;
        cells
            .iter()
            .try_for_each(|cell| write!(console, " {cell:>cell_width$}"))?;
        writeln!(console)?;
    }
    Ok(console.flush()?)
}

/// By node, the value that it has in all of these columns, if they agree.
pub fn shared_values<V: Cell>(network: &Network, columns: &[Vec<V>]) -> Vec<Option<Option<bool>>> {
    let shared = |index: usize| {
        let first = columns.first()?[index];
        columns
            .iter()
            .all(|column| column[index] == first)
            .then(|| first.into())
    };
    (0..network.len()).map(shared).collect()
}
