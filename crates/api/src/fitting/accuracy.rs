//! How many held-out measurements a model matches, beside three predictors that need no model.

use bnet_engine::calibration::Matches;
use bnet_model::text::plural;
use serde::Serialize;

/// The percentage of values that guessing matches.
const COIN_TOSS: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    pub match_percent: MatchPercent,
    /// The mean of [`Matches::aligned_distance`] over the conditions. It is no blind score.
    #[serde(rename = "distance")]
    pub aligned_distance: f64,
    pub measurements: usize,
}

/// The share of measurements that each predictor matches. It is `None` where nothing was scored,
/// and for the majorities where there are no training data.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MatchPercent {
    pub model: Option<f64>,
    pub no_change: Option<f64>,
    pub majority: Option<f64>,
    pub same_inhibitors: Option<f64>,
}

impl Accuracy {
    pub(super) const COLUMNS: [&'static str; 5] = [
        "model",
        "no change",
        "majority",
        "same inhibitors",
        "aligned distance",
    ];

    pub(super) fn of(matches: Matches) -> Self {
        let all = matches.values;
        Self {
            match_percent: MatchPercent {
                model: percent(matches.network, all),
                no_change: percent(matches.unchanged, all),
                majority: percent(matches.majority, all),
                same_inhibitors: percent(matches.inhibitor_majority, all),
            },
            aligned_distance: matches.aligned_distance / matches.conditions as f64,
            measurements: all,
        }
    }

    /// Without training data there is no majority to predict with.
    pub(super) fn forget_majorities(&mut self) {
        self.match_percent.majority = None;
        self.match_percent.same_inhibitors = None;
    }

    /// In the order of [`Self::COLUMNS`].
    pub(super) fn cells(&self) -> Vec<String> {
        let shares = self.match_percent;
        let mut cells = Vec::new();
        for share in [
            shares.model,
            shares.no_change,
            shares.majority,
            shares.same_inhibitors,
        ] {
            match share {
                Some(share) => cells.push(format!("{share:.1}%")),
                None => cells.push("-".to_owned()),
            }
        }
        cells.push(format!("{:.2}", self.aligned_distance));
        cells
    }

    /// A sentence that sets the model against the best predictor that needs no model.
    pub fn conclusion(&self) -> String {
        let shares = self.match_percent;
        let model = shares.model.unwrap_or_default();
        let mut best: f64 = 0.0;
        for share in [shares.no_change, shares.majority, shares.same_inhibitors] {
            best = best.max(share.unwrap_or_default());
        }
        // Every listed predictor can be below chance, and beating that shows nothing.
        let mut rival = "the best trivial predictor";
        if best < COIN_TOSS {
            (rival, best) = ("a coin toss", COIN_TOSS);
        }
        let verdict = if model > best {
            "better than"
        } else if model == best {
            "no better than"
        } else {
            "worse than"
        };
        let measurements = plural(self.measurements, "held-out measurement");
        format!(
            "The model matches {model:.1}% of {measurements}: \
             {verdict} {rival} ({best:.1}%)."
        )
    }
}

fn percent(count: usize, all: usize) -> Option<f64> {
    if all == 0 {
        return None;
    }
    Some(100.0 * count as f64 / all as f64)
}
