//! From a model to SBML Level 3 Version 1 with qual Version 1, the pair that every logical modelling tool reads.

use std::fmt::Write;

use super::{notes, xml};
use crate::formats::exchange::{FULL_NAME, Model, Node};
use bnet_engine::logic::{Formula, Op, Sign};

const ROOT: &str = concat!(
    r#"<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" level="3" version="1""#,
    r#" xmlns:qual="http://www.sbml.org/sbml/level3/version1/qual/version1" qual:required="true">"#,
);
/// Deeper parts of a condition are not indented further.
const MAX_INDENT: usize = 40;

pub fn write(model: &Model, losses: &mut Vec<String>) -> String {
    // Everything in a model shares one space of ids, so ours get a start that no node has.
    let longest = model
        .nodes
        .iter()
        .filter_map(|node| node.name.strip_prefix("tr"))
        .map(underscores)
        .max();
    let prefix = format!("tr{}", "_".repeat(longest.unwrap_or(0) + 1));
    let [model_id, compartment] = ["model", "cell"].map(|id| {
        let is_taken = model.nodes.iter().any(|node| node.name == id);
        if is_taken {
            format!("{prefix}0{id}")
        } else {
            id.to_owned()
        }
    });
    let (name, about) = name_and_notes(&model.notes);
    let name = name
        .map(|name| format!(" name=\"{}\"", xml::escaped(name)))
        .unwrap_or_default();
    let mut out = format!(
        "{}\n{ROOT}\n  <model id=\"{model_id}\"{name}>\n",
        xml::DECLARATION
    );
    out += &notes::write("    ", &about);
    let only = format!(
        r#"<compartment id="{compartment}" size="1" units="dimensionless" constant="true"/>"#
    );
    list(
        &mut out,
        "    ",
        "listOfCompartments",
        [format!("      {only}\n")],
    );
    list(
        &mut out,
        "    ",
        "qual:listOfQualitativeSpecies",
        model.nodes.iter().map(|node| species(node, &compartment)),
    );
    let ruled = model.nodes.iter().filter(|node| node.rule.is_some());
    list(
        &mut out,
        "    ",
        "qual:listOfTransitions",
        ruled.map(|node| transition(model, node, &prefix)),
    );
    if let Some(names) = model.names_where(Node::is_uncalibrated) {
        losses.push(format!(
            "SBML has no edges without a rule, so these nodes become inputs: {names}."
        ));
    }
    if let Some(names) = model
        .names_where(|node| node.rule.is_some() && node.regulators.iter().any(|edge| !edge.acts))
    {
        losses.push(format!(
            "Regulators that have no effect are left out for {names}."
        ));
    }
    out + "  </model>\n</sbml>\n"
}

fn underscores(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'_').count()
}

fn name_and_notes(notes: &[String]) -> (Option<&str>, Vec<&str>) {
    let mut lines: Vec<&str> = notes.iter().map(String::as_str).collect();
    let place = lines.iter().position(|line| line.starts_with(FULL_NAME));
    (
        place.map(|place| &lines.remove(place)[FULL_NAME.len()..]),
        lines,
    )
}

/// SBML forbids an empty list.
fn list(out: &mut String, indent: &str, tag: &str, members: impl IntoIterator<Item = String>) {
    let mut members = members.into_iter().peekable();
    if members.peek().is_some() {
        _ = writeln!(out, "{indent}<{tag}>");
        out.extend(members);
        _ = writeln!(out, "{indent}</{tag}>");
    }
}

/// An input is a constant species with no initial level: it keeps whichever level it is given.
fn species(node: &Node, compartment: &str) -> String {
    let (name, about) = name_and_notes(&node.notes);
    let (id, name, constant) = (
        &node.name,
        xml::escaped(name.unwrap_or(&node.name)),
        node.rule.is_none(),
    );
    let opening = format!(
        "      <qual:qualitativeSpecies qual:id=\"{id}\" qual:name=\"{name}\" qual:compartment=\"{compartment}\" \
         qual:constant=\"{constant}\" qual:maxLevel=\"1\""
    );
    match notes::write("        ", &about) {
        notes if notes.is_empty() => opening + "/>\n",
        notes => format!("{opening}>\n{notes}      </qual:qualitativeSpecies>\n"),
    }
}

/// A constant rule is a default term alone.
fn transition(model: &Model, node: &Node, prefix: &str) -> String {
    const INDENT: &str = "        ";
    let arc = |kind: &str, species: &str, rest: &str| {
        format!(
            "{INDENT}  <qual:{kind} qual:qualitativeSpecies=\"{species}\" qual:transitionEffect={rest}/>\n"
        )
    };
    let inputs = node
        .regulators
        .iter()
        .filter(|regulator| regulator.acts)
        .map(|regulator| {
            let sign = match regulator.sign {
                Sign::Activates => "positive",
                Sign::Inhibits => "negative",
                Sign::Unknown => "dual",
            };
            arc(
                "input",
                model.name(regulator.source),
                &format!("\"none\" qual:sign=\"{sign}\""),
            )
        });
    let mut terms = format!(
        "{INDENT}  <qual:defaultTerm qual:resultLevel=\"{}\"/>\n",
        u8::from(node.constant() == Some(true))
    );
    if let Some(rule) = node.rule.as_ref().filter(|_| node.constant().is_none()) {
        _ = writeln!(
            terms,
            "{INDENT}  <qual:functionTerm qual:resultLevel=\"1\">"
        );
        _ = writeln!(
            terms,
            "{INDENT}    <math xmlns=\"http://www.w3.org/1998/Math/MathML\">"
        );
        condition(&mut terms, model, rule, INDENT.len() + 6);
        _ = writeln!(terms, "{INDENT}    </math>\n{INDENT}  </qual:functionTerm>");
    }
    let mut out = format!(
        "      <qual:transition qual:id=\"{prefix}{}\">\n",
        node.name
    );
    list(&mut out, INDENT, "qual:listOfInputs", inputs);
    list(
        &mut out,
        INDENT,
        "qual:listOfOutputs",
        [arc("output", &node.name, "\"assignmentLevel\"")],
    );
    list(&mut out, INDENT, "qual:listOfFunctionTerms", [terms]);
    out + "      </qual:transition>\n"
}

fn condition(out: &mut String, model: &Model, rule: &Formula, indent: usize) {
    let starts = rule.starts();
    // Steps to write, each with its indent. `None` closes a gate.
    let mut pending = vec![(Some(rule.0.len() - 1), indent)];
    while let Some((step, indent)) = pending.pop() {
        out.extend(std::iter::repeat_n(' ', indent.min(MAX_INDENT)));
        let Some(step) = step else {
            out.push_str("</apply>\n");
            continue;
        };
        let gate = match rule.0[starts[step]..=step] {
            [Op::Var(node), ref negation @ ..] if matches!(negation, [] | [Op::Not]) => {
                let (name, level) = (model.name(node as usize), u8::from(negation.is_empty()));
                _ = writeln!(
                    out,
                    "<apply><eq/><ci>{name}</ci><cn type=\"integer\">{level}</cn></apply>"
                );
                continue;
            }
            [.., Op::Not] => "not",
            [.., Op::And(_)] => "and",
            [.., Op::Or(_)] => "or",
            _ => unreachable!("rules are plain"),
        };
        _ = writeln!(out, "<apply><{gate}/>");
        pending.push((None, indent));
        pending.extend(
            rule.operands_of(step, &starts)
                .map(|operand| (Some(operand), indent + 2)),
        );
    }
}
