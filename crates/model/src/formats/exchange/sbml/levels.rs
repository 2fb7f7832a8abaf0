//! From levels to nodes, by Van Ham's encoding: node `k` of a species is on when the species is at
//! level `k` or above.
//!
//! Node `k` gets the rule "all lower nodes are on, and either the target level is at least `k` or
//! node `k + 1` is on". So a level moves one step at a time towards its target, and a state with a
//! gap in its nodes is never fixed.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::species::{Species, SpeciesList};
use crate::formats::exchange::rules::{plain, renumbered, with_known_values};
use bnet_engine::limits;
use bnet_engine::logic::{Builder, Formula, Op, TRUE, TooLarge};

/// Past these sizes, a rule is left as the file has it rather than simplified.
const MAX_VERTICES: usize = 1 << 18;
const MAX_CUBES: usize = 1 << 12;

/// The level that a transition sets: that of the first term whose condition holds, or else the
/// default.
pub struct TargetLevel {
    pub terms: Vec<FunctionTerm>,
    pub default: usize,
}

pub struct FunctionTerm {
    pub level: usize,
    pub condition: Formula,
}

impl TargetLevel {
    pub fn highest(&self) -> usize {
        self.terms
            .iter()
            .map(|term| term.level)
            .fold(self.default, usize::max)
    }

    /// When the target is at least `level`. A term that reaches it gives `condition | rest`, and
    /// one that does not gives `!condition & rest`, where `rest` is the formula for the later
    /// terms.
    fn is_at_least(&self, level: usize) -> Formula {
        let mut steps = Vec::new();
        for term in &self.terms {
            steps.extend(&term.condition.0);
            if term.level < level {
                steps.push(Op::Not);
            }
        }
        steps.push(Op::Const(self.default >= level));
        for term in self.terms.iter().rev() {
            steps.push(if term.level < level {
                Op::And(2)
            } else {
                Op::Or(2)
            });
        }
        Formula(steps)
    }
}

/// The rule of one node of a species. Without a target, the species keeps its level.
pub fn rule(
    all_species: &SpeciesList,
    species: &Species,
    node: usize,
    target: Option<&TargetLevel>,
) -> Result<Formula, TooLarge> {
    let lower_nodes = species.first_node..node;
    let mut condition = Formula(vec![Op::Var(node as u32)]);
    if let Some(target) = target {
        condition = target.is_at_least(lower_nodes.len() + 1);
        if species.nodes().contains(&(node + 1)) {
            condition.0.extend([Op::Var(node as u32 + 1), Op::Or(2)]);
        }
    }
    // The condition matters only while the lower nodes are on.
    condition = with_known_values(&condition, |other| {
        lower_nodes.contains(&other).then_some(true)
    });
    let involves_levels = species.has_several_nodes()
        || condition
            .variables()
            .any(|other| all_species.of_node(other).has_several_nodes());
    if involves_levels && let Ok(simpler) = simplified(all_species, &condition) {
        condition = simpler;
    }

    let mut steps: Vec<Op> = lower_nodes
        .clone()
        .map(|lower| Op::Var(lower as u32))
        .collect();
    steps.extend(condition.0);
    steps.push(Op::And(lower_nodes.len() as u32 + 1));
    plain(&Formula(steps))
}

/// A short formula that agrees with `formula` on every state without a gap. "Level 1 or level 2"
/// thus becomes one node, rather than an expression in which the second node seems to inhibit.
fn simplified(all_species: &SpeciesList, formula: &Formula) -> Result<Formula, TooLarge> {
    // The variables of the diagram are all the nodes of the species in the formula.
    let mut nodes: IndexSet<usize, FxBuildHasher> = IndexSet::default();
    for node in formula.variables() {
        if !nodes.contains(&node) {
            nodes.extend(all_species.of_node(node).nodes());
        }
    }
    if nodes.len() > limits::REGULATORS {
        return Err(TooLarge);
    }

    let mut builder = Builder::new(MAX_VERTICES);
    let mut has_no_gap = TRUE;
    for (variable, &node) in nodes.iter().enumerate().rev() {
        if node == all_species.of_node(node).first_node {
            continue;
        }
        let lower_is_on = builder.literal(variable as u32 - 1, true);
        let this_is_off = builder.literal(variable as u32, false);
        let no_gap_here = builder.or(lower_is_on, this_is_off)?;
        has_no_gap = builder.and(no_gap_here, has_no_gap)?;
    }

    let over_variables = renumbered(formula, |node| {
        nodes
            .get_index_of(&node)
            .expect("a node of a listed species")
    });
    let order: Vec<u32> = (0..nodes.len() as u32).collect();
    let function = builder.formula(&over_variables, &order)?;
    // In a state with a gap, the result may take whichever value makes it shorter.
    let must_be_on = builder.and(has_no_gap, function)?;
    let may_be_on = builder.choose(has_no_gap, function, TRUE)?;
    let cubes = builder.cover(must_be_on, may_be_on, MAX_CUBES)?;
    let root = builder.sum(&cubes)?;
    let short = builder.finish(root, nodes.len()).short_formula()?;
    Ok(renumbered(&short, |variable| nodes[variable]))
}
