//! What can be asked about the attractors of either update.

use bnet_engine::dynamics::Scheme;
use bnet_engine::long_run::StateCounts;

use crate::defaults;
use crate::initial::StartOptions;

#[derive(Clone, Debug)]
pub struct AttractorsQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// Lists such as `A,B`: the nodes to show first, in place of the model's outputs.
    pub outputs: Vec<String>,
    /// Synchronous or asynchronous. `None` is synchronous, unless the model sets the other.
    pub update: Option<Scheme>,
    /// If one is given, only the attractors that it can reach are listed.
    pub start: StartOptions,
    /// The most attractors to list.
    pub limit: usize,
    /// Which asynchronous attractors get their states counted.
    pub state_counts: StateCounts,
    /// Random starts for synchronous basins, where the model is too large for exact ones.
    pub samples: u64,
    pub seed: Option<u64>,
}

impl Default for AttractorsQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            outputs: Vec::new(),
            update: None,
            start: StartOptions::default(),
            limit: defaults::DATA_LIMIT,
            state_counts: StateCounts::WhereCheap,
            samples: defaults::BASIN_SAMPLES,
            seed: None,
        }
    }
}
