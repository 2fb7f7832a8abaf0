//! From a model to SBML Level 3 Version 1 with qual Version 1, the pair that every logical
//! modelling tool reads.

use super::{annotation, notes};
use crate::formats::exchange::model::{ExchangeModel, ExchangeNode};
use crate::formats::exchange::notes::FULL_NAME;
use crate::formats::exchange::xml::{XmlWriter, escaped};
use bnet_engine::logic::{Formula, Op, Sign};

const ROOT_ATTRIBUTES: [(&str, &str); 5] = [
    ("xmlns", "http://www.sbml.org/sbml/level3/version1/core"),
    ("level", "3"),
    ("version", "1"),
    (
        "xmlns:qual",
        "http://www.sbml.org/sbml/level3/version1/qual/version1",
    ),
    ("qual:required", "true"),
];

pub fn write(model: &ExchangeModel, losses: &mut Vec<String>) -> String {
    let id_prefix = unused_id_prefix(model);
    let model_id = unused_id(model, "model", &id_prefix);
    let compartment = unused_id(model, "cell", &id_prefix);
    let (name, model_notes) = split_off_full_name(&model.notes);

    let mut xml = XmlWriter::new();
    xml.open("sbml", &ROOT_ATTRIBUTES);
    match name {
        Some(name) => xml.open("model", &[("id", &model_id), ("name", &escaped(name))]),
        None => xml.open("model", &[("id", &model_id)]),
    }
    if let Some(notes) = notes::element(&model_notes) {
        xml.line(&notes);
    }
    annotation::write(&mut xml, model);
    xml.open("listOfCompartments", &[]);
    xml.empty(
        "compartment",
        &[
            ("id", &compartment),
            ("size", "1"),
            ("units", "dimensionless"),
            ("constant", "true"),
        ],
    );
    xml.close();

    // SBML forbids an empty list.
    if !model.nodes.is_empty() {
        xml.open("qual:listOfQualitativeSpecies", &[]);
        for node in &model.nodes {
            write_species(&mut xml, node, &compartment);
        }
        xml.close();
    }
    if model.nodes.iter().any(|node| node.rule.is_some()) {
        xml.open("qual:listOfTransitions", &[]);
        for node in &model.nodes {
            write_transition(&mut xml, model, node, &id_prefix);
        }
        xml.close();
    }

    if let Some(names) = model.names_where(ExchangeNode::is_uncalibrated) {
        losses.push(format!(
            "SBML has no edges without a rule, so these nodes become inputs: {names}."
        ));
    }
    if let Some(names) = model.names_where(has_rule_and_idle_regulator) {
        losses.push(format!(
            "Regulators that have no effect are left out for {names}."
        ));
    }
    xml.finish()
}

fn has_rule_and_idle_regulator(node: &ExchangeNode) -> bool {
    node.rule.is_some()
        && node
            .regulators
            .iter()
            .any(|regulator| !regulator.has_effect)
}

/// `tr_`, with as many more `_` as it takes that no node starts with it. Species, transitions and
/// compartments share one space of ids.
fn unused_id_prefix(model: &ExchangeModel) -> String {
    let mut prefix = String::from("tr_");
    for node in &model.nodes {
        while node.name.starts_with(&prefix) {
            prefix.push('_');
        }
    }
    prefix
}

/// `wanted`, unless a node has that name. No name starts with a digit, so the `0` sets the other
/// id apart from that of every transition.
fn unused_id(model: &ExchangeModel, wanted: &str, id_prefix: &str) -> String {
    if model.nodes.iter().any(|node| node.name == wanted) {
        return format!("{id_prefix}0{wanted}");
    }
    wanted.to_owned()
}

/// The name in the first note that gives a full name, and the other notes.
fn split_off_full_name(notes: &[String]) -> (Option<&str>, Vec<&str>) {
    let mut full_name = None;
    let mut others = Vec::new();
    for note in notes {
        match note.strip_prefix(FULL_NAME) {
            Some(name) if full_name.is_none() => full_name = Some(name),
            _ => others.push(note.as_str()),
        }
    }
    (full_name, others)
}

/// 0 or 1, if the default start is sure of a node with a rule. An input must have none, since a
/// constant species would stay at that level.
pub fn initial_level(node: &ExchangeNode) -> Option<f64> {
    node.initial
        .filter(|probability| node.rule.is_some() && probability.fract() == 0.0)
}

/// An input is a constant species with no initial level: it keeps whichever level it is given.
fn write_species(xml: &mut XmlWriter, node: &ExchangeNode, compartment: &str) {
    let (full_name, other_notes) = split_off_full_name(&node.notes);
    let name = escaped(full_name.unwrap_or(&node.name));
    let is_constant = if node.rule.is_none() { "true" } else { "false" };
    let mut attributes = vec![
        ("qual:id", node.name.as_str()),
        ("qual:name", &name),
        ("qual:compartment", compartment),
        ("qual:constant", is_constant),
        ("qual:maxLevel", "1"),
    ];
    if let Some(level) = initial_level(node) {
        attributes.push(("qual:initialLevel", if level == 0.0 { "0" } else { "1" }));
    }
    if let Some(notes) = notes::element(&other_notes) {
        xml.open("qual:qualitativeSpecies", &attributes);
        xml.line(&notes);
        xml.close();
    } else {
        xml.empty("qual:qualitativeSpecies", &attributes);
    }
}

/// Writes nothing for a node without a rule. A constant rule is a default term alone.
fn write_transition(
    xml: &mut XmlWriter,
    model: &ExchangeModel,
    node: &ExchangeNode,
    id_prefix: &str,
) {
    let Some(rule) = &node.rule else {
        return;
    };
    xml.open(
        "qual:transition",
        &[("qual:id", &format!("{id_prefix}{}", node.name))],
    );
    write_inputs(xml, model, node);

    xml.open("qual:listOfOutputs", &[]);
    xml.empty(
        "qual:output",
        &[
            ("qual:qualitativeSpecies", &node.name),
            ("qual:transitionEffect", "assignmentLevel"),
        ],
    );
    xml.close();

    xml.open("qual:listOfFunctionTerms", &[]);
    let default_level = if node.constant() == Some(true) {
        "1"
    } else {
        "0"
    };
    xml.empty("qual:defaultTerm", &[("qual:resultLevel", default_level)]);
    if node.constant().is_none() {
        xml.open("qual:functionTerm", &[("qual:resultLevel", "1")]);
        xml.open("math", &[("xmlns", "http://www.w3.org/1998/Math/MathML")]);
        write_condition(xml, model, rule);
        xml.close();
        xml.close();
    }
    xml.close();
    xml.close();
}

fn write_inputs(xml: &mut XmlWriter, model: &ExchangeModel, node: &ExchangeNode) {
    if !node.regulators.iter().any(|regulator| regulator.has_effect) {
        return;
    }
    xml.open("qual:listOfInputs", &[]);
    for regulator in &node.regulators {
        if !regulator.has_effect {
            continue;
        }
        let sign = match regulator.sign {
            Sign::Activates => "positive",
            Sign::Inhibits => "negative",
            Sign::Unknown => "dual",
        };
        let attributes = [
            ("qual:qualitativeSpecies", model.name(regulator.source)),
            ("qual:transitionEffect", "none"),
            ("qual:sign", sign),
        ];
        xml.empty("qual:input", &attributes);
    }
    xml.close();
}

/// Writes a rule as MathML, without recursion.
fn write_condition(xml: &mut XmlWriter, model: &ExchangeModel, rule: &Formula) {
    enum Pending {
        /// The subformula that ends at this step.
        Subformula(usize),
        ClosingTag,
    }
    let starts = rule.starts();
    let mut pending = vec![Pending::Subformula(rule.0.len() - 1)];
    while let Some(next) = pending.pop() {
        let Pending::Subformula(last_step) = next else {
            xml.close();
            continue;
        };
        let operator = match rule.0[starts[last_step]..=last_step] {
            [Op::Var(node)] => {
                xml.line(&has_level(model.name(node as usize), 1));
                continue;
            }
            [Op::Var(node), Op::Not] => {
                xml.line(&has_level(model.name(node as usize), 0));
                continue;
            }
            [.., Op::Not] => "<not/>",
            [.., Op::And(_)] => "<and/>",
            [.., Op::Or(_)] => "<or/>",
            _ => unreachable!("an exchanged rule has only `!`, `&` and `|`"),
        };
        xml.open_with_first_child("apply", operator);
        pending.push(Pending::ClosingTag);
        // The operands come last to first, so the first ends up on top.
        for operand in rule.operands_of(last_step, &starts) {
            pending.push(Pending::Subformula(operand));
        }
    }
}

fn has_level(species: &str, level: u8) -> String {
    format!("<apply><eq/><ci>{species}</ci><cn type=\"integer\">{level}</cn></apply>")
}
