//! What `#@ set` lines can say. `None` means unset; a flag of the same name overrides each.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::formats::midas::Binarise;
use bnet_engine::calibration::{FitTo, Start, Weights};
use bnet_engine::dynamics::Scheme;
use bnet_engine::network::Network;

/// A setting's entry in the manual and in completions.
pub struct Setting {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Values to offer.
    pub examples: &'static [&'static str],
}

/// Makes `Settings`, `SETTINGS` and `Settings::set` from one list, so that they cannot disagree.
/// Each entry is `field: Type = parser, "name", [values to offer], "meaning";`.
macro_rules! settings {
    ($($field:ident: $kind:ty = $parse:expr, $name:literal, $examples:expr, $meaning:literal;)*) => {
        #[derive(Clone, Debug, Default)]
        pub struct Settings {
            $(#[doc = $meaning] pub $field: Option<$kind>,)*
        }

        pub const SETTINGS: &[Setting] = &[
            $(Setting { name: $name, meaning: $meaning, examples: &$examples },)*
        ];

        impl Settings {
            /// `None` if there is no such setting.
            pub fn set(
                &mut self,
                name: &str,
                value: &str,
                network: &Network,
            ) -> Option<Result<(), String>> {
                match name {
                    $($name => match $parse(value, network) {
                        Ok(value) => {
                            self.$field = Some(value);
                            Some(Ok(()))
                        }
                        Err(message) => Some(Err(message)),
                    },)*
                    _ => None,
                }
            }
        }
    };
}

settings! {
    steps: usize = whole(0..=100_000), "steps", ["10"],
        "Updates after which probabilities and entropies are read.";
    update: Scheme = scheme, "update", ["synchronous", "asynchronous", "fixed-order", "random-order", "random-nodes"],
        "The order in which nodes update. Blocks are written `block:A+B/C`.";
    seed: u64 = whole(0..=u64::MAX), "seed", ["1"],
        "The seed of every random choice.";
    fit: FitTo = parsed, "fit", ["steady-state", "time-course"],
        "Whether calibration compares each condition with one steady state or with a run. Tables with at most two times after time 0 are steady states, unless `max-steps`, `max-period`, `start` or `weights` is set.";
    max_steps: usize = whole(1..=100), "max-steps", ["1", "2"],
        "Most updates between two time points in calibration.";
    max_period: usize = whole(0..=100), "max-period", ["0", "1", "2"],
        "Longest cycle on which a time course may end in calibration; 0 lifts this.";
    max_degree: usize = whole(1..=4096), "max-degree", ["2"],
        "Most regulators in one term of a fitted rule's Zhegalkin polynomial.";
    ignore_signs: bool = switch, "ignore-signs", ["true", "false"],
        "Whether fitted rules may go against declared signs.";
    start: Start = parsed, "start", ["free", "shared", "inhibitors"],
        "Which conditions share their initial state in calibration.";
    weights: Weights = parsed, "weights", ["levels", "equal"],
        "Whether mismatches at the last and first time points outrank the others.";
    stimuli: Stimuli = parsed, "stimuli", ["rule", "clamp"],
        "Whether a stimulus that is not given follows its rule in calibration, or is held at 0. An input is 0 either way.";
    binarise: Binarise = parsed, "binarise", ["0.5", "half-max", "kmeans"],
        "Where a measurement starts to count as on: a threshold, or a rule for each column.";
    cell_line: String = parsed, "cell-line", ["all"],
        "The cell line whose rows are fitted, or `all`.";
}

/// What a stimulated node does in the conditions that do not give the stimulus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stimuli {
    /// An input is 0, and any other node follows its rule, as in CellNOptR.
    #[default]
    Rule,
    /// It is held at 0, as in the problem of Deman and others.
    Clamp,
}

impl Display for Stimuli {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Stimuli::Rule => "rule",
            Stimuli::Clamp => "clamp",
        })
    }
}

impl FromStr for Stimuli {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "rule" => Ok(Stimuli::Rule),
            "clamp" => Ok(Stimuli::Clamp),
            _ => Err("expected `rule` or `clamp`"),
        }
    }
}

fn parsed<T: FromStr<Err: Display>>(value: &str, _: &Network) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

fn whole<T: FromStr + PartialOrd + Display>(
    range: RangeInclusive<T>,
) -> impl Fn(&str, &Network) -> Result<T, String> {
    move |value, _| {
        let number = value.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            format!(
                "expected a whole number from {} to {}",
                range.start(),
                range.end()
            )
        })
    }
}

fn switch(value: &str, _: &Network) -> Result<bool, String> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" => Ok(true),
        "0" | "false" => Ok(false),
        _ => Err("expected `true` or `false`".to_owned()),
    }
}

fn scheme(value: &str, network: &Network) -> Result<Scheme, String> {
    let scheme: Scheme = parsed(value, network)?;
    scheme
        .schedule(network, 0)
        .map_err(|error| error.to_string())?;
    Ok(scheme)
}
