//! One driver set: what is proven of it, and how it works round by round.

use bnet_engine::completeness::Completeness;
use bnet_engine::influence::{self, Forced, Guarantee, Pin};
use bnet_engine::network::{Network, NodeValues};
use bnet_model::text::{listed, plural};
use serde::{Serialize, Serializer};

use super::set_comparison::SetComparison;
use crate::model::Model;
use crate::page::{Page, Table};
use crate::values::Values;

/// The most regulators that a round names as its reason.
const MOST_REASONS: usize = 8;

#[derive(Clone, Debug)]
pub struct DriverSet {
    /// The rounds are worked out only for the sets that are explained, which takes the rules.
    model: Model,
    pub found: influence::DriverSet,
}

impl DriverSet {
    pub(super) fn new(model: &Model, found: influence::DriverSet) -> Self {
        Self {
            model: model.clone(),
            found,
        }
    }

    /// As `--guarantee` takes it.
    pub(crate) fn guarantee_name(&self) -> &'static str {
        match self.found.guarantee {
            Guarantee::Forcing => "any",
            Guarantee::Synchronous => "sync",
            Guarantee::Asynchronous => "asynchronous",
        }
    }

    /// Every value that the network is sure to end with.
    pub fn state(&self) -> Values {
        self.named(&self.found.state)
    }

    /// The pins to add, or `none needed`.
    pub fn pins_text(&self, at_most: usize) -> String {
        if self.found.pins.is_empty() {
            return "none needed".to_owned();
        }
        self.named(&self.found.pins).text(at_most)
    }

    /// The number of pins, and what is proven of it.
    pub fn size_text(&self) -> String {
        format!("{} ({})", self.found.pins.len(), self.claim())
    }

    /// The same without the update, for a page that states the guarantee in a line of its own.
    pub(super) fn bare_size_text(&self) -> String {
        format!("{} ({})", self.found.pins.len(), self.claim_on_size())
    }

    /// `Driver set: A=1, B=0, in place of B=1 (minimum)`, with the remark last in the brackets.
    pub(super) fn headline(&self, remark: Option<&str>, at_most: usize) -> String {
        let (pins, context) = (self.pins_text(at_most), self.context(at_most));
        match remark {
            Some(remark) => format!("Driver set: {pins}{context} ({}; {remark})", self.claim()),
            None => format!("Driver set: {pins}{context} ({})", self.claim()),
        }
    }

    /// Its entry in a list of alternatives, which starts with the pins that tell it from the
    /// others: `A=1, C=0 and 12 more when In=0 (14 pins, minimum)`.
    pub(super) fn entry(&self, comparison: &SetComparison, at_most: usize) -> String {
        let size = self.found.pins.len();
        let mut pins = listed(comparison.rarest_first(self), at_most);
        if size == 0 {
            pins = "No further pin".to_owned();
        }
        let (context, size) = (self.context(at_most), plural(size, "pin"));
        format!("{pins}{context} ({size}, {})", self.claim())
    }

    /// What else changes when the set is pinned: the `when` pins of its `fixed` line that the model
    /// lacks, and the model's pins that give way.
    fn context(&self, at_most: usize) -> String {
        let written = &self.model.project().pins;
        let mut when = self.found.kept.0.clone();
        when.retain(|node, value| written.get(node) != Some(value));
        let mut context = String::new();
        if !when.is_empty() {
            context += &format!(" when {}", self.named(&when).text(at_most));
        }
        if !self.found.set_aside.is_empty() {
            let set_aside = self.named(&self.found.set_aside).text(at_most);
            context += &format!(", in place of {set_aside}");
        }
        context
    }

    /// Adds sentences on how the set works, then the greedy search's picks, then the rounds.
    pub(super) fn add_explanation(&self, page: &mut Page) {
        let rounds = self.found.rounds(self.network());
        for remark in self.remarks(&rounds) {
            page.line(remark);
        }
        if !self.found.picks.is_empty() {
            page.table(self.pick_table());
        }
        if !rounds.is_empty() {
            page.table(self.round_table(&rounds));
        }
    }

    /// What the pins achieve, and under which update.
    pub(super) fn guarantee_sentence(&self) -> &'static str {
        match self.found.guarantee {
            Guarantee::Forcing => {
                "Guarantee: the pins force the target, whatever the update scheme."
            }
            Guarantee::Synchronous => "Guarantee: every synchronous run ends in the target.",
            Guarantee::Asynchronous => "Guarantee: every asynchronous attractor has the target.",
        }
    }

    /// The one update under which the set is known to work, unless it works under all.
    fn only_update(&self) -> Option<&'static str> {
        match self.found.guarantee {
            Guarantee::Forcing => None,
            Guarantee::Synchronous => Some("synchronous"),
            Guarantee::Asynchronous => Some("asynchronous"),
        }
    }

    fn claim(&self) -> String {
        match self.only_update() {
            Some(update) => format!("{update} update: {}", self.claim_on_size()),
            None => self.claim_on_size(),
        }
    }

    fn claim_on_size(&self) -> String {
        if self.found.minimum {
            return "minimum".to_owned();
        }
        let best_found = match self.found.completeness {
            Completeness::Complete => return "not proven minimum".to_owned(),
            Completeness::Time => "best found in time",
            _ => "best found before the proof grew too large",
        };
        match self.found.lower_bound {
            0 => best_found.to_owned(),
            bound => format!("{best_found}; the minimum is at least {bound}"),
        }
    }

    fn remarks(&self, rounds: &[Vec<Forced>]) -> Vec<String> {
        let set = &self.found;
        let mut remarks = vec![self.guarantee_sentence().to_owned()];
        if !set.kept.is_empty() {
            remarks.push(format!("Already pinned: {}", self.named(&set.kept)));
        }
        if !set.set_aside.is_empty() {
            let pins = self.named(&set.set_aside);
            remarks.push(format!("Set aside, as they oppose the target: {pins}"));
        }
        let pinned = set.pins.len() + set.kept.len();
        let forced: usize = rounds.iter().map(Vec::len).sum();
        remarks.extend(self.forcing_sentence(pinned, forced, rounds.len()));
        if pinned + forced < set.state.len()
            && let Some(update) = self.only_update()
        {
            remarks.push(format!(
                "Under the {update} update, all runs also agree in the end on {}.",
                plural(set.state.len() - pinned - forced, "unforced node")
            ));
        }
        if !set.pins.is_empty() {
            let after_release = if set.stays {
                "The target stays once the pins are released."
            } else if set.target.len() == self.network().len() {
                "The state is fixed only under the pins."
            } else {
                "The target may be lost once the pins are released."
            };
            remarks.push(after_release.to_owned());
        }
        remarks
    }

    /// How far the values spread, if there is anything to say.
    fn forcing_sentence(&self, pinned: usize, forced: usize, rounds: usize) -> Option<String> {
        let free = self.network().len() - pinned;
        let rounds = plural(rounds, "round");
        let sentence = match (pinned, forced) {
            (0, 0) => return None,
            (0, _) => format!(
                "The rules alone force {}, in {rounds}.",
                plural(forced, "node")
            ),
            _ if free == 0 => return None,
            (_, 0) => "The pins force no other node.".to_owned(),
            _ if forced == free => format!("The pins force every other node, in {rounds}."),
            _ => format!("The pins force {forced} of the {free} other nodes, in {rounds}."),
        };
        Some(sentence)
    }

    fn pick_table(&self) -> Table {
        let mut table = Table::new(["pick", "pin", "entropy", "with random pins", ""]);
        for (index, pick) in self.found.picks.iter().enumerate() {
            let (node, _) = pick.pin;
            let is_kept = self.found.pins.contains_key(&node);
            table.row([
                (index + 1).to_string(),
                self.pin_text(pick.pin),
                format!("{:.4}", pick.entropy),
                format!("{:.4}", pick.random_entropy),
                if is_kept { "" } else { "not needed" }.to_owned(),
            ]);
        }
        table
    }

    fn round_table(&self, rounds: &[Vec<Forced>]) -> Table {
        let mut table = Table::new(["round", "forces", "because of", "from the pins"]);
        for (index, round) in rounds.iter().enumerate() {
            for forced in round {
                let mut reason = self.named(&forced.because).text(MOST_REASONS);
                if reason.is_empty() {
                    reason = "a constant rule".to_owned();
                }
                let mut sources = self
                    .model
                    .names_of(forced.sources.iter().map(|&(node, _)| node));
                if forced.has_more_sources {
                    sources.push("…".to_owned());
                }
                let pin = self.pin_text((forced.node, forced.value));
                table.row([(index + 1).to_string(), pin, reason, sources.join(", ")]);
            }
        }
        table
    }

    fn network(&self) -> &Network {
        self.model.network()
    }

    fn named(&self, values: &NodeValues) -> Values {
        Values::new(self.network(), values)
    }

    pub(super) fn pin_text(&self, pin: Pin) -> String {
        self.network().describe(&NodeValues::from([pin]))
    }
}

impl Serialize for DriverSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            pins: Values,
            state: Values,
            guarantee: &'static str,
            minimum: bool,
            lower_bound: usize,
            out_of_time: bool,
            stays: bool,
            kept: Values,
            set_aside: Values,
            picks: Vec<Pick<'a>>,
            rounds: Vec<Vec<Step<'a>>>,
        }
        #[derive(Serialize)]
        struct Pick<'a> {
            node: &'a str,
            value: u8,
            entropy: f64,
            random_entropy: f64,
        }
        #[derive(Serialize)]
        struct Step<'a> {
            node: &'a str,
            value: u8,
            because: Values,
        }

        let (set, network) = (&self.found, self.network());
        let mut picks = Vec::new();
        for pick in &set.picks {
            let (node, value) = pick.pin;
            picks.push(Pick {
                node: network.name(node),
                value: value.into(),
                entropy: pick.entropy,
                random_entropy: pick.random_entropy,
            });
        }
        let mut rounds = Vec::new();
        for round in set.rounds(network) {
            let mut steps = Vec::new();
            for forced in round {
                steps.push(Step {
                    node: network.name(forced.node),
                    value: forced.value.into(),
                    because: self.named(&forced.because),
                });
            }
            rounds.push(steps);
        }
        let object = Object {
            pins: self.named(&set.pins),
            state: self.state(),
            guarantee: self.guarantee_name(),
            minimum: set.minimum,
            lower_bound: set.lower_bound,
            out_of_time: set.completeness == Completeness::Time,
            stays: set.stays,
            kept: self.named(&set.kept),
            set_aside: self.named(&set.set_aside),
            picks,
            rounds,
        };
        object.serialize(serializer)
    }
}
