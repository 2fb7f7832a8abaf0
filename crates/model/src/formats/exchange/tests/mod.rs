mod lines;
mod sbml;

use fastrand::Rng;

use super::rules::{folded, plain};
use super::*;
use crate::project::testing::project;
use bnet_engine::logic::testing::random_formula;
use bnet_engine::network::Network;
use bnet_engine::network::testing::all_states;

fn read(format: Format, text: &str) -> Model {
    format.reader().unwrap()(&Source::new("model", text))
        .unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

/// The lines after the header that are not blank.
fn body(format: Format, text: &str) -> Vec<String> {
    let bnet = read(format, text).to_bnet();
    bnet.split_once("targets, factors\n")
        .unwrap()
        .1
        .lines()
        .filter(|line| !line.is_empty())
        .map(Into::into)
        .collect()
}

/// Each error's line and code.
fn errors(format: Format, text: &str) -> Vec<(usize, &'static str)> {
    let source = Source::new("model", text);
    let errors = format.reader().unwrap()(&source).unwrap_err();
    errors
        .iter()
        .map(|error| {
            (
                source.line_and_column(error.span.start()).0,
                error.code.name,
            )
        })
        .collect()
}

fn write(format: Format, bnet: &str) -> (String, Vec<String>) {
    let mut model = project(bnet).to_exchange().unwrap();
    let mut losses = std::mem::take(&mut model.losses);
    (format.writer().unwrap()(&model, &mut losses), losses)
}

fn network(bnet: &str) -> Network {
    let project = project(bnet);
    assert!(!project.has_errors(), "{bnet}");
    project.network.clone()
}

#[test]
fn folding_keeps_the_function_and_leaves_no_constant_inside() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let (formula, value) = (random_formula(&mut rng, 5, 3), rng.bool());
        let simple = plain(&folded(&formula, |variable| {
            (variable == 0).then_some(value)
        }))
        .unwrap();
        for state in all_states(5).filter(|state| state[0] == value) {
            assert_eq!(
                simple.evaluate(|variable| state[variable]),
                formula.evaluate(|variable| state[variable])
            );
        }
        let is_plain = |op: &Op| matches!(op, Op::Var(1..) | Op::Not | Op::And(2..) | Op::Or(2..));
        assert!(
            matches!(simple.0[..], [Op::Const(_)]) || simple.0.iter().all(is_plain),
            "{simple:?}"
        );
    }
}

#[test]
fn random_models_come_back_from_every_format_that_holds_rules() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let rule = |node| {
            format!(
                "n{node}, {}\n",
                random_formula(&mut rng, 5, 3).text(|source| format!("n{source}"))
            )
        };
        let bnet: String = (0..5).map(rule).collect();
        let original = network(&bnet);
        let others = [Format::Sbml, Format::Aeon]
            .map(|format| read(format, &write(format, &bnet).0).to_bnet());
        for text in others
            .into_iter()
            .chain([project(&bnet).to_portable(Path::new("")).unwrap()])
        {
            let back = network(&text);
            assert_eq!(
                back.names().iter().collect::<Vec<_>>(),
                original.names().iter().collect::<Vec<_>>()
            );
            assert!(
                all_states(5).all(|state| back.step(&state) == original.step(&state)),
                "{bnet}\n{text}"
            );
        }
    }
}

#[test]
fn damaged_files_are_refused_or_read_as_sound_models() {
    let bnet = "# about\ntargets, factors\nA, B & !C # why\nB, !(A | C)\nC, 1\n#@ A -| D\n";
    let booleannet = "A = B = True\n1: A* = Ca2+c and not (B or C) # why\n";
    let mut rng = Rng::with_seed(5);
    for format in [Format::Sbml, Format::Aeon, Format::Sif, Format::BooleanNet] {
        let text = if format == Format::BooleanNet {
            booleannet.to_owned()
        } else {
            write(format, bnet).0
        };
        for _ in 0..1500 {
            let mut characters: Vec<char> = text.chars().collect();
            for _ in 0..rng.usize(1..4) {
                let (at, new) = (
                    rng.usize(..characters.len()),
                    rng.choice(Vec::from_iter("012AB#@*=-?$:\"é\n ".chars())),
                );
                characters.splice(at..at + rng.usize(..2), new.filter(|_| rng.bool()));
            }
            let source = Source::new("model", String::from_iter(characters));
            match format.reader().unwrap()(&source) {
                Ok(model) => _ = network(&model.to_bnet()),
                Err(errors) => assert!(
                    errors
                        .iter()
                        .all(|error| source.text.get(error.span.range()).is_some())
                ),
            }
        }
    }
}

#[test]
fn content_tells_the_format() {
    let texts = [
        "# A* = B\nA, B # C* = D",
        " <?xml",
        "A -> B\n$B: A",
        "A = True\n2: A *= B",
    ];
    let guesses = texts.map(|text| Format::guess(&Source::new("model.txt", text)));
    assert_eq!(
        guesses,
        [Format::Bnet, Format::Sbml, Format::Aeon, Format::BooleanNet]
    );
    assert!(
        Format::NAMES
            .iter()
            .all(|&(name, format)| format.name() == name)
    );
}
