//! A question's options over the model's `#@ set` lines, over the defaults.

use bnet_engine::dynamics::Scheme;

use crate::defaults;
use crate::model::Model;

/// What a question says about how the network is run. `None` leaves it to the model.
#[derive(Clone, Debug, Default)]
pub struct UpdateOptions {
    pub steps: Option<usize>,
    pub scheme: Option<Scheme>,
    pub seed: Option<u64>,
}

/// How the network is run.
#[derive(Clone, Debug)]
pub struct UpdateSettings {
    pub steps: usize,
    pub scheme: Scheme,
    pub seed: u64,
}

impl Model {
    pub fn update_settings(&self, options: &UpdateOptions) -> UpdateSettings {
        let written = &self.project().settings;
        let scheme = options.scheme.as_ref().or(written.update.as_ref());
        UpdateSettings {
            steps: options.steps.or(written.steps).unwrap_or(defaults::STEPS),
            scheme: scheme.cloned().unwrap_or(Scheme::Synchronous),
            seed: options.seed.or(written.seed).unwrap_or(defaults::SEED),
        }
    }
}
