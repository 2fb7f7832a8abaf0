//! Fits to steady states, and fits that come out empty.

use serde_json::{Value, json};

use crate::common::Folder;

/// The readout lies four edges from the stimulus, and needs an input that nothing sets.
const CHAIN: &str = "--- prior.sif\nS 1 A\nA 1 B\nB 1 C\nC 1 Out\nBrake -1 Out\n\
    --- short.csv\nTR:S,TR:Bi,DA:ALL,DV:Out\n0,0,0,0\n0,0,30,0.1\n1,0,30,0.9\n1,1,30,0.2\n";
const FIT: &str = "calibrate prior.sif --data short.csv";

/// `On` holds itself once it is on, so without `S` the model has two stable states.
const LATCH: &str = "S, S\nOn, S | Echo\nEcho, On\n";

fn latch_table(value: u8) -> String {
    format!("TR:S,DA:ALL,DV:On\n0,0,{value}\n0,30,{value}\n")
}

fn model_percent(answer: &Value) -> f64 {
    answer["match_percent"]["model"].as_f64().unwrap()
}

#[test]
fn a_short_table_is_fitted_as_steady_states() {
    let answer = Folder::with(CHAIN).json(FIT);
    assert_eq!(answer["settings"], json!({"fit": "steady-state"}));
    assert_eq!(answer["networks"][0]["Out"], "C");
    assert_eq!(answer["networks"][0]["A"], "S");
    assert_eq!(
        (&answer["penalty"], &answer["optimal"]),
        (&json!(0), &json!(true))
    );
    assert_eq!(answer["measurements"], 3);
    assert!((answer["squared_error"].as_f64().unwrap() - 0.02).abs() < 1e-9);
    assert_eq!(answer["empty_fit"], Value::Null);
}

#[test]
fn a_third_later_time_or_a_setting_of_time_courses_chooses_those() {
    let folder = Folder::with(CHAIN);
    let is_steady = |command: &str| folder.json(command)["settings"]["fit"] == "steady-state";
    folder.write("two.csv", "TR:S,DA:ALL,DV:Out\n1,0,0\n1,5,1\n1,9,1\n");
    folder.write("three.csv", folder.read("two.csv") + "1,20,1\n");
    assert!(is_steady("calibrate prior.sif --data two.csv"));
    assert!(!is_steady("calibrate prior.sif --data three.csv"));
    assert!(is_steady(
        "calibrate prior.sif --data three.csv --fit steady-state"
    ));
    for flag in ["--fit time-course", "--max-steps 2", "--start free"] {
        assert!(!is_steady(&format!("{FIT} {flag}")), "{flag}");
    }
    let refused = folder.run(&format!("{FIT} --fit steady-state --max-steps 3"));
    assert_eq!(refused.status, 2);

    // A flag overrides the line that an earlier fit wrote, and the saved model follows the flag.
    folder.json(&format!("{FIT} -o fit.bnet"));
    assert!(!is_steady(
        "calibrate fit.bnet --all --max-steps 4 -o again.bnet"
    ));
    assert!(!is_steady("calibrate again.bnet --all"));
}

#[test]
fn clear_values_outweigh_doubtful_ones() {
    let table = "TR:A,TR:X,TR:Y,DA:ALL,DV:Out\n0,0,0,9,0\n1,0,0,9,1\n1,1,0,9,0.45\n1,0,1,9,0.4\n";
    let folder = Folder::with(&format!(
        "A, A\nX, X\nY, Y\n#@ A -> Out\n--- d.csv\n{table}"
    ));
    let answer = folder.json("calibrate model.bnet --data d.csv");
    assert_eq!(answer["networks"][0]["Out"], "A");
    assert_eq!(
        (&answer["penalty"], &answer["cost"][0]),
        (&json!(3), &json!(2))
    );
}

#[test]
fn fitted_inputs_are_saved_and_predict_without_the_training_data() {
    let folder = Folder::with(
        "S, S\nK, K\nJ, J\n#@ initial J=1 # known\nOut, Mid & K & J\n#@ S -> Mid\n\
         --- train.csv\nTR:S,TR:Midi,DA:ALL,DV:Out\n0,0,9,0\n1,1,9,0\n1,0,9,1\n\
         --- test.csv\nTR:S,DA:ALL,DV:Out\n1,60,1\n0,60,0\n",
    );
    let answer = folder.json("calibrate model.bnet --data train.csv -o fit.bnet");
    assert_eq!(answer["inputs"], json!([{"K": 1}]));
    let saved = folder.read("fit.bnet");
    assert!(saved.contains("#@ initial J=1, K=1 # known\n"), "{saved}");
    folder.write("alone.bnet", saved.replace("#@ data \"train.csv\"\n", ""));
    assert_ne!(folder.read("alone.bnet"), saved);
    let predicted = folder.json("predict alone.bnet --test test.csv");
    assert_eq!(model_percent(&predicted), 100.0);
}

#[test]
fn fitted_inputs_do_not_change_the_start_of_a_probability_check() {
    let folder = Folder::with(
        "S, S\nK, K\nOut, Mid & K\n#@ S -> Mid\n#@ expect P(K) < 0.9\n\
         --- d.csv\nTR:S,DA:ALL,DV:Out\n0,9,0\n1,9,1\n",
    );
    let answer = folder.json("calibrate model.bnet --data d.csv -o fit.bnet");
    assert_eq!(answer["inputs"], json!([{"K": 1}]));
    assert_eq!(folder.run("check fit.bnet").status, 0);
}

#[test]
fn each_equally_good_network_is_saved_with_inputs_that_suit_it() {
    let folder = Folder::with(CHAIN);
    let answer = folder.json(&format!("{FIT} --solutions 9 --output-dir out"));
    assert_eq!(answer["complete"], true);
    let inputs = answer["inputs"].as_array().unwrap();
    assert!(inputs.contains(&json!({"Brake": 0})) && inputs.contains(&json!({"Brake": 1})));
    for number in 1..=inputs.len() {
        let refit = folder.json(&format!("calibrate out/network-{number}.bnet --all"));
        assert_eq!(refit["penalty_before"], 0, "network {number}");
    }
}

#[test]
fn a_prediction_does_not_pick_the_convenient_stable_state() {
    let folder = Folder::with(LATCH);
    folder.write("on.csv", latch_table(1));
    folder.write("off.csv", latch_table(0));
    let percent =
        |table: &str| model_percent(&folder.json(&format!("predict model.bnet --test {table}")));
    assert_eq!((percent("on.csv"), percent("off.csv")), (0.0, 100.0));
    folder.write("model.bnet", format!("{LATCH}#@ initial On=1, Echo=1\n"));
    assert_eq!((percent("on.csv"), percent("off.csv")), (100.0, 0.0));
}

#[test]
fn a_fit_adds_no_loop_unless_a_check_needs_one() {
    let prior = "S, S\nEcho, On\n#@ S -> On\n#@ Echo -> On\n#@ initial Echo=1, On=1\n";
    let folder = Folder::with(prior);
    folder.write("d.csv", "TR:S,DA:ALL,DV:On\n0,9,0\n1,9,1\n");
    let rule = |answer: Value| answer["networks"][0]["On"].clone();
    let answer = folder.json("calibrate model.bnet --data d.csv --solutions 9");
    assert_eq!(answer["networks"].as_array().unwrap().len(), 1);
    assert_eq!(rule(answer), "S");

    folder.write("model.bnet", format!("{prior}#@ expect 3 fixed points\n"));
    assert_eq!(
        rule(folder.json("calibrate model.bnet --data d.csv")),
        "S & Echo"
    );
    let run = folder.run("calibrate model.bnet --data d.csv");
    assert!(
        run.stderr.contains("without new feedback"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_written_loop_that_fits_is_left_alone() {
    let folder = Folder::with(&format!(
        "{LATCH}--- d.csv\nTR:S,DA:ALL,DV:On\n0,9,0\n1,9,1\n"
    ));
    let answer = folder.json("calibrate model.bnet --data d.csv --node On");
    assert_eq!(answer["rules"]["On"]["changed"], false);
}

#[test]
fn a_readout_that_oscillates_is_named() {
    let folder = Folder::with("S, S\nA, S & !B\nB, A\n--- d.csv\nTR:S,DA:ALL,DV:B\n1,9,1\n");
    let run = folder.run("predict model.bnet --test d.csv");
    assert!(
        run.stderr.contains("oscillate") && run.stderr.contains("`B`"),
        "{}",
        run.stderr
    );
}

#[test]
fn cross_validation_forgets_the_inputs_of_an_earlier_fit() {
    let folder = Folder::with(CHAIN);
    let fresh = folder.json("predict prior.sif --data short.csv --cross-validate");
    assert_eq!(fresh["in_force"]["fit"], "steady-state");
    assert_eq!(fresh["results"].as_array().unwrap().len(), 1);

    let table = "TR:S,TR:Outi,TR:T,DA:ALL,DV:Out\n1,0,0,9,1\n1,0,1,9,1\n0,0,0,9,0\n0,0,1,9,0\n";
    folder.write("d.csv", table);
    folder.write(
        "m.bnet",
        "S, S\nT, T\nK, K\nOut, S & K\n#@ keep K -> Out\n#@ keep S -> Out\n#@ initial K=0\n",
    );
    let with_written_input =
        folder.json("predict m.bnet --data d.csv --cross-validate --keep-rules");
    assert_eq!(model_percent(&with_written_input["in_force"]), 50.0);
    let refitted = folder.json("predict m.bnet --data d.csv --cross-validate --all");
    assert_eq!(model_percent(&refitted["in_force"]), 100.0);
}

#[test]
fn suggest_names_the_condition_that_tells_steady_states_apart() {
    let folder = Folder::with(
        "--- prior.sif\nA 1 Mid\nB 1 Mid\nMid 1 Next\nNext 1 Out\n\
         --- d.csv\nTR:A,TR:B,DA:ALL,DV:Out\n0,0,9,0\n1,0,9,1\n1,1,9,1\n",
    );
    let answer = folder.json("suggest prior.sif --data d.csv");
    assert_eq!(answer["suggestions"].as_array().unwrap().len(), 1);
    assert_eq!(answer["suggestions"][0]["stimuli"], json!({"A": 0, "B": 1}));
}

#[test]
fn a_time_course_that_is_too_short_says_so_first() {
    let folder = Folder::with(CHAIN);
    let run = folder.run(&format!("{FIT} --fit time-course"));
    assert_eq!(
        run.stdout.lines().next().unwrap(),
        "The time courses are too short for this network: 2 updates cannot carry a stimulus to 1 of \
         1 measured node downstream. Set `fit=steady-state`, or `max-steps=4`."
    );
    let answer = folder.json(&format!("{FIT} --max-steps 4"));
    assert_eq!(answer["empty_fit"], Value::Null);
    assert_eq!(answer["networks"][0]["A"], "S");
}

#[test]
fn steady_states_that_ignore_the_treatments_name_what_would_help() {
    let folder = Folder::with("--- prior.sif\nS 1 A\nA 1 Out\n");
    let advice = |table: &str| {
        folder.write("d.csv", format!("TR:S,DA:ALL,DV:Out\n{table}"));
        folder.json("calibrate prior.sif --data d.csv")["empty_fit"].to_string()
    };
    assert!(advice("0,9,0.9\n1,9,0\n").contains("`ignore-signs=true`"));
    assert!(advice("0,9,0\n1,9,0.3\n").contains("`binarise=half-max`"));
}

#[test]
fn a_training_condition_at_another_time_is_not_held_out() {
    let folder = Folder::with(CHAIN);
    folder.write(
        "later.csv",
        folder.read("short.csv").replace(",30,", ",60,"),
    );
    let command = "predict prior.sif --data short.csv --test later.csv";
    let refused = folder.run(command);
    assert!(
        refused.stderr.contains("Nothing is held out"),
        "{}",
        refused.stderr
    );
    assert_eq!(
        folder.json(&format!("{command} --replicates"))["measurements"],
        3
    );
}

#[test]
fn a_stimulus_is_off_in_a_table_without_its_column() {
    let folder = Folder::with(
        "--- prior.sif\nS 1 Y\nT 1 Y\n--- one.csv\nTR:S,DA:ALL,DV:Y\n0,9,1\n1,9,1\n\
         --- two.csv\nTR:T,DA:ALL,DV:Y\n0,9,0\n1,9,1\n",
    );
    let answer = folder.json("calibrate prior.sif --data one.csv --data two.csv");
    assert_eq!(
        (&answer["penalty"], &answer["inputs"]),
        (&json!(10), &json!([{}]))
    );
}

#[test]
fn a_prediction_says_what_it_takes_for_granted() {
    let folder = Folder::with(LATCH);
    folder.write("train.csv", "TR:S,DA:ALL,DV:On\n1,30,1\n");
    folder.write("test.csv", latch_table(0));
    let run = folder.run("predict model.bnet --data train.csv --test test.csv");
    for phrase in ["may rest on the start", "`#@ set fit=time-course`"] {
        assert!(run.stderr.contains(phrase), "{}", run.stderr);
    }
}

#[test]
fn a_single_constant_rule_is_an_empty_fit() {
    let folder = Folder::with("--- u.sif\nS -1 Y\n--- u.csv\nTR:S,DA:ALL,DV:Y\n0,9,0\n1,9,1\n");
    let answer = folder.json("calibrate u.sif --data u.csv");
    assert!(
        answer["empty_fit"]
            .to_string()
            .contains("only rule is constant")
    );
}
