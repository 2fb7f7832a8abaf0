use bnet_engine::budget::Budget;
use bnet_model::project::testing::project;
use bnet_model::text::{Diagnostic, apply_edits};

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
    assert_eq!(json(Some(Effort::Quick)), json(None));
    assert_eq!(json(Some(Effort::Slow)), r#"{"checks":[],"complete":true}"#);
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
        "This check fails in a fixed point with Raf=1. Inputs: EGF=1. Outputs: Akt=1."
    );
}

#[test]
fn a_verdict_says_what_it_rests_on() {
    let downstream = "#@ Raf -> MEK\nERK, MEK\n#@ expect some Raf\n";
    assert_eq!(label(downstream), "✓ holds");
    let unconnected = "#@ ERK -| MEK\nERK, MEK\n#@ expect some Raf\n";
    assert_eq!(label(unconnected), "✓ holds");
    let upstream = "#@ Raf -> MEK\nERK, MEK\n#@ expect some ERK\n";
    assert_eq!(label(upstream), "✓ holds (MEK uncalibrated)");
    let counted = "#@ Raf -> MEK\n#@ expect 4 attractors\n";
    assert_eq!(label(counted), "✓ holds (MEK uncalibrated)");
    let in_a_loop = "#@ ERK -| MEK\nERK, MEK\n#@ expect some Raf in fixed points\n";
    assert_eq!(label(in_a_loop), "✓ holds (MEK uncalibrated)");
    let named = "#@ Raf -> MEK\n#@ expect some MEK\n";
    assert_eq!(label(named), "✓ holds (MEK uncalibrated)");
}

#[test]
fn a_check_is_unknown_only_until_it_is_proven_false() {
    let check = "#@ expect some !Raf in fixed points when EGF=1\n";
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

/// `p53` and `Mdm2` oscillate under `Damage`, and `Arrest` follows them.
const OSCILLATOR: &str = "p53, Damage & !Mdm2\nMdm2, p53\nArrest, p53\n#@ outputs Arrest, Akt\n";

fn message(check: &str) -> String {
    let starts = "#@ initial rest: others=0\n#@ initial open: Ras=0, Raf=0\n";
    failure(&format!("{OSCILLATOR}{starts}#@ expect {check}\n")).message
}

#[test]
fn a_cyclic_attractor_breaks_a_check_that_the_fixed_points_pass() {
    let among_fixed_points = format!("{OSCILLATOR}#@ expect no p53 in fixed points\n");
    assert_eq!(label(&among_fixed_points), "✓ holds");
    assert_eq!(
        message("no p53 when EGF=0"),
        "This check fails in a cyclic attractor with p53 oscillating. Inputs: Damage=1. \
         Outputs: Arrest oscillating, Akt=0."
    );
    assert_eq!(
        message("no p53 & Mdm2 when EGF=0, Damage=1"),
        "This check fails in a cyclic attractor with p53 oscillating, Mdm2 oscillating, which \
         passes through p53=1, Mdm2=1. Outputs: Arrest oscillating, Akt=0."
    );
    assert_eq!(
        message("oscillating p53 when EGF=1"),
        "This check fails in a fixed point with p53=0. Inputs: Damage=0. Outputs: Arrest=0, Akt=1."
    );
}

#[test]
fn a_failed_some_says_why() {
    assert_eq!(
        message("some p53 when EGF=0"),
        "This is true throughout no attractor. It comes and goes in a cyclic attractor with p53 \
         oscillating. Inputs: Damage=1. Outputs: Arrest oscillating, Akt=0."
    );
    assert_eq!(
        message("some Ras when EGF=0"),
        "This is true in no state of any attractor. In a fixed point, the rule of `Ras` rules it \
         out."
    );
    assert_eq!(
        message("some Raf from rest"),
        "This is true throughout no attractor that this start reaches, though other starts reach \
         one."
    );
}

#[test]
fn a_verdict_from_a_start_shows_the_path_and_what_was_left_open() {
    assert_eq!(
        message("unreachable Raf from open"),
        "Such a state can be reached. A start with EGF=1 gets there in 2 steps: Ras on → Raf on. \
         Inputs left to chance: EGF."
    );
    assert_eq!(
        message("reachable Raf from rest"),
        "No path from this start leads to such a state."
    );
    let open = "#@ initial open: Ras=0, Raf=0\n#@ expect reachable";
    let lucky = format!("{open} Raf from open\n");
    assert_eq!(label(&lucky), "✓ holds (EGF left to chance)");
    assert_eq!(failure(&lucky).code.name, "inputs-left-to-chance");
    let needless = format!("{open} Akt from open when EGF=0\n");
    assert_eq!(failure(&needless).code.name, "start-at-target");
}

#[test]
fn a_wrong_number_of_attractors_has_a_fix() {
    let wrong = failure(&format!("{OSCILLATOR}#@ expect 2 attractors\n"));
    assert_eq!(wrong.message, "The model has 4 attractors.");
    assert_eq!(wrong.fixes[0].title, "Expect 4");
}

#[test]
fn only_a_written_setting_makes_checks_synchronous() {
    let swap = "A, B\nB, A\n#@ expect no A & !B\n";
    assert_eq!(label(swap), "✓ holds");
    let synchronous = format!("{swap}#@ set update=synchronous\n");
    assert_eq!(label(&synchronous), "✗ fails");
}

/// A binary counter of 16 digits has one synchronous cycle, which takes long to follow.
#[test]
fn a_slow_check_is_left_out_of_the_quick_verdicts() {
    let mut lines = "#@ set update=synchronous\nD0, !D0\n".to_owned();
    let mut carry = "D0".to_owned();
    for digit in 1..16 {
        lines += &format!("D{digit}, D{digit} & !({carry}) | !D{digit} & {carry}\n");
        carry += &format!(" & D{digit}");
    }
    let model = cascade_with(&(lines + "#@ expect no D15\n#@ expect some Raf\n"));
    let labels = |effort| -> Vec<String> {
        let question = ChecksQuestion { only: Some(effort) };
        let answer = model.judge_checks(&question, &Budget::unlimited()).unwrap();
        answer.value.checks.iter().map(JudgedCheck::label).collect()
    };
    assert_eq!(labels(Effort::Quick), ["✓ holds"]);
    assert_eq!(labels(Effort::Slow), ["✗ fails"]);
}

#[test]
fn a_model_without_nodes_passes_the_check_and_has_no_analyses() {
    let model = Model::from_text("targets, factors\n").unwrap();
    assert!(
        model.check(&Budget::unlimited()).findings[0]
            .diagnostics
            .is_empty()
    );
    let refusal = model.setup(&[]).err().unwrap();
    assert!(refusal.to_string().starts_with("The model has no nodes."));
}

#[test]
fn a_probability_comes_with_its_estimate_and_what_it_rests_on() {
    let mut shown = Vec::new();
    for check in [
        "P(Raf) > 0.6 from fed",
        "P(Raf) < 0.6 from fed",
        "P(Raf) > 0.8 from fed",
        "P(Raf & Akt) > 0.99 when EGF=1",
        "P(Raf) > 0 when EGF=0",
    ] {
        let lines = format!("#@ initial fed: EGF=0.8\n#@ expect {check}\n");
        let judged = judged(&lines, &Budget::unlimited());
        shown.push(format!("{check}: {}", judged.label()));
        shown.extend(judged.diagnostic.map(|it| format!("    {}", it.message)));
    }
    insta::assert_snapshot!(shown.join("\n"));
}

#[test]
fn rates_decide_a_race() {
    let race = "A, !B\nB, !A\n#@ initial others=0\n#@ expect P(A) > 0.7\n";
    assert!(label(race).starts_with("✗ fails"));
    assert!(label(&format!("{race}#@ rate A: up=4\n")).starts_with("✓ holds"));
}

#[test]
fn wrong_phenotypes_are_named_and_can_be_replaced() {
    let lines = "Clock, Raf & !Clock\n#@ expect phenotypes (Raf=0, Clock=0) or (Raf=1, Clock=1)\n";
    let found = failure(lines);
    assert_eq!(
        found.message,
        "The model has other phenotypes. Missing: (Raf=1, Clock=1). Not expected: (Raf=1, Clock=~)."
    );
    let fixed = apply_edits(&format!("{CASCADE}{lines}"), &found.fixes[0].edits);
    assert_eq!(label(&fixed[CASCADE.len()..]), "✓ holds");
}
