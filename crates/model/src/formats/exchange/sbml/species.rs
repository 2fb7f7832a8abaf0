//! The species of a model, and the nodes that stand for their levels.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{DEFAULT_TERMS, Element, INPUTS, OUTPUTS, TERMS, bad, level, required, xml};
use crate::syntax::codes::TOO_LARGE;
use crate::text::names::legalised;
use crate::text::{Diagnostic, quoted};
use bnet_engine::limits;

pub const MAX_LEVEL: usize = 100;

pub struct Species<'a> {
    pub element: Element<'a>,
    pub highest: usize,
    /// The node for "at level 1 or above". Those of the higher levels follow it.
    pub first_node: usize,
}

impl Species<'_> {
    /// A species that can only be at level 0 still gets a node.
    pub fn nodes(&self) -> Range<usize> {
        self.first_node..self.first_node + self.highest.max(1)
    }
}

/// By id.
pub struct Table<'a>(pub IndexMap<&'a str, Species<'a>, FxBuildHasher>);

impl<'a> Table<'a> {
    pub fn new(model: Element<'a>, transitions: &[Element<'a>]) -> Result<Self, Diagnostic> {
        let (mut table, mut first_node) = (IndexMap::default(), 0);
        let used = levels_in_use(transitions);
        for element in xml::members(model, ["listOfQualitativeSpecies", "qualitativeSpecies"]) {
            let id = required(element, "id")?;
            let seen = used
                .get(id)
                .copied()
                .max(level(element, "initialLevel")?)
                .unwrap_or(0);
            let species = Species {
                element,
                highest: level(element, "maxLevel")?.unwrap_or(seen.max(1)),
                first_node,
            };
            first_node = species.nodes().end;
            if first_node > limits::NODES {
                return Err(TOO_LARGE.at(
                    xml::span(element),
                    format!("A model may have at most {} nodes.", limits::NODES),
                ));
            }
            if let Some(first) = table.insert(id, species) {
                let error = bad(element, format!("Two species have the id {}.", quoted(id)));
                return Err(error.with_related(xml::span(first.element), "the other"));
            }
        }
        Ok(Self(table))
    }

    /// The place of the species that an input or output names.
    pub fn named_by(&self, element: Element) -> Result<usize, Diagnostic> {
        let id = required(element, "qualitativeSpecies")?;
        self.0
            .get_index_of(id)
            .ok_or_else(|| bad(element, format!("No species has the id {}.", quoted(id))))
    }

    /// The species that a node belongs to.
    pub fn owner(&self, node: usize) -> &Species<'a> {
        &self.0[self
            .0
            .partition_point(|_, species| species.first_node <= node)
            - 1]
    }

    /// A legal and distinct name for each node: the species' id or, where ids are serial numbers, its name.
    pub fn node_names(&self) -> Vec<String> {
        let by_name = self.has_serial_ids();
        let wanted = |(id, species): (&&str, &Species)| {
            let name = species
                .element
                .attribute("name")
                .map(str::trim)
                .filter(|name| by_name && !name.is_empty());
            legalised(name.unwrap_or(id)).into_owned()
        };
        let wanted: Vec<String> = self.0.iter().map(wanted).collect();
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        wanted
            .iter()
            .for_each(|name| *uses.entry(name).or_default() += 1);
        let (mut names, mut made) = (Vec::new(), FxHashSet::default());
        for ((id, species), name) in self.0.iter().zip(&wanted) {
            let stem = if uses[&**name] > 1 {
                legalised(&format!("{name}_{id}")).into_owned()
            } else {
                name.clone()
            };
            for (level, node) in (1..).zip(species.nodes()) {
                let mut candidate = if species.highest > 1 {
                    format!("{stem}_b{level}")
                } else {
                    stem.clone()
                };
                while candidate != *name
                    && (uses.contains_key(&*candidate) || !made.insert(candidate.clone()))
                {
                    candidate += &format!("_{node}");
                }
                names.push(candidate);
            }
        }
        names
    }

    /// Cell Collective numbers its species `S_1`, `S_2`, ...; CaSQ `sa1` and `csa1`; others use random digits.
    fn has_serial_ids(&self) -> bool {
        let stem = |id: &'a str| id.trim_end_matches(|last: char| last.is_ascii_digit());
        let is_random = |id: &str| id.bytes().filter(u8::is_ascii_hexdigit).count() >= 32;
        let numbered = self
            .0
            .keys()
            .filter(|id| !is_random(id) && stem(id) != **id);
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        numbered.for_each(|id| *counts.entry(stem(id)).or_default() += 1);
        let mut counts: Vec<usize> = counts.into_values().collect();
        counts.sort_unstable();
        let serial = counts.iter().rev().take(2).sum::<usize>()
            + self.0.keys().filter(|id| is_random(id)).count();
        4 * serial > 3 * self.0.len()
    }
}

/// By species, the highest level that it is given or compared with. This stands in for a missing `maxLevel`.
fn levels_in_use<'a>(transitions: &[Element<'a>]) -> FxHashMap<&'a str, usize> {
    let mut highest: FxHashMap<&str, usize> = FxHashMap::default();
    // A level that cannot be read is reported when its transition is.
    let read = |element: Element, attribute: &str| level(element, attribute).ok().flatten();
    for &transition in transitions {
        let terms = xml::members(transition, TERMS).chain(xml::members(transition, DEFAULT_TERMS));
        let result = terms.filter_map(|term| read(term, "resultLevel")).max();
        let inputs =
            xml::members(transition, INPUTS).map(|input| (input, read(input, "thresholdLevel")));
        for (element, level) in
            inputs.chain(xml::members(transition, OUTPUTS).map(|output| (output, result)))
        {
            let entry = highest
                .entry(
                    element
                        .attribute("qualitativeSpecies")
                        .unwrap_or_default()
                        .trim(),
                )
                .or_default();
            *entry = level.unwrap_or(0).max(*entry);
        }
    }
    highest
}
