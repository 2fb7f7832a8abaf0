//! The levels that the transitions name, which stand in for a missing `maxLevel`.

use rustc_hash::FxHashMap;

use super::comparison::Relation;
use super::elements::{self, Element, level};
use super::math::first_word;
use crate::formats::exchange::xml;

/// By the id of a species, the highest level that it is given or that a condition tells apart.
pub fn highest<'a>(transitions: &[Element<'a>]) -> FxHashMap<&'a str, usize> {
    let mut used = UsedLevels::default();
    for &transition in transitions {
        let mut thresholds = FxHashMap::default();
        for input in elements::inputs(transition) {
            let threshold = level_or_zero(input, "thresholdLevel");
            used.add(species_of(input), threshold);
            if let Some(id) = input.attribute("id") {
                thresholds.insert(id, threshold);
            }
        }
        let mut highest_result = 0;
        for term in elements::function_terms(transition).chain(elements::default_terms(transition))
        {
            highest_result = highest_result.max(level_or_zero(term, "resultLevel"));
            for apply in term.descendants().filter(|&part| xml::tag(part) == "apply") {
                used.add_comparisons(apply, &thresholds);
            }
        }
        for output in elements::outputs(transition) {
            used.add(species_of(output), highest_result);
        }
    }
    used.highest
}

#[derive(Default)]
struct UsedLevels<'a> {
    highest: FxHashMap<&'a str, usize>,
}

impl<'a> UsedLevels<'a> {
    fn add(&mut self, species: &'a str, level: usize) {
        let known = self.highest.entry(species).or_default();
        *known = level.max(*known);
    }

    /// Notes the level in `A >= 2`, whichever side the species stands on.
    fn add_comparisons(&mut self, apply: Element<'a>, thresholds: &FxHashMap<&str, usize>) {
        let parts: Vec<Element> = xml::elements(apply).collect();
        let Some(relation) = parts.first().and_then(|&it| Relation::named(xml::tag(it))) else {
            return;
        };
        for pair in parts[1..].windows(2) {
            if let Some(bound) = number(pair[1], thresholds) {
                self.add_comparison(pair[0], relation, bound);
            }
            if let Some(bound) = number(pair[0], thresholds) {
                self.add_comparison(pair[1], relation.mirrored(), bound);
            }
        }
    }

    fn add_comparison(&mut self, left: Element<'a>, relation: Relation, bound: f64) {
        if xml::tag(left) != "ci" {
            return;
        }
        let level = match relation {
            // `A > 1` tells level 2 from level 1.
            Relation::Above | Relation::AtMost => bound.floor() + 1.0,
            _ => bound.ceil(),
        };
        self.add(first_word(left), level as usize);
    }
}

/// The value of a number, or of the id of an input.
fn number(element: Element, thresholds: &FxHashMap<&str, usize>) -> Option<f64> {
    match xml::tag(element) {
        "cn" => first_word(element).parse().ok(),
        "ci" => Some(*thresholds.get(first_word(element))? as f64),
        _ => None,
    }
}

fn species_of(input_or_output: Element<'_>) -> &str {
    let id = input_or_output.attribute("qualitativeSpecies");
    id.unwrap_or_default().trim()
}

/// A level that cannot be read gets its error later, when its transition is read.
fn level_or_zero(element: Element, attribute: &str) -> usize {
    level(element, attribute).ok().flatten().unwrap_or(0)
}
