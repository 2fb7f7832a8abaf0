use std::sync::Arc;

use super::*;
use crate::text::{Source, apply_edits};
use bnet_engine::limits;
use bnet_engine::logic::testing::random_formula;

fn line(text: &str) -> Arc<Line> {
    Parser::default().line(text)
}

/// A function's outputs over three variables, which count up with variable 0 as the lowest bit.
fn truth_table(function: impl Fn([bool; 3]) -> bool) -> String {
    let mut outputs = String::new();
    for row in 0..8 {
        let values = [row & 1 != 0, row & 2 != 0, row & 4 != 0];
        outputs.push(if function(values) { '1' } else { '0' });
    }
    outputs
}

/// The truth table of an expression over `A`, `B` and `C`.
fn table(expression: &str) -> String {
    let text = format!("X, {expression}");
    let line = line(&text);
    let Some(body) = &line.rule().unwrap().body else {
        panic!("{text}: {:?}", line.diagnostics);
    };
    let columns: Vec<usize> = body
        .regulators()
        .map(|name| "ABC".find(name.of(&text)).unwrap())
        .collect();
    truth_table(|values| {
        body.meaning
            .function
            .evaluate(|variable| values[columns[variable]])
    })
}

/// The code of each finding, and the text that it underlines.
fn findings(text: &str) -> Vec<(&'static str, &str)> {
    line(text)
        .diagnostics
        .iter()
        .map(|found| (found.code.name, found.span.of(text)))
        .collect()
}

/// The line after the first fix of its first finding.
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
        // A repeated argument counts twice in the formula, and once in the text.
        let rule = format!("X, {text}");
        if findings(&rule)
            .iter()
            .any(|(code, _)| *code == "repeated-argument")
        {
            continue;
        }
        let expected = truth_table(|values| formula.evaluate(|variable| values[variable]));
        assert_eq!(table(&text), expected, "{text}");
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
    for text in ["X, A ^ A | B", "X = Random"] {
        assert!(!is_safe(text), "{text}");
    }
    for text in ["X, maj(!!A, A, B)", "X, maj(A, A, B)", "X* = True"] {
        assert!(is_safe(text), "{text}");
    }
}

#[test]
fn broken_lines_keep_their_names() {
    for (text, names) in [
        ("X, A[-2] & (B", ["X", "A", "B"]),
        ("#@ expect no A & B when C=2", ["A", "B", "C"]),
        ("#@ expect all A | B=1 | C", ["A", "B", "C"]),
        ("#@ pin A, B=1 C", ["A", "B", "C"]),
        ("#@ expect no A & B from x when y, C=on", ["A", "B", "C"]),
        ("#@ initial x: A=1, B, C=0, others=", ["A", "B", "C"]),
        ("#@ outputs A B C", ["A", "B", "C"]),
        ("#@ score s: A-2*B C", ["A", "B", "C"]),
        ("#@ keep A -> B C", ["A", "B", "C"]),
        ("#@ expect P(A & B) >= 0.5 from x when C=1", ["A", "B", "C"]),
        ("#@ expect phenotypes (A=1, B=~) (C=0)", ["A", "B", "C"]),
    ] {
        let line = line(text);
        let mentioned: Vec<&str> = line.mentions.iter().map(|span| span.of(text)).collect();
        assert_eq!(mentioned, names);
    }
}

#[test]
fn nesting_is_limited_but_never_by_the_stack() {
    let nested = |depth: usize| format!("X, {}A{}", "!(B & ".repeat(depth), ")".repeat(depth));
    assert_eq!(findings(&nested(limits::NESTING)), []);
    assert_eq!(findings(&nested(limits::NESTING + 1)), [("too-large", "(")]);
}

#[test]
fn an_edit_reparses_only_new_lines() {
    let old = Source::new("m", "A, B\nB, C\nC, A\nD, D\n");
    let new = Source::new("m", "A, B\nC, A\nE, A\nB, C\nD, D\n");
    let old_lines = parse(&old, None);
    let mut origins = Vec::new();
    for line in parse(&new, Some((&old, &old_lines))) {
        origins.push(old_lines.iter().position(|old| Arc::ptr_eq(old, &line)));
    }
    assert_eq!(origins, [Some(0), Some(2), None, Some(1), Some(3), Some(4)]);
}

#[test]
fn every_keyword_parses_its_example() {
    for keyword in KEYWORDS {
        assert!(
            line(keyword.example).directive().is_some(),
            "{}",
            keyword.word
        );
    }
}

#[test]
fn formatting_sets_the_blanks() {
    let untidy = [
        " X ,A&! ( B|maj (A,B) )#why ",
        "  # kept ",
        "#@expect all(A)when A = 1",
        "#@ set cell-line = a  b",
        "#@ expect oscillating(A)from  rest when x ,A = 2",
        "#@initial rest :A = 0.2,others = 0",
        "Y,(",
    ];
    let tidy = [
        "X, A & !(B | maj(A, B))  #why",
        "  # kept",
        "#@ expect all (A) when A=1",
        "#@ set cell-line=a  b",
        "#@ expect oscillating (A) from rest when x, A=2",
        "#@ initial rest: A=0.2, others=0",
        "Y,(",
        "",
    ];
    let source = Source::new("m", untidy.join("\r\n"));
    let edits = format(&source, &parse(&source, None));
    assert_eq!(apply_edits(&source.text, &edits), tidy.join("\r\n"));
}

#[test]
fn arguments_with_one_tree_count_once() {
    let is_repeat = |first: &str, second: &str| {
        let text = format!("X, B & maj({first}, C, {second})");
        let found = findings(&text);
        assert!(!line(&text).has_error(), "{text}");
        found.contains(&("repeated-argument", second))
    };
    for (first, second) in [
        ("A", "(A)"),
        ("A", "!(!A)"),
        ("A & !B", "all((A), !B)"),
        ("A | B & C", "any(A, (B & C), A)"),
        ("maj(A, B, C)", "MAJ(A, B, (B), C)"),
    ] {
        assert!(is_repeat(first, second), "{second}");
    }
    for (first, second) in [
        ("A", "!A"),
        ("A", "all(A)"),
        ("A & B", "B & A"),
        ("A & B & C", "A & (B & C)"),
        ("A & A", "all(A, A)"),
        ("maj(A, B, C)", "sumgt(A, B, C, 1)"),
    ] {
        assert!(!is_repeat(first, second), "{second}");
    }
    assert_eq!(table("maj(A, (A), B)"), table("A & B"));
}

#[test]
fn a_missing_bracket_is_offered_wherever_it_would_matter() {
    for (text, expected) in [
        ("X, A | B)", &["X, A | B"][..]),
        (
            "X, A & B | C) & D",
            &["X, A & (B | C) & D", "X, A & B | C & D"],
        ),
        (
            "X, A & !(B & C) | D)",
            &[
                "X, A & !((B & C) | D)",
                "X, A & (!(B & C) | D)",
                "X, A & !(B & C) | D",
            ],
        ),
    ] {
        let line = line(text);
        let mut offered = Vec::new();
        for fix in &line.diagnostics[0].fixes {
            assert!(!fix.safe);
            offered.push(apply_edits(text, &fix.edits));
        }
        assert_eq!(offered, expected);
    }
}

#[test]
fn sums_rates_and_brackets_of_checks_are_formatted() {
    for (untidy, tidy) in [
        (
            "#@score a-b :- A-2 * B+1e-3#why",
            "#@ score a-b: -A - 2*B + 1e-3  #why",
        ),
        ("#@ rate A :up = 2,down=1", "#@ rate A: up=2, down=1"),
        ("#@ keep A->B,C-|D", "#@ keep A -> B, C -| D"),
        (
            "#@ expect P ( maj (A,B) )>0.6",
            "#@ expect P(maj(A, B)) > 0.6",
        ),
        (
            "#@ expect phenotypes(A= ~ ,B=1)or(A=0,B=~ )",
            "#@ expect phenotypes (A=~, B=1) or (A=0, B=~)",
        ),
    ] {
        let source = Source::new("model.bnet", untidy);
        let edits = format(&source, &parse(&source, None));
        assert_eq!(apply_edits(untidy, &edits).trim_end(), tidy);
    }
}
