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
    /// The least value that is on, given all values of a column. A column with nothing to split is off throughout.
    pub fn threshold(self, column: &[f64]) -> f64 {
        let found = match self {
            Self::Threshold(threshold) => Some(threshold),
            Self::HalfMax => column
                .iter()
                .copied()
                .reduce(f64::max)
                .filter(|&max| max > 0.0)
                .map(|max| max / 2.0),
            Self::KMeans => best_split(column),
        };
        found.unwrap_or(f64::INFINITY)
    }
}

impl Measurement {
    /// A mean that only rounding puts below the threshold, as for 0.1, 0.7 and 0.7, is on.
    pub fn is_on(&self, threshold: f64) -> bool {
        self.value + self.value.abs() * 1e-12 >= threshold
    }
}

/// Midway between the means of the two parts.
fn best_split(column: &[f64]) -> Option<f64> {
    let mut sorted = column.to_vec();
    sorted.sort_by(f64::total_cmp);
    let (total, mut below) = (sorted.iter().sum::<f64>(), 0.0);
    let splits = (1..sorted.len()).filter_map(|size| {
        below += sorted[size - 1];
        let (lower, upper) = (size as f64, (sorted.len() - size) as f64);
        let (low, high) = (below / lower, (total - below) / upper);
        (sorted[size - 1] < sorted[size])
            .then(|| (lower * upper * (high - low).powi(2), low.midpoint(high)))
    });
    splits
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, threshold)| threshold)
}

impl FromStr for Binarise {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match (text, text.parse::<f64>()) {
            ("half-max", _) => Ok(Self::HalfMax),
            ("kmeans", _) => Ok(Self::KMeans),
            (_, Ok(threshold)) if threshold.is_finite() => Ok(Self::Threshold(threshold)),
            _ => Err("expected a threshold, `half-max` or `kmeans`".to_owned()),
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
