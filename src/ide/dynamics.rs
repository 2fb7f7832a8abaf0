//! Fixed points in the editor: their number, each node's share of them, and recording them as checks.

use std::sync::Arc;

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::actions::{self, Choice, Cursor, Offer, Outcome};
use super::insight::{Insight, Lens};
use bnet_engine::budget::{Budget, Interrupted};
use bnet_engine::dynamics::{self, Claim, count_fixed_points, minimal_trap_spaces, percentage};
use bnet_engine::network::{NodeId, PartialState, State, Subspace};
use bnet_model::project::Project;
use bnet_model::text::{listed, plural};

/// The most states that a page shows, or that become checks.
const MAX_STATES: usize = 20;
/// Longer numbers are rounded where space is short.
const MAX_DIGITS: usize = 15;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    ShowFixedPoints,
    ShowTrapSpaces,
    RecordFixedPoints,
}

impl Task {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        let outcome = match self {
            Task::ShowFixedPoints => show_fixed_points(project, budget),
            Task::ShowTrapSpaces => show_trap_spaces(project, budget),
            Task::RecordFixedPoints => record(project, budget),
        };
        outcome.unwrap_or_else(|Interrupted| {
            Outcome::Refusal("Out of time: the answer is unknown.".to_owned())
        })
    }
}

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    let task = actions::Task::Dynamics(Task::RecordFixedPoints);
    let offer = Offer {
        title: "Record fixed points as checks".to_owned(),
        task,
        is_fix: false,
    };
    if cursor.project.network.is_empty() {
        Vec::new()
    } else {
        vec![offer]
    }
}

pub fn fixed_points(project: &Arc<Project>, budget: &Budget) -> Insight {
    if project.network.is_empty() {
        return Insight::default();
    }
    let total = count_fixed_points(&project.network, &project.pins, &Subspace::new(), budget);
    let conditions = conditions(project);
    let (title, task) = match &total {
        Ok(total) if total.bits() == 0 => (
            format!("No fixed point{conditions}: show trap spaces"),
            Task::ShowTrapSpaces,
        ),
        Ok(total) => (
            format!("{}{conditions}", plural(rounded(total), "fixed point")),
            Task::ShowFixedPoints,
        ),
        Err(Interrupted) => (
            "Number of fixed points unknown (out of time)".to_owned(),
            Task::ShowFixedPoints,
        ),
    };
    let lenses = vec![Lens {
        line: project.first_line(),
        title,
        task: actions::Task::Dynamics(task),
    }];
    let project = project.clone();
    let hover = move |node: NodeId, budget: &Budget| {
        let total = total.as_ref().ok().filter(|total| total.bits() > 0)?;
        let on = budget.check().and_then(|()| {
            count_fixed_points(
                &project.network,
                &project.pins,
                &Subspace::from([(node, true)]),
                budget,
            )
        });
        let all = format!("{}{conditions}", plural(rounded(total), "fixed point"));
        Some(match on {
            Ok(on) => format!(
                "On in {} of {all}: {}.",
                rounded(&on),
                percentage(&on, total)
            ),
            Err(Interrupted) => format!("Its share of the {all} is unknown so far."),
        })
    };
    Insight {
        lenses,
        hover: Some(Box::new(hover)),
        ..Insight::default()
    }
}

/// What a result rests on besides the rules.
fn conditions(project: &Project) -> String {
    let pins = (!project.pins.is_empty()).then(|| plural(project.pins.len(), "pin"));
    let uncalibrated = project
        .uncalibrated()
        .filter(|node| !project.pins.contains_key(node));
    let names = listed(uncalibrated.map(|node| project.network.name(node)), 3);
    let inputs = (!names.is_empty()).then(|| format!("{names} uncalibrated"));
    let parts: Vec<String> = pins.into_iter().chain(inputs).collect();
    if parts.is_empty() {
        String::new()
    } else {
        format!(" (with {})", parts.join(", "))
    }
}

fn rounded(count: &BigUint) -> String {
    let digits = count.to_string();
    if digits.len() <= MAX_DIGITS {
        return digits;
    }
    let leading = (digits[..4].parse::<u32>().expect("digits") + 5) / 10;
    let (leading, exponent) = if leading == 1000 {
        (100, digits.len())
    } else {
        (leading, digits.len() - 1)
    };
    format!("about {}.{:02}e{exponent}", leading / 100, leading % 100)
}

/// The first few results, and whether they are all. It fails only if time runs out before the first.
fn first_few<T>(
    results: impl Iterator<Item = Result<T, Interrupted>>,
) -> Result<(Vec<T>, bool), Interrupted> {
    let mut found = Vec::new();
    for result in results {
        match result {
            Ok(result) if found.len() < MAX_STATES => found.push(result),
            Err(Interrupted) if found.is_empty() => return Err(Interrupted),
            _ => return Ok((found, false)),
        }
    }
    Ok((found, true))
}

fn first_fixed_points(
    project: &Project,
    budget: &Budget,
) -> Result<(Vec<State>, bool), Interrupted> {
    first_few(dynamics::fixed_points(
        &project.network,
        &project.pins,
        &Subspace::new(),
        budget,
    ))
}

fn show_fixed_points(project: &Project, budget: &Budget) -> Result<Outcome, Interrupted> {
    let (states, is_complete) = first_fixed_points(project, budget)?;
    if states.is_empty() {
        return show_trap_spaces(project, budget);
    }
    let spaces: Vec<PartialState> = states
        .into_iter()
        .map(|state| state.into_iter().map(Some).collect())
        .collect();
    Ok(page(
        project,
        ("fixed point", "fixed-points"),
        &spaces,
        is_complete,
    ))
}

fn show_trap_spaces(project: &Project, budget: &Budget) -> Result<Outcome, Interrupted> {
    let (spaces, is_complete) =
        first_few(minimal_trap_spaces(&project.network, &project.pins, budget))?;
    Ok(page(
        project,
        ("minimal trap space", "trap-spaces"),
        &spaces,
        is_complete,
    ))
}

fn page(
    project: &Project,
    (noun, command): (&str, &str),
    spaces: &[PartialState],
    is_complete: bool,
) -> Outcome {
    let extent = if is_complete { "" } else { "The first " };
    let title = format!(
        "{extent}{}{}",
        plural(spaces.len(), noun),
        conditions(project)
    );
    let mut markdown = format!("# {}\n\n", title.replace('_', "\\_"));
    if !is_complete {
        markdown += &format!("This list is incomplete; `bnet {command} --limit all` goes on.\n\n");
    }
    if spaces.iter().any(|space| space.contains(&None)) {
        markdown += "No update leaves a trap space, and each holds an attractor. A node marked `*` is free in it.\n\n";
    }
    let row = |label: &str, cells: Vec<String>| format!("| {label} | {} |\n", cells.join(" | "));
    markdown += &row(
        "Node",
        (1..=spaces.len())
            .map(|number| number.to_string())
            .collect(),
    );
    markdown += &row("---", vec!["---".to_owned(); spaces.len()]);
    for node in project.network.nodes() {
        let cell = |space: &PartialState| {
            space[node.index()].map_or("`*`".to_owned(), |value| u8::from(value).to_string())
        };
        markdown += &row(
            &format!("`{}`", project.network.name(node)),
            spaces.iter().map(cell).collect(),
        );
    }
    Outcome::Page { title, markdown }
}

/// Checks ignore the file's pins, so the new ones carry them as a `when`.
fn record(project: &Project, budget: &Budget) -> Result<Outcome, Interrupted> {
    let (network, pins) = (&project.network, &project.pins);
    let (mut states, is_complete) = first_fixed_points(project, budget)?;
    states.sort();
    let when = if pins.is_empty() {
        String::new()
    } else {
        format!(" when {}", network.describe(pins))
    };
    let claims = || {
        project
            .checks
            .iter()
            .filter(|line| line.check.when == *pins)
            .map(|line| &line.check.claim)
    };
    let mut lines = Vec::new();
    if !claims().any(|claim| matches!(claim, Claim::Count(_))) {
        let count = if is_complete {
            Ok(states.len().into())
        } else {
            count_fixed_points(network, pins, &Subspace::new(), budget)
        };
        lines
            .extend(count.map(|count| format!("#@ expect {}{when}", plural(count, "fixed point"))));
    }
    let singles_out = |claim: &Claim, state: &State| {
        let Claim::Fixed(values) = claim else {
            return false;
        };
        let matches = |state: &&State| {
            values
                .iter()
                .all(|(node, &value)| state[node.index()] == value)
        };
        let names_all = network
            .nodes()
            .all(|node| values.contains_key(&node) || pins.contains_key(&node));
        (is_complete || names_all) && states.iter().filter(matches).eq([state])
    };
    let is_unused = |name: &String| {
        project
            .checks
            .iter()
            .all(|line| line.name.as_ref() != Some(name))
    };
    let names = (1..)
        .map(|number| format!("state_{number}"))
        .filter(is_unused);
    for (state, name) in states
        .iter()
        .filter(|state| !claims().any(|claim| singles_out(claim, state)))
        .zip(names)
    {
        let mut values: Subspace = network.nodes().zip(state.iter().copied()).collect();
        // A `fixed` line needs at least one value.
        values.retain(|node, _| !pins.contains_key(node) || pins.len() == network.len());
        lines.push(format!(
            "#@ fixed {name}: {}{when}",
            network.describe(&values)
        ));
    }
    let extent = if is_complete {
        ""
    } else {
        " The list of fixed points was cut short."
    };
    if lines.is_empty() {
        return Ok(Outcome::Message(format!(
            "There is nothing new to record.{extent}"
        )));
    }
    let title = format!(
        "Added {}{}.{extent}",
        plural(lines.len(), "check"),
        conditions(project)
    );
    Ok(Outcome::Edits(vec![Choice {
        message: Some(title.clone()),
        title,
        edits: vec![project.append(lines)],
    }]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_engine::dynamics::{Verdict, judge};
    use bnet_model::project::testing::project;
    use bnet_model::text::apply_edits;

    const SWITCH: &str = "targets, factors\nA, !B\nB, !A\nC, A & D\n";

    fn lens(text: &str) -> Lens {
        fixed_points(&project(text), &Budget::unlimited())
            .lenses
            .remove(0)
    }

    fn recorded(text: &str) -> Option<String> {
        let Outcome::Edits(choices) =
            Task::RecordFixedPoints.run(&project(text), &Budget::unlimited())
        else {
            return None;
        };
        let result = project(&apply_edits(text, &choices[0].edits));
        assert!(!result.has_errors());
        for line in &result.checks {
            assert_eq!(
                judge(&result.network, &line.check, &Budget::unlimited()),
                Ok(Verdict::Holds)
            );
        }
        Some(result.source.text[text.len()..].to_owned())
    }

    fn inputs(count: usize) -> String {
        (0..count).fold("targets, factors\n".to_owned(), |text, index| {
            text + &format!("x{index}, x{index}\n")
        })
    }

    #[test]
    fn the_lens_says_what_the_count_rests_on() {
        assert_eq!(lens(SWITCH).title, "4 fixed points");
        assert_eq!(
            lens(&format!("{SWITCH}#@ pin A=1\n#@ A -> D\n")).title,
            "2 fixed points (with 1 pin, D uncalibrated)"
        );
        assert_eq!(lens(&inputs(100)).title, "about 1.27e30 fixed points");
        assert_eq!(rounded(&9_996_000_000_000_000u64.into()), "about 1.00e16");
        let spent = Budget::unlimited().within(std::time::Duration::ZERO);
        assert!(
            fixed_points(&project(SWITCH), &spent).lenses[0]
                .title
                .contains("unknown")
        );
    }

    #[test]
    fn without_fixed_points_the_lens_leads_to_trap_spaces() {
        let text = "targets, factors\nA, !A\nB, B\n";
        let Lens { title, task, .. } = lens(text);
        assert_eq!(
            (&*title, task),
            (
                "No fixed point: show trap spaces",
                actions::Task::Dynamics(Task::ShowTrapSpaces)
            )
        );
        let Outcome::Page { title, markdown } =
            Task::ShowTrapSpaces.run(&project(text), &Budget::unlimited())
        else {
            panic!("no page")
        };
        assert_eq!(title, "2 minimal trap spaces");
        assert!(markdown.contains("| `A` | `*` | `*` |\n"), "{markdown}");
    }

    #[test]
    fn hover_gives_the_node_s_share() {
        let hover = fixed_points(&project(SWITCH), &Budget::unlimited())
            .hover
            .unwrap();
        assert_eq!(
            hover(NodeId::new(2), &Budget::unlimited()).unwrap(),
            "On in 1 of 4 fixed points: 25.0%."
        );
    }

    #[test]
    fn recording_keeps_pins_and_skips_what_is_checked_already() {
        let text = format!("{SWITCH}#@ pin D=1\n#@ fixed state_1: A=1 when D=1\n");
        let added = recorded(&text).unwrap();
        assert_eq!(
            added,
            "#@ expect 2 fixed points when D=1\n#@ fixed state_2: A=0, B=1, C=0 when D=1\n"
        );
        assert_eq!(recorded(&(text + &added)), None);
        assert_eq!(
            recorded("targets, factors\nA, !A\n").unwrap(),
            "#@ expect 0 fixed points\n"
        );
    }

    #[test]
    fn of_many_fixed_points_the_count_and_a_few_are_recorded_once() {
        let added = recorded(&inputs(10)).unwrap();
        assert_eq!(
            (added.lines().next(), added.lines().count()),
            (Some("#@ expect 1024 fixed points"), 21)
        );
        assert_eq!(recorded(&(inputs(10) + &added)), None);
    }
}
