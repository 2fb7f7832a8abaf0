//! The one number that annealing lowers, in place of a cost of several levels.

use crate::calibration::options::Weights;

/// What a node that has not settled at the end of one run costs, in mismatches at the last time
/// point.
const UNSETTLED: f64 = 1.5;

/// What is wrong with some runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// By level of the cost: at the last time point, at the first, and between.
    pub mismatches: [u32; 3],
    /// The nodes, counted over all runs, that do not end on a short cycle.
    pub unsettled: u32,
}

impl Faults {
    /// Updates a total after one of its parts has changed from `old` to `new`.
    pub fn replace_part(&mut self, old: Faults, new: Faults) {
        for (level, count) in self.mismatches.iter_mut().enumerate() {
            *count = *count + new.mismatches[level] - old.mismatches[level];
        }
        self.unsettled = self.unsettled + new.unsettled - old.unsettled;
    }
}

/// The energy of each thing that counts against a state.
pub struct Energies {
    /// By level, as in [`Faults::mismatches`].
    mismatch: [f64; 3],
    pub constant_rule: f64,
    /// The energy of each literal in a rule.
    pub literal: f64,
}

impl Energies {
    pub fn of(weights: Weights) -> Self {
        match weights {
            Weights::Levels => Self {
                mismatch: [12.0, 4.0, 1.0],
                constant_rule: 0.7,
                literal: 0.3,
            },
            // Constants are free here, so a literal must save a mismatch, or it fits only noise.
            Weights::Equal => Self {
                mismatch: [1.0; 3],
                constant_rule: 0.0,
                literal: 1.0,
            },
        }
    }

    /// The energy of a mismatch at the last time point, which is the largest.
    pub fn last_mismatch(&self) -> f64 {
        self.mismatch[0]
    }

    pub fn total(&self, faults: Faults) -> f64 {
        let mut energy = 0.0;
        for (&count, each) in faults.mismatches.iter().zip(self.mismatch) {
            energy += f64::from(count) * each;
        }
        energy + f64::from(faults.unsettled) * UNSETTLED * self.last_mismatch()
    }
}
