//! What a model's settings and `fixed` lines ask of the mean field and the driver search.

use super::{CheckLine, Project};
use bnet_engine::checks::Claim;
use bnet_engine::influence::{Goal, MeanField};

impl Project {
    /// The mean field as the `set` lines have it.
    pub fn mean_field(&self) -> MeanField {
        let default = MeanField::default();
        MeanField {
            steps: self.settings.steps.unwrap_or(default.steps),
            scheme: self.settings.update.clone().unwrap_or_default(),
            seed: self.settings.seed.unwrap_or(default.seed),
            ..default
        }
    }

    /// The fixed points that the `fixed` line of this name allows.
    pub fn goal_named(&self, name: &str) -> Option<Goal> {
        self.checks
            .iter()
            .find(|line| line.name.as_deref() == Some(name))?
            .goal()
    }
}

impl CheckLine {
    pub fn goal(&self) -> Option<Goal> {
        let Claim::Fixed(values) = &self.check.claim else {
            return None;
        };
        Some(Goal::Matching {
            values: values.clone().into_iter().collect(),
            when: self.check.when.clone(),
        })
    }
}
