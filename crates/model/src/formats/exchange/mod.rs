//! Models in the formats of other tools.
//!
//! Each reader makes an [`ExchangeModel`] and each writer takes one, so a new format needs one file
//! and its entries in [`Format`].

mod aeon;
mod bnet;
mod booleannet;
mod codes;
mod graphml;
mod model;
mod model_builder;
mod notes;
pub mod rules;
mod sbml;
mod sif;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;

pub use codes::CODES;
pub use model::{ExchangeModel, ExchangeNode, Regulator};
pub use sif::{Ungated, from_sif};
pub use xml::{escaped, is_xml_character};

use crate::text::{Diagnostic, Source};

/// A file format for models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bnet,
    Sbml,
    Aeon,
    BooleanNet,
    Sif,
    GraphMl,
}

/// Reads a model, or fails with at least one error.
pub type Reader = fn(&Source) -> Result<ExchangeModel, Vec<Diagnostic>>;

/// Writes a model, and adds a sentence to the list for each thing that the format cannot carry.
pub type Writer = fn(&ExchangeModel, &mut Vec<String>) -> String;

impl Format {
    /// In the order of the variants. Each format's name is also its extension.
    pub const NAMES: [(&str, Format); 6] = [
        ("bnet", Format::Bnet),
        ("sbml", Format::Sbml),
        ("aeon", Format::Aeon),
        ("booleannet", Format::BooleanNet),
        ("sif", Format::Sif),
        ("graphml", Format::GraphMl),
    ];

    /// The format of this name, in any letter case.
    pub fn named(name: &str) -> Option<Format> {
        for (known_name, format) in Self::NAMES {
            if known_name.eq_ignore_ascii_case(name) {
                return Some(format);
            }
        }
        None
    }

    pub fn name(self) -> &'static str {
        let (name, _) = Self::NAMES[self as usize];
        name
    }

    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?;
        if extension.eq_ignore_ascii_case("xml") {
            return Some(Format::Sbml);
        }
        Self::named(extension)
    }

    /// The format that the content suggests, for a file whose name does not tell. BooleanNet rules
    /// usually come as `.txt`.
    pub fn guess(source: &Source) -> Format {
        for number in 0..source.lines.spans().len() {
            let line = source.line(number).trim_start();
            if line.starts_with('<') {
                return Format::Sbml;
            } else if line.starts_with('$') {
                return Format::Aeon;
            } else if booleannet::is_rule(line) {
                return Format::BooleanNet;
            }
        }
        Format::Bnet
    }

    /// `None` for GraphML, which is only written, and for `.bnet`, which is read as a project.
    pub fn reader(self) -> Option<Reader> {
        match self {
            Format::Sbml => Some(sbml::read),
            Format::Aeon => Some(aeon::read),
            Format::BooleanNet => Some(booleannet::read),
            Format::Sif => Some(sif::read),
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
