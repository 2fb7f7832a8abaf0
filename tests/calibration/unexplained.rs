//! Responses that the prior network cannot explain, and the edges that are proposed for them.

use serde_json::json;

use crate::common::Folder;

/// `TNF` raises `ERK` too, even under an inhibitor of `MEK`.
const DATA: &str = "--- d.csv\nTR:EGF,TR:TNF,TR:MEKi,DA:ALL,DV:ERK,DV:NFkB\n\
    0,0,0,30,0,0\n1,0,0,30,1,0\n0,1,0,30,1,1\n0,0,1,30,0,0\n1,0,1,30,0,0\n0,1,1,30,1,1\n";
const EDGES: &str =
    "targets, factors\n#@ EGF -> MEK\n#@ MEK -> ERK\n#@ TNF -> NFkB\n#@ data \"d.csv\"\n";

#[test]
fn a_fit_names_the_response_its_cells_and_an_edge_but_adds_none() {
    let folder = Folder::with(&format!("{EDGES}{DATA}"));
    let answer = folder.json("calibrate model.bnet -o fit.bnet");
    let [readout] = &answer["unexplained"].as_array().unwrap()[..] else {
        panic!("{answer}")
    };
    assert_eq!(readout["node"], "ERK");
    let [response] = &readout["responses"].as_array().unwrap()[..] else {
        panic!("{readout}")
    };
    assert_eq!(
        [&response["treatment"], &response["effect"]],
        ["TNF", "raises"]
    );
    assert_eq!(
        response["comparisons"][1]["treated"],
        json!({"condition": "TNF + MEKi", "time": 30.0, "value": 1.0,
            "file": "d.csv", "line": 7, "column": 10})
    );
    assert_eq!(readout["new_edges"][0]["mends"], 2);
    assert_eq!(answer["networks"][0]["ERK"], "MEK");
    assert!(!folder.read("fit.bnet").contains("NFkB -> ERK"));
    assert!(!folder.read("fit.bnet").contains("TNF -> ERK"));
}

#[test]
fn check_reports_the_response_with_or_without_rules() {
    for rules in ["", "MEK, EGF\nERK, MEK\nNFkB, TNF\n"] {
        let folder = Folder::with(&format!("{EDGES}{rules}{DATA}"));
        let run = folder.run("check model.bnet");
        let printed = run.stdout + &run.stderr;
        for part in [
            "unexplained-response",
            "TNF raises it (2 times)",
            "-> ERK (+2 measurements)",
            "d.csv",
        ] {
            assert!(printed.contains(part), "{part} in {printed}");
        }
        assert_eq!(run.status, 0);
    }
}

#[test]
fn an_edge_is_added_on_request_and_only_while_it_helps() {
    let folder = Folder::with(&format!("{EDGES}{DATA}"));
    let answer = folder.json("calibrate model.bnet --new-edges 3 -o fit.bnet");
    let [edge] = &answer["new_edges"].as_array().unwrap()[..] else {
        panic!("{answer}")
    };
    assert_eq!(answer["cost"], json!([0, 0, 0, 0]));
    assert_eq!(answer["unexplained"], json!([]));
    let line = format!("no prior knowledge.\n#@ {}\n", edge.as_str().unwrap());
    assert!(folder.read("fit.bnet").contains(&line));
    let again = folder.json("calibrate fit.bnet --all");
    assert_eq!(again["cost_before"], json!([0, 0, 0, 0]));
}

#[test]
fn a_written_rule_gets_a_new_edge_unless_it_is_kept() {
    let rules = "MEK, EGF\nERK, MEK\nNFkB, TNF\n";
    let added = |keep: &str| {
        let folder = Folder::with(&format!("{EDGES}{rules}{keep}{DATA}"));
        let answer = folder.json("calibrate model.bnet --all --new-edges 1");
        answer["new_edges"].as_array().map_or(0, Vec::len)
    };
    assert_eq!([added(""), added("#@ keep ERK\n")], [1, 0]);
}

#[test]
fn a_wrong_sign_blocks_a_path_unless_signs_are_ignored() {
    let folder = Folder::with(&format!("{EDGES}#@ TNF -| ERK\n{DATA}"));
    let count = |flags: &str| {
        let answer = folder.json(&format!("calibrate model.bnet {flags}"));
        answer["unexplained"].as_array().unwrap().len()
    };
    assert_eq!([count(""), count("--ignore-signs")], [1, 0]);
}
