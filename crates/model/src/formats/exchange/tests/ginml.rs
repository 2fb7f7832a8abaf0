//! GINsim's graphs and archives.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use super::*;

pub(super) const SWITCH: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE gxl SYSTEM "GINML_2_2.dtd">
<gxl><graph class="regulatory" nodeorder="Dose all Out">
<node id="Out" maxvalue="1" basevalue="1"><parameter idActiveInteractions=" e3" val="0"/></node>
<node id="Dose" maxvalue="2" input="true"/>
<node id="all" maxvalue="1"><value val="1"><exp str="Dose:1 &amp; !Out"/></value>
<annotation><linklist><link xlink:href="pmid:1"/></linklist><comment>Why.</comment></annotation>
</node>
<edge id="e1" from="Dose" to="all" effects="1:positive 2:negative"/>
<edge id="e2" from="Out" to="all" sign="negative"/>
<edge id="e3" from="Dose" to="Out" minvalue="2" sign="positive"/>
</graph></gxl>"#;

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        let name = format!("GINsim-data/{name}");
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read_bytes(bytes: &[u8]) -> Result<ExchangeModel, Vec<FileErrors>> {
    Format::Ginml.read(&Source::decode("model.zginml", bytes).into(), None)
}

#[test]
fn expressions_and_parameters_become_rules() {
    let expected = [
        "Dose_b1, Dose_b1",
        "Dose_b2, Dose_b1 & Dose_b2",
        "# Full name: all",
        "# Why.",
        "# Links: pmid:1",
        "_all, Dose_b1 & !Dose_b2 & !Out",
        "#@ Dose_b2 -> Out",
        "Out, !Dose_b2",
    ];
    assert_eq!(bnet_lines(Format::Ginml, SWITCH), expected);
}

/// A graph in which `X`, with three levels, has random parameters and edges from `A` and `B`.
#[test]
fn a_component_moves_one_level_towards_its_parameter() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..100 {
        let thresholds: Vec<usize> = (1..=3).filter(|_| rng.bool()).collect();
        let mut edges = String::from("<edge id='B' from='B' to='X'/>");
        for threshold in &thresholds {
            edges += &format!("<edge id='A{threshold}' from='A' to='X' minvalue='{threshold}'/>");
        }
        let mut parameters = String::new();
        let mut targets = [[0; 2]; 4];
        for threshold in [0].into_iter().chain(thresholds.clone()) {
            for (b_level, b_edge) in ["", "B"].into_iter().enumerate() {
                let level = rng.usize(..=2);
                let ids = format!("A{threshold} {b_edge}").replace("A0", "");
                parameters += &format!("<parameter idActiveInteractions='{ids}' val='{level}'/>");
                for row in &mut targets[threshold..] {
                    row[b_level] = level;
                }
            }
        }
        let text = format!(
            "<gxl><graph class='regulatory'><node id='A' maxvalue='3' input='true'/>\
             <node id='B' maxvalue='1' input='true'/>\
             <node id='X' maxvalue='2'>{parameters}</node>{edges}</graph></gxl>"
        );
        let network = network(&read(Format::Ginml, &text).to_bnet());
        for (a, row) in targets.into_iter().enumerate() {
            for (b, target) in row.into_iter().enumerate() {
                for x in 0..=2_usize {
                    let next = network.step(&[a > 0, a > 1, a > 2, b > 0, x > 0, x > 1]);
                    let moved = target.clamp(x.saturating_sub(1), x + 1);
                    assert_eq!(next[4..], [moved > 0, moved > 1], "{text}");
                }
            }
        }
    }
}

#[test]
fn named_states_and_mutants_become_lines() {
    let states = "<initialStates><initialState name='rest' value='Dose;1 all;0 Out;0;1'/>\
        <initialState name='gap' value='Dose;0;2'/><input name='high dose' value='Dose;m'/>\
        </initialStates>";
    let mutants = "<mutantList><mutant name='rest'><change target='Out' min='0' max='0'/>\
        <change target='Dose' min='1' max='2'/></mutant>\
        <mutant name='cut'><regulatorChange regulator='Out' target='all' value='0'/></mutant>\
        </mutantList>";
    let members = [
        ("regulatoryGraph.ginml", SWITCH),
        ("initialState", states),
        ("mutant", mutants),
    ];
    let bytes = archive(&members);
    let model = read_bytes(&bytes).unwrap();
    let expected = [
        "#@ initial rest: Dose_b1=1, Dose_b2=0, _all=0",
        "# Full name: high dose",
        "#@ condition high_dose: Dose_b1=1, Dose_b2=1",
        "# Full name: rest",
        "#@ condition rest_2: Dose_b1=1, Out=0",
    ];
    assert_eq!(lines_after_header(&model)[8..], expected);
    assert!(model.losses[1].ends_with("`gap`, `cut`."));

    let mut rng = Rng::with_seed(9);
    for _ in 0..300 {
        let mut broken = bytes.clone();
        broken[rng.usize(..bytes.len())] = rng.u8(..);
        assert_refused_or_sound(read_bytes(&broken));
        let (states, mutants) = (damaged(&mut rng, states), damaged(&mut rng, mutants));
        let members = [members[0], ("initialState", &states), ("mutant", &mutants)];
        assert_refused_or_sound(read_bytes(&archive(&members)));
    }
}

#[test]
fn an_archive_without_a_graph_or_with_a_huge_member_gets_one_error() {
    let huge = " ".repeat((64 << 20) + 1);
    for (member, words) in [(("other", ""), "no regulatory"), (("ginml", &*huge), "MiB")] {
        let files = read_bytes(&archive(&[member])).unwrap_err();
        assert_eq!(files[0].errors.len(), 1);
        assert!(files[0].errors[0].message.contains(words));
    }
}

#[test]
fn what_leaves_the_meaning_open_is_an_error_on_its_line() {
    for (old, new, line, code) in [
        ("Dose:1 ", "Dose:3 ", 6, "bad-ginml"),
        ("!Out", "!all", 6, "bad-ginml"),
        ("!Out", "(Out", 6, "bad-ginml"),
        (" e3", " e2", 4, "bad-ginml"),
        ("val=\"0\"", "val=\"2\"", 4, "bad-ginml"),
        ("from=\"Out\"", "from=\"Ghost\"", 10, "bad-ginml"),
        ("regulatory", "dynamic", 3, "unsupported-model"),
        (".dtd\"", ".dtd\" [<!ENTITY a 'b'>]", 2, "bad-xml"),
    ] {
        let text = SWITCH.replace(old, new);
        assert_eq!(errors(Format::Ginml, &text), [(line, code)], "{new}");
    }
}

#[test]
fn overlapping_expressions_and_ignored_limits_get_warnings() {
    let warnings = |second: &str, limit: &str| {
        let text = format!(
            "<gxl><graph class='regulatory'><node id='A' maxvalue='2' input='true'/>\
             <node id='X' maxvalue='2'><value val='1'><exp str='A'/></value>\
             <value val='2'><exp str='{second}'/></value></node>\
             <edge from='A' to='X' maxvalue='{limit}'/></graph></gxl>"
        );
        let model = read(Format::Ginml, &text);
        let is_mentioned = model.losses.iter().any(|loss| loss.contains("two ways"));
        assert_eq!(is_mentioned, !model.warnings.is_empty());
        model.warnings.len()
    };
    assert_eq!(warnings("!A", "2"), 0);
    assert_eq!(warnings("A#1", "max"), 1);
    assert_eq!(warnings("!A", "1"), 1);
}
