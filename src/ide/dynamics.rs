//! The long run in the editor: the number of attractors, what each node does in them, and recording
//! stable states as checks.

use std::sync::Arc;

use bnet_api::dynamics::{CountQuestion, Recording};
use bnet_api::{Budget, Error, Model};
use bnet_engine::network::NodeId;
use bnet_model::project::Project;

use super::insight::{Insight, Lens};
use super::phenotypes;
use super::task::{Choice, Cursor, DynamicsTask, Offer, Outcome, Task};

impl DynamicsTask {
    pub fn run(&self, project: &Arc<Project>, budget: &Budget) -> Outcome {
        let model = &Model::new(project.clone());
        let outcome = match self {
            DynamicsTask::ShowAttractors => show_attractors(model, budget),
            DynamicsTask::RecordFixedPoints => model.record_fixed_points(budget).map(record),
            DynamicsTask::ShowPhenotypes => phenotypes::show(model, budget),
            DynamicsTask::RecordPhenotypes => {
                phenotypes::table(model, budget).map(|table| record(table.record()))
            }
            DynamicsTask::CompareBehaviour(earlier) => phenotypes::compare(model, *earlier, budget),
        };
        outcome.unwrap_or_else(Outcome::from)
    }
}

pub fn offers(cursor: &Cursor) -> Vec<Offer> {
    if cursor.project.network.is_empty() {
        return Vec::new();
    }
    let mut offers = vec![Offer {
        title: "Record fixed points as checks".to_owned(),
        task: Task::Dynamics(DynamicsTask::RecordFixedPoints),
        is_fix: false,
    }];
    offers.extend(phenotypes::offers(cursor));
    offers
}

/// The number of stable states and cycles on the header, and what a node does in them in its hover.
pub fn long_run(project: &Arc<Project>, budget: &Budget) -> Insight {
    let model = Model::new(project.clone());
    let mut insight = Insight::default();
    if model.network().is_empty() {
        return insight;
    }
    let census = model.census(&CountQuestion::default(), budget);
    insight.lenses.push(Lens {
        line: project.first_line(),
        title: match &census {
            Ok(census) => census.headline(),
            Err(error) => error.headline("Stable states and cycles"),
        },
        task: Task::Dynamics(DynamicsTask::ShowAttractors),
    });
    if let Ok(census) = census {
        insight.hover = Some(Box::new(move |node: NodeId, budget: &Budget| {
            Some(model.describe_long_run(&census, node, budget))
        }));
    }
    insight
}

fn show_attractors(model: &Model, budget: &Budget) -> Result<Outcome, Error> {
    let answer = model.attractors(&model.long_run_question(), budget)?;
    Ok(answer.titled_page().into())
}

fn record(recording: Recording) -> Outcome {
    let Some(edit) = recording.edit else {
        return Outcome::Message(recording.message);
    };
    Outcome::Edits(vec![Choice {
        title: recording.message.clone(),
        edits: vec![edit],
        message: Some(recording.message),
    }])
}

#[cfg(test)]
mod tests {
    use super::*;
    use bnet_engine::checks::{Verdict, judge};
    use bnet_model::project::testing::project;
    use bnet_model::text::apply_edits;

    const SWITCH: &str = "targets, factors\nA, !B\nB, !A\nC, A & D\n";

    fn lens(text: &str) -> Lens {
        long_run(&project(text), &Budget::unlimited())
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
    fn the_lens_counts_both_kinds_and_says_what_they_rest_on() {
        let title = |text: &str| lens(text).title;
        assert_eq!(title(SWITCH), "4 stable states, no cycle");
        assert_eq!(
            title(&format!("{SWITCH}#@ pin A=1\n#@ A -> D\n")),
            "2 stable states, no cycle (with 1 pin, D uncalibrated)"
        );
        assert_eq!(title(&inputs(100)), "about 1.27e30 stable states, no cycle");
        assert_eq!(title("A, !A\nB, B\n"), "No stable state, 2 cycles");
        assert_eq!(
            title(&format!("{SWITCH}#@ set update=synchronous\n")),
            "4 stable states, 2 synchronous cycles"
        );
        let spent = Budget::unlimited().within(std::time::Duration::ZERO);
        assert_eq!(
            long_run(&project(SWITCH), &spent).lenses[0].title,
            "Stable states and cycles unknown: out of time"
        );
    }

    #[test]
    fn the_hover_says_what_a_node_does_in_the_long_run() {
        let project =
            project("In, In\nClock, In & !Clock\nOn, 1\nBlink, !Blink\nLate, !Clock\nOff, !On\n");
        let hover = long_run(&project, &Budget::unlimited()).hover.unwrap();
        for (name, behaviour) in [
            ("In", "stays on in some attractors, and off in some"),
            (
                "Clock",
                "stays off in some attractors, and oscillates in the others",
            ),
            (
                "Late",
                "stays on in some attractors, and oscillates in the others",
            ),
            ("On", "is on in every attractor"),
            ("Off", "is off in every attractor"),
            ("Blink", "oscillates in every attractor"),
        ] {
            let text = hover(project.network.find(name).unwrap(), &Budget::unlimited());
            assert_eq!(text.unwrap(), format!("In the long run it {behaviour}."));
        }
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
