use super::*;
use crate::text::apply_edits;
use bnet_engine::logic::testing::random_formula;

fn line(text: &str) -> Arc<Line> {
    Parser::default().line(text)
}

/// The rule's outputs over `A`, `B` and `C`, with `A` as the lowest bit.
fn table(expression: &str) -> String {
    let text = format!("X, {expression}");
    let line = line(&text);
    let body = line
        .rule()
        .unwrap()
        .body
        .as_ref()
        .unwrap_or_else(|| panic!("{text}: {:?}", line.diagnostics));
    let bits: Vec<u8> = body
        .regulators()
        .map(|name| name.of(&text).as_bytes()[0] - b'A')
        .collect();
    (0..8)
        .map(|row| {
            if body
                .meaning
                .function
                .evaluate(|at| row >> bits[at] & 1 == 1)
            {
                '1'
            } else {
                '0'
            }
        })
        .collect()
}

fn findings(text: &str) -> Vec<(&'static str, &str)> {
    line(text)
        .diagnostics
        .iter()
        .map(|found| (found.code.name, found.span.of(text)))
        .collect()
}

fn fixed(text: &str) -> String {
    apply_edits(text, &line(text).diagnostics[0].fixes[0].edits)
}

#[test]
fn operators_and_functions_mean_what_boolnet_means() {
    assert_eq!(table("A | B & !C"), "01110101");
    assert_eq!(table("!(A | B) & C"), "00001000");
    assert_eq!(table("ALL(A, any(B, C))"), "00010101");
    assert_eq!(table("maj(A, B)"), "00010001");
    assert_eq!(table("maj(A, A, B, C)"), "00010111");
    assert_eq!(table("sumgt(A, B, C, 0)"), "01111111");
    assert_eq!(table("sumlt(A, B, C, 99999999999)"), "11111111");
    assert_eq!(table("sumis(A, 1, B, B, 2)"), "01100110");
}

#[test]
fn printed_formulas_parse_back() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let formula = random_formula(&mut rng, 3, 4);
        let text = formula.text(|variable| ["A", "B", "C"][variable]);
        if !findings(&format!("X, {text}"))
            .iter()
            .any(|(code, _)| *code == "repeated-argument")
        {
            let expected = (0..8).map(|row| {
                if formula.evaluate(|at| row >> at & 1 == 1) {
                    '1'
                } else {
                    '0'
                }
            });
            assert_eq!(table(&text), expected.collect::<String>(), "{text}");
        }
    }
}

#[test]
fn errors_point_at_their_cause() {
    for (text, code, culprit) in [
        ("X, (A | B", "syntax-error", "("),
        ("X, A) | B", "syntax-error", ")"),
        ("X, A B", "syntax-error", "B"),
        ("X, A &", "syntax-error", "&"),
        ("X,", "syntax-error", ","),
        ("X", "syntax-error", "X"),
        ("X, A, B", "syntax-error", "B"),
        ("X, 7", "syntax-error", "7"),
        ("X, most(A)", "syntax-error", "most"),
        ("X, sumgt(A, B)", "syntax-error", "sumgt(A, B)"),
        ("X, A & 😀", "syntax-error", "😀"),
        ("X, IL-2 | !IL-2", "illegal-name", "IL-2"),
        ("Ca2+, A", "illegal-name", "Ca2+"),
        ("X, Bcl:Bax & A", "illegal-name", "Bcl:Bax"),
        ("CD4-, A", "illegal-name", "CD4-"),
        ("X, NF−kB", "illegal-name", "NF−kB"),
        ("X, Any", "illegal-name", "Any"),
        ("X, all[t=-2..-1](A[t])", "temporal-rule", "all[t=-2..-1]"),
        ("X, A, .5", "probabilistic-rule", ".5"),
        ("#@ pin A=yes", "bad-directive", "yes"),
        ("#@ pin A=1 B=0", "bad-directive", "B"),
        ("#@ pin A=1,", "bad-directive", ","),
        ("#@ data course.csv", "bad-directive", "course.csv"),
        ("#@ expect 2 fixed points when", "bad-directive", "when"),
        ("#@ expect all A=1", "bad-directive", "="),
        ("#@ Fixed on: A=1", "bad-directive", "Fixed"),
        ("#@", "bad-directive", "#@"),
    ] {
        assert_eq!(findings(text), [(code, culprit)], "{text}");
    }
}

#[test]
fn operator_words_are_names_where_a_name_fits() {
    for text in [
        "not, and & !or | not",
        "#@ expect all when when when=1",
        "#@ pin -> when",
        "#@ expect no (A) # why",
    ] {
        assert_eq!(findings(text), [], "{text}");
    }
}

#[test]
fn fixes_translate_other_spellings() {
    assert_eq!(
        fixed("X *= NOT A or (B && ~C); // why"),
        "X, !A | (B & !C) # why"
    );
    assert_eq!(fixed("X<-¬A∧B"), "X, !A&B");
    assert_eq!(fixed("X\u{a0}= A"), "X, A");
    assert_eq!(fixed("X, A => B => C"), "X, !A | !B | C");
    assert_eq!(table(&fixed("X, A ^ B & C")[3..]), "00000110");
    assert_eq!(table(&fixed("X, A <=> B | C")[3..]), "10010101");
    assert_eq!(fixed("X, !!!A | ! !B"), "X, !A | B");
}

#[test]
fn a_fix_that_could_change_the_meaning_is_not_safe() {
    let is_safe = |text: &str| line(text).diagnostics[0].fixes[0].safe;
    for text in [
        "X, maj(!!A, A, B)",
        "X, maj(true, 1, B)",
        "X, maj(maj(A, A, B), maj(A, B), C)",
        "X, A ^ A | B",
        "X = Random",
    ] {
        assert!(!is_safe(text), "{text}");
    }
    assert!(is_safe("X, !!A & maj(A, B, C)") && is_safe("X, maj(A, A, B)") && is_safe("X* = True"));
}

#[test]
fn broken_lines_keep_their_names() {
    for (text, names) in [
        ("X, A[-2] & (B", ["X", "A", "B"]),
        ("#@ expect no A & B when C=2", ["A", "B", "C"]),
        ("#@ expect all A | B=1 | C", ["A", "B", "C"]),
        ("#@ pin A, B=1 C", ["A", "B", "C"]),
    ] {
        assert_eq!(
            line(text)
                .mentions
                .iter()
                .map(|span| span.of(text))
                .collect::<Vec<_>>(),
            names
        );
    }
}

#[test]
fn nesting_is_limited_but_never_by_the_stack() {
    let nested = |depth: usize| format!("X, {}A{}", "!(B & ".repeat(depth), ")".repeat(depth));
    assert_eq!(findings(&nested(bnet_engine::limits::NESTING)), []);
    assert_eq!(
        findings(&nested(bnet_engine::limits::NESTING + 1)),
        [("too-large", "(")]
    );
}

#[test]
fn an_edit_reparses_only_new_lines() {
    let (old, new) = (
        Source::new("m", "A, B\nB, C\nC, A\nD, D\n"),
        Source::new("m", "A, B\nC, A\nE, A\nB, C\nD, D\n"),
    );
    let old_lines = parse(&old, None);
    let origin = |line: &Arc<Line>| old_lines.iter().position(|old| Arc::ptr_eq(old, line));
    let origins: Vec<_> = parse(&new, Some((&old, &old_lines)))
        .iter()
        .map(origin)
        .collect();
    assert_eq!(origins, [Some(0), Some(2), None, Some(1), Some(3), Some(4)]);
}

#[test]
fn formatting_sets_the_blanks() {
    let text = " X ,A&! ( B|maj (A,B) )#why \r\n  # kept \r\n#@expect all(A)when A = 1\r\n#@ set cell-line = a  b\r\nY,(";
    let source = Source::new("m", text);
    assert_eq!(
        apply_edits(text, &format(&source, &parse(&source, None))),
        "X, A & !(B | maj(A, B))  #why\r\n  # kept\r\n#@ expect all (A) when A=1\r\n#@ set cell-line=a  b\r\nY,(\r\n"
    );
}
