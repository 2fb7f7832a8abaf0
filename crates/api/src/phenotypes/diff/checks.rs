//! The checks whose verdict a change has turned.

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
    /// In the new version, counting from 1.
    pub line: usize,
    /// `None` if the old version does not have this check.
    pub before: Option<Verdict>,
    pub after: Verdict,
}

/// The checks of the new version, but for those that are known to have the verdict that they had,
/// and the new ones that hold.
pub(super) fn changed_checks(
    old: &Model,
    new: &Model,
    budget: &Budget,
) -> Result<Vec<CheckChange>, Error> {
    if new.project().checks.is_empty() {
        return Ok(Vec::new());
    }
    let before = verdicts(old, &budget.share(2))?;
    let mut changes = Vec::new();
    for (key, mut check) in verdicts(new, budget)? {
        check.before = before.get(&key).map(|old| old.after);
        if check.after == Verdict::Unknown || check.after != check.before.unwrap_or(Verdict::Holds)
        {
            changes.push(check);
        }
    }
    Ok(changes)
}

/// Each check with its verdict as `after`, by its text without blanks.
fn verdicts(model: &Model, budget: &Budget) -> Result<IndexMap<String, CheckChange>, Error> {
    let project = model.project();
    let mut verdicts = IndexMap::new();
    for judged in model
        .judge_checks(&ChecksQuestion::default(), budget)?
        .value
        .checks
    {
        let code = project.code_span(judged.line).of(&project.source.text);
        let text = code.trim_start_matches("#@").trim_start();
        let check = CheckChange {
            check: text.to_owned(),
            line: judged.line + 1,
            before: None,
            after: judged.verdict,
        };
        verdicts.insert(text.split_whitespace().collect(), check);
    }
    Ok(verdicts)
}
