//! The verdict of each `fixed` and `expect` line.

use bnet_engine::budget::Budget;
use bnet_engine::checks::Verdict as Evidence;
use bnet_engine::completeness::Completeness;
use bnet_model::analysis_codes::INPUTS_LEFT_TO_CHANCE;
use bnet_model::text::{Diagnostic, listed};
use serde::{Serialize, Serializer};

use super::effort::{Effort, Outcome, judge_quickest_first};
use super::explain::explain;
use super::open_start::{doubt, inputs_left_to_chance, sentence_on_chance, sentence_on_gaps};
use super::probability::EstimatedProbability;
use super::uncalibrated::UncalibratedNodes;
use crate::{Answer, Caveat, Error, Model};

/// The most inputs that the hint after a check names.
const INPUTS_IN_LABEL: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct ChecksQuestion {
    /// Judge only the checks of this effort. `None` judges all.
    pub only: Option<Effort>,
}

#[derive(Clone, Debug, Serialize)]
pub struct JudgedChecks {
    /// In the order of their lines.
    pub checks: Vec<JudgedCheck>,
}

#[derive(Clone, Debug, Serialize)]
pub struct JudgedCheck {
    /// It counts from 0 here, and from 1 in JSON.
    #[serde(serialize_with = "counted_from_one")]
    pub line: usize,
    pub verdict: Verdict,
    /// For a check on a probability, unless it stopped before any runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimate: Option<EstimatedProbability>,
    /// For a check from a start, the inputs that can affect it and may start either way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs_left_to_chance: Vec<String>,
    /// Why the check fails or is unknown, or why it holds too easily. It ends with the caveats.
    #[serde(skip)]
    pub diagnostic: Option<Diagnostic>,
    /// What this verdict rests on.
    #[serde(skip)]
    pub caveats: Vec<Caveat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Holds,
    Fails,
    /// The search stopped before the check was proven true or false, or a probability is too close
    /// to its bound.
    Unknown,
}

impl JudgedCheck {
    /// Such as `✓ holds (MEK uncalibrated)`.
    pub fn label(&self) -> String {
        let verdict = match self.verdict {
            Verdict::Holds => "✓ holds",
            Verdict::Fails => "✗ fails",
            Verdict::Unknown => "? unknown",
        };
        let mut label = verdict.to_owned();
        if let Some(estimate) = self.estimate {
            label += &format!(": P ≈ {}", estimate.figure());
        }
        label += &Caveat::in_brackets(&self.caveats);
        if !self.inputs_left_to_chance.is_empty() {
            let inputs = listed(&self.inputs_left_to_chance, INPUTS_IN_LABEL);
            label += &format!(" ({inputs} left to chance)");
        }
        label
    }
}

fn counted_from_one<S: Serializer>(line: &usize, serializer: S) -> Result<S::Ok, S::Error> {
    (line + 1).serialize(serializer)
}

impl Model {
    /// Only an error in a rule prevents this, so the verdicts stay while the user types another
    /// line. The model's `pin` lines do not apply: a check has its own pins, after `when`.
    pub fn judge_checks(
        &self,
        question: &ChecksQuestion,
        budget: &Budget,
    ) -> Result<Answer<JudgedChecks>, Error> {
        let project = self.project();
        if !project.rules_are_sound {
            return Err(Error::invalid(project.findings()));
        }
        let uncalibrated = UncalibratedNodes::of(project);
        let mut checks = Vec::new();
        let mut completeness = Completeness::Complete;
        for outcome in judge_quickest_first(self.network(), &project.checks, question.only, budget)
        {
            if let Err(stopped) = outcome.evidence {
                completeness = completeness.and(stopped.completeness());
            }
            let caveats = self.uncalibrated_caveats(uncalibrated.affecting(&outcome.line.check));
            checks.push(self.judged_check(outcome, caveats, budget));
        }
        let value = JudgedChecks { checks };
        Ok(Answer::so_far(value, completeness, Vec::new()))
    }

    fn judged_check(&self, outcome: Outcome, caveats: Vec<Caveat>, budget: &Budget) -> JudgedCheck {
        let line = outcome.line;
        let estimate = EstimatedProbability::of(outcome.counts);
        let project = self.project();
        let verdict = match outcome.evidence {
            Ok(Evidence::Holds) => Verdict::Holds,
            Ok(_) => Verdict::Fails,
            Err(_) => Verdict::Unknown,
        };
        let inputs = self.names_of(inputs_left_to_chance(project, &line.check));
        let mut diagnostic = explain(project, outcome, budget);
        if let (Some(found), Some(estimate)) = (&mut diagnostic, estimate) {
            found.message += &format!(" {}", estimate.sentence());
        }
        match &mut diagnostic {
            Some(found) if !inputs.is_empty() => {
                found.message += &format!(" {}", sentence_on_chance(&inputs));
            }
            Some(_) => {}
            None => diagnostic = doubt(project, line, &inputs, estimate),
        }
        if verdict != Verdict::Unknown
            && let Some(gaps) = sentence_on_gaps(project, &line.check, verdict == Verdict::Holds)
        {
            match &mut diagnostic {
                Some(found) => found.message += &format!(" {gaps}"),
                None => {
                    diagnostic = Some(INPUTS_LEFT_TO_CHANCE.at(project.code_span(line.line), gaps))
                }
            }
        }
        if let Some(diagnostic) = &mut diagnostic {
            for caveat in &caveats {
                diagnostic.message += &format!(" {}", caveat.sentence());
            }
        }
        JudgedCheck {
            line: line.line,
            verdict,
            estimate,
            inputs_left_to_chance: inputs,
            diagnostic,
            caveats,
        }
    }
}
