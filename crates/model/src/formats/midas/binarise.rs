//! Where a measurement starts to count as on.

use std::fmt;
use std::str::FromStr;

use super::Measurement;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binarise {
    Threshold(f64),
    /// Half of the column's maximum.
    HalfMax,
    /// The split of the column in two with the least variance within the parts.
    KMeans,
}

impl Default for Binarise {
    fn default() -> Self {
        Self::Threshold(0.5)
    }
}

impl Binarise {
    /// The least value that is on, given all values of a column. A column with nothing to split is
    /// off throughout.
    pub fn threshold(self, column: &[f64]) -> f64 {
        let threshold = match self {
            Self::Threshold(threshold) => Some(threshold),
            Self::HalfMax => half_maximum(column),
            Self::KMeans => best_split(column),
        };
        threshold.unwrap_or(f64::INFINITY)
    }
}

impl Measurement {
    /// A mean that only rounding puts below the threshold, as for 0.1, 0.7 and 0.7, is on.
    pub fn is_on(&self, threshold: f64) -> bool {
        self.value + self.value.abs() * 1e-12 >= threshold
    }
}

fn half_maximum(column: &[f64]) -> Option<f64> {
    let maximum = column.iter().copied().reduce(f64::max)?;
    if maximum > 0.0 {
        Some(maximum / 2.0)
    } else {
        None
    }
}

/// Splits the sorted values where the variance between the two parts is greatest, which is where
/// that within them is least. The threshold lies midway between the means of the parts.
fn best_split(column: &[f64]) -> Option<f64> {
    let mut sorted = column.to_vec();
    sorted.sort_by(f64::total_cmp);
    let total: f64 = sorted.iter().sum();
    let mut lower_sum = 0.0;
    let mut best_separation = 0.0;
    let mut best_threshold = None;
    for split in 1..sorted.len() {
        lower_sum += sorted[split - 1];
        if sorted[split - 1] == sorted[split] {
            continue;
        }
        let lower_count = split as f64;
        let upper_count = (sorted.len() - split) as f64;
        let lower_mean = lower_sum / lower_count;
        let upper_mean = (total - lower_sum) / upper_count;
        let separation = lower_count * upper_count * (upper_mean - lower_mean).powi(2);
        if best_threshold.is_none() || separation.total_cmp(&best_separation).is_ge() {
            best_separation = separation;
            best_threshold = Some(lower_mean.midpoint(upper_mean));
        }
    }
    best_threshold
}

impl FromStr for Binarise {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "half-max" => Ok(Self::HalfMax),
            "kmeans" => Ok(Self::KMeans),
            _ => match text.parse::<f64>() {
                Ok(threshold) if threshold.is_finite() => Ok(Self::Threshold(threshold)),
                _ => Err("expected a threshold, `half-max` or `kmeans`".to_owned()),
            },
        }
    }
}

impl fmt::Display for Binarise {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Threshold(threshold) => threshold.fmt(formatter),
            Self::HalfMax => formatter.write_str("half-max"),
            Self::KMeans => formatter.write_str("kmeans"),
        }
    }
}
