//! From levels to nodes, by Van Ham's encoding: node `k` of a species is on when the species is at level `k` or above.
//!
//! Node `k` gets the rule "all lower nodes, and either the target level is at least `k` or node `k + 1` is on". So a
//! level moves one step at a time towards its target, and a state with a gap in its nodes is never fixed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::species::{Species, Table};
use crate::formats::exchange::rules::{folded, plain, renumbered};
use bnet_engine::limits;
use bnet_engine::logic::{Builder, Formula, Op, TRUE, TooLarge};

const MAX_VERTICES: usize = 1 << 18;
const MAX_CUBES: usize = 1 << 12;

/// The level that a transition sets: that of the first term whose condition holds, or else the default.
pub struct Target {
    pub terms: Vec<(usize, Formula)>,
    pub default: usize,
}

impl Target {
    fn reaches(&self, level: usize) -> Formula {
        let mut ops = Vec::new();
        for (result, condition) in &self.terms {
            ops.extend(&condition.0);
            ops.extend((*result < level).then_some(Op::Not));
        }
        ops.push(Op::Const(self.default >= level));
        ops.extend(self.terms.iter().rev().map(|&(result, _)| {
            if result < level {
                Op::And(2)
            } else {
                Op::Or(2)
            }
        }));
        Formula(ops)
    }
}

/// The rule of one node of a species. Without a target, the species keeps its level.
pub fn rule(
    table: &Table,
    species: &Species,
    node: usize,
    target: Option<&Target>,
) -> Result<Formula, TooLarge> {
    let lower = species.first_node..node;
    let mut stays = match target {
        Some(target) => target.reaches(lower.len() + 1),
        None => Formula(vec![Op::Var(node as u32)]),
    };
    if target.is_some() && species.nodes().contains(&(node + 1)) {
        stays.0.extend([Op::Var(node as u32 + 1), Op::Or(2)]);
    }
    let stays = folded(&stays, |variable| lower.contains(&variable).then_some(true));
    let has_levels = species.highest > 1
        || stays
            .variables()
            .any(|variable| table.owner(variable).highest > 1);
    let stays = if has_levels {
        simplified(table, &stays).unwrap_or(stays)
    } else {
        stays
    };
    let guards = lower.clone().map(|below| Op::Var(below as u32));
    plain(&Formula(
        guards
            .chain(stays.0)
            .chain([Op::And(lower.len() as u32 + 1)])
            .collect(),
    ))
}

/// A short formula that agrees on every state without a gap. "Level 1 or level 2" is thus one node rather than an
/// expression in which the second node seems to inhibit.
fn simplified(table: &Table, formula: &Formula) -> Result<Formula, TooLarge> {
    let species: IndexSet<usize, FxBuildHasher> = formula
        .variables()
        .map(|node| table.owner(node).first_node)
        .collect();
    let nodes: IndexSet<usize, FxBuildHasher> = species
        .iter()
        .flat_map(|&first| table.owner(first).nodes())
        .collect();
    if nodes.len() > limits::REGULATORS {
        return Err(TooLarge);
    }
    let mut builder = Builder::new(MAX_VERTICES);
    let mut is_level = TRUE;
    for (variable, _) in nodes
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, node)| !species.contains(*node))
    {
        let (lower_on, off) = (
            builder.literal(variable as u32 - 1, true),
            builder.literal(variable as u32, false),
        );
        let in_order = builder.or(lower_on, off)?;
        is_level = builder.and(in_order, is_level)?;
    }
    let local = renumbered(formula, |node| {
        nodes
            .get_index_of(&node)
            .expect("a node of a listed species")
    });
    let function = builder.formula(&local, &Vec::from_iter(0..nodes.len() as u32))?;
    let (needed, allowed) = (
        builder.and(is_level, function)?,
        builder.choose(is_level, function, TRUE)?,
    );
    let cubes = builder.cover(needed, allowed, MAX_CUBES)?;
    let root = builder.sum(&cubes)?;
    Ok(renumbered(
        &builder.finish(root, nodes.len()).short_formula()?,
        |variable| nodes[variable],
    ))
}
