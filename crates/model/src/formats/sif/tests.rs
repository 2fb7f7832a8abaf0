use super::*;
use crate::text::testing::lines_and_codes;

fn parse(text: &str) -> Sif {
    Sif::parse(&Source::new("n.sif", text))
}

/// Each edge as `source sign target`.
fn edges(text: &str) -> Vec<String> {
    let sif = parse(text);
    let mut edges = Vec::new();
    for (&(source, target), edge) in &sif.edges {
        let sign = edge.sign.number();
        edges.push(format!("{} {sign} {}", sif.name(source), sif.name(target)));
    }
    edges
}

fn findings(text: &str) -> Vec<(usize, &'static str)> {
    lines_and_codes(&Source::new("n.sif", text), &parse(text).diagnostics)
}

#[test]
fn fields_relations_and_names_take_many_forms() {
    let text =
        "From\tType\tTo\r\n\"IL 2\"\tActivates\tJAK#1 # why\rJAK#1  -0.5 p38 53BP1\np38 ? p38\n";
    assert_eq!(
        edges(text),
        [
            "IL_2 1 JAK_1",
            "JAK_1 -1 p38",
            "JAK_1 -1 _53BP1",
            "p38 0 p38"
        ]
    );
    assert_eq!(findings(text), []);
}

#[test]
fn gates_pass_their_inputs_on() {
    assert_eq!(
        edges("AND7 1 X Y\nP 1 and7\nQ -1 and7\n"),
        ["P 1 X", "P 1 Y", "Q -1 X", "Q -1 Y"]
    );
    let broken = "P 1 and1\nand1 -1 X\nand2 1 X\nP 1 and3\nand3 1 and4\nand4 1 X\n";
    assert_eq!(
        findings(broken),
        [(2, "bad-gate"), (3, "bad-gate"), (5, "bad-gate")]
    );
}

#[test]
fn a_broken_line_causes_no_other_error_and_keeps_its_names() {
    assert_eq!(findings("P 1 and1\nand1 1\n"), [(2, "bad-sif-line")]);
    assert_eq!(
        findings("P 1 and1\nP -1 and1\nand1 1 X\n"),
        [(3, "conflicting-signs")]
    );
    assert_eq!(parse("P 1 Q\nP R\n").mentions.len(), 3);
}

#[test]
fn doubtful_lines_are_never_read_in_silence() {
    let text = "P Q\nP,1,Q\nP;1;Q\nP Q -1\n\"a b\" 1 Q\nP pp Q\nP 1 Q\nP 1 Q\nP+Q 1 Na+\nP-Q 1 P\n";
    let mut expected: Vec<_> = (1..=5).map(|line| (line, "bad-sif-line")).collect();
    expected.extend([
        (6, "unknown-relation"),
        (7, "conflicting-signs"),
        (9, "possible-gate"),
        (10, "name-collision"),
    ]);
    assert_eq!(findings(text), expected);
}
