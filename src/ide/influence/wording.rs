//! What the editor and the command line both say about results.

use bnet_engine::completeness::Completeness;
use bnet_engine::influence::{
    DriverError, DriverSet, Drivers, Estimate, Forced, ForcedValue, Goal, Obstruction, Pin,
};
use bnet_engine::network::{Network, NodeId, NodeValues, Pins};
use bnet_model::text::{listed, plural};

const SPARKLINE_WIDTH: usize = 24;

pub trait EstimateText {
    fn steps(&self) -> usize;
    fn summary(&self) -> String;
    fn headline(&self) -> String;
    fn entropy_text(&self) -> String;
    fn probability_text(&self, node: NodeId, digits: usize) -> String;
    fn forcing_text(&self, node: NodeId) -> Option<String>;
    fn sparkline(&self, node: NodeId) -> String;
}

impl EstimateText for Estimate {
    fn steps(&self) -> usize {
        self.trajectory.len() - 1
    }

    /// `Entropy 0.412 bits per node at step 10; 5 of 17 nodes forced`.
    fn summary(&self) -> String {
        let (forced, nodes) = (
            self.forced.iter().flatten().count(),
            plural(self.forced.len(), "node"),
        );
        format!(
            "Entropy {} bits per node at step {}; {forced} of {nodes} forced",
            self.entropy_text(),
            self.steps()
        )
    }

    /// `Entropy 0.412, 5 of 17 forced`.
    fn headline(&self) -> String {
        match self.forced.iter().flatten().count() {
            0 => format!("Entropy {}", self.entropy_text()),
            forced => format!(
                "Entropy {}, {forced} of {} forced",
                self.entropy_text(),
                self.forced.len()
            ),
        }
    }

    /// Zero only when every node is forced.
    fn entropy_text(&self) -> String {
        match self.entropy() {
            entropy if entropy < 0.0005 && self.forced.contains(&None) => "<0.001".to_owned(),
            entropy => format!("{entropy:.3}"),
        }
    }

    /// Only a forced node is shown as 0 or 1.
    fn probability_text(&self, node: NodeId, digits: usize) -> String {
        let (probability, unit) = (self.probability(node), 0.1f64.powi(digits as i32));
        match self.forced[node.index()] {
            Some(ForcedValue { value, .. }) if probability == f64::from(value) => {
                u8::from(value).to_string()
            }
            _ if probability < unit => format!("<{unit:.digits$}"),
            _ if probability > 1.0 - unit => format!(">{:.digits$}", 1.0 - unit),
            _ => format!("{probability:.digits$}"),
        }
    }

    /// `pinned to 1`, `forced to 0`, or `forced to 0 in round 14` if that is past the last step.
    fn forcing_text(&self, node: NodeId) -> Option<String> {
        let ForcedValue { value, round } = self.forced[node.index()]?;
        let value = u8::from(value);
        Some(match round {
            0 => format!("pinned to {value}"),
            _ if round <= self.steps() => format!("forced to {value}"),
            _ => format!("forced to {value} in round {round}"),
        })
    }

    /// The probability from step 0 to the last, sampled evenly if there are many.
    fn sparkline(&self, node: NodeId) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let gaps = self.steps().min(SPARKLINE_WIDTH - 1);
        let probability =
            |place: usize| self.probabilities[place * self.steps() / gaps.max(1)][node.index()];
        (0..=gaps)
            .map(|place| BARS[(probability(place) * 7.0).round() as usize])
            .collect()
    }
}

/// `A=1, B=0 and 3 more`.
fn values_text(network: &Network, values: &NodeValues, at_most: usize) -> String {
    listed(
        values
            .iter()
            .map(|(&node, &value)| pin_text(network, (node, value))),
        at_most,
    )
}

pub(super) fn pin_text(network: &Network, pin: Pin) -> String {
    network.describe(&Pins::from([pin]))
}

pub trait DriverSetText {
    fn pins_text(&self, network: &Network, at_most: usize) -> String;
    fn size_text(&self) -> String;
    fn claim(&self) -> String;
    fn headline(&self, network: &Network, scope: &str, at_most: usize) -> String;
    fn remarks(&self, network: &Network, rounds: &[Vec<Forced>]) -> Vec<String>;
}

impl DriverSetText for DriverSet {
    fn pins_text(&self, network: &Network, at_most: usize) -> String {
        if self.pins.is_empty() {
            "none needed".to_owned()
        } else {
            values_text(network, &self.pins, at_most)
        }
    }

    /// The number of pins, and what is proven of it.
    fn size_text(&self) -> String {
        format!("{} ({})", self.pins.len(), self.claim())
    }

    fn claim(&self) -> String {
        let best_found = match self.completeness {
            _ if self.minimum => return "minimum".to_owned(),
            Completeness::Complete => return "not proven minimum".to_owned(),
            Completeness::Time => "best found in time",
            _ => "best found before the proof grew too large",
        };
        match self.lower_bound {
            0 => best_found.to_owned(),
            bound => format!("{best_found}; the minimum is at least {bound}"),
        }
    }

    /// `Driver set: A=1, B=0, in place of B=1 (minimum)`, with `scope` last in the brackets.
    fn headline(&self, network: &Network, scope: &str, at_most: usize) -> String {
        let aside = values_text(network, &self.set_aside, at_most);
        let aside = if aside.is_empty() {
            aside
        } else {
            format!(", in place of {aside}")
        };
        format!(
            "Driver set: {}{aside} ({}{scope})",
            self.pins_text(network, at_most),
            self.claim()
        )
    }

    /// Sentences on how the set works, given its rounds.
    fn remarks(&self, network: &Network, rounds: &[Vec<Forced>]) -> Vec<String> {
        let mut remarks = Vec::new();
        for (pins, what) in [
            (&self.kept, "Already pinned"),
            (&self.set_aside, "Set aside, as they oppose the target"),
        ] {
            remarks
                .extend((!pins.is_empty()).then(|| format!("{what}: {}", network.describe(pins))));
        }
        let forced = self.pins.len() + self.kept.len() + rounds.iter().map(Vec::len).sum::<usize>();
        let (nodes, rounds) = (plural(network.len(), "node"), plural(rounds.len(), "round"));
        remarks.push(format!(
            "With these pins, {forced} of {nodes} are forced after {rounds}."
        ));
        if forced < self.state.len() {
            let more = self.state.len() - forced;
            remarks.push(format!(
                "Under synchronous update, every run also ends with the same values in {more} more."
            ));
        }
        let release = match (self.stays, self.target.len() == network.len()) {
            (true, _) => "The target stays once the pins are released.",
            (false, true) => "The state is fixed only under the pins.",
            (false, false) => "The target may be lost once the pins are released.",
        };
        remarks.extend((!self.pins.is_empty()).then(|| release.to_owned()));
        remarks
    }
}

pub trait DriversText {
    fn doubt(&self) -> Option<&'static str>;
}

impl DriversText for Drivers {
    /// What to add to the claim of the smallest set, if that holds for its own fixed point alone.
    fn doubt(&self) -> Option<&'static str> {
        if !self.completeness.is_complete() {
            Some("fixed points that were not tried may need fewer")
        } else if self.sets.len() > 1 && !self.is_smallest_proven() {
            Some("another fixed point may need fewer")
        } else {
            None
        }
    }
}

pub trait ForcedText {
    const COLUMNS: [&str; 4];
    fn rows(network: &Network, rounds: &[Vec<Forced>]) -> impl Iterator<Item = [String; 4]>;
}

impl ForcedText for Forced {
    const COLUMNS: [&str; 4] = ["round", "forces", "because of", "from the pins"];

    fn rows(network: &Network, rounds: &[Vec<Forced>]) -> impl Iterator<Item = [String; 4]> {
        let numbered = (1usize..)
            .zip(rounds)
            .flat_map(|(number, round)| round.iter().map(move |forced| (number, forced)));
        numbered.map(
            |(
                number,
                Forced {
                    node,
                    value,
                    because,
                    sources,
                    has_more_sources,
                },
            )| {
                let because = if because.is_empty() {
                    "a constant rule".to_owned()
                } else {
                    values_text(network, because, 8)
                };
                let names = sources
                    .iter()
                    .map(|&(node, _)| network.name(node))
                    .chain(has_more_sources.then_some("…"));
                [
                    number.to_string(),
                    pin_text(network, (*node, *value)),
                    because,
                    names.collect::<Vec<_>>().join(", "),
                ]
            },
        )
    }
}

pub trait ObstructionText {
    fn verdict(&self) -> &'static str;
    fn reason(&self, network: &Network) -> String;
}

impl ObstructionText for Obstruction {
    /// What is proven, to be followed by the target. It names the guarantee, since pins may well
    /// lead to the target without having that guarantee.
    fn verdict(&self) -> &'static str {
        match self {
            Self::NotForced(_) | Self::Conflict => "No set forces",
            Self::OffTargetAttractor => "No set ends every synchronous run in",
        }
    }

    fn reason(&self, network: &Network) -> String {
        match self {
            Self::NotForced(values) => format!(
                "no allowed pins can force {}",
                values_text(network, values, 8)
            ),
            Self::Conflict => {
                "the allowed pins would have to hold some node at both 0 and 1".to_owned()
            }
            Self::OffTargetAttractor => {
                "whatever the allowed pins, some synchronous attractor misses the target".to_owned()
            }
        }
    }
}

pub trait DriverErrorText {
    fn explanation(&self, network: &Network, goal: &Goal) -> String;
}

impl DriverErrorText for DriverError {
    /// One or two sentences.
    fn explanation(&self, network: &Network, goal: &Goal) -> String {
        match (self, goal) {
            (Self::Obstructed(why), _) => {
                let (verdict, reason) = (why.verdict(), why.reason(network));
                let proven = match goal {
                    Goal::Values(_) => format!("{verdict} the target: {reason}."),
                    _ => format!("{verdict} any of the fixed points. For the first, {reason}."),
                };
                match why {
                    Obstruction::OffTargetAttractor => proven,
                    _ => proven + " Pins that do not force a target may still lead to it.",
                }
            }
            (Self::TooManyFixedPoints { .. } | Self::RunsTooLong, _) => format!("Driver set unknown: {self}."),
            (Self::NoFixedPoint, Goal::Matching { .. }) => "No driver set: no fixed point has these values.".into(),
            (Self::NoFixedPoint, _) => {
                "The network has no fixed point. Name the values wanted, or use the greedy search.".into()
            }
            (Self::GreedyFailed, _) => "The greedy search needs a fixed point that has these values and that the \
                                        allowed pins force, and it tries only the first. The exact method needs no such point."
                .into(),
            (Self::Interrupted(_), _) => "Driver set unknown: out of time.".into(),
            (Self::MeanField(error), _) => format!("Driver set unknown: {error}."),
        }
    }
}
