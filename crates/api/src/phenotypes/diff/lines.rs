//! The `#@` lines that changed, among those that say how a model is run and what is read off it.
//!
//! They are compared by what they say, so neither their order nor that of their items counts.

use std::collections::BTreeSet;

use bnet_engine::network::{NodeValues, Rate};
use bnet_model::project::{InitialValues, Project, ScoreLine};
use bnet_model::syntax::Directive;
use indexmap::IndexMap;
use serde::Serialize;

use super::rules::Change;

#[derive(Clone, Debug, Serialize)]
pub(super) struct LineChange {
    /// The keyword with the name that follows it, such as `pin` or `rate A`.
    pub line: String,
    pub change: Change,
    /// Items such as `A=1` and `up=2`, which only the new version has, and only the old one.
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

/// What one line lists. Several `pin`, `outputs` or `set` lines count as one.
type Items = BTreeSet<String>;

/// The changed and added lines, and then the removed ones.
pub(super) fn changed_lines(old: &Project, new: &Project) -> Vec<LineChange> {
    let (before, after) = (lines_of(old), lines_of(new));
    let mut changes = Vec::new();
    for (line, items) in &after {
        match before.get(line) {
            Some(old_items) if old_items == items => {}
            Some(old_items) => changes.push(LineChange {
                line: line.clone(),
                change: Change::Changed,
                gained: items.difference(old_items).cloned().collect(),
                lost: old_items.difference(items).cloned().collect(),
            }),
            None => changes.push(LineChange {
                line: line.clone(),
                change: Change::Added,
                gained: items.iter().cloned().collect(),
                lost: Vec::new(),
            }),
        }
    }
    for (line, items) in before {
        if !after.contains_key(&line) {
            changes.push(LineChange {
                line,
                change: Change::Removed,
                gained: Vec::new(),
                lost: items.into_iter().collect(),
            });
        }
    }
    changes
}

fn lines_of(project: &Project) -> IndexMap<String, Items> {
    let mut lines = IndexMap::new();
    let outputs = project.join_levels(&project.written_outputs);
    let output_names = outputs.into_iter().map(|whole| whole.name).collect();
    lines.insert("outputs".to_owned(), output_names);
    lines.insert("pin".to_owned(), value_items(project, &project.pins));
    lines.insert("set".to_owned(), setting_items(project));
    for (&node, rate) in &project.rates {
        let line = format!("rate {}", project.network.name(node));
        lines.insert(line, rate_items(rate));
    }
    // Without items these say nothing. The lines below still define a name.
    lines.retain(|_, items| !items.is_empty());

    for start in &project.starts {
        let line = match &start.name {
            Some(name) => format!("initial {name}"),
            None => "initial".to_owned(),
        };
        lines.insert(line, start_items(project, &start.values));
    }
    for condition in &project.conditions {
        let line = format!("condition {}", condition.name);
        lines.insert(line, value_items(project, &condition.pins));
    }
    for score in &project.scores {
        lines.insert(format!("score {}", score.name), score_items(project, score));
    }
    lines
}

fn value_items(project: &Project, values: &NodeValues) -> Items {
    let list = project.describe_values(values);
    list.split_terminator(", ").map(str::to_owned).collect()
}

/// Of two values for one setting, the last holds.
fn setting_items(project: &Project) -> Items {
    let mut settings = IndexMap::new();
    for (line, directive) in project.directives() {
        if let Directive::Set(pairs) = directive {
            let text = project.source.line(line);
            for pair in pairs {
                settings.insert(pair.key.of(text), pair.value.of(text));
            }
        }
    }
    let pairs = settings.iter();
    pairs.map(|(key, value)| format!("{key}={value}")).collect()
}

fn rate_items(rate: &Rate) -> Items {
    let mut items = Items::new();
    if rate.up != Rate::default().up {
        items.insert(format!("up={}", rate.up));
    }
    if rate.down != Rate::default().down {
        items.insert(format!("down={}", rate.down));
    }
    items
}

fn start_items(project: &Project, values: &InitialValues) -> Items {
    let mut items = Items::new();
    let mut certain = NodeValues::new();
    for (&node, &probability) in &values.named {
        if probability == 0.0 || probability == 1.0 {
            certain.insert(node, probability == 1.0);
        } else {
            items.insert(format!("{}={probability}", project.network.name(node)));
        }
    }
    items.extend(value_items(project, &certain));
    if values.others != InitialValues::default().others {
        items.insert(format!("others={}", values.others));
    }
    items
}

fn score_items(project: &Project, score: &ScoreLine) -> Items {
    let mut items = Items::new();
    for (&node, weight) in &score.weights {
        items.insert(format!("{weight}*{}", project.network.name(node)));
    }
    if score.constant != 0.0 {
        items.insert(score.constant.to_string());
    }
    items
}
