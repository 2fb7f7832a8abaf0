use super::complete;
use crate::ide::testing::with_cursor;

fn model_with(line: &str) -> String {
    format!("targets, factors\nRas, EGF\n#@ fixed rest: Ras=0\n{line}\n")
}

/// What each item would insert.
fn offered(line: &str) -> Vec<String> {
    let (document, offset) = with_cursor(&model_with(line));
    complete(document.project().unwrap(), offset)
        .items
        .iter()
        .map(|item| item.snippet.unwrap_or(item.label).to_owned())
        .collect()
}

fn offers(line: &str, text: &str) -> bool {
    offered(line).iter().any(|item| item == text)
}

#[test]
fn each_place_gets_what_fits_there() {
    assert_eq!(offered("Raf, (Ras & !E$0"), ["E", "Ras", "Raf", "EGF"]);
    assert_eq!(offered("#@ expect all Ras when $0"), ["Ras", "EGF"]);
    assert_eq!(
        offered("#@ expect all Ras w$0"),
        ["w", "when", "from", "in fixed points"]
    );
    assert_eq!(
        offered("#@ expect $0")[..4],
        ["all", "some", "no", "oscillating"]
    );
    assert_eq!(offered("#@ fixed $0"), ["rest"]);
    assert_eq!(offered("#@ set steps=3, weights=$0"), ["levels", "equal"]);
    assert!(offers("#@ set max-$0", "max-period"));
    assert!(offers("#@ p$0", "pin"));
    assert!(offered("Raf, Ras # see th$0").is_empty());
}

#[test]
fn conditions_starts_and_levels_are_offered_where_they_may_stand() {
    let lines = "P_b1, 1\nP_b2, 1\n#@ condition drug: Ras=0\n#@ initial fed: EGF=1\n#@";
    let pins = "drug Ras P P_b1 P_b2 EGF";
    let wholes = "Ras P P_b1 P_b2 EGF";
    for (typed, expected) in [
        ("pin", pins),
        ("pin P=", "0 1 2"),
        ("pin drug", ""),
        ("condition", ""),
        ("condition new:", pins),
        ("outputs Ras,", "Ras P P_b1 P_b2 EGF"),
        ("initial", "Ras P P_b1 P_b2 EGF others"),
        ("fixed on: Ras=1", "when"),
        ("fixed on: Ras=1 when", pins),
        ("expect 2", "attractors fixed points"),
        ("expect 2 fixed points", "when"),
        ("expect 2 attractors from", "fed"),
        ("expect reachable Ras &", "Ras P_b1 P_b2 EGF"),
        ("expect reachable Ras", "when from"),
        ("expect no Ras from fed", "when"),
        ("expect no Ras in fixed points when EGF=1,", pins),
        ("expect no Ras when drug", ""),
        ("rate", wholes),
        ("rate Ras:", "up down"),
        ("rate Ras: up=", ""),
        ("score", ""),
        ("score s: Ras - 2*", wholes),
        ("score s: Ras", ""),
        ("keep EGF ->", wholes),
        ("keep EGF", ""),
        ("expect P(Ras &", "Ras P_b1 P_b2 EGF"),
        ("expect P(Ras) >", ""),
        ("expect P(Ras) > 0.5", "when from"),
        ("expect P(Ras) > 0.5 from", "fed"),
        ("expect phenotypes (Ras=~,", wholes),
        ("expect phenotypes (Ras=~)", "or when from in fixed points"),
        ("expect phenotypes (Ras=1) when", pins),
    ] {
        let items = offered(&format!("{lines} {typed} $0"));
        assert_eq!(items.join(" "), expected, "{typed}");
    }
}

#[test]
fn a_known_name_moves_to_the_front_and_is_offered_once() {
    assert_eq!(offered("EGFR, EGF$0"), ["EGF", "Ras", "EGFR"]);
}

#[test]
fn the_first_choice_changes_nothing_at_any_key() {
    let lines = [
        "EGFR, EG",
        "Rb, !(Ra | ras) & Rasé",
        "pin, data",
        "#@ Ra -> E",
        "#@ fixed res: Ra=1 when E=0",
        "#@ expect 2 fixed points",
        "#@ expect no Ra in fixed points when dru, E=1",
        "#@ initial Ra: E=0.25, other=0",
        "#@ score gro: Ra-2*E",
        "#@ expect P(Ra) > 0.5",
        "#@ set steps=2, binarise=0.5, weights=level",
    ];
    for line in lines {
        for (start, key) in line.char_indices() {
            if !key.is_alphanumeric() {
                continue;
            }
            let typed = &line[..start + key.len_utf8()];
            let (document, offset) = with_cursor(&model_with(&format!("{typed}$0")));
            let completions = complete(document.project().unwrap(), offset);
            if let Some(first) = completions.items.first() {
                let replaced = completions.replaced.of(&document.source().text);
                assert_eq!((first.label, first.snippet), (replaced, None), "{typed}");
                assert!(first.is_as_typed, "{typed}");
            }
        }
    }
}

#[test]
fn a_snippet_is_offered_only_where_a_line_starts_and_writes_one_marker() {
    let blanks = "fixed ${1:name}: ${2:A}=${3|1,0|}";
    assert!(offers("fix$0", &format!("#@ {blanks}")));
    assert!(offers("#@ fix$0", blanks));
    assert!(offers("#@fix$0", &format!(" {blanks}")));
    for line in ["B, A$0", "#@ pin A$0", "A$0, Ras", "#@ A$0 -> Ras"] {
        let items = offered(line);
        assert!(!items.iter().any(|item| item.contains('$')), "{line}");
    }
}
