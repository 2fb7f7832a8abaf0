//! Opens a model in any format, or a table. A file with errors is refused.

use std::path::Path;
use std::sync::Arc;

use bnet_model::findings::Findings;
use bnet_model::fixes;
use bnet_model::formats::exchange::Format;
use bnet_model::formats::loose_names::{self, Renamed};
use bnet_model::formats::midas::Midas;
use bnet_model::project::{Disk, FileType, Imported, Memory, Project};
use bnet_model::text::{Diagnostic, Source, apply_edits, listed, plural, quoted};

use crate::caveat::Caveat;
use crate::error::{Error, Problem};
use crate::files;
use crate::model::{Import, Model};

/// What messages call a model that came from no file.
const NAME_OF_TEXT: &str = "<text>";

/// A command tells this many warnings about the file that it imports. `check` tells them all.
const MOST_IMPORT_WARNINGS: usize = 5;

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
        let file_type = FileType::of(&source);
        if file_type != FileType::Network(Format::Sif) {
            return Self::read_as(source, file_type);
        }
        let model = Self::from_sif(source.clone());
        model.ensure_sound()?;
        let import = Import {
            format: Format::Bnet,
            losses: sentences(&source, model.project().priors[0].content.omissions()),
        };
        Ok(Self::imported(model.project().clone(), import))
    }

    /// Opens a MaBoSS model with another `.cfg` file than the one of its own name.
    pub fn with_config(source: &Arc<Source>, config: &Arc<Source>) -> Result<Self, Error> {
        ensure_takes_config(source)?;
        Self::import(source, Format::MaBoss, Some(config))
    }

    /// Opens a file in order to convert it. A SIF gets default rules, and BoolNet rules may have
    /// other tools' names and operators. Without `format`, the file's name or content decides.
    pub fn for_conversion(source: Arc<Source>, format: Option<Format>) -> Result<Self, Error> {
        let file_type = match format {
            Some(format) => FileType::Network(format),
            None => FileType::for_conversion(&source),
        };
        if file_type == FileType::BNET {
            return Self::respelled(source);
        }
        Self::read_as(source, file_type)
    }

    /// What reading the user's file lost or chose. A front tells these once, with any answer.
    pub fn import_caveats(&self) -> Vec<Caveat> {
        let losses = self.import_losses().iter().cloned();
        losses.map(Caveat::Note).collect()
    }

    /// A model that names this SIF and has no rules. It may have errors, as in an editor.
    pub fn from_sif(source: Arc<Source>) -> Self {
        let project = Project::from_sif(&source.path, &Memory(vec![source.clone()]));
        Self::new(project.into())
    }

    fn read_as(source: Arc<Source>, file_type: FileType) -> Result<Self, Error> {
        match file_type {
            FileType::BNET => {
                let model = Self::new(Project::new(source, &Disk, None).into());
                model.ensure_sound()?;
                Ok(model)
            }
            FileType::Network(format) => Self::import(&source, format, None),
            FileType::Unread(format) => Err(Error::invalid([(&source, &[format.error()][..])])),
            FileType::Table => Err(not_a_model(&source)),
        }
    }

    fn import(
        source: &Arc<Source>,
        format: Format,
        config: Option<&Arc<Source>>,
    ) -> Result<Self, Error> {
        let imported = read_import(source, format, config).map_err(Problem::Invalid)?;
        let mut losses = imported.losses().to_vec();
        losses.extend(sentences(&imported.source, imported.warnings()));
        Ok(Self::imported(imported.project, Import { format, losses }))
    }

    /// Reads BoolNet text after those fixes of its errors that keep its meaning.
    fn respelled(source: Arc<Source>) -> Result<Self, Error> {
        // A few passes suffice for fixes that others uncover.
        const MOST_PASSES: usize = 8;
        let mut project = Project::new(source.clone(), &Disk, None);
        if !project.has_errors() {
            return Ok(Self::new(project.into()));
        }
        let source = Arc::new(Source::new(
            &source.path,
            loose_names::without_csv_quotes(&source),
        ));
        let Renamed { mut text, names } =
            loose_names::rename(&source).map_err(|errors| Error::invalid([(&source, &*errors)]))?;
        for _ in 0..MOST_PASSES {
            project = Project::new(Source::new(&source.path, text).into(), &Disk, None);
            let mut errors = project.diagnostics.clone();
            errors.retain(Diagnostic::is_error);
            let edits = fixes::safe_edits(&errors);
            if edits.is_empty() {
                break;
            }
            text = apply_edits(&project.source.text, &edits);
        }

        let mut losses = Vec::new();
        if !names.is_empty() {
            let names = listed(names.iter().map(|name| quoted(name)), 8);
            losses.push(format!(
                "These names are changed to ones that BoolNet can hold: {names}."
            ));
        }
        let format = Format::Bnet;
        let model = Self::imported(project.into(), Import { format, losses });
        model.ensure_sound()?;
        Ok(model)
    }
}

pub(crate) fn ensure_takes_config(source: &Source) -> Result<(), Error> {
    if FileType::of(source) == FileType::Network(Format::MaBoss) {
        return Ok(());
    }
    let file = source.path.display();
    Err(Error::usage(format!(
        "{file} is not a MaBoSS model, so it takes no --config."
    )))
}

/// Reads another tool's model, or gives the errors of each of its files.
pub(crate) fn read_import(
    source: &Arc<Source>,
    format: Format,
    config: Option<&Arc<Source>>,
) -> Result<Imported, Vec<Findings>> {
    Imported::read(source, format, config, &Disk).map_err(|files| {
        let mut findings = Vec::new();
        for mut file in files {
            file.errors.retain(Diagnostic::is_error);
            findings.push(Findings {
                source: file.source,
                diagnostics: file.errors,
            });
        }
        findings
    })
}

/// The first few warnings, each with its line.
fn sentences<'a>(
    source: &Source,
    warnings: impl IntoIterator<Item = &'a Diagnostic>,
) -> Vec<String> {
    let mut warnings = warnings.into_iter();
    let mut sentences = Vec::new();
    for warning in warnings.by_ref().take(MOST_IMPORT_WARNINGS) {
        let (line, _) = source.line_and_column(warning.span.start());
        sentences.push(format!("Line {line}: {}", warning.message));
    }
    let left_out = warnings.count();
    if left_out > 0 {
        let count = plural(left_out, "more warning");
        sentences.push(format!("The file has {count}; `bnet check` lists all."));
    }
    sentences
}

fn not_a_model(table: &Source) -> Error {
    let file = table.path.display();
    if FileType::has_midas_header(table) {
        return Error::usage(format!("{file} is a data table, not a model."));
    }
    Error::usage(format!(
        "{file} is a table, not a model. Rules start with the header `targets, factors`, and a \
         table of edges with one that names its `source`, `target` and `sign` columns."
    ))
}

/// Opens a MIDAS table. The nodes of its model, if it has one, decide whether `TR:Gli` stimulates
/// `Gli` or inhibits `Gl`.
pub fn open_table(source: &Arc<Source>, model: Option<&Model>) -> Result<Midas, Error> {
    let nodes = model.map(|model| model.project().node_names());
    let midas = Midas::parse(source, &nodes.unwrap_or_default());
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
