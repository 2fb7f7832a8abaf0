//! Nodes with levels. Imports write one as the Boolean parts `E2F1_b1`, `E2F1_b2` and so on, where
//! part `k` is on at level `k` and above.

use std::collections::BTreeMap;

use super::Project;
use crate::text::{names, quoted};
use bnet_engine::long_run::Phenotype;
use bnet_engine::network::{NodeId, NodeValues};

/// What a name stands for: a Boolean node, which is its own only part, or a node with levels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WholeNode {
    pub name: String,
    /// From the lowest level up.
    pub parts: Vec<NodeId>,
}

impl WholeNode {
    pub fn has_levels(&self) -> bool {
        self.parts.len() > 1
    }

    /// The value of each part at a level, or a sentence that says which levels there are.
    pub fn values_at(&self, level: usize) -> Result<NodeValues, String> {
        if level > self.parts.len() {
            return Err(self.describe_levels());
        }
        let mut values = NodeValues::new();
        for (index, &part) in self.parts.iter().enumerate() {
            values.insert(part, index < level);
        }
        Ok(values)
    }

    /// The probability that each part starts on. `number` is a probability for a Boolean node, and
    /// a level for any other. An error is a sentence.
    pub fn probabilities_at(&self, number: f64) -> Result<Vec<(NodeId, f64)>, String> {
        if !self.has_levels() {
            if !(0.0..=1.0).contains(&number) {
                let name = quoted(&self.name);
                return Err(format!("{name} takes a probability from 0 to 1."));
            }
            return Ok(vec![(self.parts[0], number)]);
        }
        if number < 0.0 || number.fract() != 0.0 {
            return Err(self.describe_levels());
        }
        let mut probabilities = Vec::new();
        for (part, is_on) in self.values_at(number as usize)? {
            probabilities.push((part, f64::from(is_on)));
        }
        Ok(probabilities)
    }

    /// The level that the parts spell. `None` if a part has no value, as when it oscillates, or if
    /// no level has these values.
    pub fn level(&self, value_of: impl Fn(NodeId) -> Option<bool>) -> Option<usize> {
        let mut level = 0;
        for (index, &part) in self.parts.iter().enumerate() {
            if value_of(part)? {
                if level < index {
                    return None;
                }
                level += 1;
            }
        }
        Some(level)
    }

    /// Whether a part may be on while a lower one is off. A part without a value may be either.
    pub fn may_have_gap(&self, value_of: impl Fn(NodeId) -> Option<bool>) -> bool {
        let mut lower_may_be_off = false;
        for &part in &self.parts {
            if lower_may_be_off && value_of(part) != Some(false) {
                return true;
            }
            lower_may_be_off |= value_of(part) != Some(true);
        }
        false
    }

    fn describe_levels(&self) -> String {
        let name = quoted(&self.name);
        if self.has_levels() {
            format!("{name} has the levels 0 to {}.", self.parts.len())
        } else {
            format!("{name} is either 0 or 1.")
        }
    }
}

/// Pins that no level has: a part is held on while a lower one is held off.
#[derive(Clone, Debug)]
pub struct ImpossibleLevel {
    pub part_off: NodeId,
    pub part_on: NodeId,
    pub message: String,
}

impl Project {
    /// The node of this name, or else the node with levels whose parts are named after it.
    pub fn whole_node(&self, name: &str) -> Option<WholeNode> {
        let mut parts = Vec::new();
        if let Some(node) = self.network.find(name) {
            parts.push(node);
        } else {
            while let Some(part) = self.network.find(&part_name(name, parts.len() + 1)) {
                parts.push(part);
            }
            if parts.len() < 2 {
                return None;
            }
        }
        let name = name.to_owned();
        Some(WholeNode { name, parts })
    }

    /// The node with levels that `part` belongs to, if any.
    pub fn whole_of(&self, part: NodeId) -> Option<WholeNode> {
        let (name, _) = self.network.name(part).rsplit_once("_b")?;
        self.whole_node(name)
            .filter(|whole| whole.parts.contains(&part))
    }

    pub fn nodes_with_levels(&self) -> Vec<WholeNode> {
        let mut wholes = Vec::new();
        for node in self.network.nodes() {
            if self.network.name(node).ends_with("_b1") {
                wholes.extend(self.whole_of(node));
            }
        }
        wholes
    }

    /// Whether a node is an input, or a part of a node that reads nothing else and keeps each of
    /// its levels. Imports write such a part as `Dose_b2, Dose_b1 & Dose_b2`.
    pub fn is_input_or_part_of_one(&self, node: NodeId) -> bool {
        if self.is_input(node) {
            return true;
        }
        self.whole_of(node)
            .is_some_and(|whole| self.keeps_each_level(&whole))
    }

    /// Whether analyses treat a node as an input. Unlike [`Self::is_input_or_part_of_one`], this
    /// takes in a node that has no rule yet, or one whose rule only amounts to its own name.
    pub fn acts_as_input(&self, node: NodeId) -> bool {
        self.network.is_input(node) || self.is_input_or_part_of_one(node)
    }

    fn keeps_each_level(&self, whole: &WholeNode) -> bool {
        for &part in &whole.parts {
            let regulators = &self.network.rule(part).regulators;
            let reads_others = regulators.iter().any(|node| !whole.parts.contains(node));
            if reads_others || !self.node(part).declared.is_empty() {
                return false;
            }
        }
        let mut state = vec![Some(false); self.network.len()];
        for level in 0..=whole.parts.len() {
            if level > 0 {
                state[whole.parts[level - 1].index()] = Some(true);
            }
            for &part in &whole.parts {
                if self.network.rule(part).evaluate_partial(&state) != state[part.index()] {
                    return false;
                }
            }
        }
        true
    }

    /// The node that `name` most likely misspells, be it Boolean or one with levels. There is none
    /// after many `earlier_findings`, since each search reads every name.
    pub fn similar_whole_node(&self, name: &str, earlier_findings: usize) -> Option<&str> {
        if let Some(node) = self.suggestion(name, earlier_findings) {
            return Some(node);
        }
        let first_part = self.suggestion(&part_name(name, 1), earlier_findings)?;
        let whole = first_part.strip_suffix("_b1")?;
        self.whole_node(whole)?;
        names::closest(name, [whole])
    }

    /// The columns of a table of these nodes. The parts of a node with levels become one column,
    /// in the place of the first, if all of them are among `nodes`.
    pub fn join_levels(&self, nodes: &[NodeId]) -> Vec<WholeNode> {
        let mut is_waiting = vec![false; self.network.len()];
        for node in nodes {
            is_waiting[node.index()] = true;
        }
        let mut columns = Vec::new();
        for &node in nodes {
            if !is_waiting[node.index()] {
                continue;
            }
            let column = match self.whole_of(node) {
                Some(whole) if whole.parts.iter().all(|part| is_waiting[part.index()]) => whole,
                _ => WholeNode {
                    name: self.network.name(node).to_owned(),
                    parts: vec![node],
                },
            };
            for part in &column.parts {
                is_waiting[part.index()] = false;
            }
            columns.push(column);
        }
        columns
    }

    /// Values as they are written in a list, such as `A=1, E2F1=2`. A node with levels is named
    /// whole where its parts spell a level.
    pub fn describe_values(&self, values: &NodeValues) -> String {
        let nodes: Vec<NodeId> = values.keys().copied().collect();
        self.describe_nodes(&nodes, |node| values.get(&node).copied())
    }

    /// As on an `expect phenotypes` line: `(A=1, E2F1=2) or (A=0, E2F1_b1=1, E2F1_b2=~)`. Each
    /// phenotype has an entry for each of the nodes.
    pub fn describe_phenotypes(&self, nodes: &[NodeId], phenotypes: &[Phenotype]) -> String {
        let mut brackets = Vec::new();
        for phenotype in phenotypes {
            let values: BTreeMap<&NodeId, &Option<bool>> = nodes.iter().zip(phenotype).collect();
            let items = self.describe_nodes(nodes, |node| *values[&node]);
            brackets.push(format!("({items})"));
        }
        brackets.join(" or ")
    }

    /// A node without a value oscillates.
    fn describe_nodes(
        &self,
        nodes: &[NodeId],
        value_of: impl Fn(NodeId) -> Option<bool>,
    ) -> String {
        let mut items = Vec::new();
        for whole in self.join_levels(nodes) {
            if let Some(level) = whole.level(&value_of) {
                items.push(format!("{}={level}", whole.name));
                continue;
            }
            for part in whole.parts {
                let name = self.network.name(part);
                items.push(match value_of(part) {
                    Some(value) => format!("{name}={}", u8::from(value)),
                    None => format!("{name}=~"),
                });
            }
        }
        items.join(", ")
    }

    /// One entry for each part that `pins` hold on above a part that they hold off.
    pub fn impossible_levels(&self, pins: &NodeValues) -> Vec<ImpossibleLevel> {
        let mut found = Vec::new();
        for (&part_on, &is_on) in pins {
            if !is_on {
                continue;
            }
            let Some(whole) = self.whole_of(part_on) else {
                continue;
            };
            let mut lower_parts = whole.parts.iter().take_while(|&&part| part != part_on);
            let Some(&part_off) = lower_parts.find(|part| pins.get(part) == Some(&false)) else {
                continue;
            };
            let (off, on) = (self.network.name(part_off), self.network.name(part_on));
            let message = format!(
                "No level of `{0}` has `{off}=0` with `{on}=1`. Name the level instead, from \
                 `{0}=0` to `{0}={1}`.",
                whole.name,
                whole.parts.len()
            );
            found.push(ImpossibleLevel {
                part_off,
                part_on,
                message,
            });
        }
        found
    }
}

/// The name of the part that is on at `level` and above.
pub fn part_name(whole: &str, level: usize) -> String {
    format!("{whole}_b{level}")
}
