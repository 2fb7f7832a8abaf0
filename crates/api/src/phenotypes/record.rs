//! The rows of a table, written down as the model's checks.

use bnet_engine::checks::{Among, Claim};
use bnet_engine::long_run::Phenotype;
use bnet_engine::network::{NodeId, Pins};
use bnet_model::text::{listed, plural};
use rustc_hash::{FxHashMap, FxHashSet};

use super::table::Phenotypes;
use crate::answer::Answer;
use crate::caveat::Caveat;
use crate::dynamics::Recording;

/// The most line numbers in a message.
const LINES_IN_MESSAGE: usize = 8;

/// An `expect phenotypes` line on the outputs of the table.
struct Recorded<'a> {
    line: usize,
    phenotypes: &'a [Phenotype],
}

impl Answer<Phenotypes> {
    /// An `expect phenotypes` line for each row that is proven and has none yet.
    ///
    /// A line that the row contradicts stays, and goes on failing: it may be what a paper or an
    /// experiment says, and only the modeller can tell which of the two is wrong.
    pub fn record(&self) -> Recording {
        let table = &self.value;
        let project = table.model.project();
        // A check has its nodes in the model's order.
        let mut order: Vec<usize> = (0..table.outputs.nodes.len()).collect();
        order.sort_by_key(|&place| table.outputs.nodes[place]);
        let nodes: Vec<NodeId> = order.iter().map(|&it| table.outputs.nodes[it]).collect();
        let recorded = table.recorded_lines(&nodes);

        let mut seen = FxHashSet::default();
        let mut lines = Vec::new();
        let mut contradicted = Vec::new();
        let mut unknown = 0;
        for row in table.rows.iter().filter(|row| seen.insert(&row.pins)) {
            let Ok(found) = &row.phenotypes else {
                unknown += 1;
                continue;
            };
            if let Some(recorded) = recorded.get(&row.pins) {
                if reordered(found, &order) != recorded.phenotypes {
                    contradicted.push(recorded.line + 1);
                }
                continue;
            }
            let phenotypes = project.describe_phenotypes(&table.outputs.nodes, found);
            let mut line = format!("#@ expect phenotypes {phenotypes}");
            if !row.pins.is_empty() {
                line += &format!(" when {}", project.describe_values(&row.pins));
            }
            lines.push(line);
        }

        let mut recording = Recording {
            edit: None,
            message: "There is nothing new to record.".to_owned(),
        };
        if !lines.is_empty() {
            let caveats = Caveat::in_brackets(&self.caveats);
            recording.message = format!("Added {}{caveats}.", plural(lines.len(), "check"));
            recording.edit = Some(project.append(lines));
        }
        if unknown > 0 {
            recording.message += &format!(" Left out {}.", plural(unknown, "unknown case"));
        }
        if !contradicted.is_empty() {
            contradicted.sort_unstable();
            let numbers = listed(contradicted.iter().map(usize::to_string), LINES_IN_MESSAGE);
            let noun = if contradicted.len() == 1 {
                "line"
            } else {
                "lines"
            };
            recording.message += &format!(
                " The table contradicts {noun} {numbers}. Delete a check to record its case anew."
            );
        }
        recording
    }
}

impl Phenotypes {
    /// By their pins, the checks that give the phenotypes of these nodes in all attractors.
    fn recorded_lines(&self, nodes: &[NodeId]) -> FxHashMap<&Pins, Recorded<'_>> {
        let mut recorded = FxHashMap::default();
        for written in &self.model.project().checks {
            if let Claim::Phenotypes(set) = &written.check.claim
                && set.nodes == nodes
                && written.check.among == Among::Attractors
            {
                let (line, phenotypes) = (written.line, set.phenotypes.as_slice());
                recorded.insert(&written.check.when, Recorded { line, phenotypes });
            }
        }
        recorded
    }
}

/// The sorted phenotypes with their values in this order of places.
fn reordered(phenotypes: &[Phenotype], order: &[usize]) -> Vec<Phenotype> {
    let mut reordered: Vec<Phenotype> = Vec::new();
    for phenotype in phenotypes {
        reordered.push(order.iter().map(|&place| phenotype[place]).collect());
    }
    reordered.sort_unstable();
    reordered
}
