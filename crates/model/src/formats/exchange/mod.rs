//! Models in the formats of other tools. Each reader makes a [`Model`] and each writer takes one.

mod aeon;
mod bnet;
mod booleannet;
mod codes;
mod graphml;
mod listing;
pub mod rules;
mod sbml;
mod sif;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;

pub use codes::CODES;
pub use listing::too_large;
pub use sif::{Ungated, from_sif};
pub use xml::{escaped, is_xml_character};

use crate::formats::sif::Sif;
use crate::text::{Diagnostic, Source, listed};
use bnet_engine::logic::{Formula, Op, Sign};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bnet,
    Sbml,
    Aeon,
    BooleanNet,
    Sif,
    GraphMl,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// Lines of plain text about the whole model.
    pub notes: Vec<String>,
    /// A SIF file that has all the edges, so that a `.bnet` file need only name it.
    pub network: Option<String>,
    pub nodes: Vec<Node>,
    /// What was left behind on the way here, in sentences.
    pub losses: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// Legal, and distinct from the others.
    pub name: String,
    pub notes: Vec<String>,
    /// Of `!`, `&` and `|` alone, with node indices as its variables. Inputs and uncalibrated nodes have none.
    pub rule: Option<Formula>,
    /// Writers need them all. Readers give only those that the rule does not show.
    pub regulators: Vec<Regulator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Regulator {
    pub source: usize,
    pub sign: Sign,
    /// Whether it has an effect in the rule. If it has, an unknown sign means that it acts both ways.
    pub acts: bool,
}

/// Starts the note that keeps a name which BoolNet cannot hold. SBML gets that name back.
const FULL_NAME: &str = "Full name: ";

impl Format {
    /// Each format's name is also its extension.
    pub const NAMES: [(&str, Format); 6] = [
        ("bnet", Format::Bnet),
        ("sbml", Format::Sbml),
        ("aeon", Format::Aeon),
        ("booleannet", Format::BooleanNet),
        ("sif", Format::Sif),
        ("graphml", Format::GraphMl),
    ];

    pub fn named(name: &str) -> Option<Format> {
        Self::NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(_, format)| format)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?;
        Self::named(if extension.eq_ignore_ascii_case("xml") {
            "sbml"
        } else {
            extension
        })
    }

    /// For a file whose name does not tell. BooleanNet rules usually come as `.txt`.
    pub fn guess(source: &Source) -> Format {
        let mut lines = (0..source.lines.spans().len()).map(|line| source.line(line).trim_start());
        let telling = |line: &str| match line.bytes().next()? {
            b'#' => None,
            b'<' => Some(Format::Sbml),
            b'$' => Some(Format::Aeon),
            _ => booleannet::split_rule(line.split('#').next()?).map(|_| Format::BooleanNet),
        };
        lines.find_map(telling).unwrap_or(Format::Bnet)
    }

    /// `None` for GraphML, which is only written, and for `.bnet`, which is read as a project.
    pub fn reader(self) -> Option<Reader> {
        match self {
            Format::Sbml => Some(sbml::read),
            Format::Aeon => Some(aeon::read),
            Format::BooleanNet => Some(booleannet::read),
            Format::Sif => {
                Some(|source| from_sif(source, &Sif::parse(source), Ungated::DefaultRule))
            }
            Format::Bnet | Format::GraphMl => None,
        }
    }

    /// `None` for BooleanNet, which is only read.
    pub fn writer(self) -> Option<Writer> {
        match self {
            Format::Bnet => Some(|model, _| model.to_bnet()),
            Format::Sbml => Some(sbml::write),
            Format::Aeon => Some(aeon::write),
            Format::Sif => Some(sif::write),
            Format::GraphMl => Some(graphml::write),
            Format::BooleanNet => None,
        }
    }
}

/// Fails with at least one error.
pub type Reader = fn(&Source) -> Result<Model, Vec<Diagnostic>>;
/// Adds to the list what the format cannot carry.
pub type Writer = fn(&Model, &mut Vec<String>) -> String;

impl Model {
    fn name(&self, node: usize) -> &str {
        &self.nodes[node].name
    }

    fn text(&self, rule: &Formula) -> String {
        rule.text(|node| self.name(node))
    }

    fn names_where(&self, test: impl Fn(&Node) -> bool) -> Option<String> {
        let names = self
            .nodes
            .iter()
            .filter(|node| test(node))
            .map(|node| &node.name);
        Some(listed(names, 8)).filter(|names| !names.is_empty())
    }

    /// A model has no initial state, so that of the source becomes a note.
    fn note_initial_values(&mut self, values: &[(usize, bool)]) {
        let list = |values: &mut dyn Iterator<Item = &(usize, bool)>| -> Vec<String> {
            values
                .map(|&(node, on)| format!("{}={}", self.name(node), u8::from(on)))
                .collect()
        };
        let (all, inputs) = (
            list(&mut values.iter()),
            list(&mut values.iter().filter(|v| self.nodes[v.0].is_input())),
        );
        if !all.is_empty() {
            self.notes.extend(listing::wrapped(&format!(
                "Initial values: {}",
                all.join(", ")
            )));
            self.losses
                .push("Initial values are kept only as a comment.".into());
        }
        if !inputs.is_empty() {
            let pins = listed(inputs, 8);
            self.losses.push(format!(
                "Inputs may take either value. To hold them as they start, pin {pins}."
            ));
        }
    }

    fn mention_uncalibrated(&mut self) {
        if let Some(names) = self.names_where(Node::is_uncalibrated) {
            self.losses.push(format!(
                "These nodes have edges but no rule, and are left to calibrate: {names}."
            ));
        }
    }
}

impl Node {
    fn named(name: String, spelling: &str) -> Node {
        let notes = Vec::from_iter((spelling != name).then(|| format!("{FULL_NAME}{spelling}")));
        Node {
            name,
            notes,
            ..Node::default()
        }
    }

    fn is_input(&self) -> bool {
        self.rule.is_none() && self.regulators.is_empty()
    }

    pub fn is_uncalibrated(&self) -> bool {
        self.rule.is_none() && !self.regulators.is_empty()
    }

    fn constant(&self) -> Option<bool> {
        if let [Op::Const(value)] = self.rule.as_ref()?.0[..] {
            Some(value)
        } else {
            None
        }
    }
}
