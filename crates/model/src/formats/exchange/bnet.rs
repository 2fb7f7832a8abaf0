//! Writing BoolNet text, in the part of the language that every tool reads.

use super::model::{ExchangeModel, ExchangeNode};
use super::notes::as_comments;
use crate::syntax::HEADER;

impl ExchangeModel {
    pub fn to_bnet(&self) -> String {
        let mut text = as_comments(&self.notes) + HEADER + "\n";
        // Blank lines set off the `network` line, and each node that has comments.
        let mut previous_needs_gap = false;
        if let Some(path) = &self.network {
            text += &format!("\n#@ network \"{path}\"\n");
            previous_needs_gap = true;
        }
        for node in &self.nodes {
            if self.network.is_some() && node.is_uncalibrated() {
                // The SIF file says all that is known about it.
                continue;
            }
            let has_comments = !node.notes.is_empty();
            if previous_needs_gap || has_comments {
                text.push('\n');
            }
            previous_needs_gap = has_comments;
            self.write_node(&mut text, node);
        }
        text
    }

    fn write_node(&self, text: &mut String, node: &ExchangeNode) {
        let name = &node.name;
        text.push_str(&as_comments(&node.notes));
        for regulator in &node.regulators {
            // Only an edge that neither the rule nor the SIF file shows needs a line.
            if !regulator.has_effect && self.network.is_none() {
                let source = self.name(regulator.source);
                text.push_str(&format!("#@ {source} {} {name}\n", regulator.sign.arrow()));
            }
        }
        if let Some(rule) = &node.rule {
            text.push_str(&format!("{name}, {}\n", self.rule_text(rule)));
        } else if node.is_input() {
            text.push_str(&format!("{name}, {name}\n"));
        }
    }
}
