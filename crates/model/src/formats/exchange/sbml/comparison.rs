//! From a comparison of levels, such as `A + 2*B >= 3`, to a formula over nodes.
//!
//! A level is the number of its species' nodes that are on, so a comparison bounds a count of
//! nodes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::elements::{Element, unsupported};
use super::species::SpeciesList;
use crate::formats::exchange::rules::push_literal;
use crate::text::Diagnostic;
use bnet_engine::logic::Op;

/// The most nodes that one comparison may count, each as often as its weight says.
const MAX_WEIGHT: f64 = 256.0;

/// A constant plus a weighted sum of the levels of some species.
#[derive(Default)]
pub struct LevelSum {
    pub constant: f64,
    /// By the index of the species.
    weights: BTreeMap<usize, f64>,
}

impl LevelSum {
    pub fn number(constant: f64) -> Self {
        Self {
            constant,
            weights: BTreeMap::new(),
        }
    }

    pub fn level_of(species: usize) -> Self {
        Self {
            constant: 0.0,
            weights: BTreeMap::from([(species, 1.0)]),
        }
    }

    pub fn is_number(&self) -> bool {
        self.weights.is_empty()
    }

    /// Adds `factor` times `other`.
    pub fn add(&mut self, factor: f64, other: &LevelSum) {
        self.constant += factor * other.constant;
        for (&species, weight) in &other.weights {
            *self.weights.entry(species).or_default() += factor * weight;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    AtLeast,
    Above,
    AtMost,
    Below,
}

impl Relation {
    /// The relation of a MathML operator.
    pub fn named(tag: &str) -> Option<Self> {
        match tag {
            "eq" => Some(Self::Equal),
            "neq" => Some(Self::NotEqual),
            "geq" => Some(Self::AtLeast),
            "gt" => Some(Self::Above),
            "leq" => Some(Self::AtMost),
            "lt" => Some(Self::Below),
            _ => None,
        }
    }

    /// The relation that holds when the two sides change places.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::NotEqual => self,
            Self::AtLeast => Self::AtMost,
            Self::Above => Self::Below,
            Self::AtMost => Self::AtLeast,
            Self::Below => Self::Above,
        }
    }

    /// The counts from 0 to `most` that have this relation to `bound`, which may be a fraction. For
    /// `NotEqual`, those that are equal.
    fn counts(self, bound: f64, most: usize) -> Range<u32> {
        let end = most as u32 + 1;
        let first_at_least = bound.ceil().clamp(0.0, f64::from(end)) as u32;
        let first_above = (bound.floor() + 1.0).clamp(0.0, f64::from(end)) as u32;
        match self {
            Self::Equal | Self::NotEqual => first_at_least..first_above,
            Self::AtLeast => first_at_least..end,
            Self::Above => first_above..end,
            Self::AtMost => 0..first_above,
            Self::Below => 0..first_at_least,
        }
    }
}

/// A node that adds one to the count when it has this value.
#[derive(Clone, Copy)]
struct Counted {
    node: usize,
    value: bool,
}

/// Writes the steps for "`sum` has this relation to 0". `element` is where an error goes.
pub fn push_comparison(
    steps: &mut Vec<Op>,
    all_species: &SpeciesList,
    element: Element,
    sum: &LevelSum,
    relation: Relation,
) -> Result<(), Diagnostic> {
    check_weights(all_species, element, sum)?;
    let mut counted = Vec::new();
    let mut bound = -sum.constant;
    for (&index, &weight) in &sum.weights {
        let species = &all_species.by_id[index];
        for node in species.nodes().take(species.highest_level) {
            for _ in 0..weight.abs() as usize {
                counted.push(Counted {
                    node,
                    value: weight > 0.0,
                });
            }
            // A node with a negative weight is counted when it is off, which shifts the bound.
            if weight < 0.0 {
                bound -= weight;
            }
        }
    }

    let counts = relation.counts(bound, counted.len());
    if sum.weights.len() > 1 {
        for item in &counted {
            push_literal(steps, item.node, item.value);
        }
        steps.push(Op::Count {
            operands: counted.len() as u32,
            at_least: counts.start,
            below: counts.end,
        });
    } else {
        // The nodes of one species come on from the lowest, and go off from the highest.
        if counted.first().is_some_and(|first| !first.value) {
            counted.reverse();
        }
        push_count_is_reached(steps, &counted, counts.start, true);
        push_count_is_reached(steps, &counted, counts.end, false);
        steps.push(Op::And(2));
    }
    if relation == Relation::NotEqual {
        steps.push(Op::Not);
    }
    Ok(())
}

fn check_weights(
    all_species: &SpeciesList,
    element: Element,
    sum: &LevelSum,
) -> Result<(), Diagnostic> {
    let mut total = 0.0;
    for (&index, weight) in &sum.weights {
        total += weight.abs() * all_species.by_id[index].highest_level as f64;
    }
    let has_fraction = sum.weights.values().any(|weight| weight.fract() != 0.0);
    if total > MAX_WEIGHT || has_fraction || !sum.constant.is_finite() {
        let message = format!(
            "The weights of levels must be whole numbers that add up to at most {MAX_WEIGHT}."
        );
        return Err(unsupported(element, message));
    }
    Ok(())
}

/// Writes the steps for "whether `count` is reached has this `truth`". The items of `counted` must
/// come to count in their order, so that a single one tells.
fn push_count_is_reached(steps: &mut Vec<Op>, counted: &[Counted], count: u32, truth: bool) {
    if count == 0 {
        steps.push(Op::Const(truth));
    } else if let Some(item) = counted.get(count as usize - 1) {
        push_literal(steps, item.node, item.value == truth);
    } else {
        steps.push(Op::Const(!truth));
    }
}
