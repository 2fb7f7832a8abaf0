//! What holds when neither the question nor a `#@ set` line says otherwise.

use std::num::NonZeroUsize;
use std::time::Duration;

use bnet_engine::budget::Budget;
use bnet_engine::calibration::{Options, Weights};
use bnet_engine::influence::Family;

/// Updates after which a run ends, and after which entropies are read.
pub const STEPS: usize = 10;
/// The seed of every random choice.
pub const SEED: u64 = 0;

/// The most results in a list that a person reads.
pub const TABLE_LIMIT: usize = 20;
/// The most results in a list that a program reads.
pub const DATA_LIMIT: usize = 1000;
/// Random starts for the basins of a model that is too large for exact ones.
pub const BASIN_SAMPLES: u64 = 1000;
/// Runs of a simulation.
pub const RUNS: u32 = 1;
/// Runs behind the probability of a fate, which then has a standard error of at most 0.005.
pub const FATE_RUNS: u64 = 10_000;

/// The most nodes around one node that a picture shows. More are unreadable beside an editor.
pub const READABLE_NODES: usize = 40;

/// Schedules that the mean field averages over under a random scheme.
pub const DRAWS: usize = 100;
/// Runs that the mean field is compared with.
pub const COMPARED_RUNS: usize = 100;
/// The most pins in a ranked set.
pub const RANKED_SET_SIZE: usize = 1;
/// Minimum driver sets to list for each target.
pub const DRIVER_SOLUTIONS: usize = 1;
/// The most fixed points to list driver sets for.
pub const DRIVER_TARGETS: usize = 100;
/// The random network of `bnet generate network`.
pub const RANDOM_NETWORK: Family = Family {
    size: 100,
    in_degree: 3,
    bias: 0.5,
};

/// Fixed points in a report, each with its driver set.
pub const REPORT_STATES: u8 = 20;
pub const REPORT_TIMEOUT: Duration = Duration::from_secs(60);

/// A fit of noisy data may never be proven, so every fit that is asked for has a timeout.
pub const FIT_TIMEOUT: Duration = Duration::from_secs(60);
/// The settings of a fit. Its `start` gives way to the one that suits the data.
pub const FIT_OPTIONS: Options = Options {
    weights: Weights::Equal,
    ..Options::PUBLISHED
};
/// Equally good networks that a calibration lists.
pub const SOLUTIONS: NonZeroUsize = NonZeroUsize::MIN;
/// Parts of the data in a cross-validation.
pub const FOLDS: u16 = 3;
/// Untried conditions that are suggested.
pub const SUGGESTIONS: NonZeroUsize = NonZeroUsize::new(5).unwrap();

/// A toy network that never settles in time would otherwise be sought for ever.
pub const TOY_TIMEOUT: Duration = Duration::from_secs(20);
pub const TOY_NODES: u16 = 10;
pub const TOY_REGULATORS: u16 = 2;
/// Conditions in the training data of a toy problem, and in its held-out data.
pub const TOY_CONDITIONS: u16 = 5;
pub const TOY_TIMES: u16 = 8;
pub const TOY_SEED: u64 = 1;

/// The user's budget, or the job's default timeout if the user gave none.
pub fn or_timeout(budget: &Budget, default: Duration) -> Budget {
    match budget.remaining() {
        Some(_) => budget.clone(),
        None => budget.within(default),
    }
}
