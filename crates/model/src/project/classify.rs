//! Decides what a file holds. Every command and the server ask here, so that they agree.

use std::path::Path;

use crate::formats::exchange::{Format, Reader};
use crate::formats::midas::Midas;
use crate::text::Source;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// Rules or edges, in our format or in another tool's.
    Network(Format),
    /// Measurements.
    Table,
}

/// The parser that reads a file as a document. Another tool's model is converted to ours first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Model,
    Sif,
    Midas,
}

impl FileType {
    /// A model in our own format.
    pub const BNET: Self = Self::Network(Format::Bnet);

    /// The type that the extension stands for, if we know the extension.
    pub fn named_by(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        if extension.eq_ignore_ascii_case("csv") || extension.eq_ignore_ascii_case("tsv") {
            return Some(Self::Table);
        }
        Format::of(path).map(Self::Network)
    }

    /// The type as which a file is opened. It is our own unless the name says another that we read.
    pub fn of(source: &Source) -> Self {
        match Self::named_by(&source.path) {
            None | Some(Self::Network(Format::GraphMl)) => Self::BNET,
            Some(named) => named,
        }
    }

    /// The type as which a file is converted. Its content decides unless the name says another
    /// format than ours.
    pub fn for_conversion(source: &Source) -> Self {
        match Self::named_by(&source.path) {
            None | Some(Self::BNET) => Self::Network(Format::guess(source)),
            Some(named) => named,
        }
    }

    /// Whether a file is meant as MIDAS, whatever its name. Many tables are not.
    pub fn has_midas_header(source: &Source) -> bool {
        Midas::is_midas(source)
    }

    /// Whether a file is named `.bnet`.
    pub fn is_named_bnet(path: &Path) -> bool {
        Self::named_by(path) == Some(Self::BNET)
    }

    /// The reader of another tool's model. A SIF is a document of our own, so it needs none.
    pub fn foreign_reader(self) -> Option<Reader> {
        match self {
            Self::Network(Format::Sif) | Self::Table => None,
            Self::Network(format) => format.reader(),
        }
    }

    pub fn kind(self) -> FileKind {
        match self {
            Self::Network(Format::Sif) => FileKind::Sif,
            Self::Network(_) => FileKind::Model,
            Self::Table => FileKind::Midas,
        }
    }
}

impl FileKind {
    /// Goes by the extension, and takes any unknown one for a model's.
    pub fn of(path: &Path) -> Self {
        FileType::named_by(path).map_or(Self::Model, FileType::kind)
    }

    /// The kind of a file in an editor. The editor's language counts most, then the extension, and
    /// then the content.
    pub fn in_language(language: &str, source: &Source) -> Self {
        match language {
            "sif" => return Self::Sif,
            "midas" => return Self::Midas,
            _ => {}
        }
        let by_name = Self::of(&source.path);
        let is_said_to_be_model = language == "bnet" || FileType::is_named_bnet(&source.path);
        if by_name == Self::Model && !is_said_to_be_model && FileType::has_midas_header(source) {
            return Self::Midas;
        }
        by_name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_decides_and_only_a_conversion_looks_further() {
        let aeon = FileType::Network(Format::Aeon);
        let sbml = FileType::Network(Format::Sbml);
        let cases = [
            ("model.txt", FileType::BNET, aeon),
            ("model.bnet", FileType::BNET, aeon),
            ("model.XML", sbml, sbml),
            ("data.TSV", FileType::Table, FileType::Table),
        ];
        for (name, opened, converted) in cases {
            let source = Source::new(name, "$A: B\n");
            assert_eq!(FileType::of(&source), opened, "{name}");
            assert_eq!(FileType::for_conversion(&source), converted, "{name}");
        }
    }
}
