//! The components of a graph, and the nodes that stand for their levels.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::document::{self, Element, invalid, required, required_level};
use crate::formats::exchange::levels::{Levels, SpeciesName};
use crate::formats::exchange::model::ExchangeNode;
use crate::formats::exchange::notes::FULL_NAME;
use crate::formats::exchange::xml;
use crate::text::names::legalised;
use crate::text::{Diagnostic, quoted};

pub struct Component<'a> {
    pub element: Element<'a>,
    /// One for each level from 1 up.
    pub nodes: Range<usize>,
    /// An input keeps its level, whatever else the file says of it.
    pub is_input: bool,
}

pub struct Components<'a> {
    /// In the order of their nodes.
    pub by_id: IndexMap<&'a str, Component<'a>, FxBuildHasher>,
    pub levels: Levels,
}

impl<'a> Components<'a> {
    pub fn read(graph: Element<'a>) -> Result<Self, Vec<Diagnostic>> {
        let order = graph.attribute("nodeorder").unwrap_or_default();
        let mut places = FxHashMap::default();
        for (place, id) in order.split_whitespace().enumerate() {
            places.insert(id, place);
        }
        let mut elements: Vec<Element> = xml::children(graph, "node").collect();
        elements.sort_by_cached_key(|element| {
            let place = places.get(element.attribute("id").unwrap_or_default());
            place.copied().unwrap_or(usize::MAX)
        });

        let mut components = Self {
            by_id: IndexMap::default(),
            levels: Levels::default(),
        };
        let mut errors = Vec::new();
        for element in elements {
            if let Err(error) = components.add(element) {
                errors.push(error);
            }
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        Ok(components)
    }

    fn add(&mut self, element: Element<'a>) -> Result<(), Diagnostic> {
        let id = required(element, "id")?;
        let highest_level = required_level(element, "maxvalue")?;
        if highest_level == 0 {
            return Err(invalid(element, "`maxvalue` must be at least 1."));
        }
        let input = element.attribute("input").unwrap_or_default();
        let component = Component {
            element,
            nodes: self
                .levels
                .add_species(highest_level, xml::opening_tag(element))?,
            is_input: input.eq_ignore_ascii_case("true") || input == "1",
        };
        if let Some(earlier) = self.by_id.insert(id, component) {
            let error = invalid(element, format!("Two nodes have the id {}.", quoted(id)));
            return Err(error.with_related(xml::opening_tag(earlier.element), "the other"));
        }
        Ok(())
    }

    /// The index of the component that an attribute of `element` names.
    pub fn named_by(&self, element: Element, attribute: &str) -> Result<usize, Diagnostic> {
        let id = required(element, attribute)?;
        self.by_id
            .get_index_of(id)
            .ok_or_else(|| invalid(element, format!("No node has the id {}.", quoted(id))))
    }

    /// The nodes, as yet without rules. What is said of a component goes to its first node.
    pub fn to_nodes(&self) -> Vec<ExchangeNode> {
        let mut names = Vec::new();
        for id in self.by_id.keys() {
            let preferred = legalised(id).into_owned();
            names.push(SpeciesName { preferred, id });
        }
        let mut nodes = Vec::new();
        for name in self.levels.node_names(&names) {
            nodes.push(ExchangeNode {
                name,
                ..ExchangeNode::default()
            });
        }
        for (SpeciesName { preferred, id }, component) in names.iter().zip(self.by_id.values()) {
            for node in component.nodes.clone() {
                nodes[node].span = Some(xml::opening_tag(component.element));
            }
            let notes = &mut nodes[component.nodes.start].notes;
            let name = component.element.attribute("name").map(str::trim);
            let full_name = name.filter(|name| !name.is_empty()).unwrap_or(id);
            if full_name != preferred {
                notes.push(format!("{FULL_NAME}{full_name}"));
            }
            notes.extend(document::notes(component.element));
        }
        nodes
    }
}
