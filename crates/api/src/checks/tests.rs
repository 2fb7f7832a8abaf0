use bnet_engine::budget::Budget;
use bnet_model::project::testing::project;
use bnet_model::text::Diagnostic;

use super::{ChecksQuestion, Effort, JudgedCheck};
use crate::Model;

const CASCADE: &str = "targets, factors\nRas, EGF\nRaf, Ras\nAkt, EGF\n";

fn cascade_with(lines: &str) -> Model {
    Model::new(project(&format!("{CASCADE}{lines}")))
}

fn judged(lines: &str, budget: &Budget) -> JudgedCheck {
    let answer = cascade_with(lines).judge_checks(&ChecksQuestion::default(), budget);
    answer.unwrap().value.checks.remove(0)
}

fn label(lines: &str) -> String {
    judged(lines, &Budget::unlimited()).label()
}

fn failure(lines: &str) -> Diagnostic {
    judged(lines, &Budget::unlimited()).diagnostic.unwrap()
}

#[test]
fn verdicts_come_in_the_order_of_their_lines() {
    let model = cascade_with("#@ expect 2 fixed points\n#@ expect no Raf\n");
    let json = |only| {
        let answer = model.judge_checks(&ChecksQuestion { only }, &Budget::unlimited());
        serde_json::to_string(&answer.unwrap()).unwrap()
    };
    assert_eq!(
        json(None),
        r#"{"checks":[{"line":5,"verdict":"holds"},{"line":6,"verdict":"fails"}],"complete":true}"#
    );
    assert_eq!(
        json(Some(Effort::Search)),
        r#"{"checks":[{"line":6,"verdict":"fails"}],"complete":true}"#
    );
}

#[test]
fn a_failure_names_its_rules_or_shows_a_state() {
    let ruled_out = failure("#@ fixed odd: EGF=1, Raf=0\n");
    let blamed: Vec<&str> = ruled_out
        .related
        .iter()
        .map(|related| related.span.of(CASCADE))
        .collect();
    assert_eq!(blamed, ["Raf, Ras", "Ras, EGF"]);
    assert_eq!(
        failure("#@ expect no Raf\n").message,
        "This check fails in a fixed point with Raf=1, EGF=1, Ras=1, Akt=1."
    );
}

#[test]
fn a_verdict_says_what_it_rests_on() {
    let downstream = "#@ Raf -> MEK\nERK, MEK\n#@ expect some Raf\n";
    assert_eq!(label(downstream), "✓ holds");
    let in_a_loop = "#@ ERK -| MEK\nERK, MEK\n#@ expect some Raf\n";
    assert_eq!(label(in_a_loop), "✓ holds (MEK uncalibrated)");
    let named = "#@ Raf -> MEK\n#@ expect some MEK\n";
    assert_eq!(label(named), "✓ holds (MEK uncalibrated)");
}

#[test]
fn a_check_is_unknown_only_until_it_is_proven_false() {
    let check = "#@ expect some !Raf when EGF=1\n";
    let undecided = judged(check, &Budget::unlimited().with_work_limit(0));
    assert_eq!(undecided.label(), "? unknown");

    // This budget ends with the solver call that decides the check.
    let unexplained = judged(check, &Budget::unlimited().with_work_limit(1));
    assert_eq!(unexplained.label(), "✗ fails");
    assert_eq!(
        unexplained.diagnostic.unwrap().message,
        "No fixed point is like this: the rules of `Raf`, `Ras` together rule it out. \
             Fewer rules may be enough; the search for them was cut short."
    );
}

#[test]
fn a_failure_ends_with_the_same_caveat_as_any_other_answer() {
    let edges = "#@ Raf -> A\n#@ Raf -> B\n#@ Raf -> C\n#@ Raf -> D\n";
    let check = judged(
        &format!("{edges}#@ expect 1 fixed point\n"),
        &Budget::unlimited(),
    );
    assert_eq!(check.label(), "✗ fails (A, B, C and 1 more uncalibrated)");
    assert_eq!(
        check.diagnostic.unwrap().message,
        "The model has 32 fixed points. Uncalibrated, so analysed as inputs: A, B, C, D."
    );
}
