mod cnet;
mod dialects;
mod ginml;
mod lines;
mod maboss;
mod sbml;
mod sbml_levels;

use fastrand::Rng;

use super::rules::{plain, with_known_values};
use super::*;
use crate::project::testing::project;
use crate::text::testing::lines_and_codes;
use bnet_engine::logic::Op;
use bnet_engine::logic::testing::random_formula;
use bnet_engine::network::Network;
use bnet_engine::network::testing::all_states;

fn read(format: Format, text: &str) -> ExchangeModel {
    let result = format.read(&Source::new("model", text).into(), None);
    result.unwrap_or_else(|errors| panic!("{errors:#?}\n{text}"))
}

/// The model as BoolNet text: the lines after the header that are not blank.
fn bnet_lines(format: Format, text: &str) -> Vec<String> {
    lines_after_header(&read(format, text))
}

fn lines_after_header(model: &ExchangeModel) -> Vec<String> {
    let bnet = model.to_bnet();
    let (_, after_header) = bnet.split_once("targets, factors\n").unwrap();
    after_header
        .lines()
        .filter(|line| !line.is_empty())
        .map(str::to_owned)
        .collect()
}

fn errors(format: Format, text: &str) -> Vec<(usize, &'static str)> {
    let result = format.read(&Source::new("model", text).into(), None);
    let file = result.unwrap_err().remove(0);
    lines_and_codes(&file.source, &file.errors)
}

struct Written {
    text: String,
    losses: Vec<String>,
}

fn write(format: Format, bnet: &str) -> Written {
    let model = project(bnet).to_exchange(format).unwrap();
    let mut losses = model.losses.clone();
    let writer = format.writer().unwrap();
    let text = writer(&model, &mut losses);
    Written { text, losses }
}

/// The network of a model, which must have no errors.
fn network(bnet: &str) -> Network {
    let project = project(bnet);
    assert!(!project.has_errors(), "{bnet}");
    project.network.clone()
}

#[test]
fn a_plain_formula_keeps_the_function_and_has_no_constant_inside() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..2000 {
        let formula = random_formula(&mut rng, 5, 3);
        let first_value = rng.bool();
        let reduced =
            with_known_values(&formula, |variable| (variable == 0).then_some(first_value));
        let result = plain(&reduced).unwrap();
        for state in all_states(5).filter(|state| state[0] == first_value) {
            let expected = formula.evaluate(|variable| state[variable]);
            assert_eq!(result.evaluate(|variable| state[variable]), expected);
        }
        if matches!(result.0[..], [Op::Const(_)]) {
            continue;
        }
        for step in &result.0 {
            assert!(
                matches!(step, Op::Var(1..) | Op::Not | Op::And(2..) | Op::Or(2..)),
                "{result:?}"
            );
        }
    }
}

#[test]
fn random_models_come_back_from_every_format_that_holds_rules() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..150 {
        let mut bnet = String::new();
        for node in 0..5 {
            let rule = random_formula(&mut rng, 5, 3).text(|source| format!("n{source}"));
            bnet += &format!("n{node}, {rule}\n");
        }
        let mut copies = vec![project(&bnet).to_portable(Path::new("")).unwrap()];
        for format in [Format::Sbml, Format::MaBoss, Format::Aeon] {
            copies.push(read(format, &write(format, &bnet).text).to_bnet());
        }

        let original = network(&bnet);
        for text in copies {
            let copy = network(&text);
            assert_eq!(
                Vec::from_iter(copy.names().iter()),
                Vec::from_iter(original.names().iter())
            );
            for state in all_states(5) {
                assert_eq!(copy.step(&state), original.step(&state), "{bnet}\n{text}");
            }
        }
    }
}

/// The text with a few characters removed, added or replaced.
fn damaged(rng: &mut Rng, text: &str) -> String {
    let alphabet: Vec<char> = "012AB#@*=-?$:;!&|()[]{}./\"é\n ".chars().collect();
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..4) {
        let position = rng.usize(..characters.len());
        if rng.bool() {
            characters.remove(position);
        }
        if rng.bool() {
            characters.insert(position, alphabet[rng.usize(..alphabet.len())]);
        }
    }
    String::from_iter(characters)
}

#[test]
fn damaged_files_are_refused_or_read_as_sound_models() {
    let bnet = "# about\ntargets, factors\nA, B & !C # why\nB, !(A | C)\nC, 1\n#@ A -| D\n";
    let booleannet = "A = B = True\n1: A* = Ca2+c and not (B or C) # why\n";
    let mut rng = Rng::with_seed(5);
    for (format, text) in [
        (Format::Sbml, write(Format::Sbml, bnet).text),
        (Format::Aeon, write(Format::Aeon, bnet).text),
        (Format::Sif, write(Format::Sif, bnet).text),
        (Format::BooleanNet, booleannet.to_owned()),
        (Format::Ginml, ginml::SWITCH.to_owned()),
        (Format::MaBoss, write(Format::MaBoss, bnet).text),
        (Format::Cnet, cnet::SWITCH.to_owned()),
    ] {
        for _ in 0..1500 {
            let source = Source::new("model", damaged(&mut rng, &text));
            assert_refused_or_sound(format.read(&source.into(), None));
        }
    }
}

fn assert_refused_or_sound(result: Result<ExchangeModel, Vec<FileErrors>>) {
    match result {
        Ok(model) => drop(network(&model.to_bnet())),
        Err(files) => {
            assert!(!files[0].errors.is_empty());
            for error in &files[0].errors {
                assert!(files[0].source.text.get(error.span.range()).is_some());
            }
        }
    }
}

#[test]
fn each_format_has_its_own_name() {
    for (name, format) in Format::NAMES {
        assert_eq!(format.name(), name);
    }
}
