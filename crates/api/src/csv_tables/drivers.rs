//! Driver sets as CSV.

use std::collections::BTreeSet;

use bnet_engine::network::{NodeId, NodeValues};

use super::text_cell;
use crate::influence::Drivers;
use crate::model::Model;

impl Drivers {
    /// A line for each set, and a column for each node that some set pins. `when` has the pins in
    /// force that the set keeps. `model` is the one that was asked.
    pub fn csv(&self, model: &Model) -> String {
        let mut nodes = BTreeSet::<NodeId>::new();
        for set in &self.sets {
            nodes.extend(set.found.pins.keys());
        }
        let mut csv = "target,when,guarantee,size,minimum".to_owned();
        for &node in &nodes {
            csv += &format!(",{}", model.network().name(node));
        }
        csv.push('\n');
        let describe = |values: &NodeValues| text_cell(&model.project().describe_values(values));
        for set in &self.sets {
            let found = &set.found;
            let mut cells = vec![
                describe(&found.target),
                describe(&found.kept),
                set.guarantee_name().to_owned(),
                found.pins.len().to_string(),
                u8::from(found.minimum).to_string(),
            ];
            for node in &nodes {
                let value = found.pins.get(node);
                cells.push(value.map_or_else(String::new, |&on| u8::from(on).to_string()));
            }
            csv += &(cells.join(",") + "\n");
        }
        csv
    }
}
