//! The fates from one start in a line, for a lens or the overview of the report.

use bnet_engine::budget::Budget;
use bnet_model::text::plural;

use super::probabilities::unsettled_text;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::fates::{Fate, Fates, FatesQuestion};
use crate::model::Model;

const FATES_IN_LINE: usize = 3;
/// Longer names would fill the line, and could not be told apart if they were cut.
const LONGEST_NAME: usize = 48;

impl FatesQuestion {
    /// The long run from the `initial` line of this name, or else from the default start.
    pub fn from_start(name: Option<&str>) -> Self {
        let mut question = Self::default();
        question.start.from = name.map(str::to_owned);
        question
    }
}

impl Model {
    /// The long run from a start, with few enough runs to follow every edit.
    pub fn quick_fates(
        &self,
        start: Option<&str>,
        budget: &Budget,
    ) -> Result<Answer<Fates>, Error> {
        let mut question = FatesQuestion::from_start(start);
        question.runs.runs = Some(self.quick_runs());
        self.fates(&question, budget)
    }
}

impl Answer<Fates> {
    /// `Apoptosis 62%, Proliferation 38% (async long run; ±1.5%)`, with the largest standard error.
    pub fn in_brief(&self) -> String {
        let model = &self.value.wild_type;
        let mut remarks = vec![match self.value.time {
            Some(time) => format!("async, time {time}"),
            None => "async long run".to_owned(),
        }];
        let errors = model.fates.iter().map(|fate| fate.chance.error);
        let error = errors.fold(0.0, f64::max);
        if error > 0.0 {
            remarks.push(format!("±{:.1}%", 100.0 * error));
        } else {
            remarks.push(plural(model.runs, "run"));
        }
        remarks.extend(unsettled_text(model.unsettled));
        remarks.extend(self.caveats.iter().filter_map(Caveat::brief));
        format!("{} ({})", likeliest(&model.fates), remarks.join("; "))
    }
}

fn likeliest(fates: &[Fate]) -> String {
    let shown = &fates[..fates.len().min(FATES_IN_LINE)];
    if shown.iter().any(|fate| fate.name.len() > LONGEST_NAME) {
        let count = plural(fates.len(), "fate");
        return format!("{count}, the likeliest {}", whole_percentage(&shown[0]));
    }
    let mut parts = Vec::new();
    for fate in shown {
        parts.push(format!("{} {}", fate.name, whole_percentage(fate)));
    }
    if shown.len() < fates.len() {
        parts.push(plural(fates.len() - shown.len(), "other fate"));
    }
    parts.join(", ")
}

/// Only a fate of every run reads `100%`, and none that occurred reads `0%`.
fn whole_percentage(fate: &Fate) -> String {
    let probability = fate.chance.probability;
    if probability < 0.01 {
        return "<1%".to_owned();
    }
    if probability > 0.99 && probability < 1.0 {
        return ">99%".to_owned();
    }
    format!("{:.0}%", 100.0 * probability)
}
