//! From levels to nodes, by Van Ham's encoding: node `k` of a species is on when the species is at
//! level `k` or above.
//!
//! Node `k` gets the rule "all lower nodes are on, and either the target level is at least `k` or
//! node `k + 1` is on". So a level moves one step at a time towards its target, and a state with a
//! gap in its nodes is never fixed.

use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::model::{ExchangeModel, Regulator};
use super::rules::{plain, renumbered, with_known_values};
use super::signs;
use crate::syntax::codes::TOO_LARGE;
use crate::text::names::legalised;
use crate::text::{Diagnostic, Source, Span, listed};
use bnet_engine::limits;
use bnet_engine::logic::{Builder, Formula, Op, TRUE, TooLarge};

/// Each level becomes a node, so a huge highest level must not be believed.
pub const MAX_LEVEL: usize = 100;

/// A condition is copied into the rule of each level, so a small file could make a huge model. All
/// rules together may have this many steps, and so many more for each byte of the file.
const STEPS_FOR_ANY_FILE: usize = 1 << 20;
const STEPS_PER_BYTE: usize = 4;

/// Past these sizes, a rule is left as the file has it rather than simplified.
const MAX_VERTICES: usize = 1 << 18;
const MAX_CUBES: usize = 1 << 12;

/// The level that a species moves towards: that of the first term whose condition holds, or else
/// the default.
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

    /// How long the conditions are together.
    pub fn step_count(&self) -> usize {
        self.terms.iter().map(|term| term.condition.0.len()).sum()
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

/// How many more steps the rules of a file may have.
pub struct StepsLeft(usize);

impl StepsLeft {
    pub fn for_file(source: &Source) -> Self {
        Self(STEPS_FOR_ANY_FILE + STEPS_PER_BYTE * source.text.len())
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), TooLarge> {
        self.0 = self.0.checked_sub(steps).ok_or(TooLarge)?;
        Ok(())
    }
}

/// What a species may be called.
pub struct SpeciesName<'a> {
    /// A legal name, which other species may prefer too.
    pub preferred: String,
    pub id: &'a str,
}

/// Which nodes stand for the levels of which species.
#[derive(Default)]
pub struct Levels {
    /// By node, all the nodes of its species.
    species_of_node: Vec<Range<usize>>,
}

impl Levels {
    /// The nodes of a further species, which is defined at `span`. One that can only be at level 0
    /// still gets a node.
    pub fn add_species(
        &mut self,
        highest_level: usize,
        span: Span,
    ) -> Result<Range<usize>, Diagnostic> {
        let first_node = self.species_of_node.len();
        let nodes = first_node..first_node + highest_level.max(1);
        if nodes.end > limits::NODES {
            let message = format!("A model may have at most {} nodes.", limits::NODES);
            return Err(TOO_LARGE.at(span, message));
        }
        self.species_of_node.resize(nodes.end, nodes.clone());
        Ok(nodes)
    }

    fn species_of(&self, node: usize) -> Range<usize> {
        self.species_of_node[node].clone()
    }

    pub fn has_levels(&self, node: usize) -> bool {
        self.species_of_node[node].len() > 1
    }

    /// A legal and distinct name for each node, from those of the species in their order. A species
    /// with several nodes gives them the endings `_b1`, `_b2` and so on.
    pub fn node_names(&self, all_species: &[SpeciesName]) -> Vec<String> {
        let mut species_per_name: FxHashMap<&str, usize> = FxHashMap::default();
        for species in all_species {
            *species_per_name.entry(&species.preferred).or_default() += 1;
        }

        let mut names = Vec::new();
        let mut invented_names = FxHashSet::default();
        for SpeciesName { preferred, id } in all_species {
            let mut stem = preferred.clone();
            if species_per_name[preferred.as_str()] > 1 {
                stem = legalised(&format!("{preferred}_{id}")).into_owned();
            }
            for (index, node) in self.species_of(names.len()).enumerate() {
                let mut name = stem.clone();
                if self.has_levels(node) {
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

    /// Those of the `declared` edges into `node` that its rule may contradict. The nodes of one
    /// species sustain each other whatever the sign of its own loop, so their edges never count.
    pub fn edges_in_doubt(
        &self,
        node: usize,
        rule: &Formula,
        declared: &[Regulator],
    ) -> Vec<Regulator> {
        let mut declared = declared.to_vec();
        if self.has_levels(node) {
            declared.retain(|edge| !self.species_of(node).contains(&edge.source));
        }
        signs::in_doubt(rule, declared)
    }

    /// Explains the levels to the reader of `model`, and gives the higher nodes of its inputs the
    /// rule that keeps them from being on without the lower ones.
    pub fn finish(&self, model: &mut ExchangeModel) {
        let mut level_nodes = Vec::new();
        for node in (0..model.nodes.len()).filter(|&node| self.has_levels(node)) {
            level_nodes.push(node);
            if node > self.species_of(node).start && model.nodes[node].is_input() {
                model.nodes[node].rule = self.rule(node, None).ok();
            }
        }
        if level_nodes.is_empty() {
            return;
        }
        let note = "A node named X_b2 is on when the species X is at level 2 or above, and so on.";
        model.notes.push(note.to_owned());
        let names = listed(level_nodes.iter().map(|&node| model.name(node)), 6);
        model.add_loss(format!(
            "Species with several levels get a node for each, and move one level a step: {names}."
        ));
    }

    /// The rule of one node of a species. Without a target, the species keeps its level.
    pub fn rule(&self, node: usize, target: Option<&TargetLevel>) -> Result<Formula, TooLarge> {
        let species = self.species_of(node);
        let lower_nodes = species.start..node;
        let mut condition = Formula(vec![Op::Var(node as u32)]);
        if let Some(target) = target {
            condition = target.is_at_least(lower_nodes.len() + 1);
            if species.contains(&(node + 1)) {
                condition.0.extend([Op::Var(node as u32 + 1), Op::Or(2)]);
            }
        }
        // The condition matters only while the lower nodes are on.
        condition = with_known_values(&condition, |other| {
            lower_nodes.contains(&other).then_some(true)
        });
        let involves_levels =
            self.has_levels(node) || condition.variables().any(|other| self.has_levels(other));
        if involves_levels && let Ok(simpler) = self.simplified(&condition) {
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

    /// Whether some state without a gap makes the formula true.
    pub fn can_hold(&self, formula: &Formula) -> Result<bool, TooLarge> {
        Ok(self.simplified(formula)?.0 != [Op::Const(false)])
    }

    /// A short formula that agrees with `formula` on every state without a gap. "Level 1 or
    /// level 2" thus becomes one node, rather than an expression in which the second node seems to
    /// inhibit.
    fn simplified(&self, formula: &Formula) -> Result<Formula, TooLarge> {
        // The variables of the diagram are all the nodes of the species in the formula.
        let mut nodes: IndexSet<usize, FxBuildHasher> = IndexSet::default();
        for node in formula.variables() {
            if !nodes.contains(&node) {
                nodes.extend(self.species_of(node));
            }
        }
        if nodes.len() > limits::REGULATORS {
            return Err(TooLarge);
        }

        let mut builder = Builder::new(MAX_VERTICES);
        let mut has_no_gap = TRUE;
        for (variable, &node) in nodes.iter().enumerate().rev() {
            if node == self.species_of(node).start {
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
}
