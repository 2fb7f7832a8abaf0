//! Tables, recordings and comparisons of seeded random models, against their state graphs.

use std::collections::BTreeSet;

use bnet_engine::budget::Budget;
use bnet_engine::long_run::Stopped;
use bnet_engine::long_run::testing::naive_phenotypes;
use bnet_engine::network::{NodeId, Pins};
use bnet_model::project::WholeNode;
use bnet_model::text::apply_edits;
use fastrand::Rng;

use super::conditions::{combinations, free_inputs};
use super::merge::{InputCell, merge};
use super::*;
use crate::checks::{ChecksQuestion, Verdict};
use crate::{Answer, Model};

const NODES: [&str; 7] = ["I", "J", "A", "B", "C", "L_b1", "L_b2"];

fn random_rule(rng: &mut Rng, target: &str) -> String {
    let mut literal = || {
        let sign = if rng.u8(..3) == 0 { "!" } else { "" };
        format!("{sign}{}", NODES[rng.usize(..NODES.len())])
    };
    format!("{target}, {} & {} | {}", literal(), literal(), literal())
}

/// Two inputs, a condition, and outputs that are out of order and of which one has levels.
fn random_lines(rng: &mut Rng) -> Vec<String> {
    let mut lines = vec!["I, I".to_owned(), "J, J".to_owned()];
    for target in &NODES[2..] {
        lines.push(random_rule(rng, target));
    }
    lines.push("#@ outputs L, A".to_owned());
    lines.push("#@ condition drug: I=1, B=0".to_owned());
    if rng.u8(..4) == 0 {
        lines.push("#@ set update=synchronous".to_owned());
    }
    lines
}

fn open(lines: &[String]) -> Model {
    Model::from_text(&format!("targets, factors\n{}\n", lines.join("\n"))).unwrap()
}

fn table(model: &Model) -> Answer<Phenotypes> {
    let question = PhenotypesQuestion::default();
    model.phenotypes(&question, &Budget::unlimited()).unwrap()
}

fn verdicts(model: &Model) -> Vec<Verdict> {
    let judged = model.judge_checks(&ChecksQuestion::default(), &Budget::unlimited());
    let checks = judged.unwrap().value.checks;
    checks.iter().map(|check| check.verdict).collect()
}

#[test]
fn a_recorded_row_fails_just_when_the_comparison_and_the_state_graph_say_that_it_changed() {
    let mut rng = Rng::with_seed(16);
    let mut changes = 0;
    for _ in 0..60 {
        let mut lines = random_lines(&mut rng);
        let old = open(&lines);
        // If `B` is an input, the condition repeats rows of the wild type, which get one check.
        if old.network().is_input(NodeId::new(3)) {
            continue;
        }
        let before = table(&old);
        let (outputs, update) = (&before.value.outputs.nodes, before.value.update);
        for row in &before.value.rows {
            let expected = naive_phenotypes(old.network(), &row.pins, outputs, update);
            assert_eq!(row.phenotypes, Ok(expected), "{lines:?}");
        }

        let text = &old.project().source.text;
        let recorded = apply_edits(text, &[before.record().edit.unwrap()]);
        lines = recorded.lines().skip(1).map(str::to_owned).collect();
        let recorded = open(&lines);
        assert_eq!(
            verdicts(&recorded),
            vec![Verdict::Holds; before.value.rows.len()]
        );
        assert_eq!(
            table(&recorded).record().message,
            "There is nothing new to record."
        );

        lines[4] = random_rule(&mut rng, "C");
        let new = open(&lines);
        if new.network().is_input(NodeId::new(4)) != old.network().is_input(NodeId::new(4)) {
            continue;
        }
        let diff = old.diff(&new, &DiffQuestion::default(), &Budget::unlimited());
        let diff = diff.unwrap().value;
        for (row, verdict) in before.value.rows.iter().zip(verdicts(&new)) {
            let now = naive_phenotypes(new.network(), &row.pins, outputs, update);
            let has_changed = row.phenotypes != Ok(now);
            assert_eq!(verdict == Verdict::Fails, has_changed, "{lines:?}");
            assert_eq!(
                diff.differences().any(|it| it.pins == row.pins),
                has_changed
            );
            changes += usize::from(has_changed);
        }
        let again = table(&new).record();
        assert!(again.edit.is_none());
        assert_eq!(
            again.message.contains("contradicts"),
            diff.is_same() == Some(false)
        );
    }
    assert!(changes > 20, "{changes}");
}

#[test]
fn an_unknown_row_is_shown_as_such_and_never_recorded() {
    let model = Model::from_text("targets, factors\nI, I\nA, I\n#@ outputs A\n").unwrap();
    let mut table = table(&model);
    table.value.rows[0].phenotypes = Err(Stopped::Time);
    table.completeness = Stopped::Time.completeness();
    let recording = table.record();
    assert_eq!(recording.message, "Added 1 check. Left out 1 unknown case.");
    let added = recording.edit.unwrap().text;
    assert_eq!(added, "#@ expect phenotypes (A=1) when I=1\n");
    let mut csv = Vec::new();
    table.value.write_csv(&mut csv).unwrap();
    assert_eq!(csv, b"condition,I,phenotype,A\nwild type,1,1,1\n");
    insta::assert_snapshot!(table.page(crate::dynamics::Detail::Brief), @r"
    1 phenotype in 1 of 2 cases

    I     A
    0  →  unknown
    1  →  1

    Unknown in 1 of 2 cases: time ran out.
    ");
}

#[test]
fn merged_rows_cover_each_row_once_and_nothing_else() {
    let mut rng = Rng::with_seed(3);
    let mut inputs = Vec::new();
    for parts in [vec![0], vec![1, 2], vec![3], vec![4]] {
        inputs.push(WholeNode {
            name: String::new(),
            parts: parts.into_iter().map(NodeId::new).collect(),
        });
    }
    let all = combinations(&Pins::new(), &free_inputs(&inputs, &Pins::new())).unwrap();
    assert_eq!(all.iter().collect::<BTreeSet<_>>().len(), 24);
    assert_eq!(merge(&inputs, all.iter().map(|pins| (pins, 0))).len(), 1);
    for _ in 0..200 {
        // A row without content is left out, as the rows of a comparison that do not differ are.
        let contents: Vec<Option<bool>> = all
            .iter()
            .map(|_| (rng.u8(..8) > 0).then(|| rng.u8(..5) == 0))
            .collect();
        let rows = all.iter().zip(&contents);
        let merged = merge(&inputs, rows.filter_map(|(pins, it)| Some((pins, (*it)?))));
        for (pins, content) in all.iter().zip(contents) {
            let mut covering = Vec::new();
            for row in &merged {
                let mut cells = row.inputs.iter().zip(&inputs);
                if cells
                    .all(|(&cell, it)| cell == InputCell::Any || cell == InputCell::of(it, pins))
                {
                    covering.push(row.content);
                }
            }
            assert_eq!(covering, Vec::from_iter(content));
        }
    }
}
