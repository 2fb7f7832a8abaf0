//! From a regulatory graph to a model.

use super::archive::Archive;
use super::components::Components;
use super::document::{self, Element, invalid};
use super::target::TargetReader;
use super::{edges, experiments};
use crate::formats::exchange::codes::UNSUPPORTED_MODEL;
use crate::formats::exchange::levels::StepsLeft;
use crate::formats::exchange::model::{ExchangeModel, Regulator};
use crate::formats::exchange::{rules, xml};
use crate::text::{Diagnostic, Source, listed, quoted};

pub fn read(source: &Source, archive: Option<&Archive>) -> Result<ExchangeModel, Vec<Diagnostic>> {
    let plain_xml = document::without_quirks(source);
    let parsed = xml::parse(&plain_xml).map_err(|error| vec![error])?;
    let graph = find_graph(parsed.root_element()).map_err(|error| vec![error])?;
    let components = Components::read(graph)?;
    let all_incoming = edges::read(graph, &components)?;

    let mut model = ExchangeModel {
        notes: document::notes(graph),
        nodes: components.to_nodes(),
        ..ExchangeModel::default()
    };
    let mut steps_left = StepsLeft::for_file(source);
    let mut errors = Vec::new();
    let mut without_rule = Vec::new();
    for ((id, component), incoming) in components.by_id.iter().zip(&all_incoming) {
        if component.is_input {
            continue;
        }
        let reader = TargetReader {
            components: &components,
            id,
            component,
            incoming,
        };
        add_notes_of_edges(&mut model, &reader);
        incoming.warn_of_ignored_limits(&components, &mut model.warnings);
        match add_rules(&mut model, &reader, &mut steps_left) {
            Ok(0) => without_rule.push(model.name(component.nodes.start).to_owned()),
            Ok(_) => {}
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.span);
        return Err(errors);
    }

    if !without_rule.is_empty() {
        model.add_loss(format!(
            "These nodes have no rule and are not marked as inputs, so they switch off, as in \
             GINsim: {}.",
            listed(without_rule, 8)
        ));
    }
    if !model.warnings.is_empty() {
        model.add_loss("Parts of this file can be read in two ways; `bnet check` shows where.");
    }
    components.levels.finish(&mut model);
    if let Some(archive) = archive {
        experiments::add(&mut model, &components, archive);
    }
    model.mention_if_lossy(source);
    Ok(model)
}

fn find_graph(root: Element) -> Result<Element, Diagnostic> {
    let Some(graph) = xml::children(root, "graph").next() else {
        let tag = quoted(xml::tag(root));
        let message = format!("This is not GINML: its root {tag} has no `graph`.");
        return Err(invalid(root, message));
    };
    let class = document::required(graph, "class")?;
    if class != "regulatory" {
        let message = format!(
            "This is a graph of the class {}. Only a regulatory graph is a model.",
            quoted(class)
        );
        return Err(UNSUPPORTED_MODEL.at(xml::opening_tag(graph), message));
    }
    Ok(graph)
}

/// Gives each node of a component its rule. Returns how many terms the rules were made of.
fn add_rules(
    model: &mut ExchangeModel,
    reader: &TargetReader,
    steps_left: &mut StepsLeft,
) -> Result<usize, Diagnostic> {
    let mut target = reader.read_parameters(steps_left)?;
    let has_parameters = !target.terms.is_empty();
    let expressions = reader.read_expressions()?;
    let first_expression = target.terms.len();
    target.terms.extend(expressions);

    let declared = declared_edges(reader);
    let nodes = reader.component.nodes.clone();
    steps_left
        .spend(nodes.len() * (target.step_count() + declared.len()))
        .map_err(|_| reader.too_large())?;
    let overlap = reader.overlap_warning(&target.terms[first_expression..]);
    model.warnings.extend(overlap);

    let levels = &reader.components.levels;
    for node in nodes {
        let mut rule = levels
            .rule(node, Some(&target))
            .map_err(|_| reader.too_large())?;
        // Parameters list whole states, which nobody wants to read. A rule about levels has been
        // simplified already.
        if has_parameters
            && !rule.variables().any(|source| levels.has_levels(source))
            && let Ok(shorter) = rules::shortened(&rule)
        {
            rule = shorter;
        }
        model.nodes[node].regulators = levels.edges_in_doubt(node, &rule, &declared);
        model.nodes[node].rule = Some(rule);
    }
    Ok(target.terms.len())
}

/// Each edge starts at the node for its threshold.
fn declared_edges(reader: &TargetReader) -> Vec<Regulator> {
    let mut declared = Vec::new();
    for (&source, edges) in &reader.incoming.by_source {
        let nodes = &reader.components.by_id[source].nodes;
        for edge in edges {
            if let Some(node) = nodes.clone().nth(edge.threshold - 1) {
                declared.push(Regulator::declared(node, edge.sign));
            }
        }
    }
    declared
}

fn add_notes_of_edges(model: &mut ExchangeModel, reader: &TargetReader) {
    for edges in reader.incoming.by_source.values() {
        // One element can hold several edges.
        for same_element in edges.chunk_by(|left, right| left.element == right.element) {
            let element = same_element[0].element;
            let mut notes = document::notes(element);
            if let Some(first_line) = notes.first_mut() {
                let source = element.attribute("from").unwrap_or_default();
                *first_line = format!("From {source}: {first_line}");
            }
            let first_node = reader.component.nodes.start;
            model.nodes[first_node].notes.extend(notes);
        }
    }
}
