//! Each search against the whole state graph, on seeded random networks.

mod blocks;

use super::thresholds::Thresholds;

/// The usual thresholds, then none for walks, then none for the explicit search either.
fn all_thresholds() -> Vec<Thresholds> {
    let usual = Thresholds::default();
    let no_walks = Thresholds { sweeps: 0, ..usual };
    let only_diagrams = Thresholds {
        listed_states: 0,
        ..no_walks
    };
    vec![usual, no_walks, only_diagrams]
}
