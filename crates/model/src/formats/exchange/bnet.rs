//! Writing BoolNet text, in the part of the language that every tool reads.

use super::model::{ExchangeModel, ExchangeNode};
use super::notes::as_comments;
use crate::syntax::{HEADER, OTHERS};
use bnet_engine::network::Rate;

impl ExchangeModel {
    pub fn to_bnet(&self) -> String {
        let mut text = as_comments(&self.notes) + HEADER + "\n";
        // Rules name nodes in any order, which is much quicker if the names lie side by side.
        let joined_names: String = self.nodes.iter().map(|node| node.name.as_str()).collect();
        let mut names = Vec::with_capacity(self.nodes.len());
        let mut start = 0;
        for node in &self.nodes {
            names.push(&joined_names[start..start + node.name.len()]);
            start += node.name.len();
        }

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
            self.write_node(&mut text, node, &names);
        }
        let directives = self.all_directives();
        if !directives.is_empty() {
            text += &format!("\n{}\n", directives.join("\n"));
        }
        text
    }

    /// The `#@` lines for the outputs, the default start and the rates, and then the others.
    fn all_directives(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.outputs.is_empty() {
            let outputs: Vec<&str> = self.outputs.iter().map(|&node| self.name(node)).collect();
            lines.push(format!("#@ outputs {}", outputs.join(", ")));
        }
        let start: Vec<Option<f64>> = self.nodes.iter().map(|node| node.initial).collect();
        if let Some(values) = self.start_values(&start) {
            lines.push(format!("#@ initial {values}"));
        }
        for node in &self.nodes {
            if node.rate != Rate::default() {
                let (up, down) = (number_text(node.rate.up), number_text(node.rate.down));
                lines.push(format!("#@ rate {}: up={up}, down={down}", node.name));
            }
        }
        lines.extend(self.directives.iter().cloned());
        lines
    }

    /// The list of an `initial` line, from each node's probability. `None` if no node has one.
    pub(super) fn start_values(&self, start: &[Option<f64>]) -> Option<String> {
        if start.iter().all(Option::is_none) {
            return None;
        }
        // A node that is called `others` can be given a value only by naming all the rest.
        let must_name_all = self.nodes.iter().any(|node| node.name == OTHERS);
        let groups_zeros = !must_name_all && !start.contains(&None) && start.contains(&Some(0.0));
        let mut items = Vec::new();
        for (node, &probability) in self.nodes.iter().zip(start) {
            let is_implied = match probability {
                Some(probability) => groups_zeros && probability == 0.0,
                None => !must_name_all,
            };
            if !is_implied {
                let number = number_text(probability.unwrap_or(0.5));
                items.push(format!("{}={number}", node.name));
            }
        }
        if groups_zeros {
            items.push(format!("{OTHERS}=0"));
        }
        Some(items.join(", "))
    }

    fn write_node(&self, text: &mut String, node: &ExchangeNode, names: &[&str]) {
        let name = &node.name;
        text.push_str(&as_comments(&node.notes));
        for regulator in &node.regulators {
            // Only an edge that neither the rule nor the SIF file shows needs a line.
            if !regulator.has_effect && self.network.is_none() {
                let source = names[regulator.source];
                text.push_str(&format!("#@ {source} {} {name}\n", regulator.sign.arrow()));
            }
        }
        if let Some(rule) = &node.rule {
            text.extend([name, ", ", &rule.text(|source| names[source]), "\n"]);
        } else if node.is_input() {
            text.push_str(&format!("{name}, {name}\n"));
        }
    }
}

/// The shortest text that reads back as the same number: `2`, `0.25` or `1e308`.
pub(super) fn number_text(number: f64) -> String {
    let text = format!("{number:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}
