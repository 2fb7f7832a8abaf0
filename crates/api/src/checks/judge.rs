//! The verdict of each `fixed` and `expect` line.

use bnet_engine::budget::Budget;
use bnet_engine::checks::{Check, Judge, Verdict as Evidence};
use bnet_engine::completeness::Completeness;
use bnet_engine::long_run::Stopped;
use bnet_model::project::CheckLine;
use bnet_model::text::Diagnostic;
use serde::{Serialize, Serializer};

use super::effort::Effort;
use super::explain::explain;
use super::uncalibrated::UncalibratedNodes;
use crate::{Answer, Caveat, Error, Model};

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
    /// Why the check fails or is unknown, ending with the caveats. One that holds has none.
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
    /// The budget ended before the check was proven true or false.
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
        format!("{verdict}{}", Caveat::in_brackets(&self.caveats))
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
        let mut checks = Vec::new();
        for effort in Effort::QUICKEST_FIRST {
            if question.only.is_none_or(|only| only == effort) {
                checks.extend(self.judge_checks_of(effort, budget));
            }
        }
        checks.sort_by_key(|check| check.line);

        let completeness = if checks.iter().any(|check| check.verdict == Verdict::Unknown) {
            budget.cause_of_cut()
        } else {
            Completeness::Complete
        };
        let value = JudgedChecks { checks };
        Ok(Answer::so_far(value, completeness, Vec::new()))
    }

    fn judge_checks_of(&self, effort: Effort, budget: &Budget) -> Vec<JudgedCheck> {
        let mut lines: Vec<&CheckLine> = self.project().checks.iter().collect();
        lines.retain(|line| Effort::of(&line.check) == effort);
        if lines.is_empty() {
            return Vec::new();
        }
        let checks: Vec<&Check> = lines.iter().map(|line| &line.check).collect();
        let all_evidence = Judge::new(self.network()).judge_all(&checks, budget);
        let uncalibrated = UncalibratedNodes::of(self.project());
        let mut judged = Vec::new();
        for (line, evidence) in lines.into_iter().zip(all_evidence) {
            let caveats = self.uncalibrated_caveats(uncalibrated.affecting(&line.check));
            judged.push(self.judged_check(line, evidence, caveats));
        }
        judged
    }

    fn judged_check(
        &self,
        line: &CheckLine,
        evidence: Result<Evidence, Stopped>,
        caveats: Vec<Caveat>,
    ) -> JudgedCheck {
        let verdict = match evidence {
            Ok(Evidence::Holds) => Verdict::Holds,
            Ok(_) => Verdict::Fails,
            Err(_) => Verdict::Unknown,
        };
        let mut diagnostic = explain(self.project(), line, evidence);
        if let Some(diagnostic) = &mut diagnostic {
            for caveat in &caveats {
                diagnostic.message += &format!(" {}", caveat.sentence());
            }
        }
        JudgedCheck {
            line: line.line,
            verdict,
            diagnostic,
            caveats,
        }
    }
}
