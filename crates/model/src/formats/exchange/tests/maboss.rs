//! Reading and writing MaBoSS.

use super::*;

fn read_pair(network: &str, config: &str) -> Result<ExchangeModel, Vec<FileErrors>> {
    let config = Source::new("model.cfg", config).into();
    Format::MaBoss.read(&Source::new("model.bnd", network).into(), Some(&config))
}

/// The lines about `X`, which has these attributes, beside the inputs `A`, `B` and `C`.
fn lines_of_x(attributes: &str) -> Vec<String> {
    let network = format!("node A {{}} node B {{}} node C {{}} NODE X {{ {attributes} }}");
    let model = read_pair(&network, "$half = 1 / 2; $zero = FALSE;").unwrap();
    let mut lines = lines_after_header(&model).split_off(3);
    lines.retain(|line| !line.starts_with("#@ outputs"));
    lines
}

#[test]
fn the_rates_decide_the_rule() {
    let cases: [(&str, &[&str]); 10] = [
        ("logic = (B & A) or NOT C;", &["X, (B & A) | !C"]),
        ("", &["X, X"]),
        (
            "logic = A; rate_up = @logic ? $half : 0; rate_down = 3 * !@logic;",
            &["X, A", "#@ rate X: up=0.5, down=3"],
        ),
        ("logic = A; rate_down = 0;", &["X, A | X"]),
        ("logic = 0; rate_up = 1;", &["X, !X"]),
        ("rate_up = 1; RATE_DOWN = 1;", &["X, 1"]),
        (
            "rate_down = 1E308;",
            &["X, 0", "#@ rate X: up=1, down=1e308"],
        ),
        ("logic = $zero ? A : B;", &["X, B"]),
        (
            "logic = A; rate_up = $zero ? 1 / $zero : @logic;",
            &["X, A"],
        ),
        // The second rate is for when the node is on, so it never applies.
        (
            "rate_up = X ? 2 : exp(3, 2);",
            &["X, 1", "#@ rate X: up=8, down=1"],
        ),
    ];
    for (attributes, expected) in cases {
        assert_eq!(lines_of_x(attributes), expected, "{attributes}");
    }
}

#[test]
fn operators_bind_as_in_maboss() {
    type Meaning = fn(i32, i32, i32) -> bool;
    let cases: [(&str, Meaning); 6] = [
        ("A XOR B | C", |a, b, c| a ^ (b | c) != 0),
        ("A | B && !C", |a, b, c| a | (b & (1 - c)) != 0),
        ("A + 2 * B - C - 1 >= 1", |a, b, c| a + 2 * b - c > 1),
        ("A == B < C", |a, b, c| a == i32::from(b < c)),
        ("A ? B : C ? 0 : -.5", |a, b, c| {
            (a & b) | ((1 - a) & (1 - c)) != 0
        }),
        ("!A + B & C", |a, b, c| 1 - a + b != 0 && c != 0),
    ];
    for (logic, meaning) in cases {
        let text = format!("A: A B: B; C, C node X {{ logic = {logic}; }}");
        let network = network(&read(Format::MaBoss, &text).to_bnet());
        for state in all_states(4) {
            let expected = meaning(state[0].into(), state[1].into(), state[2].into());
            assert_eq!(network.step(&state)[3], expected, "{logic}");
        }
    }
}

#[test]
fn random_rates_flip_a_node_exactly_where_they_are_not_zero() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..300 {
        let mut formula = || plain(&random_formula(&mut rng, 4, 3)).unwrap();
        let (logic, up, down) = (formula(), formula(), formula());
        let [logic_text, up_text, down_text] =
            [&logic, &up, &down].map(|formula| formula.text(|node| format!("n{node}")));
        let text = format!(
            "node n0 {{ logic = {logic_text}; rate_up = 2 * (@logic & ({up_text})); \
             rate_down = {down_text} ? 0 : !@logic; }} node n1 {{}} node n2 {{}} node n3 {{}}"
        );
        let network = network(&read(Format::MaBoss, &text).to_bnet());
        for state in all_states(4) {
            let [logic, up, down] = [&logic, &up, &down].map(|it| it.evaluate(|node| state[node]));
            let flips = if state[0] {
                !down && !logic
            } else {
                logic && up
            };
            assert_eq!(network.step(&state)[0] != state[0], flips, "{text}");
        }
    }
}

const NETWORK: &str = "// Title\nnode A {}\nnode B { // Why\n logic = A; }\nnode C {}\nnode D {}\n";
const CONFIG: &str = "$w = 3; A.istate = 0.3; B.ISTATE = -1;\n\
    [C, D].istate = 1 [0, 0], ($w) [1, 0], 0 [1, 1];\nA.is_internal = TRUE; max_time = 5;\n";

#[test]
fn the_configuration_gives_the_start_and_the_outputs() {
    let model = read_pair(NETWORK, CONFIG).unwrap();
    let expected = "# Title\n# MaBoSS's max_time: 5\ntargets, factors\nA, A\n\n# Why\nB, A\n\n\
        C, C\nD, D\n\n#@ outputs B, C, D\n#@ initial A=1, C=0.75, D=0\n";
    assert_eq!(model.to_bnet(), expected);

    let mut rng = Rng::with_seed(11);
    for _ in 0..1500 {
        assert_refused_or_sound(read_pair(NETWORK, &damaged(&mut rng, CONFIG)));
    }
}

#[test]
fn what_cannot_be_represented_is_refused_by_name() {
    let (bad, unsupported) = ("bad-maboss", "unsupported-model");
    let deep = format!("A : {}A", "(".repeat(100_000));
    for (network, config, code, word) in [
        (
            "node A {} node X { rate_up = 1 + A; }",
            "",
            unsupported,
            "`rate_up` of `X`",
        ),
        (
            "node A {} death { rate = 1; }",
            "",
            unsupported,
            "population",
        ),
        (
            NETWORK,
            "[A, B].istate = 1 [0, 0], 1 [1, 1];",
            unsupported,
            "joint",
        ),
        (NETWORK, "discrete_time = 1;", unsupported, "discrete_time"),
        (NETWORK, "A.schedule = 1:1;", unsupported, "schedule"),
        (NETWORK, "A.istate = 0; [A].istate = 1 [1];", bad, "already"),
        (NETWORK, "[A].istate = 0 [0], 0 [1];", bad, "sum"),
        (NETWORK, "Ghost.istate = 0;", bad, "`Ghost`"),
        (NETWORK, "maxtime = 1;", bad, "`maxtime`"),
        (NETWORK, "$a = $b; $c = $a;", bad, "`$b`"),
        ("node A { logic = TRUE | TRUE; }", "", bad, "`TRUE`"),
        ("node A { rate_up = $k; }", "", bad, "`$k`"),
        ("node A { rate_up = -1; }", "", bad, "-1"),
        ("node A { rate_up = 1 / 0; }", "", bad, "inf"),
        ("node A { logic = @logic; }", "", bad, "itself"),
        ("node A {} node A {}", "", bad, "twice"),
        ("node A {} /* node B {}", "", bad, "`/*"),
        (&deep, "", bad, "`)`"),
    ] {
        let errors = read_pair(network, config).unwrap_err().remove(0).errors;
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_eq!(errors[0].code.name, code, "{errors:?}");
        assert!(errors[0].message.contains(word), "{errors:?}");
    }
}

#[test]
fn each_broken_node_gets_its_error() {
    let text = "node A { logic = ; }\nnode B { logic = A; }\nnode C { logic = A B; }\n";
    assert_eq!(
        errors(Format::MaBoss, text),
        [(1, "bad-maboss"), (3, "bad-maboss")]
    );
}

#[test]
fn rates_starts_and_outputs_come_back() {
    let bnet = "targets, factors\nA, A\n\n# Why\nNode, !A\n\n#@ outputs Node\n\
        #@ initial A=0.2, others=0\n#@ rate Node: up=1e-7, down=2\n";
    let model = project(bnet).to_exchange(Format::MaBoss).unwrap();
    let Written { text, losses } = write(Format::MaBoss, bnet);
    assert_eq!(losses, ["MaBoSS reserves some names: Node becomes Node_."]);
    let config = Format::MaBoss.write_companion(&model).unwrap();
    let mut copy = read_pair(&text, &config).unwrap();
    copy.notes.clear();
    assert_eq!(copy.to_bnet(), bnet.replace("Node", "Node_"));
}

#[test]
fn an_attribute_in_capitals_has_no_effect_but_a_warning() {
    let text = "node A { Logic = !A; }\nnode B { logic = A; delay = 2; }\n";
    let model = read(Format::MaBoss, text);
    assert_eq!(lines_after_header(&model), ["A, A", "B, A"]);
    assert_eq!(model.warnings.len(), 1);
    assert_eq!(model.warnings[0].span.of(text), "Logic");
}
