//! Merges the rows that differ only in inputs without effect.

use std::hash::Hash;

use bnet_engine::network::Pins;
use bnet_model::project::WholeNode;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

/// What a row says about one input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum InputCell {
    Level(usize),
    /// The row holds for each of its values.
    Any,
    /// Its parts are pinned to values that no level has.
    NoLevel,
}

impl InputCell {
    pub fn of(input: &WholeNode, pins: &Pins) -> Self {
        let level = input.level(|part| pins.get(&part).copied());
        level.map_or(Self::NoLevel, Self::Level)
    }

    pub fn text(self) -> String {
        match self {
            Self::Any => "*".to_owned(),
            Self::Level(level) => level.to_string(),
            Self::NoLevel => "?".to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct MergedRow<T> {
    pub inputs: Vec<InputCell>,
    pub content: T,
}

/// Each of the `rows` lies in exactly one merged row, which covers nothing but such rows. Their
/// number is small, though not always the least.
pub(super) fn merge<'a, T: Clone + Eq + Hash>(
    inputs: &[WholeNode],
    rows: impl IntoIterator<Item = (&'a Pins, T)>,
) -> Vec<MergedRow<T>> {
    // A content can be large, so the rows hold its number while they are merged.
    let mut contents: IndexSet<T, FxBuildHasher> = IndexSet::default();
    let mut merged = Vec::new();
    for (pins, content) in rows {
        merged.push(MergedRow {
            inputs: inputs.iter().map(|it| InputCell::of(it, pins)).collect(),
            content: contents.insert_full(content).0,
        });
    }
    // The inputs that matter least go first, so that no other merge stands in their way.
    let mut order: Vec<usize> = (0..inputs.len()).rev().collect();
    order.sort_by_cached_key(|&place| merge_along(&merged, place, &inputs[place]).len());
    for place in order {
        merged = merge_along(&merged, place, &inputs[place]);
    }
    merged.sort();
    let mut rows = Vec::new();
    for row in merged {
        rows.push(MergedRow {
            inputs: row.inputs,
            content: contents[row.content].clone(),
        });
    }
    rows
}

/// Merges the rows that agree in all but one input, and that have all its levels between them.
fn merge_along(
    rows: &[MergedRow<usize>],
    place: usize,
    input: &WholeNode,
) -> Vec<MergedRow<usize>> {
    let mut alike: IndexMap<MergedRow<usize>, Vec<InputCell>, FxBuildHasher> = IndexMap::default();
    for row in rows {
        let mut general = row.clone();
        general.inputs[place] = InputCell::Any;
        alike.entry(general).or_default().push(row.inputs[place]);
    }
    let mut merged = Vec::new();
    for (general, cells) in alike {
        if cells.len() == input.parts.len() + 1 {
            merged.push(general);
            continue;
        }
        for cell in cells {
            let mut row = general.clone();
            row.inputs[place] = cell;
            merged.push(row);
        }
    }
    merged
}
