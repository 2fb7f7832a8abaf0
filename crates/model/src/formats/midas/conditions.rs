//! Turns groups of rows into time courses: replicates are averaged, and a missing start is
//! borrowed from a control.

use rustc_hash::FxHashMap;

use super::rows::{Cell, RowGroup};
use super::{Measurement, Midas, MidasCondition, Readings, Sample};

/// The bits of the time 0.
const TIME_ZERO: u64 = 0;

/// The cells at time 0 of the groups without a stimulus, by cell line and inhibitors.
type UnstimulatedStarts = FxHashMap<(Option<usize>, Vec<usize>), Vec<Cell>>;

pub(super) fn assemble(midas: &Midas, groups: Vec<RowGroup>) -> Vec<MidasCondition> {
    let starts = unstimulated_starts(midas, &groups);
    let mut conditions = Vec::new();
    for mut group in groups {
        if is_control(&group) {
            continue;
        }
        if !group.cells_by_time.contains_key(&TIME_ZERO) {
            let start = borrowed_start(midas, &group, &starts);
            group.cells_by_time.insert(TIME_ZERO, start);
        }
        conditions.push(time_course(midas, group));
    }
    conditions
}

/// Every number of each group, whether it is a condition or a control.
pub(super) fn readings(groups: &[RowGroup]) -> Vec<Readings> {
    let mut readings = Vec::new();
    let mut condition_count = 0;
    for group in groups {
        let mut condition = None;
        if !is_control(group) {
            condition = Some(condition_count);
            condition_count += 1;
        }
        let cells = group.cells_by_time.values().flatten();
        readings.push(Readings {
            cell_line: group.cell_line,
            condition,
            values: cells.map(|cell| (cell.column, cell.value)).collect(),
        });
    }
    readings
}

/// A control has rows at time 0 only.
fn is_control(group: &RowGroup) -> bool {
    group.cells_by_time.keys().all(|&time| time == TIME_ZERO)
}

fn has_stimulus(midas: &Midas, group: &RowGroup) -> bool {
    let mut treatments = midas.treatments.iter().zip(&group.doses);
    treatments.any(|(treatment, &dose)| !treatment.is_inhibitor && dose != 0.0)
}

/// The inhibitors that a group is given, as indices of treatments.
fn inhibitors(midas: &Midas, group: &RowGroup) -> Vec<usize> {
    let mut given = Vec::new();
    for (index, treatment) in midas.treatments.iter().enumerate() {
        if treatment.is_inhibitor && group.doses[index] != 0.0 {
            given.push(index);
        }
    }
    given
}

fn unstimulated_starts(midas: &Midas, groups: &[RowGroup]) -> UnstimulatedStarts {
    let mut starts = UnstimulatedStarts::default();
    for group in groups {
        if !has_stimulus(midas, group)
            && let Some(cells) = group.cells_by_time.get(&TIME_ZERO)
        {
            let key = (group.cell_line, inhibitors(midas, group));
            starts.entry(key).or_default().extend(cells);
        }
    }
    starts
}

/// The unstimulated start of the same cell line: with the same inhibitors, or else with none.
fn borrowed_start(midas: &Midas, group: &RowGroup, starts: &UnstimulatedStarts) -> Vec<Cell> {
    let with_same_inhibitors = starts.get(&(group.cell_line, inhibitors(midas, group)));
    let untreated = starts.get(&(group.cell_line, Vec::new()));
    with_same_inhibitors
        .or(untreated)
        .cloned()
        .unwrap_or_default()
}

fn time_course(midas: &Midas, group: RowGroup) -> MidasCondition {
    let mut condition = MidasCondition {
        cell_line: group.cell_line,
        doses: group.doses,
        row: group.first_row,
        samples: Vec::new(),
    };
    let held = midas.held(&condition);
    let is_held: Vec<bool> = midas
        .measured
        .iter()
        .map(|column| held.contains_key(column.name.as_str()))
        .collect();
    for (time_bits, cells) in group.cells_by_time {
        condition.samples.push(Sample {
            time: f64::from_bits(time_bits),
            measurements: average_replicates(cells, &is_held),
        });
    }
    condition
}

/// The mean of each measured column. One whose node is held by a treatment is left out.
fn average_replicates(mut cells: Vec<Cell>, is_held: &[bool]) -> Vec<Option<Measurement>> {
    // Summing in order of size keeps the mean the same in any order of the rows.
    cells.sort_by(|left, right| {
        left.column
            .cmp(&right.column)
            .then(left.value.total_cmp(&right.value))
    });
    let mut measurements = vec![None; is_held.len()];
    for replicates in cells.chunk_by(|left, right| left.column == right.column) {
        let column = replicates[0].column;
        if is_held[column] {
            continue;
        }
        let sum: f64 = replicates.iter().map(|cell| cell.value).sum();
        measurements[column] = Some(Measurement {
            value: sum / replicates.len() as f64,
            cells: replicates.iter().map(|cell| cell.span).collect(),
        });
    }
    measurements
}
