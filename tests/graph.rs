//! `bnet graph`. The pictures need Graphviz.

mod common;

use common::{Folder, Run};

const MODEL: &str = "targets, factors
In, In
A, In & !B
B, (A & !In) | (!A & In)
#@ A -| Open
#@ pin In=1
";

fn line<'a>(dot: &'a str, start: &str) -> &'a str {
    dot.lines()
        .map(str::trim)
        .find(|line| line.starts_with(start))
        .unwrap_or_else(|| panic!("no {start} in {dot}"))
}

#[test]
fn signs_pins_and_missing_rules_are_marked() {
    let dot = Folder::with(MODEL).run("graph model.bnet").stdout;
    assert_eq!(
        line(&dot, r#""In" -> "A""#),
        r#""In" -> "A" [tooltip="In activates A"]"#
    );
    assert!(line(&dot, r#""B" -> "A""#).contains("arrowhead=tee"));
    assert!(line(&dot, r#""A" -> "B""#).contains("arrowhead=odot"));
    assert!(
        line(&dot, r#""A" -> "Open""#).contains("dashed")
            && line(&dot, r#""Open" ["#).contains("dashed")
    );
    assert!(line(&dot, r#""In" ["#).contains(r#"label="In = 1""#));
    assert!(!dot.contains(r#""In" -> "In""#) && !dot.contains(r#""Open" -> "Open""#));
}

#[test]
fn colours_follow_pins_the_start_and_the_time() {
    let folder = Folder::with("targets, factors\nA, A\nB, A\nC, B\n#@ set steps=1\n");
    let fills = |flags: &str| {
        let dot = folder.run(&format!("graph model.bnet {flags}")).stdout;
        ["\"B\" [", "\"C\" ["].map(|node| {
            line(&dot, node)
                .split_once('#')
                .map_or("", |(_, rest)| &rest[..6])
                .to_owned()
        })
    };
    // The colours are those of the long run, however few steps the entropy has.
    assert_eq!(fills("--pin A=1"), ["f9b64b"; 2]);
    assert_eq!(fills("--pin A=0"), ["7db8e8"; 2]);
    assert_eq!(fills("--initial A=0"), ["7db8e8"; 2]);
    assert_eq!(
        fills("--pin A=1 --initial B=1,C=0 --time 0"),
        ["f9b64b", "7db8e8"]
    );
    assert_eq!(fills("--pin A=0 --colour entropy"), ["f1f2f4"; 2]);
    assert_eq!(fills("--pin A=1 --dark"), ["a35f00"; 2]);
    assert_eq!(fills("--colour none"), ["", ""]);
}

#[test]
fn a_long_chain_is_cut_to_a_neighbourhood() {
    let chain: String = (1..50_000)
        .map(|node| format!("N{node}, N{}\n", node - 1))
        .collect();
    let answer = Folder::with(&chain).json("graph model.bnet --around N100 --max-nodes 6");
    assert_eq!(
        (answer["nodes"].as_u64(), answer["edges"].as_u64()),
        (Some(5), Some(4))
    );
    assert!(
        answer["dot"]
            .as_str()
            .unwrap()
            .contains(r#"label="N98 (+1)""#)
    );
}

#[test]
fn each_format_is_written() {
    let folder = Folder::with(MODEL);
    for (name, magic) in [
        ("a.dot", "digraph"),
        ("a.svg", "<?xml"),
        ("a.PNG", "PNG"),
        ("a.pdf", "%PDF"),
    ] {
        let run = folder.run(&format!("graph model.bnet -o {name}"));
        assert_eq!(run.status, 0, "{}", run.stderr);
        assert!(
            String::from_utf8_lossy(&std::fs::read(folder.path(name)).unwrap()[..8])
                .contains(magic),
            "{name}"
        );
    }
    assert_eq!(folder.run("graph model.bnet -o a.jpg").status, 2);
}

#[test]
fn names_stay_text() {
    let folder =
        Folder::with("--- odd.sif\n<script>\t1\tnode\nnode\t-1\t=1+1\ngraph\t1\tsay \"edge\\N\n");
    assert_eq!(folder.run("graph odd.sif -o odd.svg").status, 0);
    let svg = folder.read("odd.svg");
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let document = roxmltree::Document::parse_with_options(&svg, options).unwrap();
    let nodes = document
        .descendants()
        .filter(|element| element.attribute("class") == Some("node"));
    let labels = nodes
        .flat_map(|node| node.descendants())
        .filter(|element| element.has_tag_name("text"));
    let mut labels: Vec<&str> = labels.filter_map(|label| label.text()).collect();
    labels.sort_unstable();
    assert_eq!(labels, ["_1_1", "_script_", "graph", "node", "say__edge_N"]);
}

#[test]
fn without_graphviz_it_says_so_and_keeps_the_old_file() {
    let folder = Folder::with(&format!("{MODEL}--- old.svg\nkept\n"));
    let run = Run::of(
        folder
            .command("graph model.bnet -o old.svg")
            .env("PATH", folder.path("nothing")),
    );
    assert_eq!((run.status, folder.read("old.svg").as_str()), (2, "kept\n"));
    assert!(run.stderr.contains("needs Graphviz"), "{}", run.stderr);
}

#[test]
fn a_layout_that_takes_too_long_is_stopped() {
    let rule = |node: usize| {
        format!(
            "N{node}, N{} | N{}\n",
            (node * 7 + 1) % 20_000,
            (node * 13 + 5) % 20_000
        )
    };
    let folder = Folder::with(&(0..20_000).map(rule).collect::<String>());
    assert_eq!(
        folder
            .run("graph model.bnet --colour none --timeout 0.2 -o big.svg")
            .status,
        3
    );
    assert!(!folder.path("big.svg").exists());
}
