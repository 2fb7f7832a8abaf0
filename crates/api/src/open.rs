//! Opens a model in any format, or a table. A file with errors is refused.

use std::path::Path;
use std::sync::Arc;

use bnet_model::formats::exchange::Format;
use bnet_model::formats::midas::Midas;
use bnet_model::project::{Disk, FileType, Memory, Project};
use bnet_model::text::{Diagnostic, Source};

use crate::error::Error;
use crate::files;
use crate::model::{Import, Model};

/// What messages call a model that came from no file.
const NAME_OF_TEXT: &str = "<text>";

impl Model {
    /// Opens a model, a SIF or another tool's model, with the files that it names.
    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::from_source(files::read(path)?)
    }

    /// Opens BoolNet text. The paths in it start at the working folder.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Self::from_source(Source::new(NAME_OF_TEXT, text).into())
    }

    /// Opens a file or a stream that has been read. A SIF gives edges, and no rules.
    pub fn from_source(source: Arc<Source>) -> Result<Self, Error> {
        match FileType::of(&source) {
            FileType::Network(Format::Sif) => {
                let model = Self::from_sif(source);
                model.ensure_sound()?;
                Ok(model)
            }
            FileType::Network(format) => Self::read_as(source, format),
            FileType::Table => Err(not_a_model(&source)),
        }
    }

    /// Opens a file in order to convert it. A SIF gets default rules. Without `format`, the file's
    /// name decides, or else its content.
    pub fn for_conversion(source: Arc<Source>, format: Option<Format>) -> Result<Self, Error> {
        let file_type = match format {
            Some(format) => FileType::Network(format),
            None => FileType::for_conversion(&source),
        };
        match file_type {
            FileType::Network(Format::GraphMl) => Err(Error::usage(format!(
                "{} is GraphML, which can be written but not read.",
                source.path.display()
            ))),
            FileType::Network(format) => Self::read_as(source, format),
            FileType::Table => Err(not_a_model(&source)),
        }
    }

    /// A model that names this SIF and has no rules. It may have errors, as in an editor.
    pub fn from_sif(source: Arc<Source>) -> Self {
        let project = Project::from_sif(&source.path, &Memory(vec![source.clone()]));
        Self::new(project.into())
    }

    fn read_as(source: Arc<Source>, format: Format) -> Result<Self, Error> {
        let model = match format.reader() {
            None => Self::new(Project::new(source, &Disk, None).into()),
            Some(read) => {
                let foreign =
                    read(&source).map_err(|errors| Error::invalid([(&source, &*errors)]))?;
                let converted = Source::new(&source.path, foreign.to_bnet());
                let import = Import {
                    format,
                    losses: foreign.losses,
                };
                Self::imported(Project::new(converted.into(), &Disk, None).into(), import)
            }
        };
        model.ensure_sound()?;
        Ok(model)
    }
}

fn not_a_model(table: &Source) -> Error {
    let file = table.path.display();
    Error::usage(format!("{file} is a data table, not a model."))
}

/// Opens a MIDAS table. The nodes of its model, if it has one, decide whether `TR:Gli` stimulates
/// `Gli` or inhibits `Gl`.
pub fn open_table(source: &Arc<Source>, model: Option<&Model>) -> Result<Midas, Error> {
    let is_node = |name: &str| model.is_some_and(|model| model.network().find(name).is_some());
    let midas = Midas::parse(source, &is_node);
    if midas.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Error::invalid([(source, &*midas.diagnostics)]));
    }
    Ok(midas)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_opens_unless_it_has_errors() {
        let model = Model::from_text("targets, factors\nA, !B\n").unwrap();
        assert_eq!(model.network().len(), 2);
        let error = Model::from_text("targets, factors\nA, (\n").unwrap_err();
        assert_eq!(error.to_string(), "The input has errors.");
    }

    #[test]
    fn a_sif_has_rules_only_when_it_is_converted() {
        let sif = Arc::new(Source::new("prior.sif", "A 1 B\n"));
        let opened = Model::from_source(sif.clone()).unwrap();
        assert_eq!(opened.project().uncalibrated().count(), 1);
        let converted = Model::for_conversion(sif, None).unwrap();
        assert_eq!(converted.project().uncalibrated().count(), 0);
    }
}
