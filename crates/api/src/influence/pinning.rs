//! Writing pins into a model: those that the user names, the most influential, or a driver set.

use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::influence::{self, DriverOptions, Goal};
use bnet_engine::network::Pins;
use bnet_model::text::Edit;

use super::driver_set::DriverSet;
use super::drivers::{Drivers, DriversQuestion, PINS_IN_TITLE, SearchMethod};
use super::pin_lines::rewrite;
use super::rank::RankQuestion;
use super::set_comparison::SetComparison;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;

/// The work that may go into further minimum sets, which are not worth a long wait.
const WORK_FOR_ALTERNATIVES: u64 = WORK_PER_SECOND;
const MOST_ALTERNATIVES: usize = 10;
/// The most pins in an entry of the list, which an editor shows on one short line.
const PINS_IN_ENTRY: usize = 5;

/// One way to change the model's `pin` lines.
#[derive(Clone, Debug)]
pub struct PinChange {
    /// Its entry in a list of alternatives.
    pub title: String,
    /// Empty if the model has just these pins already.
    pub edits: Vec<Edit>,
    /// What to tell the user once it is applied.
    pub message: Option<String>,
}

/// The driver sets to choose from.
struct Alternatives {
    /// Smallest first.
    sets: Vec<DriverSet>,
    /// Whether they include every smallest set for the fixed point of the first.
    has_all_smallest: bool,
}

impl Model {
    /// A copy whose `pin` lines also hold these lists, such as `A=1,B=0`, over its own pins.
    pub fn with_pins(&self, pin: &[String]) -> Result<Self, Error> {
        let pins = self.setup_despite_errors(pin)?.pins;
        self.edited(&rewrite(self.project(), &pins))
    }

    /// Pins a node to a value, or unpins it.
    pub fn set_pin(&self, name: &str, value: Option<bool>) -> Result<PinChange, Error> {
        let node = self.node(name, "pin")?;
        let mut pins = self.project().pins.clone();
        match value {
            Some(value) => pins.insert(node, value),
            None => pins.remove(&node),
        };
        Ok(self.change_pins(&pins, None))
    }

    pub fn unpin_all(&self) -> PinChange {
        self.change_pins(&Pins::new(), None)
    }

    /// Adds the pin that lowers the entropy most.
    pub fn pin_most_influential(&self, budget: &Budget) -> Result<PinChange, Error> {
        let question = RankQuestion {
            limit: 1,
            ..RankQuestion::default()
        };
        let ranking = self.rank(&question, budget)?;
        let best = ranking.value.sets.first().ok_or_else(Error::out_of_time)?;
        let mut sentences = vec![format!(
            "{} takes the entropy from {:.3} to {:.3}{}.",
            best.pins,
            ranking.value.baseline.entropy,
            best.figures.entropy,
            Caveat::in_brackets(&ranking.caveats)
        )];
        sentences.extend(Caveat::notes(&ranking.caveats));
        let mut pins = self.project().pins.clone();
        pins.extend(best.pins.by_node());
        Ok(self.change_pins(&pins, Some(sentences.join(" "))))
    }

    /// The driver sets that answer a question, best first, each as a change to the pins.
    pub fn pin_drivers(
        &self,
        question: &DriversQuestion,
        budget: &Budget,
    ) -> Result<Vec<PinChange>, Error> {
        let answer = self.drivers(question, budget)?;
        let mut remarks = Vec::from_iter(answer.doubt_sentence());
        let mut sets = answer.value.sets.clone();
        if question.method == SearchMethod::Exact {
            let alternatives = self.alternatives(question, &answer, budget)?;
            sets = alternatives.sets;
            if !alternatives.has_all_smallest {
                remarks.push("There may be other sets that are as small.".to_owned());
            }
        }
        let comparison = SetComparison::of(&sets);
        let mut changes = Vec::new();
        for set in sets {
            let title = set.entry(&comparison, PINS_IN_ENTRY);
            let headline = set.headline(None, PINS_IN_TITLE);
            let caveats = Caveat::in_brackets(&answer.caveats);
            let mut sentences = vec![format!("{headline}{caveats}.")];
            sentences.extend_from_slice(&remarks);
            let mut pins = set.found.kept;
            pins.extend(set.found.pins);
            changes.push(PinChange {
                title,
                ..self.change_pins(&pins, Some(sentences.join(" ")))
            });
        }
        Ok(changes)
    }

    /// The smallest set, then others as small for the same fixed point, then the sets of the other
    /// fixed points.
    fn alternatives(
        &self,
        question: &DriversQuestion,
        answer: &Answer<Drivers>,
        budget: &Budget,
    ) -> Result<Alternatives, Error> {
        let best = &answer.smallest().found;
        let options = DriverOptions {
            // Asking for one more than is offered shows whether there are more.
            solutions: MOST_ALTERNATIVES + 1,
            guarantee: best.guarantee,
            allowed: Some(self.allowed_nodes(&question.pinnable)?),
            value: question.value,
            ..DriverOptions::default()
        };
        let goal = Goal::Values(best.target.clone());
        let budget = budget.with_work_limit(WORK_FOR_ALTERNATIVES);

        let mut candidates = vec![best.clone()];
        let mut has_all_smallest = false;
        if let Ok(equals) = influence::drivers(self.network(), &best.kept, &goal, &options, &budget)
        {
            has_all_smallest =
                equals.completeness.is_complete() && equals.sets.len() <= MOST_ALTERNATIVES;
            for mut set in equals.sets {
                if set.minimum {
                    set.set_aside = best.set_aside.clone();
                    candidates.push(set);
                }
            }
        }
        candidates.extend(answer.value.sets.iter().map(|set| set.found.clone()));

        let mut sets: Vec<DriverSet> = Vec::new();
        for candidate in candidates {
            let mut known = sets.iter().map(|set| &set.found);
            if !known.any(|set| set.pins == candidate.pins && set.kept == candidate.kept) {
                sets.push(DriverSet::new(self, candidate));
            }
        }
        sets.sort_by_key(|set| set.found.pins.len());
        if let Some(first_left_out) = sets.get(MOST_ALTERNATIVES) {
            has_all_smallest &= first_left_out.found.pins.len() > best.pins.len();
        }
        sets.truncate(MOST_ALTERNATIVES);
        Ok(Alternatives {
            sets,
            has_all_smallest,
        })
    }

    fn change_pins(&self, wanted: &Pins, message: Option<String>) -> PinChange {
        PinChange {
            title: "Change the pins".to_owned(),
            edits: rewrite(self.project(), wanted),
            message,
        }
    }
}
