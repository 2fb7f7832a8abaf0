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
