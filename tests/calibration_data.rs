//! Which rows of a table calibration uses, and which nodes it holds.

mod common;

use common::Folder;
use serde_json::json;

/// `Relay` can be given as a stimulus, and `Cue` turns it on too.
const RELAY: &str = "targets, factors\nCue, Cue\nRelay, Cue\n#@ Relay -> Out\n#@ data \"data.csv\"
--- data.csv
TR:Cue,TR:Relay,DA:ALL,DV:Out,DV:Relay
0,0,0,0,0
0,0,9,0,0
1,0,9,1,1
0,1,9,1,1
";

#[test]
fn a_stimulus_that_is_not_given_follows_its_rule_and_is_measured() {
    let answer = Folder::with(RELAY).json("calibrate model.bnet");
    assert_eq!(answer["networks"][0]["Out"], "Relay");
    assert_eq!(answer["cost"], json!([0, 0, 0, 0]));
    assert_eq!(answer["measurements"], 5);
    assert_eq!(answer["settings"]["stimuli"], "rule");
}

#[test]
fn clamped_stimuli_are_held_at_0_and_the_output_remembers_that() {
    let folder = Folder::with(RELAY);
    let answer = folder.json("calibrate model.bnet --stimuli clamp -o fit.bnet");
    assert_eq!(answer["cost"][0], 1);
    assert_eq!(answer["measurements"], 3);
    let again = folder.json("calibrate fit.bnet --all");
    assert_eq!(again["settings"]["stimuli"], "clamp");
    assert_eq!(again["measurements"], 3);
}

#[test]
fn the_rule_of_a_stimulus_is_fitted() {
    let folder = Folder::with(&RELAY.replace("Relay, Cue", "#@ Cue -? Relay"));
    let answer = folder.json("calibrate model.bnet");
    assert_eq!(answer["networks"][0]["Relay"], "Cue");
}

#[test]
fn a_prediction_lets_a_stimulus_follow_its_rule() {
    let folder = Folder::with(
        "targets, factors\nCue, Cue\nRelay, Cue\nOut, Relay
--- test.csv\nTR:Cue,TR:Relay,DA:ALL,DV:Out\n1,0,0,0\n1,0,9,1\n",
    );
    let matched = |flags: &str| {
        let answer = folder.json(&format!("predict model.bnet --test test.csv {flags}"));
        answer["match_percent"]["model"].clone()
    };
    assert_eq!(matched(""), 100.0);
    assert_eq!(matched("--stimuli clamp"), 0.0);
}

#[test]
fn a_suggestion_lets_a_stimulus_follow_its_rule() {
    // Only `Cue` without `Relay` shows whether `Cue` turns `Relay` on.
    let folder = Folder::with(
        "targets, factors\nCue, Cue\n#@ Cue -> Relay\nOut, Relay\n#@ data \"data.csv\"
--- data.csv\nTR:Cue,TR:Relay,DA:ALL,DV:Out\n0,0,9,0\n0,1,9,1\n",
    );
    let answer = folder.json("suggest model.bnet");
    assert_eq!(
        answer["suggestions"][0]["stimuli"],
        json!({"Cue": 1, "Relay": 0})
    );
    let clamped = folder.json("suggest model.bnet --stimuli clamp");
    assert_eq!(clamped["suggestions"], json!([]));
}

const ONE_EDGE: &str = "targets, factors\nS, S\n#@ S -? X\n";
const LINE_A: &str = "TR:A:CellLine,TR:S,DA:ALL,DV:X\n1,0,0,0\n1,0,9,0\n1,1,9,1\n";

#[test]
fn a_cell_line_leaves_out_the_rows_and_tables_of_no_line() {
    let folder = Folder::with(&format!(
        "{ONE_EDGE}--- mixed.csv\n{LINE_A}0,0,9,1\n0,1,9,0
--- plain.csv\nTR:S,DA:ALL,DV:X\n0,9,1\n1,9,0\n"
    ));
    let command = "calibrate model.bnet --data mixed.csv --data plain.csv --fit time-course";
    let answer = folder.json(&format!("{command} --cell-line A"));
    assert_eq!(answer["networks"][0]["X"], "S");
    assert_eq!(answer["measurements"], 4);
    let pooled = folder.json(&format!("{command} --cell-line all"));
    assert_eq!(pooled["measurements"], 8);
    assert_eq!(pooled["starts"][2]["condition"], "no cell line: untreated");

    let absent = folder.run("calibrate model.bnet --data plain.csv --cell-line A");
    assert_eq!(absent.status, 1);
    assert!(absent.stderr.contains("no cell line `A`"));
}

#[test]
fn a_control_of_no_line_gives_a_cell_line_neither_its_threshold_nor_its_start() {
    let folder = Folder::with(&format!(
        "{ONE_EDGE}--- raw.csv\nTR:A:CellLine,TR:S,DA:ALL,DV:X\n1,0,9,1\n1,1,9,10\n0,0,0,1000\n"
    ));
    let answer = folder.json(
        "calibrate model.bnet --data raw.csv --cell-line A --binarise half-max --fit time-course",
    );
    assert_eq!(answer["networks"][0]["X"], "S");
    assert_eq!(answer["measurements"], 2);
}

#[test]
fn a_regulator_that_a_saved_rule_drops_is_open_to_later_fits() {
    let folder = Folder::with(
        "targets, factors\nA, A\nB, B\nC, B\nOut, A & B\n#@ data \"data.csv\"
--- data.csv\nTR:A,TR:B,DA:ALL,DV:Out\n0,1,0,0\n0,1,9,0\n1,0,0,0\n1,0,9,1\n1,1,0,0\n1,1,9,1
--- later.csv\nTR:A,TR:B,DA:ALL,DV:Out\n0,0,0,0\n0,0,9,1\n",
    );
    folder.json("calibrate model.bnet --all -o fit.bnet");
    let saved = folder.read("fit.bnet");
    assert!(saved.contains("Out, A\n"), "{saved}");
    assert!(saved.contains("#@ B -? Out\n"), "{saved}");
    let check = folder.json("check fit.bnet").to_string();
    assert!(!check.contains("\"severity\":\"warning\""), "{check}");

    let later = folder.json("calibrate fit.bnet --all --data later.csv");
    assert_eq!(later["networks"][0]["Out"], "A | !B");
    let validate = |file: &str| folder.json(&format!("predict {file} --cross-validate --all"));
    assert_eq!(validate("fit.bnet"), validate("model.bnet"));
}
