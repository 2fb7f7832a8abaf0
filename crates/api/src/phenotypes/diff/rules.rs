//! The rules that changed as functions, and the nodes that came or went.

use bnet_engine::budget::Budget;
use bnet_engine::diff::{Version, Versions};
use bnet_engine::long_run::Update;
use serde::Serialize;

use crate::error::Error;
use crate::model::Model;
use crate::wiring::signed_name;

#[derive(Clone, Debug, Serialize)]
pub(super) struct RuleChange {
    pub node: String,
    pub change: Change,
    /// Regulators with their signs, such as `+A` and `-B`. One whose sign changed is in both lists.
    pub gained: Vec<String>,
    pub lost: Vec<String>,
    /// The rules as they are written.
    pub before: Option<String>,
    pub after: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Change {
    Changed,
    Added,
    Removed,
}

impl Change {
    pub fn word(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
        }
    }
}

/// The changed rules, then the added nodes, then the removed ones. Pins play no part.
pub(super) fn changed_rules(
    old: &Model,
    new: &Model,
    budget: &Budget,
) -> Result<Vec<RuleChange>, Error> {
    let version = |model: &Model| Version {
        network: model.network().clone(),
        update: Update::Asynchronous,
    };
    let versions = Versions::new(&version(old), &version(new), budget);
    let changed = versions.map_err(|_| Error::out_of_time())?.changed;

    let mut changes = Vec::new();
    for node in changed {
        changes.push(describe(
            new.network().name(node),
            Change::Changed,
            old,
            new,
        ));
    }
    for name in new.network().names().difference(old.network().names()) {
        changes.push(describe(name, Change::Added, old, new));
    }
    for name in old.network().names().difference(new.network().names()) {
        changes.push(describe(name, Change::Removed, old, new));
    }
    Ok(changes)
}

fn describe(name: &str, change: Change, old: &Model, new: &Model) -> RuleChange {
    let (before, after) = (edges_into(old, name), edges_into(new, name));
    RuleChange {
        node: name.to_owned(),
        change,
        gained: after
            .iter()
            .filter(|it| !before.contains(it))
            .cloned()
            .collect(),
        lost: before
            .iter()
            .filter(|it| !after.contains(it))
            .cloned()
            .collect(),
        before: written_rule(old, name),
        after: written_rule(new, name),
    }
}

/// The regulators that have an effect, with their signs. An input has none.
fn edges_into(model: &Model, name: &str) -> Vec<String> {
    let network = model.network();
    let Some(node) = network.find(name).filter(|&node| !network.is_input(node)) else {
        return Vec::new();
    };
    let rule = network.rule(node);
    let mut edges = Vec::new();
    for (&regulator, effect) in rule.regulators.iter().zip(rule.function.effects()) {
        if !effect.is_none() {
            edges.push(signed_name(network.name(regulator), effect.sign()));
        }
    }
    edges
}

fn written_rule(model: &Model, name: &str) -> Option<String> {
    let project = model.project();
    let node = project.network.find(name)?;
    let line = project.source.line(project.node(node).rule_line?);
    Some(project.body(node)?.span().of(line).to_owned())
}
