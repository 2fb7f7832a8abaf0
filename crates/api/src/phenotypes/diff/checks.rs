//! The checks whose verdict a change has turned, and those that came or went.

use bnet_engine::budget::Budget;
use indexmap::IndexMap;
use serde::Serialize;

use crate::checks::{ChecksQuestion, Verdict};
use crate::error::Error;
use crate::model::Model;

#[derive(Clone, Debug, Serialize)]
pub(super) struct CheckChange {
    /// The line as it is written, without its `#@`.
    pub check: String,
    /// In the new version, counting from 1. `None` if that does not have this check.
    pub line: Option<usize>,
    /// `None` if the old version does not have this check.
    pub before: Option<Verdict>,
    /// `None` if the new version does not have this check.
    pub after: Option<Verdict>,
}

/// All checks but those that are known to have the verdict that they had. The removed ones follow
/// those of the new version, and the new ones that hold come last.
pub(super) fn changed_checks(
    old: &Model,
    new: &Model,
    budget: &Budget,
) -> Result<Vec<CheckChange>, Error> {
    let before = verdicts(old, &budget.share(2))?;
    let after = verdicts(new, budget)?;
    let mut changes = Vec::new();
    let mut new_that_hold = Vec::new();
    for (key, check) in &after {
        let change = CheckChange {
            check: check.text.clone(),
            line: Some(check.line),
            before: before.get(key).map(|old| old.verdict),
            after: Some(check.verdict),
        };
        if change.before.is_none() && check.verdict == Verdict::Holds {
            new_that_hold.push(change);
        } else if change.before != change.after || check.verdict == Verdict::Unknown {
            changes.push(change);
        }
    }
    for (key, check) in before {
        if !after.contains_key(&key) {
            changes.push(CheckChange {
                check: check.text,
                line: None,
                before: Some(check.verdict),
                after: None,
            });
        }
    }
    changes.extend(new_that_hold);
    Ok(changes)
}

/// A check of one version.
struct WrittenCheck {
    text: String,
    line: usize,
    verdict: Verdict,
}

/// Each check with its verdict, by its text without blanks.
fn verdicts(model: &Model, budget: &Budget) -> Result<IndexMap<String, WrittenCheck>, Error> {
    let project = model.project();
    let mut verdicts = IndexMap::new();
    if project.checks.is_empty() {
        return Ok(verdicts);
    }
    for judged in model
        .judge_checks(&ChecksQuestion::default(), budget)?
        .value
        .checks
    {
        let code = project.code_span(judged.line).of(&project.source.text);
        let text = code.trim_start_matches("#@").trim_start();
        let check = WrittenCheck {
            text: text.to_owned(),
            line: judged.line + 1,
            verdict: judged.verdict,
        };
        verdicts.insert(text.split_whitespace().collect(), check);
    }
    Ok(verdicts)
}
