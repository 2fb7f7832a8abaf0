//! BooleanNet, AEON, SIF and GraphML.

use super::*;

#[test]
fn booleannet_names_may_hold_plus_and_minus() {
    let text = "# Guard cells\n\
        ABA = True\n\
        H+ATPase = Ca2+c = Random\n\
        \n\
        1: H+ATPase* = not Ca2+c or False # pump\n\
        2: Ca2+c *= ABA AND NOT(H+ATPase)\n";
    let expected = [
        "ABA, ABA",
        "# Full name: H+ATPase",
        "# pump",
        "H_ATPase, !Ca2_c",
        "# Full name: Ca2+c",
        "Ca2_c, ABA & !H_ATPase",
        "#@ initial ABA=1",
    ];
    assert_eq!(bnet_lines(Format::BooleanNet, text), expected);
    let model = read(Format::BooleanNet, text);
    assert_eq!(model.notes, ["Guard cells"]);
    assert!(model.losses[0].ends_with("unless you pin them: ABA."));
    assert!(model.losses[1].starts_with("The ranks of the rules are dropped"));
}

#[test]
fn booleannet_is_never_misread() {
    let text = "A = B and C\n\
        B* = Random\n\
        C* = A and\n\
        D* = A\n\
        D* = B\n\
        E* = x-y and x_y\n\
        F = (1.0, 1.0, 0.5)\n";
    let expected = [
        (1, "bad-foreign-line"),
        (2, "unsupported-model"),
        (3, "syntax-error"),
        (5, "bad-foreign-line"),
        (6, "name-collision"),
    ];
    assert_eq!(errors(Format::BooleanNet, text), expected);
}

#[test]
fn aeon_keeps_the_edges_that_no_rule_shows_or_that_it_contradicts() {
    let text = "#position:A:1,2\nA -> B\nC-|?B\n4E -?? C\n$B: A => false\n$4E: (A ^ B) <=> true\n";
    let expected = [
        "A, A",
        "#@ _4E -? C",
        "#@ A -> B",
        "#@ C -| B",
        "B, !A",
        "# Full name: 4E",
        "_4E, (A & !B) | (!A & B)",
    ];
    assert_eq!(bnet_lines(Format::Aeon, text), expected);
    assert!(read(Format::Aeon, text).losses[1].ends_with("left to calibrate: C."));
}

#[test]
fn aeon_parameters_are_refused() {
    let found = errors(Format::Aeon, "A -> B\n$B: A & p\n$A: any(B)\nA ~> B\n");
    assert_eq!(
        found,
        [
            (2, "unsupported-model"),
            (3, "unsupported-model"),
            (4, "bad-foreign-line")
        ]
    );
}

#[test]
fn aeon_gets_true_signs_and_whole_inputs() {
    let Written { text, .. } = write(
        Format::Aeon,
        "#! not an annotation\nX, A & !B | !A & B & X | C & !C\nB, 0\n#@ B -> X\n",
    );
    let expected = "A -? X\n\
        B -? X\n\
        X -> X\n\
        C -?? X\n\
        # ! not an annotation\n\
        $X: (A & !B) | (!A & B & X)\n\
        \n\
        $B: false\n\
        \n\
        A -> A\n\
        $A: A\n\
        \n\
        C -> C\n\
        $C: C\n";
    assert_eq!(text, expected);
}

#[test]
fn a_sif_without_gates_has_default_rules() {
    let text = "A\nB\nA 1 Y\nB 1 Y\nC -1 Y\nX ? Y\nC -1 Z\nA ? U\n";
    let expected = [
        "A, A",
        "B, B",
        "#@ X -? Y",
        "Y, (A | B) & !C",
        "C, C",
        "X, X",
        "Z, !C",
        "#@ A -? U",
    ];
    assert_eq!(bnet_lines(Format::Sif, text), expected);
    assert_eq!(read(Format::Sif, text).losses.len(), 2);
}

#[test]
fn a_written_sif_has_every_node_and_no_accidental_gate() {
    let Written { text, losses } = write(Format::Sif, "and1, A & !_and1\nA, A\nLone, 1\n");
    assert_eq!(text, "A\t1\t__and1\n_and1\t-1\t__and1\nLone\n");
    assert_eq!(losses.len(), 2);
}

#[test]
fn graphml_holds_rules_and_comments_as_text() {
    let Written { text, .. } = write(
        Format::GraphMl,
        "B, !A & B # <script>\"=1+1\"</script> ]]>\n",
    );
    let document = roxmltree::Document::parse(&text).unwrap();
    let values = |key: &str| -> Vec<&str> {
        document
            .descendants()
            .filter(|data| data.attribute("key") == Some(key))
            .filter_map(|data| data.text())
            .collect()
    };
    assert_eq!(values("notes"), ["<script>\"=1+1\"</script> ]]>"]);
    assert_eq!(values("rule"), ["!A & B"]);
    assert_eq!(values("kind"), ["rule", "input"]);
    assert_eq!(values("sign"), ["-1", "1"]);
}

#[test]
fn plus_and_minus_as_operators_do_not_pass_for_booleannet_names() {
    let found = errors(Format::BooleanNet, "A* = -B\nB* = A + C\nC* = Ca2+ and A\n");
    assert_eq!(found, [(1, "bad-foreign-line"), (2, "bad-foreign-line")]);
    let model = read(Format::BooleanNet, "A* = B\nB* = A+B or Ca2+\n");
    assert!(model.losses[0].ends_with("write `or`: `A+B`."));
}
