//! The species of a model, and the nodes that stand for their levels.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::elements::{Element, full_name, invalid, level, required_attribute};
use super::{annotation, used_levels};
use crate::formats::exchange::levels::{Levels, MAX_LEVEL, SpeciesName};
use crate::formats::exchange::xml;
use crate::text::names::legalised;
use crate::text::{Diagnostic, quoted};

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

    /// The level at which the species stays, if it is `constant` and has an initial level.
    pub fn constant_level(&self) -> Option<usize> {
        let constant = self.element.attribute("constant")?;
        self.initial_level
            .filter(|_| matches!(constant.trim(), "true" | "1"))
    }
}

pub struct SpeciesList<'a> {
    /// In the order of the file, which is also that of their nodes.
    pub by_id: IndexMap<&'a str, Species<'a>, FxBuildHasher>,
    pub levels: Levels,
    /// Whether the file is our own, so that its ids are the names of nodes.
    has_our_ids: bool,
}

impl<'a> SpeciesList<'a> {
    pub fn read(model: Element<'a>, transitions: &[Element<'a>]) -> Result<Self, Diagnostic> {
        let elements: Vec<Element> =
            xml::members(model, "listOfQualitativeSpecies", "qualitativeSpecies").collect();
        let mut used_levels = FxHashMap::default();
        if elements.iter().any(|it| !it.has_attribute("maxLevel")) {
            used_levels = used_levels::highest(transitions);
        }
        let mut by_id = IndexMap::default();
        let mut levels = Levels::default();
        for element in elements {
            let id = required_attribute(element, "id")?;
            let initial_level = level(element, "initialLevel")?;
            let used_level = used_levels.get(id).copied().max(initial_level).unwrap_or(0);
            let highest_level = level(element, "maxLevel")?.unwrap_or(used_level.max(1));
            if highest_level > MAX_LEVEL {
                let id = quoted(id);
                let message = format!("{id} is compared with a level above {MAX_LEVEL}.");
                return Err(invalid(element, message));
            }
            if initial_level > Some(highest_level) {
                let id = quoted(id);
                let message = format!("{id} starts above its `maxLevel` of {highest_level}.");
                return Err(invalid(element, message));
            }
            let nodes = levels.add_species(highest_level, xml::opening_tag(element))?;
            let species = Species {
                element,
                highest_level,
                initial_level,
                first_node: nodes.start,
            };
            if let Some(earlier) = by_id.insert(id, species) {
                let error = invalid(element, format!("Two species have the id {}.", quoted(id)));
                return Err(error.with_related(xml::opening_tag(earlier.element), "the other"));
            }
        }
        Ok(Self {
            by_id,
            levels,
            has_our_ids: annotation::find(model).is_some(),
        })
    }

    /// The species that an input or output names.
    pub fn named_by(&self, element: Element) -> Result<&Species<'a>, Diagnostic> {
        let id = required_attribute(element, "qualitativeSpecies")?;
        self.by_id
            .get(id)
            .ok_or_else(|| invalid(element, format!("No species has the id {}.", quoted(id))))
    }

    /// A species is called by its id or, where the ids are serial numbers, by its name.
    pub fn node_names(&self) -> Vec<String> {
        let has_serial_ids = !self.has_our_ids && self.has_serial_ids();
        let mut names = Vec::new();
        for (id, species) in &self.by_id {
            let name = match full_name(species.element) {
                Some(name) if has_serial_ids => name,
                _ => id,
            };
            let preferred = legalised(name).into_owned();
            names.push(SpeciesName { preferred, id });
        }
        self.levels.node_names(&names)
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
