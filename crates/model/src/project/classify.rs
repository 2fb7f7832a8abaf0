//! Decides what a file holds. Every command and the server ask here, so that they agree.
//!
//! A format's own extension decides, in any letter case. Under any other name, the content does.

use std::path::Path;

use crate::formats::content::{Content, UnreadFormat, content_of, is_celldesigner_map};
use crate::formats::exchange::Format;
use crate::formats::midas::Midas;
use crate::text::Source;

/// The extensions that many formats share. In a folder, only these and none lead to the content.
const SHARED_EXTENSIONS: [&str; 5] = ["txt", "csv", "tsv", "xml", "json"];

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    /// Rules or edges, in our format or in another tool's.
    Network(Format),
    /// Measurements.
    Table,
    Unread(UnreadFormat),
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

    /// The type that the extension usually stands for, as on a file that is yet to be written.
    pub fn named_by(path: &Path) -> Option<Self> {
        if has_extension(path, &["csv", "tsv"]) {
            return Some(Self::Table);
        }
        Format::of(path).map(Self::Network)
    }

    /// The type that the extension stands for whatever the content.
    pub fn by_own_extension(path: &Path) -> Option<Self> {
        if has_extension(path, &SHARED_EXTENSIONS) {
            return None;
        }
        match Format::of(path)? {
            Format::GraphMl => Some(Self::Unread(UnreadFormat::GraphMl)),
            format => Some(Self::Network(format)),
        }
    }

    /// The type as which a file that the user names is opened. It is our own unless the name or
    /// the content says otherwise.
    pub fn of(source: &Source) -> Self {
        let path = &source.path;
        match Self::by_own_extension(path) {
            Some(Self::Network(Format::Sbml)) if is_celldesigner_map(&source.text) => {
                return Self::Unread(UnreadFormat::CellDesigner);
            }
            Some(named) => return named,
            None => {}
        }
        match content_of(source) {
            Content::Clearly(format) | Content::Probably(format) => Self::Network(format),
            Content::Midas => Self::Table,
            Content::Unread(format) => Self::Unread(format),
            Content::Unknown if has_extension(path, &["cfg"]) => {
                Self::Unread(UnreadFormat::MaBossConfig)
            }
            Content::Unknown if has_extension(path, &["json"]) => {
                Self::Unread(UnreadFormat::OtherJson)
            }
            Content::Unknown => Self::named_by(path).unwrap_or(Self::BNET),
        }
    }

    /// The type as which a file is converted. Other tools' rules count even if named `.bnet`.
    pub fn for_conversion(source: &Source) -> Self {
        if Self::is_named_bnet(&source.path)
            && let Content::Clearly(format) | Content::Probably(format) = content_of(source)
        {
            return Self::Network(format);
        }
        Self::of(source)
    }

    /// Whether a file of this name in a folder could be one that we read.
    pub(super) fn may_be_known(path: &Path) -> bool {
        path.extension().is_none()
            || has_extension(path, &SHARED_EXTENSIONS)
            || matches!(Self::by_own_extension(path), Some(Self::Network(_)))
    }

    /// The type of a file that merely lies in a folder, if its content leaves no doubt that we
    /// read it. Notes and other tables must not pass for broken models.
    pub fn recognise(source: &Source) -> Option<Self> {
        let is_named_table = Self::named_by(&source.path) == Some(Self::Table);
        match content_of(source) {
            Content::Clearly(format) => Some(Self::Network(format)),
            Content::Midas => Some(Self::Table),
            Content::Unknown if is_named_table && Midas::is_midas(source) => Some(Self::Table),
            _ => None,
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

    /// The format of another tool's model. A SIF is a document of our own, so it has none.
    pub fn imported_format(self) -> Option<Format> {
        match self {
            Self::Network(format) if format.is_readable() && format != Format::Sif => Some(format),
            _ => None,
        }
    }

    pub fn kind(self) -> FileKind {
        match self {
            Self::Network(Format::Sif) => FileKind::Sif,
            Self::Network(_) | Self::Unread(_) => FileKind::Model,
            Self::Table => FileKind::Midas,
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|wanted| extension.eq_ignore_ascii_case(wanted))
}

impl FileKind {
    /// Goes by the extension, and takes any unknown one for a model's.
    pub fn of(path: &Path) -> Self {
        FileType::named_by(path).map_or(Self::Model, FileType::kind)
    }

    /// The kind of a file in an editor. Editors choose the language by the extension too, so clear
    /// content counts for more, unless the extension is a format's own.
    pub fn in_language(language: &str, source: &Source) -> Self {
        if language == "sif" {
            return Self::Sif;
        }
        if FileType::by_own_extension(&source.path).is_none()
            && let Some(file_type) = FileType::recognise(source)
        {
            return file_type.kind();
        }
        match language {
            "midas" => Self::Midas,
            "bnet" => Self::of(&source.path),
            _ => FileType::of(source).kind(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const QUAL: &str = "<?xml version=\"1.0\"?>\n<!-- <gxl> -->\n\
        <sbml xmlns:qual=\"http://www.sbml.org/sbml/level3/version1/qual/version1\">";

    #[test]
    fn clear_content_decides_under_any_shared_name() {
        let network = FileType::Network;
        for (text, expected) in [
            ("# DA:x, DV:y\nTargets,Functions\nA, B", FileType::BNET),
            ("A = True\n2: A *= B\n", network(Format::BooleanNet)),
            ("A -> B\n$B: A\n", network(Format::Aeon)),
            ("EGF\t1\tRas\nERK inhibits Ras\n", network(Format::Sif)),
            ("target;source;sign\nRas;EGF;1\n", network(Format::Sif)),
            ("Plate 1\nTR:EGF\tDA:ALL\tDV:ERK\n", FileType::Table),
            ("# yeast\n.v 2\n", network(Format::Cnet)),
            (
                "/* a */ // b\nnode A\n{ logic = B; }",
                network(Format::MaBoss),
            ),
            ("<gxl><graph class=\"regulatory\">", network(Format::Ginml)),
            (QUAL, network(Format::Sbml)),
        ] {
            for name in ["a.txt", "a.CSV", "a.tsv", "a.Xml", "a"] {
                let source = Source::new(name, text);
                assert_eq!(FileType::of(&source), expected, "{name}: {text}");
                assert_eq!(FileType::recognise(&source), Some(expected), "{text}");
                assert_eq!(FileKind::in_language("midas", &source), expected.kind());
            }
        }
    }

    #[test]
    fn an_own_extension_decides_and_only_a_conversion_looks_further() {
        let source = Source::new("model.BNET", "$A: B\n");
        assert_eq!(FileType::of(&source), FileType::BNET);
        let converted = FileType::for_conversion(&source);
        assert_eq!(converted, FileType::Network(Format::Aeon));
    }

    #[test]
    fn an_archive_is_ginsim_s_only_with_its_graph_inside() {
        let of = |bytes: &[u8]| FileType::recognise(&Source::decode("download", bytes));
        let ginsim = of(b"PK\x03\x04\0\0GINsim-data/regulatoryGraph.ginml");
        assert_eq!(ginsim, Some(FileType::Network(Format::Ginml)));
        assert_eq!(of(b"PK\x03\x04\0\0xl/workbook.xml"), None);
    }

    #[test]
    fn unrelated_files_are_not_recognised() {
        for text in [
            "",
            "Notes\nEGF activates Ras\nThen try x *= 2\nx *= 2\n",
            "name,motto\nSmith,Go!\nJones,R&D\n",
            "source,target\nhello,hallo\n",
            "from,to,type\nOslo,Bergen,train\n",
            "1 1 0\n0 -1 1\n",
            "numpy==1.26\nscipy>=1.0\n",
            "$Id: notes 12 $\n",
            "<project><name>a</name></project>",
            "<sbml level=\"2\"><listOfReactions/></sbml>",
            "{\"Variables\": [], \"Relationships\": []}",
        ] {
            for name in ["a.txt", "a.csv"] {
                let source = Source::new(name, text);
                assert_eq!(FileType::recognise(&source), None, "{text}");
            }
        }
    }

    #[test]
    fn formats_that_are_not_read_are_told_by_name() {
        let map = "<sbml xmlns:c=\"http://www.sbml.org/2001/ns/celldesigner\">";
        let bma = "{\"variables\": [], \"relationships\": []}";
        for (name, text, format) in [
            ("a.xml", map, UnreadFormat::CellDesigner),
            ("a.sbml", map, UnreadFormat::CellDesigner),
            ("a.json", bma, UnreadFormat::Bma),
            ("a.json", "[1]", UnreadFormat::OtherJson),
            ("a.graphml", "", UnreadFormat::GraphMl),
            ("a.cfg", "$u = 1;", UnreadFormat::MaBossConfig),
        ] {
            let source = Source::new(name, text);
            assert_eq!(FileType::of(&source), FileType::Unread(format));
        }
    }
}
