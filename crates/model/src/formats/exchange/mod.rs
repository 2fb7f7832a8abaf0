//! Models in the formats of other tools.
//!
//! Each reader makes an [`ExchangeModel`] and each writer takes one, so a new format needs one file
//! and its entries in [`Format`].

mod aeon;
mod bnet;
mod booleannet;
mod cellnopt;
mod cnet;
mod codes;
mod ginml;
mod graphml;
mod levels;
mod maboss;
mod model;
mod model_builder;
mod notes;
pub mod rules;
mod sbml;
mod sif;
mod signs;
#[cfg(test)]
mod tests;
mod truth_table;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use booleannet::{is_initial_line, is_rule as is_booleannet_rule};
pub use codes::CODES;
pub use maboss::CONFIG_MARK;
pub use model::{ExchangeModel, ExchangeNode, Regulator};
pub use sif::{Ungated, from_sif};
pub use xml::{escaped, is_xml_character};

use crate::text::{Diagnostic, Source, Span};

/// A file format for models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Bnet,
    Sbml,
    Aeon,
    BooleanNet,
    Sif,
    GraphMl,
    /// GINsim's `.ginml`, or the same in a `.zginml` archive.
    Ginml,
    MaBoss,
    /// Truth tables.
    Cnet,
    /// A SIF whose gates spell out the rules.
    CellNOpt,
}

/// The errors in one of the files that make up a model.
#[derive(Debug)]
pub struct FileErrors {
    pub source: Arc<Source>,
    pub errors: Vec<Diagnostic>,
}

impl FileErrors {
    fn only_in(source: &Arc<Source>, errors: Vec<Diagnostic>) -> Vec<Self> {
        let source = source.clone();
        vec![Self { source, errors }]
    }
}

/// Reads a model, or fails with at least one error.
pub type Reader = fn(&Source) -> Result<ExchangeModel, Vec<Diagnostic>>;

/// Writes a model, and adds a sentence to the list for each thing that the format cannot carry.
pub type Writer = fn(&ExchangeModel, &mut Vec<String>) -> String;

impl Format {
    /// In the order of the variants.
    pub const NAMES: [(&str, Format); 10] = [
        ("bnet", Format::Bnet),
        ("sbml", Format::Sbml),
        ("aeon", Format::Aeon),
        ("booleannet", Format::BooleanNet),
        ("sif", Format::Sif),
        ("graphml", Format::GraphMl),
        ("ginml", Format::Ginml),
        ("maboss", Format::MaBoss),
        ("cnet", Format::Cnet),
        ("cellnopt", Format::CellNOpt),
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

    /// The extension of a file that we write.
    pub fn extension(self) -> &'static str {
        match self {
            Format::MaBoss => "bnd",
            Format::CellNOpt => "sif",
            _ => self.name(),
        }
    }

    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Format> {
        let extension = path.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "xml" => Some(Format::Sbml),
            "zginml" => Some(Format::Ginml),
            "bnd" => Some(Format::MaBoss),
            "maboss" | "cellnopt" => None,
            name => Self::named(name),
        }
    }

    /// False for GraphML, which is only written, and for `.bnet`, which is read as a project.
    pub fn is_readable(self) -> bool {
        !matches!(self, Format::Bnet | Format::GraphMl)
    }

    /// Where the second file of the model at `path` lies, in a format that has one.
    pub fn companion(self, path: &Path) -> Option<PathBuf> {
        (self == Format::MaBoss).then(|| path.with_extension("cfg"))
    }

    /// Reads a model in a format that [is readable](Self::is_readable), or fails with at least one
    /// error.
    pub fn read(
        self,
        source: &Arc<Source>,
        companion: Option<&Arc<Source>>,
    ) -> Result<ExchangeModel, Vec<FileErrors>> {
        match self {
            Format::Ginml => return ginml::read(source),
            Format::MaBoss => return maboss::read(source, companion),
            _ => {}
        }
        let Some(read) = self.reader() else {
            let message = format!("The format `{}` cannot be read.", self.name());
            let error = codes::UNSUPPORTED_MODEL.at(Span::at(0), message);
            return Err(FileErrors::only_in(source, vec![error]));
        };
        read(source).map_err(|errors| FileErrors::only_in(source, errors))
    }

    /// The reader of a format whose models are always one text.
    pub fn reader(self) -> Option<Reader> {
        match self {
            Format::Sbml => Some(sbml::read),
            Format::Aeon => Some(aeon::read),
            Format::BooleanNet => Some(booleannet::read),
            Format::Sif => Some(sif::read),
            Format::CellNOpt => Some(cellnopt::read),
            Format::Cnet => Some(cnet::read),
            Format::Bnet | Format::GraphMl | Format::Ginml | Format::MaBoss => None,
        }
    }

    /// `None` for a format that is only read.
    pub fn writer(self) -> Option<Writer> {
        match self {
            Format::Bnet => Some(|model, _| model.to_bnet()),
            Format::Sbml => Some(sbml::write),
            Format::Aeon => Some(aeon::write),
            Format::Sif => Some(sif::write),
            Format::GraphMl => Some(graphml::write),
            Format::BooleanNet => Some(booleannet::write),
            Format::CellNOpt => Some(cellnopt::write),
            Format::MaBoss => Some(maboss::write),
            Format::Ginml | Format::Cnet => None,
        }
    }

    /// The text of the second file, in a format that has one.
    pub fn write_companion(self, model: &ExchangeModel) -> Option<String> {
        (self == Format::MaBoss).then(|| maboss::write_config(model))
    }
}
