//! The user's settings for the server.

use std::time::Duration;

use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    pub hints: ShownHints,
    pub time_limits: TimeLimits,
}

/// Which kinds of line get a hint after their end.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(default)]
pub struct ShownHints {
    pub rules: bool,
    pub checks: bool,
}

impl Default for ShownHints {
    fn default() -> Self {
        Self {
            rules: true,
            checks: true,
        }
    }
}

/// Both limits are given in seconds.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(default)]
pub struct TimeLimits {
    background: f64,
    action: f64,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self {
            background: 2.0,
            action: 60.0,
        }
    }
}

impl TimeLimits {
    /// The limit for each stage of the analysis that follows an edit.
    pub fn background(self) -> Duration {
        duration(self.background)
    }

    /// The limit for work that the user has asked for, such as a calibration.
    pub fn action(self) -> Duration {
        duration(self.action)
    }
}

/// A `Duration` cannot be negative or huge, and a setting can.
fn duration(seconds: f64) -> Duration {
    const MOST_SECONDS: f64 = 1e6;
    Duration::from_secs_f64(seconds.clamp(0.0, MOST_SECONDS))
}
