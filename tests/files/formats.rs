//! Every command opens a file by what it holds.

use serde_json::json;

use crate::common::Folder;

const BOOLEANNET: &str = "--- rules.txt\nCue = True\n1: Gene* = Cue\n2: Ca2+c* = not Gene\n";

#[test]
fn every_command_tells_once_what_an_import_loses() {
    let folder = Folder::with(BOOLEANNET);
    folder.run("convert rules.txt -o same.bnet");
    for command in [
        "info",
        "fixed-points",
        "simulate",
        "graph",
        "convert",
        "phenotypes",
        "diff same.bnet",
        "check",
    ] {
        let run = folder.run(&format!("{command} rules.txt"));
        assert_eq!(run.status, 0, "{command}: {}", run.stderr);
        let said = run.stdout + &run.stderr;
        assert_eq!(said.matches("ranks of the rules").count(), 1, "{command}");
    }
}

#[test]
fn a_folder_check_takes_every_model_and_nothing_else() {
    let folder = Folder::with(
        "--- a.AEON\nA -> B\n$B: (\n\
         --- b.csv\ntargets, factors\nA, (\n\
         --- c.txt\nA* = B\nB* = A and\n\
         --- d.tsv\nsource\ttarget\tsign\nA\tB\t1\nA\tC\n\
         --- notes.txt\nTry A* = B\nand more\n\
         --- people.csv\nname,town\nAda,London\n\
         --- settings.json\n{}\n\
         --- network.graphml\n<graphml/>\n\
         --- LICENSE\nAll rights, and so on\n",
    );
    let run = folder.run("check . --json");
    assert_eq!(run.status, 1);
    let mut places = Vec::new();
    for found in run.json()["diagnostics"].as_array().unwrap() {
        places.push(format!(
            "{}:{}",
            found["file"].as_str().unwrap(),
            found["line"]
        ));
    }
    assert_eq!(places, ["a.AEON:2", "b.csv:2", "c.txt:2", "d.tsv:3"]);
}

#[test]
fn fixes_and_formatting_leave_other_tools_files_alone() {
    let folder = Folder::with(BOOLEANNET);
    let before = folder.read("rules.txt");
    assert_eq!(folder.run("check --fix .").status, 0);
    assert_eq!(folder.run("fmt .").status, 0);
    assert_eq!(folder.read("rules.txt"), before);
}

#[test]
fn an_edge_table_becomes_a_model_in_one_step_even_from_a_pipe() {
    let folder = Folder::with("--- edges.csv\ntarget,source,effect\nC,A,activates\nC,B,inhibits\n");
    assert_eq!(folder.run("convert edges.csv -o model.bnet").status, 0);
    assert!(folder.read("model.bnet").contains("\nC, A & !B\n"));
    let piped = folder.shell("cat edges.csv | $BNET info /dev/stdin --json");
    assert_eq!(
        piped.json()["edges"],
        json!([["A", 1, "C"], ["B", -1, "C"]])
    );
}

#[test]
fn convert_reads_other_spellings_and_leaves_its_input() {
    let folder = Folder::with(
        "--- map.bnet\ntargets, factors\nOut, Lig/Rec&!Ang_(1-7)\n\
         --- paper.txt\nA = B AND NOT C\n",
    );
    let before = folder.read("map.bnet");
    let converted = folder.run("convert map.bnet").stdout;
    assert!(converted.contains("Out, Lig_Rec"), "{converted}");
    assert!(converted.contains("!Ang__1_7_\n"), "{converted}");
    assert_eq!(folder.read("map.bnet"), before);
    assert!(
        folder
            .run("convert paper.txt")
            .stdout
            .contains("A, B & !C\n")
    );
}

#[test]
fn a_format_that_is_not_read_gets_one_error() {
    let folder = Folder::with("--- model.json\n{\n\"Variables\": [],\n\"Relationships\": []\n}\n");
    for command in ["check", "fixed-points", "convert"] {
        let run = folder.run(&format!("{command} model.json --json"));
        assert_eq!(run.status, 1);
        let diagnostics = run.json()["diagnostics"].as_array().unwrap().clone();
        assert_eq!(diagnostics.len(), 1);
        assert_eq!(diagnostics[0]["code"], "unread-format");
    }
}

#[test]
fn a_table_in_capitals_is_fitted_like_any_other() {
    let folder = Folder::with(
        "targets, factors\nEGF, EGF\n#@ EGF -> Mek\n#@ Mek -? Erk\n#@ data \"data.txt\"\n\
         --- data.txt\nTR:EGF,TR:MEKI,DA:ALL,DV:MEK,DV:ERK\n\
         0,0,0,0,0\n1,0,9,1,1\n1,1,9,0,0\n0,0,9,0,0\n",
    );
    let run = folder.run("calibrate model.bnet -o fitted.bnet");
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(folder.read("fitted.bnet").contains("\nErk, Mek\n"));
}

#[test]
fn a_maboss_model_takes_its_own_settings_or_those_given() {
    let folder = Folder::with(
        "--- CELL.BND\nnode A { logic = $on; }\n\
         --- CELL.CFG\n$on = 1;\n\
         --- mutant.cfg\n$on = 0;\n",
    );
    let states =
        |flags: &str| folder.json(&format!("fixed-points CELL.BND {flags}"))["states"].clone();
    assert_eq!(states(""), json!([{"A": 1}]));
    assert_eq!(states("--config mutant.cfg"), json!([{"A": 0}]));
    assert_eq!(folder.run("check .").status, 0);
    folder.write("model.bnet", "A, A\n");
    assert_eq!(folder.run("info model.bnet --config mutant.cfg").status, 2);
}
