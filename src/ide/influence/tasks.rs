//! The actions that pin, unpin and explain.

use crate::ide::influence::wording::*;
use std::sync::Arc;

use super::insights::any_caveat;
use super::pins::rewrite;
use crate::ide::task::{Choice, Cursor, InfluenceTask, Offer, Outcome, Task};
use bnet_engine::budget::{Budget, WORK_PER_SECOND};
use bnet_engine::influence::{
    DriverOptions, DriverSet, Drivers, Forced, Goal, Method, RankOptions, Ranking, drivers, rank,
};
use bnet_engine::network::Pins;
use bnet_model::project::Project;
use bnet_model::syntax::Directive;

/// The work that may go into further minimum sets, which are not worth a long wait.
const WORK_FOR_ALTERNATIVES: u64 = WORK_PER_SECOND;
const MOST_ALTERNATIVES: usize = 10;
const PINS_ON_PAGE: usize = 20;

pub fn offers(
    &Cursor {
        project,
        line,
        node,
        ..
    }: &Cursor,
) -> Vec<Offer> {
    let mut offers = Vec::new();
    let mut offer = |title, task| {
        offers.push(Offer {
            title,
            task: Task::Influence(task),
            is_fix: false,
        })
    };
    if let Some(name) = project
        .checks
        .iter()
        .find(|check| check.line == line)
        .and_then(|check| check.name.clone())
    {
        offer(
            format!("Pin driver set for {name}"),
            InfluenceTask::PinDrivers(Some(name.clone())),
        );
        offer(
            format!("Explain driver set for {name}"),
            InfluenceTask::ExplainDrivers(name),
        );
    }
    if let Some(node) = node {
        let (name, pinned) = (project.network.name(node), project.pins.get(&node));
        for value in [false, true]
            .into_iter()
            .filter(|value| pinned != Some(value))
        {
            offer(
                format!("Pin {name} to {}", u8::from(value)),
                InfluenceTask::Pin(name.into(), value),
            );
        }
        if pinned.is_some() {
            offer(format!("Unpin {name}"), InfluenceTask::Unpin(name.into()));
        }
    }
    let is_on_pins = project
        .lines
        .get(line)
        .is_some_and(|line| matches!(line.directive(), Some(Directive::Pin(_))));
    if is_on_pins || line == project.first_line() {
        if project.pins.len() < project.network.len() {
            offer(
                "Pin the most influential node".into(),
                InfluenceTask::PinMostInfluential,
            );
            offer(
                "Pin driver set by greedy search".into(),
                InfluenceTask::PinDrivers(None),
            );
            offer(
                "Show the most influential pins".into(),
                InfluenceTask::ShowInfluence,
            );
        }
        if !project.pins.is_empty() {
            offer("Unpin all".into(), InfluenceTask::UnpinAll);
        }
    }
    offers
}

impl InfluenceTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        self.attempt(project, budget)
            .unwrap_or_else(Outcome::Refusal)
    }

    fn attempt(&self, project: &Project, budget: &Budget) -> Result<Outcome, String> {
        let (network, mut pins) = (&project.network, project.pins.clone());
        let find = |name: &str| {
            network
                .find(name)
                .ok_or_else(|| format!("{name} is no longer a node."))
        };
        let mut message = None;
        match self {
            Self::Pin(name, value) => _ = pins.insert(find(name)?, *value),
            Self::Unpin(name) => _ = pins.remove(&find(name)?),
            Self::UnpinAll => pins.clear(),
            Self::PinMostInfluential => {
                let Ranking {
                    baseline,
                    sets,
                    completeness,
                    ..
                } = ranking(project, 1, budget)?;
                let best = sets.first().ok_or("Every node is pinned already.")?;
                let (pin, before, after) = (
                    network.describe(&best.pins),
                    baseline.entropy,
                    best.estimate.entropy,
                );
                let doubt = if completeness.is_complete() {
                    ""
                } else {
                    " Time ran out before every pin was tried."
                };
                message = Some(format!(
                    "{pin} takes the entropy from {before:.3} to {after:.3}{}.{doubt}",
                    any_caveat(project)
                ));
                pins.extend(&best.pins);
            }
            Self::PinDrivers(name) => {
                let found = driver_sets(project, name.as_deref(), budget)?;
                let mut caveats = size_caveat(&found);
                let mut sets = found.sets.clone();
                if name.is_some() {
                    let is_whole;
                    (sets, is_whole) = with_alternatives(project, found, budget);
                    if !is_whole {
                        caveats += " There may be other sets that are as small.";
                    }
                }
                let choices = sets.iter().map(|set| pin_set(project, set, &caveats));
                return Ok(choose(choices.collect()));
            }
            Self::ExplainDrivers(name) => {
                let found = driver_sets(project, Some(name), budget)?;
                return Ok(explanation(project, name, &found));
            }
            Self::ShowInfluence => {
                return Ok(influence_page(
                    project,
                    &ranking(project, PINS_ON_PAGE, budget)?,
                ));
            }
        }
        Ok(choose(vec![Choice {
            title: "Change the pins".into(),
            edits: rewrite(project, &pins),
            message,
        }]))
    }
}

/// Leaves out the choices that change nothing; if the best is one, there is nothing to do.
fn choose(mut choices: Vec<Choice>) -> Outcome {
    if choices[0].edits.is_empty() {
        return Outcome::Message("The pins in force do this already.".into());
    }
    choices.retain(|choice| !choice.edits.is_empty());
    Outcome::Edits(choices)
}

/// A sentence, after a space, if another fixed point may have a smaller set.
fn size_caveat(found: &Drivers) -> String {
    match found.doubt() {
        Some(doubt) => format!(" The size is for one fixed point, and {doubt} pins."),
        None => String::new(),
    }
}

fn pin_set(project: &Project, set: &DriverSet, caveats: &str) -> Choice {
    let title = set.headline(&project.network, "", PINS_ON_PAGE);
    let pins: Pins = set
        .kept
        .clone()
        .into_iter()
        .chain(set.pins.clone())
        .collect();
    Choice {
        edits: rewrite(project, &pins),
        message: Some(format!("{title}{}.{caveats}", any_caveat(project))),
        title,
    }
}

/// The smallest set, then others as small for the same fixed point, then those of the other fixed points.
/// The flag says whether these are all the smallest sets for the first of these fixed points.
fn with_alternatives(project: &Project, found: Drivers, budget: &Budget) -> (Vec<DriverSet>, bool) {
    let best = found.smallest().clone();
    let options = DriverOptions {
        // One more than is offered shows whether there are more.
        solutions: MOST_ALTERNATIVES + 1,
        ..DriverOptions::default()
    };
    let goal = Goal::Values(best.target.clone());
    let equals = drivers(
        &project.network,
        &best.kept,
        &goal,
        &options,
        &budget.with_work_limit(WORK_FOR_ALTERNATIVES),
    );
    let is_whole = equals.as_ref().is_ok_and(|equals| {
        equals.completeness.is_complete() && equals.sets.len() <= MOST_ALTERNATIVES
    });
    let equals = equals
        .into_iter()
        .flat_map(|found| found.sets)
        .filter(|set| set.minimum);
    let equals = equals.map(|set| DriverSet {
        set_aside: best.set_aside.clone(),
        ..set
    });
    let mut sets = vec![best.clone()];
    for set in equals.chain(found.sets) {
        if !sets
            .iter()
            .any(|other| other.pins == set.pins && other.kept == set.kept)
        {
            sets.push(set);
        }
    }
    sets.sort_by_key(|set| set.pins.len());
    let is_whole = is_whole
        && sets
            .get(MOST_ALTERNATIVES)
            .is_none_or(|set| set.pins.len() > best.pins.len());
    sets.truncate(MOST_ALTERNATIVES);
    (sets, is_whole)
}

fn ranking(project: &Project, limit: usize, budget: &Budget) -> Result<Ranking, String> {
    let options = RankOptions {
        limit,
        ..RankOptions::best_pin(&project.network, &project.pins)
    };
    let ranking = rank(
        &project.network,
        &project.pins,
        &project.mean_field(),
        &options,
        budget,
    );
    ranking.map_err(|error| format!("The ranking is unknown: {error}."))
}

fn driver_sets(project: &Project, name: Option<&str>, budget: &Budget) -> Result<Drivers, String> {
    let (goal, method) = match name {
        Some(name) => (
            project
                .goal_named(name)
                .ok_or_else(|| format!("No `fixed` line is called {name}."))?,
            Method::Exact,
        ),
        None => (Goal::Anywhere, Method::Greedy(project.mean_field())),
    };
    let found = drivers(
        &project.network,
        &project.pins,
        &goal,
        &DriverOptions {
            method,
            ..Default::default()
        },
        budget,
    );
    found.map_err(|error| error.explanation(&project.network, &goal))
}

fn explanation(project: &Project, name: &str, found: &Drivers) -> Outcome {
    let set = found.smallest();
    let (network, rounds) = (&project.network, set.rounds(&project.network));
    let title = format!(
        "Driver set for {name}: {}{}",
        set.pins_text(network, PINS_ON_PAGE),
        any_caveat(project)
    );
    let sentences = [
        format!("Size: {}", set.size_text()),
        size_caveat(found).trim_start().to_owned(),
    ]
    .into_iter()
    .filter(|sentence| !sentence.is_empty())
    .chain(set.remarks(network, &rounds));
    page(
        title,
        sentences,
        Forced::COLUMNS,
        Forced::rows(network, &rounds),
    )
}

fn influence_page(project: &Project, ranking: &Ranking) -> Outcome {
    let rows = ranking.sets.iter().map(|set| {
        [
            project.network.describe(&set.pins),
            format!("{:.3}", set.estimate.entropy),
        ]
    });
    let best = bnet_model::text::listed(
        rows.clone()
            .take(3)
            .map(|[pin, entropy]| format!("{pin} ({entropy})")),
        3,
    );
    let title = format!(
        "Entropy {:.3}; the pins that leave least: {best}{}",
        ranking.baseline.entropy,
        any_caveat(project)
    );
    let doubt = (!ranking.completeness.is_complete())
        .then(|| format!("Time ran out after the first {} pins.", ranking.tried));
    page(title, doubt.into_iter(), ["pin", "entropy left"], rows)
}

fn page<const N: usize>(
    title: String,
    paragraphs: impl Iterator<Item = String>,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Outcome {
    let mut markdown = format!("# {title}\n\n");
    paragraphs.for_each(|paragraph| markdown.extend([&paragraph, "\n\n"]));
    for row in [columns, ["---"; N]]
        .map(|row| row.map(str::to_owned))
        .into_iter()
        .chain(rows)
    {
        markdown.extend(["| ", &row.join(" | "), " |\n"]);
    }
    // Of the characters in a name, only this one means something in Markdown.
    Outcome::Page {
        title,
        markdown: markdown.replace('_', "\\_"),
    }
}
