//! `bnet convert`, `--plot` and `bnet report`, as a user runs them.

mod common;

use common::{Folder, Run};
use serde_json::{Value, json};

const HOSTILE: &str = "<script>alert(\"x\")</script> ' =1+1 ]]> --> &amp;";

/// A report as XML, which its own script is not.
fn as_xml(markup: &str) -> String {
    let script = include_str!("../crates/api/src/report/figures.js");
    let markup = markup.trim_start_matches("<!DOCTYPE html>");
    markup.replacen(&format!("<script>{script}</script>"), "", 1)
}

fn parse(markup: &str) -> roxmltree::Document<'_> {
    let document = roxmltree::Document::parse(markup).unwrap();
    assert!(
        !document
            .descendants()
            .any(|element| element.has_tag_name("script"))
    );
    document
}

fn texts(markup: &str) -> Vec<String> {
    let markup = as_xml(markup);
    let document = parse(&markup);
    document
        .descendants()
        .filter(|part| part.is_text())
        .map(|part| part.text().unwrap().trim().to_owned())
        .collect()
}

fn summary<'a>(report: &'a Value, title: &str) -> &'a str {
    let sections = report["sections"].as_array().unwrap();
    sections
        .iter()
        .find(|section| section["title"] == title)
        .unwrap()["summary"]
        .as_str()
        .unwrap()
}

#[test]
fn other_commands_open_converted_models() {
    let folder = Folder::with("");
    let expected = folder.json("fixed-points $EXAMPLES/drosophila.bnet");
    for name in ["fly.sbml", "fly.XML", "fly.aeon", "fly.bnet"] {
        assert_eq!(
            folder.json(&format!("convert $EXAMPLES/drosophila.bnet -o {name}"))["nodes"],
            17
        );
        assert_eq!(
            folder.json(&format!("fixed-points {name}")),
            expected,
            "{name}"
        );
    }
}

#[test]
fn booleannet_text_is_converted_with_its_start() {
    let folder = Folder::with("--- rules.txt\nA = True\nB* = A and not B\n");
    assert_eq!(
        folder.run("convert rules.txt").stdout,
        "targets, factors\nA, A\nB, A & !B\n\n#@ initial A=1\n"
    );
    assert_eq!(
        folder.json("convert rules.txt --to sif")["text"],
        "A\t1\tB\nB\t-1\tB\n"
    );
}

#[test]
fn a_model_is_rewritten_for_every_tool_and_still_finds_its_files() {
    let folder = Folder::with("--- prior.sif\nA 1 D\n--- out/other.txt\n");
    folder.write(
        "model.bnet",
        "A, maj(B, C, true) #@ why\r\n#@ network \"prior.sif\"\r\nB,\t!!A, 1",
    );
    folder.json("convert model.bnet -o out/new.bnet");
    let expected = "targets, factors\r\n# #@ why\r\nA, B | C\r\n#@ network \"../prior.sif\"\r\nB, A\r\nC, C\r\n";
    assert_eq!(folder.read("out/new.bnet"), expected);
    assert_eq!(
        folder.json("info out/new.bnet")["uncalibrated"],
        json!(["D"])
    );
}

#[test]
fn a_failed_conversion_leaves_the_output_alone() {
    let folder = Folder::with("A, B\n--- cut.sbml\n<sbml>\n<model>\n--- out.bnet\nold\n");
    let run = folder.run("convert cut.sbml -o out.bnet --json");
    let error = &run.json()["diagnostics"][0];
    assert_eq!(
        (run.status, &error["line"], &error["code"]),
        (1, &json!(2), &json!("bad-xml"))
    );
    for usage in [
        "convert model.bnet -o out.doc",
        "convert absent.sbml -o out.bnet",
        "entropy model.bnet --plot out.bnet",
    ] {
        assert_eq!(folder.run(usage).status, 2, "{usage}");
    }
    assert_eq!(folder.read("out.bnet"), "old\n");
}

#[test]
fn each_plot_names_the_nodes() {
    let folder = Folder::with("");
    let commands = [
        ("entropy $EXAMPLES/drosophila.bnet --plot", "step"),
        ("entropy $EXAMPLES/drosophila.bnet --heat-map", "CIA"),
        ("simulate $EXAMPLES/drosophila.bnet --plot", "CIA"),
        ("fixed-points $EXAMPLES/drosophila.bnet --plot", "CIA"),
        ("rank $EXAMPLES/drosophila.bnet --plot", "SLP=1"),
        ("calibrate $EXAMPLES/pathway/pathway.bnet --plot", "S6"),
    ];
    for (command, label) in commands {
        folder.json(&format!("{command} plot.svg"));
        assert!(
            texts(&folder.read("plot.svg"))
                .iter()
                .any(|text| text == label),
            "{command}"
        );
    }
}

#[test]
fn the_report_agrees_with_the_commands() {
    let folder = Folder::with("");
    let model = "$EXAMPLES/pathway/pathway.bnet --pin EGF=1";
    let report = folder.json(&format!("report {model} --steps 3 -o page.html"));
    let count = folder.json(&format!("fixed-points {model} --count"));
    let entropy = folder.json(&format!("entropy {model} --steps 3"))["entropy"]
        .as_f64()
        .unwrap();
    assert_eq!(
        summary(&report, "Fixed points"),
        format!("{} fixed points", count["count"].as_str().unwrap())
    );
    assert!(
        summary(&report, "Entropy")
            .starts_with(&format!("Entropy {entropy:.3} bits per node at step 3"))
    );
    assert_eq!(summary(&report, "Checks"), "2 checks: 1 passed, 1 failed");
    let page = folder.read("page.html");
    for expected in [
        "EGF=1",
        "ERK & !TSC2",
        "Data against the model",
        concat!("Made by bnet ", env!("CARGO_PKG_VERSION")),
    ] {
        assert!(
            texts(&page).iter().any(|text| text == expected),
            "{expected}"
        );
    }
    assert!(!page.contains(env!("CARGO_MANIFEST_DIR")));
    let is_link = |attribute: &roxmltree::Attribute| matches!(attribute.name(), "href" | "src");
    assert!(
        parse(&as_xml(&page))
            .descendants()
            .flat_map(|part| part.attributes())
            .filter(is_link)
            .all(|link| link.value().starts_with('#'))
    );
}

#[test]
fn the_report_says_what_it_lacks() {
    let folder = Folder::with("targets, factors\nA, !A & B\nB, 1\n#@ expect some A\n");
    let report = Run::of(
        folder
            .command("report model.bnet --json")
            .env("PATH", folder.path("nowhere")),
    )
    .json();
    assert!(summary(&report, "Network").contains("Graphviz"));
    let page = texts(&folder.read("model.html"));
    assert!(
        ["No stable state, 1 cycle", "-A, +B"]
            .iter()
            .all(|&expected| page.iter().any(|text| text == expected))
    );
    let hurried = folder.json("report model.bnet --timeout 0");
    assert_eq!(
        [summary(&hurried, "Checks"), summary(&hurried, "Entropy")],
        ["1 check: 1 unknown", "Unknown: out of time"]
    );
}

#[test]
fn comments_and_names_stay_text() {
    let folder = Folder::with("--- d.csv\nTR:A,DA:ALL,DV:B,DV:<script>\n1,0,0,0\n1,5,1,0\n");
    folder.write(
        "a&'b.bnet",
        format!("# {HOSTILE}\ntargets, factors\nB, A # {HOSTILE}\n#@ data \"d.csv\"\n"),
    );
    for (command, name) in [
        ("report", "out.html"),
        ("convert", "out.sbml"),
        ("convert", "out.graphml"),
    ] {
        folder.json(&format!("{command} a&'b.bnet -o {name}"));
        assert_eq!(
            texts(&folder.read(name))
                .iter()
                .filter(|text| text.starts_with(HOSTILE))
                .count(),
            2,
            "{name}"
        );
    }
}

#[test]
fn a_large_report_draws_the_nodes_that_differ() {
    let followers: String = (0..60).map(|node| format!("On{node}, 1\n")).collect();
    let folder = Folder::with(&format!("targets, factors\nA, A\nB, !A\n{followers}"));
    folder.json("report model.bnet");
    let page = folder.read("model.html");
    let section = &page[page.find("<section id=\"fixed-points\"").unwrap()
        ..page.find("<section id=\"entropy\"").unwrap()];
    let shown = texts(section);
    assert!(
        ["A", "B", "60 more nodes, on in all of these"]
            .iter()
            .all(|&label| shown.iter().any(|text| text == label))
    );
    assert!(!shown.iter().any(|text| text == "On7"));
}

#[test]
fn a_model_that_is_converted_in_place_keeps_its_byte_order_mark() {
    let folder = Folder::with("\u{feff}targets, functions\nA, !A\n");
    assert_eq!(folder.run("convert model.bnet -o model.bnet").status, 0);
    assert_eq!(
        folder.read("model.bnet"),
        "\u{feff}targets, factors\nA, !A\n"
    );
    assert_eq!(folder.run("convert model.bnet -o copy.bnet").status, 0);
    assert_eq!(folder.read("copy.bnet"), "targets, factors\nA, !A\n");
}

#[test]
fn maboss_gets_two_files_and_never_loses_a_configuration_of_its_own() {
    let folder = Folder::with(
        "targets, factors\nA, A\nB, A\n#@ initial A=1\n--- theirs.cfg\n$precious = 1;\n",
    );
    for _ in 0..2 {
        let answer = folder.json("convert model.bnet -o ours.bnd");
        assert_eq!(answer["config"], "ours.cfg");
    }
    let back = folder.run("convert ours.bnd").stdout;
    assert!(
        back.ends_with("#@ outputs B\n#@ initial A=1, B=0.5\n"),
        "{back}"
    );

    for refused in ["model.bnet -o theirs.bnd", "ours.bnd -o ours.bnd"] {
        assert_eq!(folder.run(&format!("convert {refused}")).status, 2);
    }
    assert_eq!(folder.read("theirs.cfg"), "$precious = 1;\n");
    assert!(!folder.path("theirs.bnd").exists());
    let printed = folder.run("convert model.bnet --to maboss");
    assert!(printed.stderr.contains("belong in a .cfg file"));
}

#[test]
fn a_sign_that_the_rule_contradicts_is_a_warning_at_that_rule() {
    let folder = Folder::with("targets, factors\nA, A\nB, A\n");
    folder.json("convert model.bnet -o model.sbml");
    let sbml = folder.read("model.sbml").replace("positive", "negative");
    let line = 1 + sbml.lines().position(|line| line.contains("tr_B")).unwrap();
    folder.write("model.sbml", sbml);
    let said = folder.run("check model.sbml --format concise").stdout;
    let expected = format!("model.sbml:{line}:7: warning[wrong-sign]");
    assert!(said.starts_with(&expected), "{said}");
}

#[test]
fn boolnet_rules_in_a_quoted_csv_file_are_converted() {
    let folder = Folder::with("--- rules.csv\n\"targets\",\"factors\"\n\"A\",\"!A\"\n");
    assert_eq!(
        folder.run("convert rules.csv").stdout,
        "targets, factors\nA, !A\n"
    );
}

#[test]
fn a_comparison_mentions_other_rates_and_starts() {
    let rules = "targets, factors\nA, !B\nB, !A\nC, A\n";
    let folder = Folder::with(rules);
    folder.write(
        "new.bnet",
        format!("{rules}#@ rate A: up=9\n#@ initial B=1, C=0.5\n"),
    );
    let changed = folder.run("diff model.bnet new.bnet");
    assert_eq!(changed.status, 0);
    assert!(changed.stdout.contains("default start differ for A, B."));
    assert!(
        !folder
            .run("diff new.bnet new.bnet")
            .stdout
            .contains("differ for")
    );
}

const TWO_CONFIGS: &str = "--- cell.bnd\nnode A { logic = $is_mutant; }\n\
    --- wild.cfg\n$is_mutant = 0;\n--- mutant.cfg\n$is_mutant = 1;\n";

#[test]
fn checks_comparisons_and_fits_take_a_config_file() {
    let folder = Folder::with(TWO_CONFIGS);
    folder.write("data.csv", "DA:ALL,TR:A,DV:A\n0,0,0\n10,0,1\n");
    for (command, status) in [
        ("check cell.bnd", 1),
        ("check cell.bnd --config wild.cfg", 0),
        ("check data.csv --config wild.cfg", 2),
        ("diff cell.bnd cell.bnd --config wild.cfg", 0),
        (
            "calibrate cell.bnd --config wild.cfg --data data.csv --all",
            0,
        ),
    ] {
        assert_eq!(folder.run(command).status, status, "{command}");
    }
    let answer = folder.run("diff cell.bnd cell.bnd --config wild.cfg --config mutant.cfg --json");
    assert_eq!(answer.json()["rows"][0]["after"], json!([{"A": 1}]));
}

#[test]
fn a_conversion_never_replaces_the_config_file_that_it_read() {
    let folder = Folder::with("--- cell.bnd\nnode A { logic = $on; }\n--- cell.cfg\n$on = 1;\n");
    assert_eq!(
        folder.run("convert cell.bnd --to bnet -o cell.cfg").status,
        2
    );
    assert_eq!(folder.read("cell.cfg"), "$on = 1;\n");
}

#[test]
#[cfg(unix)]
fn fixing_standard_input_prints_a_format_without_fixes_as_it_is() {
    let folder = Folder::with("--- rules.txt\nA* = not A\n");
    assert_eq!(
        folder.shell("$BNET check --fix - < rules.txt").stdout,
        "A* = not A\n"
    );
}
