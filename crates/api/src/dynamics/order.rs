//! The order of the nodes in a listing of states: the free inputs, the outputs, and then the rest.

use std::io::{self, Write};

use bnet_engine::network::{Names, NodeId, Pins};
use bnet_model::project::{Outputs, OutputsOrigin};
use indexmap::IndexSet;

use super::rows::{write_csv_header, write_csv_values};
use crate::error::Error;
use crate::model::Model;

#[derive(Clone, Debug)]
pub(super) struct NodeOrder {
    /// Every node, once.
    pub nodes: Vec<NodeId>,
    pub outputs: Outputs,
    model: Model,
}

impl NodeOrder {
    /// `outputs` holds lists such as `A,B`, or nothing for the model's own.
    pub fn new(model: &Model, pins: &Pins, outputs: &[String]) -> Result<Self, Error> {
        let outputs = model.chosen_outputs(outputs)?;
        let mut nodes: IndexSet<NodeId> = model.free_inputs(pins).into_iter().collect();
        nodes.extend(&outputs.nodes);
        nodes.extend(model.network().nodes());
        Ok(Self {
            nodes: nodes.into_iter().collect(),
            outputs,
            model: model.clone(),
        })
    }

    pub fn names(&self) -> Names {
        let names = self.model.network().names();
        self.nodes
            .iter()
            .map(|it| names[it.index()].clone())
            .collect()
    }

    /// The values of a state, or of a partial one, in this order.
    pub fn arrange<V: Copy>(&self, values: &[V]) -> Vec<V> {
        self.nodes.iter().map(|node| values[node.index()]).collect()
    }

    pub fn write_csv_header(&self, out: &mut impl Write, first: &[&str]) -> io::Result<()> {
        if self.applies_to_csv() {
            return write_csv_header(out, first, &self.names());
        }
        write_csv_header(out, first, self.model.network().names())
    }

    pub fn write_csv_values<V: Copy + Into<Option<bool>>>(
        &self,
        out: &mut impl Write,
        values: &[V],
    ) -> io::Result<()> {
        if self.applies_to_csv() {
            return write_csv_values(out, &self.arrange(values));
        }
        write_csv_values(out, values)
    }

    /// The default outputs change as rules are edited, and the columns that a script reads should
    /// not move with them.
    fn applies_to_csv(&self) -> bool {
        self.outputs.origin == OutputsOrigin::Written
    }
}
