//! From an SBML document to a model.

use super::levels::{self, Target};
use super::math::Scope;
use super::species::Table;
use super::{DEFAULT_TERMS, Element, INPUTS, OUTPUTS, TERMS, bad, level, missing, notes, xml};
use crate::formats::exchange::codes::UNSUPPORTED_MODEL;
use crate::formats::exchange::listing::too_large;
use crate::formats::exchange::{FULL_NAME, Model, Node, Regulator};
use crate::text::{Diagnostic, Source, listed, quoted};
use bnet_engine::logic::{Formula, Op, Sign};

/// Ten times the input must not make a hundred times the output, as many outputs or levels of one transition could.
const STEPS_PER_BYTE: usize = 4;

pub fn read(source: &Source) -> Result<Model, Vec<Diagnostic>> {
    let document = xml::parse(source).map_err(|error| vec![error])?;
    let root = model_element(document.root_element()).map_err(|error| vec![error])?;
    let transitions: Vec<Element> =
        xml::members(root, ["listOfTransitions", "transition"]).collect();
    let table = Table::new(root, &transitions).map_err(|error| vec![error])?;
    let mut reader = Reader::new(root, &table, (1 << 20) + STEPS_PER_BYTE * source.text.len());
    let errors: Vec<Diagnostic> = transitions
        .iter()
        .filter_map(|&element| reader.transition(element).err())
        .collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut model = reader.finish(root);
    if source.is_lossy {
        model.losses.push(
            "The file is not UTF-8, so some characters of its names or notes are replaced.".into(),
        );
    }
    Ok(model)
}

fn model_element(root: Element) -> Result<Element, Diagnostic> {
    if xml::tag(root) != "sbml" {
        return Err(bad(
            root,
            format!("This is not SBML: its root is {}.", quoted(xml::tag(root))),
        ));
    }
    let model = xml::children(root, "model")
        .next()
        .ok_or_else(|| missing(root, "model"))?;
    let has = |list: &'static str| {
        xml::children(model, list).any(|list| xml::elements(list).next().is_some())
    };
    if !has("listOfQualitativeSpecies")
        && ["listOfSpecies", "listOfReactions", "listOfRules"]
            .into_iter()
            .any(has)
    {
        let message =
            "This is a quantitative model. Only qualitative ones (SBML-qual) can be read.";
        return Err(UNSUPPORTED_MODEL.at(xml::span(model), message));
    }
    Ok(model)
}

struct Reader<'a> {
    table: &'a Table<'a>,
    model: Model,
    /// By species.
    outputs: Vec<Option<Element<'a>>>,
    steps_left: usize,
}

impl<'a> Reader<'a> {
    fn new(root: Element<'a>, table: &'a Table<'a>, steps_left: usize) -> Self {
        let nodes = table
            .node_names()
            .into_iter()
            .map(|name| Node {
                name,
                ..Node::default()
            })
            .collect();
        let mut model = Model {
            nodes,
            ..Model::default()
        };
        model
            .notes
            .extend(full_name(root).map(|name| format!("{FULL_NAME}{name}")));
        model.notes.extend(
            notes::read(root.parent().expect("the root"))
                .into_iter()
                .chain(notes::read(root)),
        );
        for species in table.0.values() {
            let node = &mut model.nodes[species.first_node];
            let name = full_name(species.element).filter(|&name| name != node.name);
            node.notes
                .extend(name.map(|name| format!("{FULL_NAME}{name}")));
            node.notes.extend(notes::read(species.element));
        }
        Self {
            table,
            model,
            outputs: vec![None; table.0.len()],
            steps_left,
        }
    }

    fn transition(&mut self, transition: Element<'a>) -> Result<(), Diagnostic> {
        for (list, effect) in [(INPUTS, "consumption"), (OUTPUTS, "production")] {
            if let Some(arc) = xml::members(transition, list)
                .find(|arc| arc.attribute("transitionEffect") == Some(effect))
            {
                let message = format!(
                    "The effect `{effect}` makes this a Petri net. Only logical models can be read."
                );
                return Err(UNSUPPORTED_MODEL.at(xml::span(arc), message));
            }
        }
        let (target, table) = (self.target(transition)?, self.table);
        let (mut regulators, mut remarks) = (Vec::new(), notes::read(transition));
        for input in xml::members(transition, INPUTS) {
            let source = &table.0[table.named_by(input)?];
            let sign = match input.attribute("sign") {
                Some("positive") => Sign::Activates,
                Some("negative") => Sign::Inhibits,
                _ => Sign::Unknown,
            };
            regulators.extend(source.nodes().map(|source| Regulator {
                source,
                sign,
                acts: false,
            }));
            let mut about = notes::read(input);
            if let Some(first) = about.first_mut() {
                first.insert_str(0, &format!("From {}: ", self.model.name(source.first_node)));
            }
            remarks.append(&mut about);
        }
        remarks.extend(
            xml::members(transition, TERMS)
                .chain(xml::members(transition, OUTPUTS))
                .flat_map(notes::read),
        );
        let steps: usize = target
            .iter()
            .flat_map(|target| &target.terms)
            .map(|(_, term)| term.0.len())
            .sum();
        for output in xml::members(transition, OUTPUTS) {
            let (place, id) = (
                table.named_by(output)?,
                output.attribute("qualitativeSpecies").unwrap_or_default(),
            );
            let species = &table.0[place];
            if let Some(first) = self.outputs[place].replace(output) {
                let error = bad(
                    output,
                    format!(
                        "Two transitions set {}, so its level is not defined.",
                        quoted(id)
                    ),
                );
                return Err(error.with_related(xml::span(first), "the other"));
            }
            let results = target.iter().flat_map(|target| {
                target
                    .terms
                    .iter()
                    .map(|term| term.0)
                    .chain([target.default])
            });
            if let Some(result) = results.max().filter(|&result| result > species.highest) {
                let message = format!(
                    "{} is set to {result}, but its `maxLevel` is {}.",
                    quoted(id),
                    species.highest
                );
                return Err(bad(output, message));
            }
            self.model.nodes[species.first_node]
                .notes
                .append(&mut remarks);
            for node in species.nodes() {
                let too_large = || too_large(xml::span(output), id);
                self.steps_left = self
                    .steps_left
                    .checked_sub(steps + regulators.len())
                    .ok_or_else(too_large)?;
                let rule = target
                    .as_ref()
                    .map(|target| levels::rule(table, species, node, Some(target)));
                self.model.nodes[node].rule = rule.transpose().map_err(|_| too_large())?;
                if target.is_none() {
                    self.model.nodes[node].regulators.clone_from(&regulators);
                }
            }
        }
        Ok(())
    }

    /// `None` for a transition that has no terms, whose function is unknown.
    fn target(&mut self, transition: Element<'a>) -> Result<Option<Target>, Diagnostic> {
        let result =
            |term: Element| level(term, "resultLevel")?.ok_or_else(|| missing(term, "resultLevel"));
        let (scope, mut terms) = (Scope::new(self.table, transition)?, Vec::new());
        for term in xml::members(transition, TERMS) {
            match xml::children(term, "math")
                .flat_map(xml::elements)
                .collect::<Vec<_>>()[..]
            {
                [condition] => terms.push((result(term)?, scope.condition(condition)?)),
                [] => self
                    .model
                    .losses
                    .push("A function term without a condition is taken never to apply.".into()),
                [_, second, ..] => {
                    return Err(bad(
                        second,
                        "A function term has one condition, and this is a second.",
                    ));
                }
            }
        }
        match xml::members(transition, DEFAULT_TERMS).next() {
            Some(term) => Ok(Some(Target {
                terms,
                default: result(term)?,
            })),
            None if terms.is_empty() => Ok(None),
            None => Err(missing(transition, "defaultTerm")),
        }
    }

    fn finish(self, root: Element) -> Model {
        let Reader {
            table, mut model, ..
        } = self;
        let (mut initial, mut many_levels) = (Vec::new(), Vec::new());
        for species in table.0.values() {
            let start =
                level(species.element, "initialLevel").expect("read when the table was made");
            initial.extend(start.iter().flat_map(|&start| {
                (0..)
                    .zip(species.nodes())
                    .map(move |(k, node)| (node, k < start))
            }));
            for node in species.nodes().filter(|_| species.highest > 1) {
                many_levels.push(model.name(node).to_owned());
            }
            for node in species.nodes().skip(1) {
                if model.nodes[node].is_input() {
                    model.nodes[node].rule = levels::rule(table, species, node, None).ok();
                }
            }
            if species.highest == 0 {
                model.nodes[species.first_node].rule = Some(Formula(vec![Op::Const(false)]));
            }
        }
        model.losses.dedup();
        if !many_levels.is_empty() {
            model.notes.push(
                "A node named X_b2 is on when the species X is at level 2 or above, and so on."
                    .into(),
            );
            let names = listed(many_levels, 6);
            model
                .losses
                .push(format!("Species with several levels get a node for each, and move one level a step: {names}."));
        }
        model.note_initial_values(&initial);
        model.mention_uncalibrated();
        let has = |tag: &str| {
            root.descendants()
                .any(|part| xml::tag(part) == tag && xml::elements(part).next().is_some())
        };
        let compartments = xml::members(root, ["listOfCompartments", "compartment"]).count();
        let dropped = [
            ("annotations", has("annotation")),
            ("layouts", has("listOfLayouts")),
            ("compartments", compartments > 1),
            ("reactions", has("listOfReactions")),
        ];
        let dropped: Vec<&str> = dropped
            .into_iter()
            .filter_map(|(part, is_there)| is_there.then_some(part))
            .collect();
        if !dropped.is_empty() {
            model.losses.push(format!(
                "These parts of the SBML are dropped: {}.",
                dropped.join(", ")
            ));
        }
        model
    }
}

fn full_name<'a>(element: Element<'a>) -> Option<&'a str> {
    element
        .attribute("name")
        .map(str::trim)
        .filter(|name| !name.is_empty())
}
