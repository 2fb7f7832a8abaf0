//! From an SBML document to a model.

use rustc_hash::FxHashMap;

use super::elements::{self, Element, full_name, invalid, level, missing, unsupported};
use super::math::MathReader;
use super::species::{Species, SpeciesList};
use super::{annotation, notes};
use crate::formats::exchange::levels::{FunctionTerm, StepsLeft, TargetLevel};
use crate::formats::exchange::model::{ExchangeModel, ExchangeNode, InitialValue, Regulator};
use crate::formats::exchange::notes::FULL_NAME;
use crate::formats::exchange::rules::too_large;
use crate::formats::exchange::xml;
use crate::text::{Diagnostic, Source, listed, quoted};
use bnet_engine::logic::{Formula, Op, Sign};

pub fn read(source: &Source) -> Result<ExchangeModel, Vec<Diagnostic>> {
    let document = xml::parse(source).map_err(|error| vec![error])?;
    let root = document.root_element();
    let model_element = find_model(root).map_err(|error| vec![error])?;
    let transitions: Vec<Element> =
        xml::members(model_element, "listOfTransitions", "transition").collect();
    let species = SpeciesList::read(model_element, &transitions).map_err(|error| vec![error])?;

    let mut reader = TransitionReader {
        species: &species,
        model: model_without_rules(root, model_element, &species),
        outputs: FxHashMap::default(),
        steps_left: StepsLeft::for_file(source),
    };
    let mut errors = Vec::new();
    for &transition in &transitions {
        if let Err(error) = reader.read_transition(transition) {
            errors.push(error);
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }

    let mut model = reader.model;
    model.losses.dedup();
    add_constant_rules(&mut model, &species);
    mention_missing_highest_levels(&mut model, &species);
    species.levels.finish(&mut model);
    model.note_initial_values(&initial_values(&species));
    annotation::read(model_element, &mut model);
    model.mention_uncalibrated();
    mention_dropped_parts(&mut model, model_element);
    model.mention_if_lossy(source);
    Ok(model)
}

/// The `model` element, if the document is SBML and the model is not quantitative.
fn find_model(root: Element) -> Result<Element, Diagnostic> {
    if xml::tag(root) != "sbml" {
        let message = format!("This is not SBML: its root is {}.", quoted(xml::tag(root)));
        return Err(invalid(root, message));
    }
    let Some(model) = xml::children(root, "model").next() else {
        return Err(missing(root, "model"));
    };
    let has_list = |name| xml::children(model, name).any(has_child_element);
    let has_quantities =
        has_list("listOfSpecies") || has_list("listOfReactions") || has_list("listOfRules");
    if has_quantities && !has_list("listOfQualitativeSpecies") {
        let message =
            "This is a quantitative model. Only qualitative ones (SBML-qual) can be read.";
        return Err(unsupported(model, message));
    }
    Ok(model)
}

fn has_child_element(element: Element) -> bool {
    xml::elements(element).next().is_some()
}

/// The nodes and the notes. What is said of a species goes to its first node.
fn model_without_rules(
    root: Element,
    model_element: Element,
    all_species: &SpeciesList,
) -> ExchangeModel {
    let mut model = ExchangeModel::default();
    if let Some(name) = full_name(model_element) {
        model.notes.push(format!("{FULL_NAME}{name}"));
    }
    model.notes.extend(notes::read(root));
    model.notes.extend(notes::read(model_element));
    for name in all_species.node_names() {
        model.nodes.push(ExchangeNode {
            name,
            ..ExchangeNode::default()
        });
    }
    for species in all_species.by_id.values() {
        for node in species.nodes() {
            model.nodes[node].span = Some(xml::opening_tag(species.element));
        }
        let node = &mut model.nodes[species.first_node];
        if let Some(name) = full_name(species.element)
            && name != node.name
        {
            node.notes.push(format!("{FULL_NAME}{name}"));
        }
        node.notes.extend(notes::read(species.element));
    }
    model
}

/// Gives the nodes their rules, one transition at a time.
struct TransitionReader<'a> {
    species: &'a SpeciesList<'a>,
    model: ExchangeModel,
    /// The `output` element that sets each species, by the species' first node.
    outputs: FxHashMap<usize, Element<'a>>,
    steps_left: StepsLeft,
}

impl<'a> TransitionReader<'a> {
    fn read_transition(&mut self, transition: Element<'a>) -> Result<(), Diagnostic> {
        refuse_effect(elements::inputs(transition), "consumption")?;
        refuse_effect(elements::outputs(transition), "production")?;
        let target = self.read_target(transition)?;
        let regulators = self.read_regulators(transition)?;
        let mut notes = self.read_notes(transition)?;
        let steps_per_node = regulators.len() + target.as_ref().map_or(0, TargetLevel::step_count);

        for output in elements::outputs(transition) {
            let species = self.claim_output(output, target.as_ref())?;
            // The first output gets the notes.
            self.model.nodes[species.first_node]
                .notes
                .append(&mut notes);
            for node in species.nodes() {
                let too_large = |_| too_large_output(output);
                self.steps_left.spend(steps_per_node).map_err(too_large)?;
                let levels = &self.species.levels;
                let written = &mut self.model.nodes[node];
                written.span = Some(xml::opening_tag(transition));
                if target.is_some() {
                    let rule = levels.rule(node, target.as_ref()).map_err(too_large)?;
                    written.regulators = levels.edges_in_doubt(node, &rule, &regulators);
                    written.rule = Some(rule);
                } else {
                    written.regulators = regulators.clone();
                }
            }
        }
        Ok(())
    }

    /// `None` for a transition that has no terms, whose function is unknown.
    fn read_target(&mut self, transition: Element<'a>) -> Result<Option<TargetLevel>, Diagnostic> {
        let math_reader = MathReader::new(self.species, transition)?;
        let mut terms = Vec::new();
        for term in elements::function_terms(transition) {
            let mut conditions = xml::children(term, "math").flat_map(xml::elements);
            let Some(condition) = conditions.next() else {
                self.model
                    .add_loss("A function term without a condition is taken never to apply.");
                continue;
            };
            if let Some(second) = conditions.next() {
                let message = "A function term has one condition, and this is a second.";
                return Err(invalid(second, message));
            }
            terms.push(FunctionTerm {
                level: result_level(term)?,
                condition: math_reader.read_condition(condition)?,
            });
        }
        match elements::default_terms(transition).next() {
            Some(term) => Ok(Some(TargetLevel {
                terms,
                default: result_level(term)?,
            })),
            None if terms.is_empty() => Ok(None),
            None => Err(missing(transition, "defaultTerm")),
        }
    }

    /// An edge from the node at each input's threshold, or from all its nodes if it has none.
    fn read_regulators(&self, transition: Element) -> Result<Vec<Regulator>, Diagnostic> {
        let mut regulators = Vec::new();
        for input in elements::inputs(transition) {
            let sign = match input.attribute("sign") {
                Some("positive") => Sign::Activates,
                Some("negative") => Sign::Inhibits,
                _ => Sign::Unknown,
            };
            let mut nodes = self.species.named_by(input)?.nodes();
            if let Some(threshold) = level(input, "thresholdLevel")?
                && (1..=nodes.len()).contains(&threshold)
            {
                nodes = nodes.start + threshold - 1..nodes.start + threshold;
            }
            for node in nodes {
                regulators.push(Regulator::declared(node, sign));
            }
        }
        Ok(regulators)
    }

    /// The notes of a transition and of all its parts.
    fn read_notes(&self, transition: Element) -> Result<Vec<String>, Diagnostic> {
        let mut lines = notes::read(transition);
        for input in elements::inputs(transition) {
            let mut about_input = notes::read(input);
            if let Some(first_line) = about_input.first_mut() {
                let source = self.model.name(self.species.named_by(input)?.first_node);
                *first_line = format!("From {source}: {first_line}");
            }
            lines.extend(about_input);
        }
        for part in elements::function_terms(transition).chain(elements::outputs(transition)) {
            lines.extend(notes::read(part));
        }
        Ok(lines)
    }

    /// The species of an output. No other output may set it, and it must have the levels of
    /// `target`.
    fn claim_output(
        &mut self,
        output: Element<'a>,
        target: Option<&TargetLevel>,
    ) -> Result<&'a Species<'a>, Diagnostic> {
        let species = self.species.named_by(output)?;
        let id = quoted(species_id(output));
        if let Some(earlier) = self.outputs.insert(species.first_node, output) {
            let message = format!("Two transitions set {id}, so its level is not defined.");
            return Err(
                invalid(output, message).with_related(xml::opening_tag(earlier), "the other")
            );
        }
        let result = target.map_or(0, TargetLevel::highest);
        let allowed = species.highest_level;
        if result > allowed {
            let message = format!("{id} is set to {result}, but its `maxLevel` is {allowed}.");
            return Err(invalid(output, message));
        }
        Ok(species)
    }
}

fn species_id(output: Element<'_>) -> &str {
    output.attribute("qualitativeSpecies").unwrap_or_default()
}

fn too_large_output(output: Element) -> Diagnostic {
    too_large(xml::opening_tag(output), species_id(output))
}

fn result_level(term: Element) -> Result<usize, Diagnostic> {
    level(term, "resultLevel")?.ok_or_else(|| missing(term, "resultLevel"))
}

/// Fails if one of the inputs or outputs has this effect, which moves tokens and sets no level.
fn refuse_effect<'a>(
    parts: impl Iterator<Item = Element<'a>>,
    effect: &str,
) -> Result<(), Diagnostic> {
    for part in parts {
        if part.attribute("transitionEffect") == Some(effect) {
            let message = format!(
                "The effect `{effect}` makes this a Petri net. Only logical models can be read."
            );
            return Err(unsupported(part, message));
        }
    }
    Ok(())
}

/// A constant species stays at its initial level, which is how BoolNet writes a fixed gene. A
/// species whose only level is 0 is always off.
fn add_constant_rules(model: &mut ExchangeModel, all_species: &SpeciesList) {
    let mut held = Vec::new();
    for species in all_species.by_id.values() {
        let level = match species.constant_level() {
            Some(level) => {
                held.push(format!("{}={level}", species_name(model, species)));
                level
            }
            None if species.highest_level == 0 => 0,
            None => continue,
        };
        for (index, node) in species.nodes().enumerate() {
            model.nodes[node].rule = Some(Formula(vec![Op::Const(index < level)]));
            model.nodes[node].regulators.clear();
        }
    }
    if !held.is_empty() {
        model.add_loss(format!(
            "Constant species stay at their initial levels: {}. Pin one to try another level.",
            listed(held, 8)
        ));
    }
}

/// The name by which the user pins a species.
fn species_name<'a>(model: &'a ExchangeModel, species: &Species) -> &'a str {
    let name = model.name(species.first_node);
    name.strip_suffix("_b1")
        .filter(|_| species.highest_level > 1)
        .unwrap_or(name)
}

fn mention_missing_highest_levels(model: &mut ExchangeModel, all_species: &SpeciesList) {
    let mut inferred = Vec::new();
    for species in all_species.by_id.values() {
        if species.highest_level > 1 && !species.element.has_attribute("maxLevel") {
            let name = species_name(model, species);
            inferred.push(format!("{name} goes up to {}", species.highest_level));
        }
    }
    if !inferred.is_empty() {
        model.add_loss(format!(
            "A species without `maxLevel` has the levels that the file names: {}.",
            listed(inferred, 6)
        ));
    }
}

fn initial_values(all_species: &SpeciesList) -> Vec<InitialValue> {
    let mut values = Vec::new();
    for species in all_species.by_id.values() {
        let Some(initial_level) = species.initial_level else {
            continue;
        };
        for (index, node) in species.nodes().enumerate() {
            values.push(InitialValue {
                node,
                is_on: index < initial_level,
            });
        }
    }
    values
}

fn mention_dropped_parts(model: &mut ExchangeModel, model_element: Element) {
    let has = |tag| {
        model_element.descendants().any(|element| {
            xml::tag(element) == tag
                && xml::elements(element).any(|child| !annotation::is_ours(&child))
        })
    };
    let mut dropped = Vec::new();
    if has("annotation") {
        dropped.push("annotations");
    }
    if has("listOfLayouts") {
        dropped.push("layouts");
    }
    // SBML demands one compartment, so a single one says nothing.
    if xml::members(model_element, "listOfCompartments", "compartment").count() > 1 {
        dropped.push("compartments");
    }
    if has("listOfReactions") {
        dropped.push("reactions");
    }
    if !dropped.is_empty() {
        model.add_loss(format!(
            "These parts of the SBML are dropped: {}.",
            dropped.join(", ")
        ));
    }
}
