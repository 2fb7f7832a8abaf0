//! The species of a model, and the nodes that stand for their levels.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::elements::{self, Element, full_name, invalid, level, required_attribute};
use crate::formats::exchange::xml;
use crate::syntax::codes::TOO_LARGE;
use crate::text::names::legalised;
use crate::text::{Diagnostic, quoted};
use bnet_engine::limits;

pub struct Species<'a> {
    pub element: Element<'a>,
    pub highest_level: usize,
    pub initial_level: Option<usize>,
    /// The node for "at level 1 or above". Those of the higher levels follow it.
    pub first_node: usize,
}

impl Species<'_> {
    /// A species that can only be at level 0 still gets a node.
    pub fn nodes(&self) -> Range<usize> {
        self.first_node..self.first_node + self.highest_level.max(1)
    }

    pub fn has_several_nodes(&self) -> bool {
        self.highest_level > 1
    }
}

pub struct SpeciesList<'a> {
    /// In the order of the file, which is also that of their nodes.
    pub by_id: IndexMap<&'a str, Species<'a>, FxBuildHasher>,
}

impl<'a> SpeciesList<'a> {
    pub fn read(model: Element<'a>, transitions: &[Element<'a>]) -> Result<Self, Diagnostic> {
        let used_levels = highest_used_levels(transitions);
        let mut by_id = IndexMap::default();
        let mut node_count = 0;
        for element in xml::members(model, "listOfQualitativeSpecies", "qualitativeSpecies") {
            let id = required_attribute(element, "id")?;
            let initial_level = level(element, "initialLevel")?;
            let used_level = used_levels.get(id).copied().max(initial_level).unwrap_or(0);
            let highest_level = level(element, "maxLevel")?.unwrap_or(used_level.max(1));
            let species = Species {
                element,
                highest_level,
                initial_level,
                first_node: node_count,
            };
            node_count = species.nodes().end;
            if node_count > limits::NODES {
                let message = format!("A model may have at most {} nodes.", limits::NODES);
                return Err(TOO_LARGE.at(xml::opening_tag(element), message));
            }
            if let Some(earlier) = by_id.insert(id, species) {
                let error = invalid(element, format!("Two species have the id {}.", quoted(id)));
                return Err(error.with_related(xml::opening_tag(earlier.element), "the other"));
            }
        }
        Ok(Self { by_id })
    }

    /// The species that an input or output names.
    pub fn named_by(&self, element: Element) -> Result<&Species<'a>, Diagnostic> {
        let id = required_attribute(element, "qualitativeSpecies")?;
        self.by_id
            .get(id)
            .ok_or_else(|| invalid(element, format!("No species has the id {}.", quoted(id))))
    }

    /// The species that a node belongs to.
    pub fn of_node(&self, node: usize) -> &Species<'a> {
        let next = self
            .by_id
            .partition_point(|_, species| species.first_node <= node);
        &self.by_id[next - 1]
    }

    /// A legal and distinct name for each node. A species with several nodes gives them the endings
    /// `_b1`, `_b2` and so on.
    pub fn node_names(&self) -> Vec<String> {
        let preferred_names = self.preferred_names();
        let mut species_per_name: FxHashMap<&str, usize> = FxHashMap::default();
        for name in &preferred_names {
            *species_per_name.entry(name).or_default() += 1;
        }

        let mut names = Vec::new();
        let mut invented_names = FxHashSet::default();
        for ((id, species), preferred) in self.by_id.iter().zip(&preferred_names) {
            let mut stem = preferred.clone();
            if species_per_name[preferred.as_str()] > 1 {
                stem = legalised(&format!("{preferred}_{id}")).into_owned();
            }
            for (index, node) in species.nodes().enumerate() {
                let mut name = stem.clone();
                if species.has_several_nodes() {
                    name += &format!("_b{}", index + 1);
                }
                // An invented name gives way to every preferred name, and to earlier inventions.
                if name != *preferred {
                    while species_per_name.contains_key(name.as_str())
                        || invented_names.contains(&name)
                    {
                        name += &format!("_{node}");
                    }
                    invented_names.insert(name.clone());
                }
                names.push(name);
            }
        }
        names
    }

    /// The legal form of each species' id or, where the ids are serial numbers, of its name.
    fn preferred_names(&self) -> Vec<String> {
        let has_serial_ids = self.has_serial_ids();
        let mut names = Vec::new();
        for (id, species) in &self.by_id {
            let name = match full_name(species.element) {
                Some(name) if has_serial_ids => name,
                _ => id,
            };
            names.push(legalised(name).into_owned());
        }
        names
    }

    /// Whether over three quarters of the ids are made by a tool. Cell Collective numbers its
    /// species `S_1`, `S_2` and so on, CaSQ has the two series `sa1` and `csa1`, and others use
    /// random digits.
    fn has_serial_ids(&self) -> bool {
        let mut random_ids = 0;
        let mut ids_per_stem: FxHashMap<&str, usize> = FxHashMap::default();
        for &id in self.by_id.keys() {
            let stem = id.trim_end_matches(|last: char| last.is_ascii_digit());
            // A UUID has 32 hexadecimal digits.
            if id.bytes().filter(u8::is_ascii_hexdigit).count() >= 32 {
                random_ids += 1;
            } else if stem != id {
                *ids_per_stem.entry(stem).or_default() += 1;
            }
        }
        let mut series_lengths: Vec<usize> = ids_per_stem.into_values().collect();
        series_lengths.sort_unstable();
        let in_two_longest_series: usize = series_lengths.iter().rev().take(2).sum();
        4 * (in_two_longest_series + random_ids) > 3 * self.by_id.len()
    }
}

/// By the id of a species, the highest level that it is given or compared with. This stands in for
/// a missing `maxLevel`.
fn highest_used_levels<'a>(transitions: &[Element<'a>]) -> FxHashMap<&'a str, usize> {
    let mut highest: FxHashMap<&str, usize> = FxHashMap::default();
    let mut record = |input_or_output: Element<'a>, level: usize| {
        let id = input_or_output
            .attribute("qualitativeSpecies")
            .unwrap_or_default();
        let known = highest.entry(id.trim()).or_default();
        *known = level.max(*known);
    };
    for &transition in transitions {
        for input in elements::inputs(transition) {
            record(input, level_or_zero(input, "thresholdLevel"));
        }
        let mut highest_result = 0;
        for term in elements::function_terms(transition).chain(elements::default_terms(transition))
        {
            highest_result = highest_result.max(level_or_zero(term, "resultLevel"));
        }
        for output in elements::outputs(transition) {
            record(output, highest_result);
        }
    }
    highest
}

/// A level that cannot be read gets its error later, when its transition is read.
fn level_or_zero(element: Element, attribute: &str) -> usize {
    level(element, attribute).ok().flatten().unwrap_or(0)
}
