use super::*;
use bnet_engine::network::{Names, Network, NodeId, Rule, Sample};

const HOSTILE: &str = "<script>\"a\" & 'b'\u{1}</script>";

fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Names {
    names.into_iter().map(|name| name.as_ref().into()).collect()
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| node.text().unwrap().trim().to_owned())
        .collect()
}

/// The width of each rectangle of a colour.
fn widths(svg: &str, colour: &str) -> Vec<i32> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let filled = document
        .descendants()
        .filter(|node| node.attribute("fill") == Some(colour));
    filled
        .filter_map(|node| node.attribute("width")?.parse().ok())
        .collect()
}

fn bar(name: &str, value: f64) -> Bar {
    let name = name.to_owned();
    Bar {
        name,
        value,
        error: 0.0,
    }
}

#[test]
fn names_stay_text_in_every_plot() {
    let network = Network::new(names([HOSTILE]), vec![Rule::constant(true)]);
    let samples = [Sample::from([(NodeId::new(0), true)])];
    let course = TimeCourse {
        label: HOSTILE.into(),
        times: &[0.0],
        samples: &samples,
        run: &[vec![true]],
    };
    let fates = [HOSTILE.to_owned()];
    let bars = FateBars {
        model: HOSTILE.into(),
        probabilities: vec![1.0],
        errors: vec![0.1],
    };
    let fate_course = FateCourse {
        model: HOSTILE.into(),
        probabilities: vec![vec![1.0]],
    };
    for svg in [
        fate_bars("T", "", &fates, &[bars]),
        fate_courses("T", "", &fates, &[0.0], &[fate_course]),
        over_time(HOSTILE, HOSTILE, &[(HOSTILE, &[0.5]), ("other", &[])]),
        ranking(HOSTILE, HOSTILE, &[bar(HOSTILE, 0.0)]),
        heat_map(HOSTILE, network.names(), &[vec![0.5]]),
        grid(
            HOSTILE,
            network.names(),
            &[(HOSTILE.into(), vec![None])],
            "free",
        ),
        fit(HOSTILE, &network, &[course]),
    ] {
        assert!(
            texts(&svg)
                .iter()
                .filter(|text| **text == HOSTILE.replace('\u{1}', " "))
                .count()
                >= 2
        );
    }
}

#[test]
fn nothing_to_show_still_makes_a_picture() {
    let none = Network::default();
    let plots = [
        over_time("T", "", &[]),
        ranking("T", "", &[]),
        fate_bars("T", "", &[], &[]),
        fate_courses("T", "", &[], &[], &[]),
        heat_map("T", none.names(), &[]),
        fit("T", &none, &[]),
    ];
    for svg in &plots {
        assert_eq!(texts(svg)[0], "T");
    }
    assert_eq!(texts(&grid("T", &names(["A"]), &[], "free"))[1], "None.");
}

#[test]
fn bars_are_in_proportion() {
    let svg = ranking("T", "gain", &[bar("a", 0.6), bar("b", 0.3), bar("c", -0.2)]);
    assert_eq!(
        (widths(&svg, "#0072B2"), widths(&svg, "#D55E00")),
        (vec![300, 150], vec![100])
    );
}

#[test]
fn a_fate_has_one_colour_and_one_scale_in_every_model() {
    let fates = ["Apoptosis".to_owned(), "Proliferation".to_owned()];
    let mut models = Vec::new();
    for (model, apoptosis) in [("wild type", 0.75), ("p53=0", 0.25)] {
        models.push(FateBars {
            model: model.to_owned(),
            probabilities: vec![apoptosis, 1.0 - apoptosis],
            errors: vec![0.02; 2],
        });
    }
    let svg = fate_bars("T", "", &fates, &models);
    assert_eq!(
        (widths(&svg, "#0072B2"), widths(&svg, "#D55E00")),
        (vec![135, 45], vec![45, 135])
    );
}

#[test]
fn a_run_is_drawn_in_stretches() {
    let svg = heat_map(
        "T",
        &names(["A"]),
        &[1.0, 1.0, 0.0, 1.0].map(|value| vec![value]),
    );
    assert_eq!(widths(&svg, "#DD8400")[1..], [52, 26]);
}

#[test]
fn what_is_left_out_is_said() {
    let svg = heat_map(
        "T",
        &names((0..2500).map(|node| format!("n{node}"))),
        &vec![vec![0.25; 2500]; 60],
    );
    assert_eq!(
        texts(&svg)[1],
        "The first 2000 of 2500 nodes. The first 50 of 60 steps."
    );
}

#[test]
fn the_fit_counts_its_matches() {
    let network = Network::new(names(["A", "hidden"]), vec![Rule::constant(true); 2]);
    let samples = [false, true].map(|on| Sample::from([(NodeId::new(0), on)]));
    let course = TimeCourse {
        label: "EGF".into(),
        times: &[0.0, 2.5],
        samples: &samples,
        run: &vec![vec![true; 2]; 2],
    };
    let texts = texts(&fit("T", &network, &[course]));
    assert_eq!(
        texts[1],
        "1 of 2 measurements match. Times, left to right: 0, 2.5."
    );
    assert!(!texts.contains(&"hidden".to_owned()));
}
