//! Writing BoolNet text, in the part of the language that every tool reads.

use std::fmt::Write;

use super::Model;
use super::listing::{arrow, comments};
use crate::syntax::HEADER;

impl Model {
    pub fn to_bnet(&self) -> String {
        let mut text = comments(&self.notes) + HEADER + "\n";
        let mut wants_gap = self.network.is_some();
        text.extend(
            self.network
                .iter()
                .map(|path| format!("\n#@ network \"{path}\"\n")),
        );
        for node in self
            .nodes
            .iter()
            .filter(|node| self.network.is_none() || !node.is_uncalibrated())
        {
            if std::mem::replace(&mut wants_gap, !node.notes.is_empty()) || wants_gap {
                text.push('\n');
            }
            text += &comments(&node.notes);
            for regulator in node
                .regulators
                .iter()
                .filter(|regulator| !regulator.acts && self.network.is_none())
            {
                _ = writeln!(
                    text,
                    "#@ {} {} {}",
                    self.name(regulator.source),
                    arrow(regulator.sign),
                    node.name
                );
            }
            match &node.rule {
                Some(rule) => _ = writeln!(text, "{}, {}", node.name, self.text(rule)),
                None if node.is_input() => _ = writeln!(text, "{0}, {0}", node.name),
                None => {}
            }
        }
        text
    }
}
