//! The outputs as the columns of a table, in which a node with levels shows its level.

use std::fmt;

use bnet_engine::long_run::Phenotype;
use bnet_engine::network::NodeId;
use bnet_model::project::Project;
use rustc_hash::FxHashMap;

/// A Boolean output, or one with levels.
#[derive(Clone, Debug)]
pub(super) struct OutputColumn {
    pub name: String,
    /// The places of its parts in a phenotype, from the lowest level up.
    places: Vec<usize>,
}

/// What an output does in one attractor. It displays as `1`, `~`, or `1~2` for a node with levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Cell {
    pub lowest: usize,
    pub highest: usize,
    /// The highest level that the output has.
    pub top: usize,
}

impl Cell {
    /// The level, unless it oscillates.
    pub fn steady(self) -> Option<usize> {
        (self.lowest == self.highest).then_some(self.lowest)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.steady() {
            Some(level) => write!(out, "{level}"),
            None if self.top == 1 => write!(out, "~"),
            None => write!(out, "{}~{}", self.lowest, self.highest),
        }
    }
}

impl OutputColumn {
    /// The parts of a node with levels get a column each if some phenotype gives them values that
    /// no level has.
    pub fn all(project: &Project, outputs: &[NodeId], found: &[&Phenotype]) -> Vec<Self> {
        let place_of: FxHashMap<NodeId, usize> = outputs.iter().copied().zip(0..).collect();
        let mut columns = Vec::new();
        for whole in project.join_levels(outputs) {
            let column = Self {
                name: whole.name,
                places: whole.parts.iter().map(|part| place_of[part]).collect(),
            };
            if column.places.len() == 1 || found.iter().all(|it| column.spells_levels(it)) {
                columns.push(column);
                continue;
            }
            for part in whole.parts {
                columns.push(Self {
                    name: project.network.name(part).to_owned(),
                    places: vec![place_of[&part]],
                });
            }
        }
        columns
    }

    pub fn cell(&self, phenotype: &Phenotype) -> Cell {
        let mut cell = Cell {
            lowest: 0,
            highest: 0,
            top: self.places.len(),
        };
        for &place in &self.places {
            cell.lowest += usize::from(phenotype[place] == Some(true));
            cell.highest += usize::from(phenotype[place] != Some(false));
        }
        cell
    }

    /// Such as `A=1` or `B=~`.
    pub fn describe(&self, phenotype: &Phenotype) -> String {
        format!("{}={}", self.name, self.cell(phenotype))
    }

    /// Whether the parts that stay on are below those that oscillate, and these below the rest.
    fn spells_levels(&self, phenotype: &Phenotype) -> bool {
        self.places
            .is_sorted_by_key(|&place| match phenotype[place] {
                Some(true) => 0,
                None => 1,
                Some(false) => 2,
            })
    }
}
