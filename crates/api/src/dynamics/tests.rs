use bnet_engine::budget::Budget;
use bnet_model::project::testing::project;

use super::counts::rounded;
use super::*;
use crate::model::Model;
use crate::settings::UpdateOptions;

fn model() -> Model {
    Model::new(project(
        "targets, factors\nA, !B\nB, !A\nC, A & !C & D\nD, D\n#@ A -> Draft\n",
    ))
}

fn json_line(answer: &impl serde::Serialize) -> String {
    serde_json::to_string(answer).unwrap() + "\n"
}

#[test]
fn a_streamed_list_has_the_json_of_the_collected_one() {
    for kind in [StateKind::FixedPoint, StateKind::TrapSpace] {
        for limit in [0, 1, 100] {
            let question = StatesQuestion {
                limit,
                ..StatesQuestion::default()
            };
            let list = || model().list(kind, &question, &Budget::unlimited()).unwrap();
            let mut streamed = Vec::new();
            list().write_json(&mut streamed).unwrap();
            assert_eq!(
                String::from_utf8(streamed).unwrap(),
                json_line(&list().into_answer())
            );
        }
    }
}

#[test]
fn streamed_runs_have_the_json_of_the_collected_ones() {
    for runs in [1, 70] {
        let question = SimulationQuestion {
            runs,
            update: UpdateOptions {
                steps: Some(3),
                ..UpdateOptions::default()
            },
            ..SimulationQuestion::default()
        };
        let budget = Budget::unlimited();
        let mut streamed = Vec::new();
        let prepared = model().prepare_runs(&question, &budget).unwrap();
        prepared.write_json(&mut streamed).unwrap();
        let collected = model().simulate(&question, &budget).unwrap();
        assert_eq!(String::from_utf8(streamed).unwrap(), json_line(&collected));
    }
}

#[test]
fn rounding_up_carries_into_the_exponent() {
    assert_eq!(rounded(&9_996_000_000_000_000u64.into()), "about 1.00e16");
    assert_eq!(rounded(&999_999_999_999_999u64.into()), "999999999999999");
}

#[test]
fn fixed_points_are_recorded_once_under_pins_that_name_a_condition_and_a_level() {
    let text = "A, A & I\nP_b1, A | P_b2\nP_b2, P_b1\n#@ condition fed: I=1\n#@ pin fed, P=1\n";
    let record = |text: &str| {
        let model = Model::new(project(text));
        model
            .record_fixed_points(&Budget::unlimited())
            .unwrap()
            .edit
    };
    let recorded = bnet_model::text::apply_edits(text, &[record(text).unwrap()]);
    let when = "when P_b1=1, P_b2=0, I=1";
    assert_eq!(
        recorded[text.len()..],
        format!(
            "#@ expect 2 fixed points {when}\n\
             #@ fixed state_1: A=0 {when}\n\
             #@ fixed state_2: A=1 {when}\n"
        )
    );
    assert!(record(&recorded.replace(when, "when fed, P=1")).is_none());
}
