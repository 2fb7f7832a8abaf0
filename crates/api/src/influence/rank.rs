//! Pins, pairs or triples in the order of their effect on the entropy or on some readouts.

use bnet_engine::budget::Budget;
use bnet_engine::influence::{self, FinalEstimate, MeanField, RankOptions};
use bnet_engine::network::Target;
use bnet_model::text::{listed, plural};
use indexmap::IndexMap;
use serde::Serialize;

use super::pinnable::Pinnable;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::defaults;
use crate::error::Error;
use crate::mean_field::MeanFieldOptions;
use crate::model::Model;
use crate::page::{Page, Table};
use crate::pictures::plot;
use crate::values::Values;

#[derive(Clone, Debug)]
pub struct RankQuestion {
    /// Lists such as `A=1,B=0`, held besides and over the model's own pins.
    pub pin: Vec<String>,
    /// Every set of up to this many pins is tried.
    pub size: usize,
    /// Pin only to this value. `None` tries both.
    pub value: Option<bool>,
    /// Lists such as `A=1,B=0`: the values wanted. With none, sets are ranked by entropy.
    pub readout: Vec<String>,
    pub pinnable: Pinnable,
    /// How many of the best sets to keep.
    pub limit: usize,
    pub mean_field: MeanFieldOptions,
}

impl Default for RankQuestion {
    fn default() -> Self {
        Self {
            pin: Vec::new(),
            size: defaults::RANKED_SET_SIZE,
            value: None,
            readout: Vec::new(),
            pinnable: Pinnable::default(),
            limit: defaults::TABLE_LIMIT,
            mean_field: MeanFieldOptions::default(),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Ranking {
    /// With none of the ranked pins.
    pub baseline: Figures,
    /// Best first.
    pub sets: Vec<RankedSet>,
    pub tried: usize,
    #[serde(skip)]
    readouts: Values,
    #[serde(skip)]
    settings: MeanField,
}

#[derive(Clone, Debug, Serialize)]
pub struct RankedSet {
    pub pins: Values,
    pub effect: f64,
    #[serde(flatten)]
    pub figures: Figures,
}

/// The estimate at the last step.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub entropy: f64,
    /// Each readout's probability of being on.
    pub readouts: IndexMap<String, f64>,
}

impl Model {
    pub fn rank(&self, question: &RankQuestion, budget: &Budget) -> Result<Answer<Ranking>, Error> {
        let mut setup = self.setup(&question.pin)?;
        let network = self.network();
        let settings = self.mean_field(&question.mean_field)?;
        let start = self.start(&question.mean_field.start, &setup.pins)?;
        setup.caveats.extend(start.caveats);
        let readouts = Target(self.values(&question.readout, "--readout")?);
        let allowed = self.allowed_nodes(&question.pinnable)?;

        let mut candidates = RankOptions::best_pin(network, &setup.pins).candidates;
        candidates.retain(|(node, value)| {
            // Pinning a readout would top every ranking, so that must be asked for by name.
            let is_spared = question.pinnable.among.is_empty() && readouts.contains_key(node);
            allowed[node.index()] && !is_spared && question.value != Some(!value)
        });
        if candidates.is_empty() {
            return Err(Error::no_answer(
                "There is nothing to rank: each node is pinned already or left out.",
            ));
        }
        let options = RankOptions {
            candidates,
            size: question.size,
            readouts,
            limit: question.limit,
        };
        let found = influence::rank(network, &setup.pins, &settings, &options, budget)?;

        let readouts = Values::new(network, &options.readouts);
        let mut sets = Vec::new();
        for set in &found.sets {
            sets.push(RankedSet {
                pins: Values::new(network, &set.pins),
                effect: set.effect,
                figures: Figures::new(&set.estimate, &readouts),
            });
        }
        if !found.completeness.is_complete() {
            setup.caveats.push(Caveat::Note(format!(
                "Time ran out, so these are the best of the first {} sets.",
                found.tried
            )));
        }
        let ranking = Ranking {
            baseline: Figures::new(&found.baseline, &readouts),
            sets,
            tried: found.tried,
            readouts,
            settings,
        };
        Ok(Answer::so_far(ranking, found.completeness, setup.caveats))
    }
}

impl Figures {
    fn new(estimate: &FinalEstimate, readouts: &Values) -> Self {
        let names = readouts.iter().map(|(name, _)| name.to_owned());
        Self {
            entropy: estimate.entropy,
            readouts: names.zip(estimate.readouts.iter().copied()).collect(),
        }
    }

    fn row(&self, pins: String, effect: String) -> Vec<String> {
        let mut row = vec![pins, effect, format!("{:.4}", self.entropy)];
        for probability in self.readouts.values() {
            row.push(format!("{probability:.4}"));
        }
        row
    }
}

impl Ranking {
    /// What an effect is.
    fn measure(&self) -> String {
        if self.readouts.is_empty() {
            return "the drop in entropy".to_owned();
        }
        format!("the mean rise in the probability of {}", self.readouts)
    }
}

impl Answer<Ranking> {
    pub fn page(&self) -> Page {
        let ranking = &self.value;
        let mut table = Table::new(["pins", "effect", "entropy"]);
        for (name, _) in ranking.readouts.iter() {
            table.header.push(format!("P({name}=1)"));
        }
        table.row(ranking.baseline.row("(none)".to_owned(), String::new()));
        for set in &ranking.sets {
            // Adding zero turns a rounded -0 into 0.
            let effect = (set.effect * 1e4).round() / 1e4 + 0.0;
            table.row(
                set.figures
                    .row(set.pins.to_string(), format!("{effect:+.4}")),
            );
        }
        let mut page = Page::new();
        let tried = plural(ranking.tried, "set");
        page.paragraph(format!(
            "{tried} tried. The effect is {}.",
            ranking.measure()
        ));
        page.table(table);
        page
    }

    /// The entropy that each set leaves, under a title that names the best three.
    pub fn entropy_page(&self) -> Page {
        let mut table = Table::new(["pin", "entropy left"]);
        let mut best = Vec::new();
        for set in &self.value.sets {
            let entropy = format!("{:.3}", set.figures.entropy);
            if best.len() < 3 {
                best.push(format!("{} ({entropy})", set.pins));
            }
            table.row([set.pins.to_string(), entropy]);
        }
        let mut page = Page::titled(format!(
            "Entropy {:.3}; the pins that leave least: {}{}",
            self.value.baseline.entropy,
            listed(best, 3),
            Caveat::in_brackets(&self.caveats)
        ));
        page.lines(Caveat::notes(&self.caveats));
        page.table(table);
        page
    }

    /// A bar for each set, as SVG.
    pub fn picture(&self) -> String {
        let mut bars = Vec::new();
        for set in &self.value.sets {
            bars.push((set.pins.to_string(), set.effect));
        }
        let subject = if self.is_complete() {
            "Most influential pins"
        } else {
            "Best pins found in time"
        };
        let MeanField { scheme, steps, .. } = &self.value.settings;
        let title = format!("{subject} ({scheme} update, step {steps})");
        plot::ranking(&title, &self.value.measure(), &bars)
    }
}
