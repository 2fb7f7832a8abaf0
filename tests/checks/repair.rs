//! Repair under checks on probabilities and phenotypes.

use crate::common::Folder;

/// `P` is on in a quarter of the cells, and `A | B` in three quarters.
const MODEL: &str = "A, A\nB, B\nP, A & B\n";

#[test]
fn a_repaired_model_passes_the_check_that_it_failed() {
    for (check, rule) in [
        ("P(P) > 0.6", "A | B"),
        ("phenotypes (A=1, P=1) or (A=0, P=0)", "A"),
        ("phenotypes (B=1, P=1) or (B=0, P=0) in fixed points", "B"),
    ] {
        let folder = Folder::with(&format!("{MODEL}#@ expect {check}\n"));
        assert_eq!(folder.run("check model.bnet").status, 1);
        let answer = folder.json("calibrate model.bnet --repair -o repaired.bnet");
        assert_eq!(answer["networks"][0]["P"], rule);
        assert_eq!(folder.run("check repaired.bnet").status, 0);
    }
}

#[test]
fn a_rule_that_is_too_close_to_call_is_no_repair() {
    let folder = Folder::with(&format!("{MODEL}#@ expect P(P) > 0.75\n"));
    let run = folder.run("calibrate model.bnet --repair -o repaired.bnet");
    assert!(run.stdout.contains("not proven smallest"), "{}", run.stdout);
    assert_eq!(folder.run("check repaired.bnet").status, 0);

    let close = Folder::with("A, A\nB, B\nP, A | B\n#@ expect P(P) > 0.75\n");
    assert_eq!(close.run("check model.bnet").status, 3);
}
