//! Truth tables.

use super::*;

pub(super) const SWITCH: &str = "# A switch\n.v 4\n# 1 = Cue\n# 2 = NF-kB\n\n.n 1 0\n\n\
    .n 2 2 1 3\n10 1\n0- 0\n-1 0\n\n.n 3 2 2 4\n00 1\n01 1\n11 1\n.n 4 0\n1\n";

#[test]
fn rows_become_short_rules_and_comments_give_names() {
    let expected = [
        "Cue, Cue",
        "# Full name: NF-kB",
        "NF_kB, Cue & !x3",
        "x3, x4 | !NF_kB",
        "x4, 1",
    ];
    assert_eq!(bnet_lines(Format::Cnet, SWITCH), expected);
    let model = read(Format::Cnet, SWITCH);
    assert_eq!(model.notes, ["A switch"]);
    assert!(model.losses[0].ends_with("either value: Cue."));
}

#[test]
fn each_bad_line_is_an_error_and_has_no_others_in_its_wake() {
    let lines = |text| -> Vec<usize> {
        let found = errors(Format::Cnet, text);
        found.into_iter().map(|(line, _)| line).collect()
    };
    assert_eq!(
        lines(".v 2\n.n 1 1 3\n1 1\n.n 2 1 1\n11 1\n1 2\n"),
        [2, 5, 6]
    );
    assert_eq!(lines("A, B\nB, A\n"), [1]);
    assert_eq!(lines(".v 99999999999\n.n 1 0\n"), [1]);
    assert_eq!(lines(".v 1\n.n 1 0\n.n 1 0\n"), [3]);
    assert_eq!(lines(".v 1\n.n 1 1 1\n- 1\n0 0\n"), [2]);
}

#[test]
fn a_rule_is_true_exactly_where_some_row_applies() {
    let mut rng = Rng::with_seed(12);
    for round in 0..140 {
        let count = 1 + round % 14;
        let mut rows: Vec<String> = Vec::new();
        for _ in 0..rng.usize(1..20) {
            let row = (0..count).map(|_| ['0', '1', '-', '-'][rng.usize(..4)]);
            rows.push(row.collect());
        }
        let mut text = format!(".v {count}\n.n 1 {count}");
        for node in 1..=count {
            text += &format!(" {node}");
        }
        text += &format!("\n{} 1\n", rows.join(" 1\n"));
        let mut inputs = String::new();
        for node in 2..=count {
            inputs += &format!(".n {node} 0\n");
        }

        let model = read(Format::Cnet, &format!("{text}{inputs}"));
        let rule = model.nodes[0].rule.as_ref().unwrap();
        for _ in 0..300 {
            let state: Vec<bool> = (0..count).map(|_| rng.bool()).collect();
            let applies = |row: &String| {
                let mut pairs = row.chars().zip(&state);
                pairs.all(|(value, &is_on)| value == '-' || (value == '1') == is_on)
            };
            let expected = rows.iter().any(applies);
            assert_eq!(rule.evaluate(|node| state[node]), expected, "{text}");
        }
        let contradictory = format!("{text}{} 0\n{inputs}", rows[0]);
        assert_eq!(errors(Format::Cnet, &contradictory).len(), 1);
    }
}

#[test]
fn a_table_that_lists_only_its_zeros_gets_a_note() {
    let model = read(Format::Cnet, ".v 2\n.n 1 1 2\n1 0\n.n 2 0\n0\n");
    assert!(model.losses[0].ends_with("always off: x1."));
}
