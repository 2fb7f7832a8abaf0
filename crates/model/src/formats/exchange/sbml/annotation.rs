//! Our `#@` lines, in an annotation that other tools ignore.
//!
//! Another tool may keep the annotation while it renames a species or changes where one starts.
//! So the annotation lists the species and initial levels that it was written for, and its lines
//! come back in force only if those are still the same.

use std::collections::BTreeSet;

use super::elements::Element;
use super::write::initial_level;
use crate::formats::exchange::model::ExchangeModel;
use crate::formats::exchange::xml::{self, XmlWriter, escaped};
use crate::syntax::{Directive, Parser};

const NAMESPACE: &str = "urn:bnet:directives:1";

pub fn write(xml: &mut XmlWriter, model: &ExchangeModel) {
    if model.directives.is_empty() {
        return;
    }
    let mut species = Vec::new();
    for node in &model.nodes {
        species.push(describe_species(&node.name, initial_level(node)));
    }
    xml.open("annotation", &[]);
    let attributes = [("xmlns:bnet", NAMESPACE), ("species", &species.join(" "))];
    xml.open("bnet:directives", &attributes);
    for line in &model.directives {
        xml.line(&format!("<bnet:line>{}</bnet:line>", escaped(line)));
    }
    xml.close();
    xml.close();
}

/// `A`, or `A=1` for a species that starts on.
fn describe_species(name: &str, initial_level: Option<f64>) -> String {
    match initial_level {
        Some(level) => format!("{name}={level}"),
        None => name.to_owned(),
    }
}

/// Our element in the annotation of the `model` element.
pub fn find(model_element: Element<'_>) -> Option<Element<'_>> {
    xml::members(model_element, "annotation", "directives").find(is_ours)
}

pub fn is_ours(element: &Element) -> bool {
    element.tag_name().namespace() == Some(NAMESPACE)
}

/// Adds the lines to a model that has its nodes and their initial values.
pub fn read(model_element: Element, model: &mut ExchangeModel) {
    let Some(annotation) = find(model_element) else {
        return;
    };
    let mut lines = Vec::new();
    for element in xml::children(annotation, "line") {
        lines.push(element.text().unwrap_or_default().trim().to_owned());
    }
    let mut parser = Parser::default();
    let may_be_in_force = has_same_species(annotation, model)
        && lines.iter().all(|line| is_harmless(&mut parser, line));
    if !may_be_in_force {
        model.notes.append(&mut lines);
        model.add_loss(
            "The file has changed since bnet wrote it, so its `#@` lines are only comments.",
        );
        return;
    }
    if lines.iter().any(|line| is_pin(&mut parser, line)) {
        model.add_loss("The file has `#@ pin` lines, which bnet obeys and other tools do not.");
    }
    // The initial levels only repeat a part of the `initial` line.
    for node in &mut model.nodes {
        node.initial = None;
    }
    model.directives = lines;
}

fn has_same_species(annotation: Element, model: &ExchangeModel) -> bool {
    let listed = annotation.attribute("species").unwrap_or_default();
    let then: BTreeSet<String> = listed.split_whitespace().map(str::to_owned).collect();
    let mut now = BTreeSet::new();
    for node in &model.nodes {
        now.insert(describe_species(&node.name, node.initial));
    }
    then == now
}

/// Whether the text is one directive that neither reads a file, changes the network nor hides a
/// finding.
fn is_harmless(parser: &mut Parser, text: &str) -> bool {
    if text.contains(['\n', '\r']) {
        return false;
    }
    !matches!(
        parser.line(text).directive(),
        None | Some(
            Directive::Data(_)
                | Directive::Network(_)
                | Directive::Edge { .. }
                | Directive::Allow(_)
        )
    )
}

fn is_pin(parser: &mut Parser, text: &str) -> bool {
    matches!(parser.line(text).directive(), Some(Directive::Pin(_)))
}
