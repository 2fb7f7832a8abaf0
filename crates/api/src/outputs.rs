//! The inputs and outputs of a model, which every listing of states shows first.

use bnet_engine::network::{NodeId, Pins};
use bnet_model::project::{Outputs, OutputsOrigin};
use indexmap::IndexSet;

use crate::error::Error;
use crate::model::Model;

impl Model {
    /// The nodes in lists such as `A,B`, or else the model's own outputs.
    pub(crate) fn chosen_outputs(&self, lists: &[String]) -> Result<Outputs, Error> {
        let named: IndexSet<NodeId> = self.nodes(lists, "--outputs")?.into_iter().collect();
        if named.is_empty() {
            return Ok(self.project().outputs());
        }
        Ok(Outputs {
            nodes: named.into_iter().collect(),
            origin: OutputsOrigin::Written,
        })
    }

    pub(crate) fn free_inputs(&self, pins: &Pins) -> Vec<NodeId> {
        let mut nodes: Vec<NodeId> = self.network().nodes().collect();
        nodes.retain(|&node| !pins.contains_key(&node) && self.project().acts_as_input(node));
        nodes
    }
}

/// A sentence on how the outputs were chosen, unless the user chose them.
pub(crate) fn describe_origin(origin: OutputsOrigin) -> Option<&'static str> {
    match origin {
        OutputsOrigin::Written => None,
        OutputsOrigin::Unread => Some(
            "The outputs are the nodes that no other rule reads; an `#@ outputs` line names others.",
        ),
        OutputsOrigin::AllNodes => {
            Some("Every node counts as an output; an `#@ outputs` line names fewer.")
        }
    }
}
