use std::sync::Arc;

use crate::project::testing::project;
use crate::project::{KeptEdge, OutputsOrigin, Project};
use bnet_engine::checks::{Among, Claim, Update};
use bnet_engine::network::Pins;

/// `P` has the levels 0 to 2. The directives start on line 6.
fn model(directives: &str) -> Arc<Project> {
    project(&format!(
        "targets, factors\nA, I\nB, !B & A\nP_b1, A | P_b2\nP_b2, P_b1 & B\n{directives}\n"
    ))
}

fn sound_model(directives: &str) -> Arc<Project> {
    let project = model(directives);
    assert!(project.diagnostics.is_empty(), "{:?}", project.diagnostics);
    project
}

/// Each finding as `line code: underlined text: message`, counting lines among the directives.
fn findings(directives: &str) -> Vec<String> {
    let project = model(directives);
    let mut findings = Vec::new();
    for found in &project.diagnostics {
        let line = project.source.lines.line_of(found.span.start()) - 4;
        let culprit = found.span.of(&project.source.text);
        findings.push(format!(
            "{line} {}: {culprit}: {}",
            found.code.name, found.message
        ));
    }
    findings
}

fn scope(project: &Project, among: &Among) -> String {
    match among {
        Among::Attractors => "attractors".to_owned(),
        Among::FixedPoints => "fixed points".to_owned(),
        Among::ReachedFrom(states) => format!("from {}", project.network.describe(states)),
    }
}

#[test]
fn each_check_gets_its_claim_and_scope() {
    for (check, kind, among) in [
        ("expect all A", "All", "attractors"),
        ("expect no A in fixed points", "No", "fixed points"),
        ("expect some (A) from rest", "Some", "from A=0, I=1"),
        ("expect oscillating B when I=1", "Oscillating", "attractors"),
        ("expect reachable B from rest", "Reachable", "from A=0, I=1"),
        ("expect unreachable B", "Unreachable", "from B=1"),
        (
            "expect 1 attractor from rest",
            "AttractorCount",
            "from A=0, I=1",
        ),
        ("expect 2 attractors", "AttractorCount", "attractors"),
        ("expect 2 fixed points", "Count", "fixed points"),
        ("fixed on: P=2", "Fixed", "fixed points"),
    ] {
        let starts = "#@ initial rest: A=0, I=1, B=0.3\n#@ initial B=1";
        let project = sound_model(&format!("#@ {check}\n{starts}"));
        let lowered = &project.checks[0].check;
        let claim = format!("{:?}", lowered.claim);
        assert_eq!(claim.split('(').next(), Some(kind), "{check}");
        assert_eq!(scope(&project, &lowered.among), among, "{check}");
    }
}

#[test]
fn only_a_written_setting_makes_checks_synchronous() {
    let update = |setting: &str| {
        let project = sound_model(&format!("#@ expect all A\n{setting}"));
        project.checks[0].check.update
    };
    assert_eq!(update(""), Update::Asynchronous);
    assert_eq!(update("#@ set update=random-order"), Update::Asynchronous);
    assert_eq!(update("#@ set update=synchronous"), Update::Synchronous);
}

#[test]
fn conditions_and_levels_stand_for_pins() {
    let project = sound_model(
        "#@ pin both\n\
         #@ expect no A when I, P=2\n\
         #@ condition I: I=0\n\
         #@ condition both: I, P=1",
    );
    let describe = |pins: &Pins| project.network.describe(pins);
    assert_eq!(describe(&project.pins), "P_b1=1, P_b2=0, I=0");
    assert_eq!(project.describe_values(&project.pins), "P=1, I=0");
    assert_eq!(
        describe(&project.checks[0].check.when),
        "P_b1=1, P_b2=1, I=0"
    );
}

#[test]
fn a_start_gives_each_node_a_probability() {
    let project = sound_model("#@ initial A=0.2, P=1, others=0\n#@ initial fed: I=1");
    let pins = Pins::from([(project.network.find("B").unwrap(), true)]);
    let probabilities = |name| {
        project
            .initial(name)
            .unwrap()
            .values
            .probabilities(5, &pins)
    };
    assert_eq!(probabilities(None), [0.2, 1.0, 1.0, 0.0, 0.0]);
    assert_eq!(probabilities(Some("fed")), [0.5, 1.0, 0.5, 0.5, 1.0]);
}

#[test]
fn outputs_are_written_or_else_read_by_no_other_rule() {
    let outputs = |project: Arc<Project>| {
        let outputs = project.outputs();
        let names = outputs.nodes.iter().map(|&node| project.network.name(node));
        (Vec::from_iter(names).join(" "), outputs.origin)
    };
    assert_eq!(
        outputs(sound_model("#@ outputs P, B\n#@ outputs A, B")),
        ("P_b1 P_b2 B A".to_owned(), OutputsOrigin::Written)
    );
    assert_eq!(
        outputs(project("A, I\nB, A | B\nC, A")),
        ("B C".to_owned(), OutputsOrigin::Unread)
    );
    assert_eq!(
        outputs(project("A, B\nB, A")),
        ("A B".to_owned(), OutputsOrigin::AllNodes)
    );
}

#[test]
fn parts_spell_a_level_unless_one_is_open_or_there_is_a_gap() {
    let project = sound_model("");
    let whole = project.whole_node("P").unwrap();
    let level = |values: [Option<bool>; 2]| whole.level(|part| values[part.index() - 2]);
    assert_eq!(level([Some(false), Some(false)]), Some(0));
    assert_eq!(level([Some(true), Some(true)]), Some(2));
    assert_eq!(level([Some(false), Some(true)]), None);
    assert_eq!(level([Some(true), None]), None);
}

#[test]
fn mistakes_get_one_finding_that_says_what_to_write() {
    for (directives, finding) in [
        (
            "#@ condition starved: I=0\n#@ pin starvd",
            "2 unknown-name: starvd: `starvd` is not a condition of this model. Did you mean \
             `starved`?",
        ),
        (
            "#@ pin A",
            "1 unknown-name: A: `A` is a node, so it needs a value: `A=1` or `A=0`.",
        ),
        (
            "#@ initial rest: A=0\n#@ expect all A from stress",
            "2 unknown-name: stress: `stress` is not a start of this model. It has `rest`.",
        ),
        (
            "#@ condition x: x",
            "1 unknown-name: x: A condition can use only those above it, and `x` is not one of \
             them.",
        ),
        (
            "#@ condition x: A=1\n#@ condition x: A=0",
            "2 duplicate-name: x: Another `condition` line is already called `x`.",
        ),
        (
            "#@ condition x: A=1\n#@ expect all B when x, A=0",
            "2 contradictory-values: A=0: `A` is given both 0 and 1, by `x` and `A=0`. Remove one \
             of them.",
        ),
        (
            "#@ initial A=0.2, A=1",
            "1 contradictory-values: A=1: `A` is given both 0.2 and 1. Remove one of them.",
        ),
        (
            "#@ initial A=20",
            "1 bad-directive: A=20: `A=20` is out of range: `A` takes a probability from 0 to 1.",
        ),
        (
            "#@ initial others=2",
            "1 bad-directive: others=2: `others=2` is out of range: `others` takes a probability \
             from 0 to 1.",
        ),
        (
            "#@ initial P=0.5",
            "1 bad-directive: P=0.5: `P=0.5` is out of range: `P` has the levels 0 to 2.",
        ),
        (
            "#@ pin A=2",
            "1 bad-directive: A=2: `A=2` is out of range: `A` is either 0 or 1.",
        ),
        (
            "#@ outputs A, b",
            "1 unknown-node: b: `b` is not a node of this model. Did you mean `B`?",
        ),
        (
            "#@ pin P_b1=0\n#@ pin P_b2=1",
            "2 impossible-level: P_b2=1: No level of `P` has `P_b1=0` with `P_b2=1`. Name the \
             level instead, from `P=0` to `P=2`.",
        ),
    ] {
        assert_eq!(findings(directives), [finding]);
    }
}

#[test]
fn checks_that_make_no_sense_are_refused() {
    for check in [
        "oscillating B in fixed points",
        "reachable B in fixed points",
        "reachable B",
        "2 attractors in fixed points",
        "2 fixed points from rest",
        "all A from rest in fixed points",
        "all P",
    ] {
        let project = model(&format!("#@ initial rest: A=0\n#@ expect {check}"));
        assert_eq!(project.diagnostics.len(), 1, "{check}");
        assert!(project.has_errors() && project.checks.is_empty(), "{check}");
    }
}

#[test]
fn a_broken_definition_causes_no_error_where_it_is_used() {
    for directives in [
        "#@ condition x: A=on\n#@ expect all A when x",
        "#@ condition x A=1\n#@ pin x",
        "#@ condition x: Q=1\n#@ condition y: x\n#@ pin y",
        "#@ initial x: A=-1\n#@ expect all A from x",
        "#@ initial A=\n#@ expect reachable A",
    ] {
        let project = model(directives);
        assert_eq!(project.diagnostics.len(), 1, "{directives}");
        assert!(project.checks.is_empty() && project.pins.is_empty());
    }
}

#[test]
fn a_node_may_be_called_like_any_word_of_the_language() {
    let words = "from in when outputs initial condition others oscillating reachable unreachable \
        fixed points attractors some no pin expect";
    for word in words.split(' ') {
        let text = "targets, factors\n\
            X, X & A\n\
            #@ X -> X\n\
            #@ pin X=1\n\
            #@ fixed X: X=1 when X=1\n\
            #@ expect all X\n\
            #@ expect some A & !X | (X) when X=0, A=1\n\
            #@ expect no X when X=1\n\
            #@ expect 2 fixed points when X=1\n\
            #@ outputs X\n\
            #@ condition X: X=1\n\
            #@ initial X: A=1\n\
            #@ expect oscillating X from X when X\n\
            #@ expect all X in fixed points when X\n";
        let (plain, named) = (project(text), project(&text.replace('X', word)));
        assert!(named.diagnostics.is_empty(), "{:?}", named.diagnostics);
        assert_eq!(named.checks.len(), 7, "{word}");
        for (plain, named) in plain.checks.iter().zip(&named.checks) {
            assert_eq!(plain.check, named.check, "{word}");
        }
        assert!(matches!(named.checks[5].check.claim, Claim::Oscillating(_)));
        assert_eq!(
            (&named.pins, named.outputs()),
            (&plain.pins, plain.outputs())
        );
    }
}

#[test]
fn rates_reach_each_part_and_default_to_one() {
    let project = sound_model("#@ rate A: up=2, down=1e-3\n#@ rate P: down=0.5\n#@ rate A: up=2");
    let mut rates = Vec::new();
    for (&node, rate) in &project.rates {
        rates.push((project.network.name(node), rate.up, rate.down));
    }
    assert_eq!(
        rates,
        [("A", 2.0, 0.001), ("P_b1", 1.0, 0.5), ("P_b2", 1.0, 0.5)]
    );
}

#[test]
fn a_score_adds_up_its_weights_however_it_is_spaced() {
    for sum in [
        "-A + 2*P - 0.5*B + 3 - 1e-1*B",
        "-A+2*P-0.5*B+3-1e-1*B",
        "4- A- 0.6 * B+ P+ P -1 + I-I",
    ] {
        let project = sound_model(&format!("#@ score net-growth: {sum}"));
        let score = project.score("net-growth").unwrap();
        let mut weights = Vec::new();
        for (&node, &weight) in &score.weights {
            weights.push((project.network.name(node), weight));
        }
        let expected = [("A", -1.0), ("B", -0.6), ("P_b1", 2.0), ("P_b2", 2.0)];
        assert_eq!(
            (&weights[..], score.constant),
            (&expected[..], 3.0),
            "{sum}"
        );
    }
}

#[test]
fn kept_edges_are_those_of_rules_or_declared() {
    let project = sound_model("#@ keep B -| B, A -> P, P\n#@ keep A -| C, I -? A\n#@ A -? C");
    let name = |node| project.network.name(node);
    let mut kept = Vec::new();
    for KeptEdge { edge, .. } in &project.kept_edges {
        let arrow = edge.sign.arrow();
        kept.push(format!(
            "{} {arrow} {}",
            name(edge.source),
            name(edge.target)
        ));
    }
    for rule in &project.kept_rules {
        kept.push(name(rule.node).to_owned());
    }
    assert_eq!(
        kept,
        ["B -| B", "A -> P_b1", "A -| C", "I -? A", "P_b1", "P_b2"]
    );
}

#[test]
fn wrong_rates_scores_and_keeps_are_explained() {
    let lines = "#@ rate A: up=0, down=1e999\n#@ rate A: up=-1\n#@ rate A: on=1\n#@ rate A up=1\n\
        #@ rate P: up=2\n#@ rate P_b2: up=3\n#@ rate Z: up=1\n\
        #@ score s: A - A\n#@ score t: A B\n#@ score u: A*2\n#@ score v: 1e999*A\n\
        #@ score w: A-Z\n#@ score w: A\n#@ score A + B\n\
        #@ keep A -| B\n#@ keep B -> A\n#@ keep C\n#@ A -> C\n#@ keep A B";
    insta::assert_snapshot!(findings(lines).join("\n"));
}

#[test]
fn phenotypes_are_read_in_any_order_and_written_back() {
    let project = sound_model(
        "#@ expect phenotypes (P=2, B=0) or (B=~, P_b2=~, P_b1=1) or (B=0, P=2) when I=1",
    );
    let Claim::Phenotypes(set) = &project.checks[0].check.claim else {
        panic!("another claim");
    };
    assert_eq!(
        project.describe_phenotypes(&set.nodes, &set.phenotypes),
        "(B=~, P_b1=1, P_b2=~) or (B=0, P=2)"
    );
}

#[test]
fn a_probability_has_a_start_and_rates_and_is_never_synchronous() {
    let lines = "#@ set update=synchronous\n#@ rate A: up=2\n#@ initial fed: I=0.9, others=0\n\
        #@ expect P(A) > 0.6\n#@ expect P(A)<1e-3 from fed when B=1\n";
    for (default, expected) in [("", 0.5), ("#@ initial I=0.2", 0.2)] {
        let project = sound_model(&format!("{lines}{default}"));
        let input = project.network.find("I").unwrap();
        let mut found = Vec::new();
        for line in &project.checks {
            let Claim::Probability(claim) = &line.check.claim else {
                panic!("another claim");
            };
            assert_eq!(
                (line.check.update, &claim.rates),
                (Update::Asynchronous, &project.rates)
            );
            found.push((claim.bound, claim.start[input.index()]));
        }
        assert_eq!(found, [(0.6, expected), (0.001, 0.9)]);
    }
}

#[test]
fn wrong_probabilities_and_phenotypes_are_explained() {
    let lines = [
        "P(A) > 60",
        "P(A) >= 0.6",
        "P(A)",
        "P A > 0.6",
        "p(A) > 0.6",
        "P(A > 0.6",
        "P(A=1) > 0.6",
        "P(A) & B > 0.6",
        "P() > 0.6",
        "P(A) > 0.6 in fixed points",
        "P(P) > 0.6",
        "phenotype (A=1)",
        "phenotypes A=1",
        "phenotypes (A=1) or (B=1)",
        "phenotypes (P=~)",
        "phenotypes (A=1, A=~)",
        "phenotypes (A=2)",
    ]
    .map(|check| format!("#@ expect {check}"));
    insta::assert_snapshot!(findings(&lines.join("\n")).join("\n"));
}
