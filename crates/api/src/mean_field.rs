//! The options of the mean field, which pictures and the questions on influence share.

use bnet_engine::influence::{MeanField, MeanFieldError};
use bnet_model::project::InitialValues;

use crate::defaults;
use crate::error::Error;
use crate::initial::StartOptions;
use crate::model::Model;
use crate::settings::UpdateOptions;

/// What a question says about the mean field. Whatever it leaves out is left to the model.
#[derive(Clone, Debug, Default)]
pub struct MeanFieldOptions {
    pub update: UpdateOptions,
    pub start: StartOptions,
    /// Schedules to average over under a random scheme.
    pub draws: Option<usize>,
}

impl Model {
    pub(crate) fn mean_field(&self, options: &MeanFieldOptions) -> Result<MeanField, Error> {
        Ok(self.mean_field_from(options, self.initial_values(&options.start)?))
    }

    /// The same for a question about every start, which the model's default start must not sway.
    pub(crate) fn mean_field_without_default_start(
        &self,
        options: &MeanFieldOptions,
    ) -> Result<MeanField, Error> {
        if options.start.from.is_some() {
            return self.mean_field(options);
        }
        let values = self.with_start_options(InitialValues::default(), &options.start)?;
        Ok(self.mean_field_from(options, values))
    }

    fn mean_field_from(&self, options: &MeanFieldOptions, values: InitialValues) -> MeanField {
        let update = self.update_settings(&options.update);
        let mut initial = values.named;
        if values.others != InitialValues::default().others {
            for node in self.network().nodes() {
                initial.entry(node).or_insert(values.others);
            }
        }
        MeanField {
            steps: update.steps,
            scheme: update.scheme,
            seed: update.seed,
            draws: options.draws.unwrap_or(defaults::DRAWS),
            initial,
        }
    }
}

impl From<MeanFieldError> for Error {
    fn from(error: MeanFieldError) -> Self {
        match error {
            MeanFieldError::Interrupted(_) => Self::out_of_time(),
            MeanFieldError::Scheme(_) => Self::usage(format!("--update: {error}.")),
            MeanFieldError::TooLarge => Self::usage(format!("--steps: {error}.")),
        }
    }
}
