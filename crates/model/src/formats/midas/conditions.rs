//! From groups of rows to time courses: replicates are averaged, and a missing start is borrowed from a control.

use rustc_hash::FxHashMap;

use super::rows::Group;
use super::{Condition, Measurement, Midas, Readings, Sample};
use crate::text::Span;

const TIME_ZERO: u64 = 0;

pub(super) fn assemble(midas: &Midas, groups: Vec<Group>) -> Vec<Condition> {
    let switched_on = |group: &Group, inhibitors: bool| -> Vec<usize> {
        let is_on = |&index: &usize| {
            midas.treatments[index].is_inhibitor == inhibitors && group.doses[index] != 0.0
        };
        (0..midas.treatments.len()).filter(is_on).collect()
    };
    let mut unstimulated_starts: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for group in groups
        .iter()
        .filter(|group| switched_on(group, false).is_empty())
    {
        if let Some(cells) = group.cells.get(&TIME_ZERO) {
            unstimulated_starts
                .entry((group.cell_line, switched_on(group, true)))
                .or_default()
                .extend(cells);
        }
    }
    let condition = |mut group: Group| {
        let lenders = [
            (group.cell_line, switched_on(&group, true)),
            (group.cell_line, Vec::new()),
        ];
        let borrowed = || {
            lenders
                .iter()
                .find_map(|key| unstimulated_starts.get(key))
                .cloned()
                .unwrap_or_default()
        };
        group.cells.entry(TIME_ZERO).or_insert_with(borrowed);
        let Group {
            cell_line,
            doses,
            row,
            cells,
        } = group;
        let mut condition = Condition {
            cell_line,
            doses,
            row,
            samples: Vec::new(),
        };
        let held = midas.held(&condition);
        let is_held: Vec<bool> = midas
            .measured
            .iter()
            .map(|column| held.contains_key(column.name.as_str()))
            .collect();
        condition.samples = cells
            .into_iter()
            .map(|(time, cells)| average(f64::from_bits(time), cells, &is_held))
            .collect();
        condition
    };
    groups
        .into_iter()
        .filter(is_condition)
        .map(condition)
        .collect()
}

/// A group with rows at time 0 only is a control.
fn is_condition(group: &Group) -> bool {
    group.cells.keys().any(|&time| time != TIME_ZERO)
}

pub(super) fn readings(groups: &[Group]) -> Vec<Readings> {
    let mut readings = Vec::new();
    let mut conditions = 0;
    for group in groups {
        let mut condition = None;
        if is_condition(group) {
            condition = Some(conditions);
            conditions += 1;
        }
        let cells = group.cells.values().flatten();
        readings.push(Readings {
            cell_line: group.cell_line,
            condition,
            values: cells.map(|&(column, value, _)| (column, value)).collect(),
        });
    }
    readings
}

fn average(time: f64, mut cells: Vec<(usize, f64, Span)>, is_held: &[bool]) -> Sample {
    // Summing in order of size keeps the mean the same in any row order.
    cells.sort_by(|left, right| left.0.cmp(&right.0).then(left.1.total_cmp(&right.1)));
    let mut measurements = vec![None; is_held.len()];
    for replicates in cells
        .chunk_by(|left, right| left.0 == right.0)
        .filter(|replicates| !is_held[replicates[0].0])
    {
        let value =
            replicates.iter().map(|&(_, value, _)| value).sum::<f64>() / replicates.len() as f64;
        measurements[replicates[0].0] = Some(Measurement {
            value,
            cells: replicates.iter().map(|&(.., cell)| cell).collect(),
        });
    }
    Sample { time, measurements }
}
