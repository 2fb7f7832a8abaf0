//! Fixed points in the editor: their number, each node's share of them, and recording them as checks.

use std::sync::Arc;

use bnet_api::dynamics::{CountQuestion, FixedPointCount, StatesQuestion};
use bnet_api::{Budget, Error, Model, defaults};
use bnet_engine::network::NodeId;
use bnet_model::project::Project;

use super::insight::{Insight, Lens};
use super::task::{Choice, Cursor, DynamicsTask, Offer, Outcome, Task};

impl DynamicsTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        let model = &Model::new(project.clone());
        let outcome = match self {
            DynamicsTask::ShowFixedPoints => show_fixed_points(model, budget),
            DynamicsTask::ShowTrapSpaces => show_trap_spaces(model, budget),
            DynamicsTask::RecordFixedPoints => record(model, budget),
        };
        outcome.unwrap_or_else(Outcome::from)
    }
}

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    if cursor.project.network.is_empty() {
        return Vec::new();
    }
    vec![Offer {
        title: "Record fixed points as checks".to_owned(),
        task: Task::Dynamics(DynamicsTask::RecordFixedPoints),
        is_fix: false,
    }]
}

/// The number of fixed points on the header, and each node's share of them in its hover.
pub fn fixed_points(project: &Arc<Project>, budget: &Budget) -> Insight {
    let model = Model::new(project.clone());
    let mut insight = Insight::default();
    if model.network().is_empty() {
        return insight;
    }
    let total = model.count_fixed_points(&CountQuestion::default(), budget);
    let (title, task) = match &total {
        Ok(total) if total.value.is_zero() => (
            total.headline() + ": show trap spaces",
            DynamicsTask::ShowTrapSpaces,
        ),
        Ok(total) => (total.headline(), DynamicsTask::ShowFixedPoints),
        Err(_) => (
            FixedPointCount::UNKNOWN.to_owned(),
            DynamicsTask::ShowFixedPoints,
        ),
    };
    insight.lenses.push(Lens {
        line: model.project().first_line(),
        title,
        task: Task::Dynamics(task),
    });
    if let Ok(total) = total {
        insight.hover = Some(Box::new(move |node: NodeId, budget: &Budget| {
            model.describe_share(&total, node, budget)
        }));
    }
    insight
}

fn first_few() -> StatesQuestion {
    StatesQuestion {
        limit: defaults::TABLE_LIMIT,
        ..StatesQuestion::default()
    }
}

fn show_fixed_points(model: &Model, budget: &Budget) -> Result<Outcome, Error> {
    let answer = model.fixed_points(&first_few(), budget)?;
    if answer.value.found.is_empty() {
        return show_trap_spaces(model, budget);
    }
    Ok(answer.page().into())
}

fn show_trap_spaces(model: &Model, budget: &Budget) -> Result<Outcome, Error> {
    Ok(model.trap_spaces(&first_few(), budget)?.page().into())
}

fn record(model: &Model, budget: &Budget) -> Result<Outcome, Error> {
    let recording = model.record_fixed_points(budget)?;
    let Some(edit) = recording.edit else {
        return Ok(Outcome::Message(recording.message));
    };
    Ok(Outcome::Edits(vec![Choice {
        title: recording.message.clone(),
        edits: vec![edit],
        message: Some(recording.message),
    }]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_engine::checks::{Verdict, judge};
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
            DynamicsTask::RecordFixedPoints.run(&project(text), &Budget::unlimited())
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
                Task::Dynamics(DynamicsTask::ShowTrapSpaces)
            )
        );
        let Outcome::Page { title, markdown } =
            DynamicsTask::ShowTrapSpaces.run(&project(text), &Budget::unlimited())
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
