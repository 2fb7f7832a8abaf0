//! The settings under which a fit was made, as every answer names them.

use std::fmt;

use bnet_engine::calibration::{FitTo, Options};
use bnet_model::project::Settings;
use serde::{Serialize, Serializer};

use super::data::Data;

/// It displays as `start=free, weights=levels, ...`, and is an object in JSON.
#[derive(Clone, Debug)]
pub struct SettingsInForce(Vec<(&'static str, SettingValue)>);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum SettingValue {
    Count(usize),
    Threshold(f64),
    Switch(bool),
    Word(String),
}

impl SettingsInForce {
    /// Settings that are off, or make no difference for these data, are left out.
    pub(super) fn new(options: Options, settings: &Settings, data: &Data) -> Self {
        use SettingValue::{Count, Switch, Threshold, Word};

        let mut list = match options.fit_to {
            FitTo::SteadyState => vec![("fit", Word(options.fit_to.to_string()))],
            FitTo::TimeCourse => vec![
                ("start", Word(options.start.to_string())),
                ("weights", Word(options.weights.to_string())),
                ("max-steps", Count(options.max_steps)),
                ("max-period", Count(options.max_period)),
            ],
        };
        if let Some(degree) = options.max_degree {
            list.push(("max-degree", Count(degree)));
        }
        if settings.ignore_signs == Some(true) {
            list.push(("ignore-signs", Switch(true)));
        }
        if let Some(binarise) = settings.binarise {
            let text = binarise.to_string();
            let value = if let Ok(whole) = text.parse() {
                Count(whole)
            } else if let Ok(number) = text.parse() {
                Threshold(number)
            } else {
                Word(text)
            };
            list.push(("binarise", value));
        }
        if let Some(name) = &settings.cell_line {
            list.push(("cell-line", Word(name.clone())));
        }
        if settings.stimuli.is_some() || data.has_regulated_stimuli() {
            let stimuli = settings.stimuli.unwrap_or_default();
            list.push(("stimuli", Word(stimuli.to_string())));
        }
        Self(list)
    }

    /// The last line of a page.
    pub(super) fn line(&self) -> String {
        format!("Settings: {self}")
    }
}

impl fmt::Display for SettingsInForce {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            if index > 0 {
                out.write_str(", ")?;
            }
            match value {
                SettingValue::Count(count) => write!(out, "{name}={count}")?,
                SettingValue::Threshold(number) => write!(out, "{name}={number}")?,
                SettingValue::Switch(is_on) => write!(out, "{name}={is_on}")?,
                SettingValue::Word(word) => write!(out, "{name}={word}")?,
            }
        }
        Ok(())
    }
}

impl Serialize for SettingsInForce {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
