//! `fixed-points`, `trap-spaces`, `attractors` and `simulate`, through the binary.

mod common;
mod phenotypes;

use std::io::Read;
use std::process::Stdio;

use common::Folder;
use serde_json::{Value, json};

const SWITCH: &str = "targets, factors\nA, !B\nB, !A\nC, A & D\nE, A | B\n";
/// `A` oscillates while `B` is on.
const CLOCK: &str = "targets, factors\nA, B & !A\nB, B\n";

fn model(rules: impl IntoIterator<Item = String>) -> Folder {
    let rules: Vec<String> = rules.into_iter().collect();
    Folder::with(&format!("targets, factors\n{}\n", rules.join("\n")))
}

fn inputs(count: usize) -> Folder {
    model((0..count).map(|index| format!("x{index}, x{index}")))
}

#[test]
fn the_default_view_has_the_count_the_constant_nodes_and_the_states() {
    let table = Folder::with(SWITCH)
        .run("fixed-points model.bnet --pin D=0")
        .stdout;
    assert_eq!(
        table,
        "2 fixed points\nAlways on: E\nAlways off: C, D\n\nstate  1 2\nA      0 1\nB      1 0\n"
    );
}

#[test]
fn the_default_view_of_a_large_model_stays_short() {
    let table = inputs(200).run("fixed-points model.bnet").stdout;
    let count = num_bigint::BigUint::from(2u32).pow(200);
    assert!(table.starts_with(&format!("{count} fixed points\n")));
    assert!(table.lines().count() < 40, "{table}");
    assert!(table.contains("195 more nodes"), "{table}");
}

#[test]
fn every_form_says_when_the_limit_cuts_a_list() {
    let folder = inputs(3);
    let commands = [
        ("fixed-points", "states"),
        ("trap-spaces", "spaces"),
        ("attractors", "attractors"),
    ];
    for (command, key) in commands {
        for (limit, length) in [("0", 0), ("7", 7), ("8", 8), ("all", 8)] {
            let command = format!("{command} model.bnet --limit {limit}");
            let is_cut = length < 8;

            let answer = folder.json(&command);
            let cut = if is_cut { json!("limit") } else { Value::Null };
            assert_eq!(answer[key].as_array().unwrap().len(), length);
            assert_eq!(answer["complete"], !is_cut);
            assert_eq!(answer["cut"], cut);

            let csv = folder.run(&format!("{command} --csv"));
            assert_eq!(csv.stdout.lines().count(), 1 + length);
            assert_eq!(csv.stderr.contains("incomplete"), is_cut);

            let table = folder.run(&format!("{command} --plot out.svg")).stdout;
            assert_eq!(table.contains("Incomplete"), is_cut);
            assert_eq!(folder.read("out.svg").contains("incomplete"), is_cut);
        }
    }
}

#[test]
fn out_of_time_with_nothing_to_show_is_status_3() {
    let folder = Folder::with(SWITCH);
    for command in [
        "fixed-points",
        "fixed-points --count",
        "trap-spaces",
        "attractors",
        "simulate",
    ] {
        let run = folder.run(&format!("{command} model.bnet --timeout 0 --json"));
        assert_eq!(run.status, 3, "{command}");
        assert!(run.json()["error"].is_string(), "{command}");
    }
}

#[test]
fn an_endless_list_streams_and_stops_with_its_reader() {
    let folder = inputs(60);
    for form in ["", "--csv", "--json"] {
        let mut command = folder.command(&format!("fixed-points model.bnet --limit all {form}"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut reader = child.stdout.take().unwrap();
        reader.read_exact(&mut [0; 10_000]).unwrap();
        drop(reader);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success());
        assert!(output.stderr.is_empty());
    }
}

#[test]
fn counts_and_shares_follow_the_pins() {
    let folder = Folder::with(&format!("{SWITCH}#@ pin D=0\n"));
    assert_eq!(folder.run("fixed-points model.bnet --count").stdout, "2\n");
    let answer = folder.json("fixed-points model.bnet --shares --pin D=1");
    assert_eq!(answer["count"], "2");
    assert_eq!(answer["nodes"]["C"], json!({"on": "1", "share": 0.5}));
    assert_eq!(
        Folder::with(CLOCK).json("fixed-points model.bnet --shares --pin B=1"),
        json!({"count": "0", "nodes": {}})
    );
}

#[test]
fn without_fixed_points_trap_spaces_are_suggested_and_leave_nodes_free() {
    let folder = Folder::with(CLOCK);
    assert!(
        folder
            .run("fixed-points model.bnet --pin B=1")
            .stdout
            .contains("`bnet trap-spaces`")
    );
    assert_eq!(
        folder.json("trap-spaces model.bnet"),
        json!({"spaces": [{"A": 0, "B": 0}, {"B": 1}], "complete": true})
    );
    assert_eq!(
        folder.run("trap-spaces model.bnet --csv").stdout,
        "A,B\n0,0\n,1\n"
    );
    assert_eq!(
        model(["A, !A".to_owned()]).json("trap-spaces model.bnet")["spaces"],
        json!([{}])
    );
}

#[test]
fn a_list_names_the_uncalibrated_nodes() {
    let answer =
        Folder::with("targets, factors\nA, A\n#@ A -> B\n").json("fixed-points model.bnet");
    assert_eq!(answer["uncalibrated"], json!(["B"]));
}

#[test]
fn the_yeast_cell_has_the_published_basins() {
    let answer = Folder::with("").json("attractors $EXAMPLES/yeast.bnet --pin Size=0");
    let basins: Vec<&str> = answer["basins"]
        .as_array()
        .unwrap()
        .iter()
        .map(|basin| basin["states"].as_str().unwrap())
        .collect();
    assert_eq!(basins, ["1764", "151", "109", "9", "7", "7", "1"]);
    assert_eq!(answer["sampled"], false);
}

#[test]
fn a_cycle_that_sampling_misses_is_found_and_sampling_is_marked() {
    // Only the state with every `x` on keeps them on, and lets `A` oscillate.
    let latches = (0..100).map(|index| format!("x{index}, x{index} & x{}", (index + 1) % 100));
    let folder = model(latches.chain(["A, x0 & !A".to_owned()]));
    let answer = folder.json("attractors model.bnet");
    assert_eq!(answer["attractors"][1].as_array().unwrap().len(), 2);
    assert_eq!(answer["complete"], true);
    assert_eq!(
        answer["basins"],
        json!([{"share": 1.0, "samples": 1000}, {"share": 0.0, "samples": 0}])
    );
    for form in ["", "--csv"] {
        assert!(
            folder
                .run(&format!("attractors model.bnet {form}"))
                .stdout
                .contains("sampled")
        );
    }
}

#[test]
fn a_released_pin_follows_its_rule_again() {
    let run = Folder::with(CLOCK)
        .run("simulate model.bnet --initial B=1 --pin A=1 --release-after 1 --steps 3 --csv");
    assert_eq!(run.stdout, "step,A,B\n0,1,1\n1,1,1\n2,0,1\n3,1,1\n");
}

#[test]
fn many_runs_depend_on_the_seed_and_not_on_the_threads() {
    let folder = Folder::with(&format!("{SWITCH}#@ set update=asynchronous, steps=3\n"));
    let run = |seed: u32, threads: &str| {
        let mut command = folder.command(&format!(
            "simulate model.bnet --runs 500000 --seed {seed} --json"
        ));
        common::Run::of(command.env("RAYON_NUM_THREADS", threads)).json()
    };
    let answer = run(1, "1");
    assert_eq!(answer["trajectory"].as_array().unwrap().len(), 4);
    assert_eq!(answer["update"], "asynchronous");
    assert_eq!(answer, run(1, "3"));
    assert_ne!(answer["trajectory"], run(2, "1")["trajectory"]);
}

#[test]
fn wrong_usage_is_explained() {
    let folder = Folder::with(SWITCH);
    for (arguments, explanation) in [
        ("simulate --initial A=2", "from 0 to 1"),
        ("simulate --initial a=1", "Did you mean `A`?"),
        ("simulate --update block:A/Z", "`Z`"),
        ("simulate --release-after 2", "no pin"),
        ("fixed-points --csv --json", "not both"),
        ("trap-spaces --limit some", "`all`"),
    ] {
        let run = folder.run(&format!("{arguments} model.bnet"));
        assert_eq!(run.status, 2, "{arguments}");
        assert!(
            run.stderr.contains(explanation),
            "{arguments}: {}",
            run.stderr
        );
    }
}

#[test]
fn a_model_without_nodes_is_refused() {
    let folder = inputs(0);
    for command in [
        "fixed-points",
        "trap-spaces",
        "attractors",
        "phenotypes",
        "simulate",
    ] {
        let run = folder.run(&format!("{command} model.bnet"));
        assert!(
            run.status != 0 && run.stderr.contains("The model has no nodes."),
            "{command}"
        );
    }
}
