//! A node's long run: a few words for the hint after its rule, and more for its hover.

use std::sync::Arc;

use bnet_engine::budget::Budget;
use bnet_engine::network::{NodeId, Pins};

use super::probabilities::Probabilities;
use crate::caveat::Caveat;
use crate::error::Error;
use crate::fates::ChancesQuestion;
use crate::model::Model;

pub struct NodeHints {
    model: Model,
    /// From the default start, under the model's pins.
    pub probabilities: Arc<Probabilities>,
    /// What the start leaves open, which concerns no node that is forced.
    start_notes: Vec<String>,
    /// By node, an uncalibrated node that can affect it.
    uncalibrated_upstream: Vec<Option<NodeId>>,
}

impl Model {
    pub fn node_hints(&self, budget: &Budget) -> Result<NodeHints, Error> {
        let answer = self.node_probabilities(&ChancesQuestion::default(), budget)?;
        let mut start_notes = Vec::new();
        if self.project().initial(None).is_some() {
            start_notes.push("Cells start as the `initial` line without a name says.".to_owned());
        }
        start_notes.extend(Caveat::notes(&answer.caveats));
        Ok(NodeHints {
            model: self.clone(),
            uncalibrated_upstream: uncalibrated_upstream(self, &answer.value.pins),
            probabilities: Arc::new(answer.value),
            start_notes,
        })
    }
}

impl NodeHints {
    /// `p 0.25 (async long run)` or `forced to 1`. There is none if time ran out for the runs.
    pub fn hint(&self, node: NodeId) -> Option<String> {
        let caveats = self.caveats(node);
        if let Some(certainty) = self.probabilities.certainty(node) {
            return Some(certainty + &Caveat::in_brackets(&caveats));
        }
        let share = self.probabilities.share_text(node)?;
        let mut remarks = vec!["async long run".to_owned()];
        remarks.extend(self.probabilities.unsettled_text());
        remarks.extend(caveats.iter().filter_map(Caveat::brief));
        Some(format!("p {share} ({})", remarks.join("; ")))
    }

    /// In Markdown.
    pub fn markdown(&self, node: NodeId) -> String {
        let mut paragraphs = Vec::new();
        let mut notes = Vec::new();
        if let Some(certainty) = self.probabilities.certainty(node) {
            paragraphs.push(format!(
                "In the long run: **{certainty}**, under any update"
            ));
        } else if let Some(share) = self.probabilities.share_with_error(node)
            && let Some(method) = self.probabilities.method()
        {
            paragraphs.push(format!(
                "In the long run: on with probability **{share}** ({method})"
            ));
            notes.extend_from_slice(&self.start_notes);
        } else {
            paragraphs.push("In the long run: unknown, as time ran out".to_owned());
        }
        notes.extend(self.caveats(node).iter().map(Caveat::sentence));
        if !notes.is_empty() {
            paragraphs.push(notes.join(" ").replace('_', "\\_"));
        }
        paragraphs.join("\n\n")
    }

    fn caveats(&self, node: NodeId) -> Vec<Caveat> {
        self.model
            .uncalibrated_caveats(self.uncalibrated_upstream[node.index()])
    }
}

/// By node, an uncalibrated node that can affect it under the pins.
fn uncalibrated_upstream(model: &Model, pins: &Pins) -> Vec<Option<NodeId>> {
    let mut found = vec![None; model.network().len()];
    for source in model.project().uncalibrated() {
        let mut pending = vec![source];
        while let Some(node) = pending.pop() {
            if found[node.index()].is_none() && !pins.contains_key(&node) {
                found[node.index()] = Some(source);
                pending.extend(model.network().targets(node));
            }
        }
    }
    found
}
