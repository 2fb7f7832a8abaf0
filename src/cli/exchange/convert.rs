//! `bnet convert`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use crate::cli::console::Console;
use crate::cli::{Failure, Outcome, load};
use bnet_model::formats::exchange::Format;
use bnet_model::output::{is_same_file, is_standard_output, is_stream};
use bnet_model::project::{Disk, FileKind, Project};
use bnet_model::text::{Source, plural};

/// Convert a model to or from SBML-qual, AEON, BooleanNet, SIF or GraphML
#[derive(clap::Args)]
pub struct Convert {
    /// A .bnet, .sbml, .xml, .aeon or .sif file, or BooleanNet rules; `-` reads standard input
    input: PathBuf,
    /// A .bnet, .sbml, .xml, .aeon, .sif or .graphml file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The input's format [default: by its extension, or else its content]
    #[arg(long, value_name = "FORMAT", value_parser = formats_except(Format::GraphMl))]
    from: Option<Format>,
    /// The output's format [default: by its extension; bnet on standard output]
    #[arg(long, value_name = "FORMAT", value_parser = formats_except(Format::BooleanNet))]
    to: Option<Format>,
}

fn formats_except(excluded: Format) -> impl TypedValueParser<Value = Format> {
    let names = Format::NAMES
        .into_iter()
        .filter(|&(_, format)| format != excluded)
        .map(|(name, _)| name);
    PossibleValuesParser::new(names).map(|name| Format::named(&name).expect("a listed name"))
}

impl Convert {
    pub fn run(self, console: &mut Console) -> Outcome {
        let output = self
            .output
            .as_deref()
            .filter(|&path| path != Path::new("-") && !is_standard_output(path));
        let to = self
            .to
            .or_else(|| output.map_or(Some(Format::Bnet), Format::of));
        let Some((to, write)) = to.and_then(|to| Some((to, to.writer()?))) else {
            let known = ".bnet, .sbml, .xml, .aeon, .sif or .graphml";
            return Err(Failure::Usage(format!(
                "The output's name must end in {known}, unless --to gives the format."
            )));
        };
        let source = load::source(&self.input)?;
        let from = self.input_format(&source)?;
        let (project, mut notes) = open(source.clone(), from)?;
        console.protect_model(&self.input, &project)?;
        // Only the model itself may be rewritten in place, and only in its own format.
        match output {
            Some(path) if from == to => console.plan_model_output(path, &self.input, &source)?,
            _ => console.plan_output(output)?,
        }
        let invalid = |error| load::invalid([(&project.source, &[error][..])]);
        let folder = output
            .filter(|path| !is_stream(path))
            .and_then(Path::parent);
        let text = match (from, to) {
            (Format::Bnet, Format::Bnet) => project
                .to_portable(folder.unwrap_or(Path::new("")))
                .map_err(invalid)?,
            (_, Format::Bnet) => project.source.text.clone(),
            _ => {
                let mut model = project.to_exchange().map_err(invalid)?;
                notes.append(&mut model.losses);
                write(&model, &mut notes)
            }
        };
        let is_saved = match output {
            Some(path) if source.is_lossy && is_same_file(path, load::file_behind(&self.input)) => {
                return Err(load::not_rewritable(&source));
            }
            Some(path) => console.save(path, &text),
            None => false,
        };
        let nodes = project.network.len();
        if console.wants_json {
            let text = output.is_none().then_some(text);
            return console.json(
                json!({"from": from.name(), "to": to.name(), "nodes": nodes, "notes": notes, "output": output.map(Path::to_string_lossy), "text": text}),
            );
        }
        match output {
            Some(_) if !is_saved => {}
            Some(path) => writeln!(
                console,
                "Wrote {} to {}.",
                plural(nodes, "node"),
                path.display()
            )?,
            None => console.write_all(text.as_bytes())?,
        }
        notes
            .iter()
            .for_each(|note| console.note(format_args!("note: {note}")));
        Ok(())
    }

    fn input_format(&self, source: &Source) -> Outcome<Format> {
        let refuse = |reason: &str| {
            Err(Failure::Usage(format!(
                "{} {reason}.",
                self.input.display()
            )))
        };
        match (self.from, Format::of(&self.input)) {
            (Some(format), _) => Ok(format),
            (None, Some(Format::GraphMl)) => {
                refuse("is GraphML, which can be written but not read")
            }
            (None, None) if FileKind::of(&self.input) == FileKind::Midas => {
                refuse("is a data table, not a model")
            }
            (None, None | Some(Format::Bnet)) => Ok(Format::guess(source)),
            (None, Some(format)) => Ok(format),
        }
    }
}

/// The model as a project without errors, and what reading it lost.
fn open(source: Arc<Source>, format: Format) -> Outcome<(Project, Vec<String>)> {
    let (source, losses) = match format.reader() {
        Some(read) => {
            let model = read(&source).map_err(|errors| load::invalid([(&source, &*errors)]))?;
            (
                Source::new(&source.path, model.to_bnet()).into(),
                model.losses,
            )
        }
        None => (source, Vec::new()),
    };
    let project = Project::new(source, &Disk, None);
    if project.has_errors() {
        Err(load::invalid(project.findings()))
    } else {
        Ok((project, losses))
    }
}
