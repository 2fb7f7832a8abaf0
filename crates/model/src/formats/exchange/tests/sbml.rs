use super::*;

/// Species are given by their attributes. Each species and each transition gets a line, the first species line 2.
fn document(species: &[impl AsRef<str>], transitions: &[String]) -> String {
    let species: String = species
        .iter()
        .map(|one| format!("<qualitativeSpecies {}/>\n", one.as_ref()))
        .collect();
    format!(
        "<sbml><model><listOfQualitativeSpecies>\n{species}</listOfQualitativeSpecies>\
         <listOfTransitions>{}</listOfTransitions></model></sbml>",
        transitions.join("\n")
    )
}

fn transition(output: &str, default: usize, terms: &[(usize, String)]) -> String {
    let term = |(level, math): &(usize, String)| {
        format!("<functionTerm resultLevel='{level}'><math>{math}</math></functionTerm>")
    };
    format!(
        "<transition><listOfOutputs><output qualitativeSpecies='{output}'/></listOfOutputs><listOfFunctionTerms>\
         <defaultTerm resultLevel='{default}'/>{}</listOfFunctionTerms></transition>",
        terms.iter().map(term).collect::<String>()
    )
}

fn apply(operator: &str, operands: &str) -> String {
    format!("<apply><{operator}/>{operands}</apply>")
}

const NAMES: [&str; 3] = ["A", "B", "C"];

type Meaning<T> = Box<dyn Fn(&[usize]) -> T>;

fn random_number(rng: &mut Rng, depth: usize) -> (String, Meaning<f64>) {
    let (one, number) = (rng.usize(..NAMES.len()), f64::from(rng.i32(-2..7)) / 2.0);
    match rng.usize(..if depth == 0 { 2 } else { 7 }) {
        0 | 2 | 3 => (
            format!("<ci> {} </ci>", NAMES[one]),
            Box::new(move |levels| levels[one] as f64),
        ),
        1 | 4 => (format!("<cn>{number}</cn>"), Box::new(move |_| number)),
        kind => {
            let [(left, a), (right, b)] = [(); 2].map(|()| random_number(rng, depth - 1));
            if kind == 5 {
                return (
                    apply("minus", &(left + &right)),
                    Box::new(move |levels| a(levels) - b(levels)),
                );
            }
            let doubled = apply("times", &format!("<cn>2</cn>{right}"));
            (
                apply("plus", &(left + &doubled)),
                Box::new(move |levels| a(levels) + 2.0 * b(levels)),
            )
        }
    }
}

fn random_condition(rng: &mut Rng, depth: usize) -> (String, Meaning<bool>) {
    if depth == 0 || rng.bool() {
        let [(left, a), (right, b)] = [(); 2].map(|()| random_number(rng, 1));
        let relation = rng.usize(..6);
        let holds = [f64::eq, f64::ne, f64::ge, f64::gt, f64::le, f64::lt][relation];
        let name = ["eq", "neq", "geq", "gt", "leq", "lt"][relation];
        return (
            apply(name, &(left + &right)),
            Box::new(move |levels| holds(&a(levels), &b(levels))),
        );
    }
    let [(left, a), (right, b)] = [(); 2].map(|()| random_condition(rng, depth - 1));
    match rng.usize(..5) {
        0 => (apply("not", &left), Box::new(move |levels| !a(levels))),
        1 => (
            apply("and", &(left + &right)),
            Box::new(move |levels| a(levels) && b(levels)),
        ),
        2 => (
            apply("or", &(left + &right)),
            Box::new(move |levels| a(levels) || b(levels)),
        ),
        3 => (
            apply("xor", &(left + &right)),
            Box::new(move |levels| a(levels) != b(levels)),
        ),
        _ => (
            apply("implies", &(left + &right)),
            Box::new(move |levels| !a(levels) || b(levels)),
        ),
    }
}

#[test]
fn levels_move_towards_their_targets_and_no_other_state_is_fixed() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..400 {
        let highest = NAMES.map(|_| rng.usize(1..=3));
        let (mut transitions, mut targets) = (Vec::new(), Vec::<Meaning<usize>>::new());
        for (one, name) in NAMES.into_iter().enumerate() {
            if rng.usize(..5) == 0 {
                targets.push(Box::new(move |levels| levels[one]));
                continue;
            }
            let default = rng.usize(..=highest[one]);
            let term = |_| {
                let (level, (text, holds)) =
                    (rng.usize(..=highest[one]), random_condition(&mut rng, 2));
                ((level, text), (level, holds))
            };
            let (texts, terms): (Vec<_>, Vec<_>) = (0..highest[one] + 1).map(term).unzip();
            transitions.push(transition(name, default, &texts));
            targets.push(Box::new(move |levels| {
                terms
                    .iter()
                    .find(|term| term.1(levels))
                    .map_or(default, |term| term.0)
            }));
        }
        let species =
            [0, 1, 2].map(|one| format!("id='{}' maxLevel='{}'", NAMES[one], highest[one]));
        let network = network(&read(Format::Sbml, &document(&species, &transitions)).to_bnet());
        let encoded = |levels: [usize; 3]| -> Vec<bool> {
            (0..3)
                .flat_map(|one| (0..highest[one]).map(move |below| below < levels[one]))
                .collect()
        };
        for state in all_states(highest.iter().sum()) {
            let mut nodes = state.iter();
            let levels = highest.map(|count| nodes.by_ref().take(count).filter(|&&on| on).count());
            if encoded(levels) != state {
                assert_ne!(network.step(&state), state);
                continue;
            }
            let next = [0, 1, 2]
                .map(|one| targets[one](&levels).clamp(levels[one].max(1) - 1, levels[one] + 1));
            assert_eq!(
                network.step(&state),
                encoded(next),
                "{species:?} {transitions:#?}"
            );
        }
    }
}

#[test]
fn levels_keep_their_signs_and_a_missing_highest_level_is_inferred() {
    let is = |level: usize| apply("eq", &format!("<ci>A</ci><cn>{level}</cn>"));
    let text = document(
        &["id='A' maxLevel='2'", "id='B'"],
        &[transition("B", 0, &[(1, is(1)), (2, is(2))])],
    );
    let expected = [
        "A_b1, A_b1",
        "A_b2, A_b1 & A_b2",
        "B_b1, A_b1 | B_b2",
        "B_b2, B_b1 & A_b2",
    ];
    assert_eq!(body(Format::Sbml, &text), expected);
}

#[test]
fn the_id_of_an_input_is_its_threshold() {
    let input = "<transition><listOfInputs><input id='theta' qualitativeSpecies='A' thresholdLevel='2'/></listOfInputs>";
    let rule = transition("B", 0, &[(1, apply("lt", "<ci>A</ci><ci>theta</ci>"))])
        .replace("<transition>", input);
    assert_eq!(
        body(Format::Sbml, &document(&["id='A'", "id='B'"], &[rule]))[2],
        "B, !A_b2"
    );
}

#[test]
fn names_replace_serial_ids_and_never_collide() {
    let names = |species: &[&str]| -> Vec<String> {
        read(Format::Sbml, &document(species, &[]))
            .nodes
            .into_iter()
            .map(|node| node.name)
            .collect()
    };
    let serial = [
        "id='S_1' name='IL-2'",
        "id='S_2' name='Akt'",
        "id='S_3' name='Akt'",
        "id='S_4' name='Akt_S_3'",
        "id='S_5'",
    ];
    assert_eq!(
        names(&serial),
        ["IL_2", "Akt_S_2", "Akt_S_3_2", "Akt_S_3", "S_5"]
    );
    let chosen = [
        "id='Dome' name='Domeless receptor'",
        "id='all'",
        "id='p' maxLevel='2'",
        "id='p_b1'",
    ];
    assert_eq!(names(&chosen), ["Dome", "_all", "p_b1_2", "p_b2", "p_b1"]);
}

#[test]
fn inputs_constants_and_unknown_functions_differ() {
    let unknown = "<transition><listOfInputs><input qualitativeSpecies='In' sign='negative'/></listOfInputs>\
        <listOfOutputs><output qualitativeSpecies='Open'/></listOfOutputs></transition>";
    let species = [
        "id='In' constant='true' initialLevel='1'",
        "id='On'",
        "id='Open'",
    ];
    let text = document(&species, &[transition("On", 1, &[]), unknown.into()]);
    assert_eq!(
        body(Format::Sbml, &text),
        ["In, In", "On, 1", "#@ In -| Open"]
    );
    assert!(read(Format::Sbml, &text).losses[1].ends_with("pin In=1."));
}

#[test]
fn notes_become_plain_lines() {
    let notes = "<model><notes><body><style>p {}</style><p>One <b>bold</b>\n word.</p>a &lt; b<br/>@ pin A=1\
        <p>Gene&lt;div>ID:&amp;nbsp;&lt;a href='x'>7&lt;/a>&lt;/div></p></body></notes>";
    let text = read(
        Format::Sbml,
        &document(&["id='A'"], &[]).replace("<model>", notes),
    )
    .to_bnet();
    assert_eq!(
        text,
        "# One bold word.\n# a < b\n# @ pin A=1\n# Gene\n# ID: 7\ntargets, factors\nA, A\n"
    );
}

#[test]
fn comments_and_full_names_come_back_unchanged() {
    let bnet = "# Full name: \"T\" & <b>\n# <script>alert('x')</script><br>\n#\n#   =1+1 ]]> &amp;\ntargets, factors\n\n\
        # Full name: NF-κB\n# Why.\nNF_kB, !model\n\nmodel, tr_model\ntr_model, 0\n";
    let (text, losses) = write(Format::Sbml, bnet);
    assert_eq!(
        (read(Format::Sbml, &text).to_bnet().as_str(), losses.len()),
        (bnet, 0)
    );
    let document = roxmltree::Document::parse(&text).unwrap();
    let ids: Vec<&str> = document
        .descendants()
        .filter_map(|element| element.attribute("id"))
        .collect();
    assert_eq!(
        ids.iter().collect::<std::collections::HashSet<_>>().len(),
        ids.len()
    );
}

#[test]
fn written_signs_are_those_of_the_rule() {
    let (text, losses) = write(
        Format::Sbml,
        "X, A & !B & sumis(C, D, 1) & (E | !E)\n#@ B -> X\n#@ pin A=1\n",
    );
    let document = roxmltree::Document::parse(&text).unwrap();
    let signs: Vec<&str> = document
        .descendants()
        .filter_map(|element| element.attribute("sign"))
        .collect();
    assert_eq!(
        (signs, losses.len()),
        (vec!["positive", "negative", "dual", "dual"], 2)
    );
}

#[test]
fn deep_conditions_are_read_and_are_written_shallow() {
    let deep = "<apply><or/><ci>A</ci><apply><and/><ci>B</ci>".repeat(20_000)
        + "<ci>X</ci>"
        + &"</apply>".repeat(40_000);
    let bnet = read(
        Format::Sbml,
        &document(
            &["id='A'", "id='B'", "id='X'"],
            &[transition("X", 0, &[(1, deep)])],
        ),
    )
    .to_bnet();
    assert_eq!(
        body(Format::Sbml, &write(Format::Sbml, &bnet).0)[2],
        "X, A | (B & X)"
    );
}

#[test]
fn each_unclear_transition_is_an_error_on_its_line() {
    let when = |output: &str, math: String| transition(output, 0, &[(1, math)]);
    let transitions = [
        when("A", "<ci>Z</ci>".into()),
        when("Z", "<true/>".into()),
        when("A", apply("sin", "<ci>A</ci>")),
        transition("A", 2, &[]),
        transition("A", 1, &[]),
        transition("A", 1, &[]).replace("<output ", "<output transitionEffect='production' "),
        when("A", apply("not", "")),
    ];
    let [bad, unsupported] = ["bad-sbml", "unsupported-model"];
    let expected: Vec<_> = (3..)
        .zip([bad, bad, unsupported, bad, bad, unsupported, bad])
        .collect();
    assert_eq!(
        errors(
            Format::Sbml,
            &document(&["id='A' maxLevel='1'"], &transitions)
        ),
        expected
    );
    assert_eq!(
        errors(
            Format::Sbml,
            &document(&["id='A' maxLevel='99999999'"], &[])
        ),
        [(2, bad)]
    );
    assert_eq!(
        errors(
            Format::Sbml,
            "<sbml><model><listOfSpecies><s/></listOfSpecies></model></sbml>"
        ),
        [(1, unsupported)]
    );
}

#[test]
fn entities_are_never_expanded() {
    let text = "<?xml version='1.0'?>\n<!DOCTYPE sbml [<!ENTITY a 'aaaa'>]>\n<sbml><model name='&a;'/></sbml>";
    assert_eq!(errors(Format::Sbml, text), [(2, "bad-xml")]);
    assert_eq!(
        errors(Format::Sbml, "<sbml>\n<model name='é &a;'/></sbml>"),
        [(2, "bad-xml")]
    );
}
