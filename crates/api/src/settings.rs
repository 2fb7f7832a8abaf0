//! A question's options over the model's `#@ set` lines, over the defaults.

use bnet_engine::dynamics::{Schedule, Scheme};

use crate::defaults;
use crate::error::Error;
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
    /// Refuses a scheme whose blocks do not suit the model.
    pub(crate) fn schedule(&self, update: &UpdateSettings) -> Result<Schedule, Error> {
        let schedule = update.scheme.schedule(self.network(), update.seed);
        schedule.map_err(|error| Error::usage(format!("--update: {error}.")))
    }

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
