//! Writes a model in another format.

use std::path::{Path, PathBuf};

use bnet_model::formats::exchange::Format;
use bnet_model::output::is_stream;
use bnet_model::project::FileType;
use bnet_model::text::{Diagnostic, plural};
use serde::{Serialize, Serializer};

use crate::{Answer, Caveat, Error, Model};

#[derive(Clone, Debug, Default)]
pub struct ConvertQuestion {
    /// `None` leaves the format to the output's extension. Without an output, it is BoolNet.
    pub to: Option<Format>,
    /// Where the text is going to be saved. The paths that the model names are made to fit it.
    pub output: Option<PathBuf>,
}

/// What the conversion lost is among the caveats of its answer.
#[derive(Clone, Debug)]
pub struct Conversion {
    pub from: Format,
    pub to: Format,
    pub nodes: usize,
    /// A sentence for each thing that either format could not carry.
    pub losses: Vec<String>,
    pub output: Option<PathBuf>,
    pub text: String,
}

impl ConvertQuestion {
    /// The format to write. A front can ask for it before it reads the model.
    pub fn format(&self) -> Result<Format, Error> {
        let wanted = match (self.to, &self.output) {
            (Some(format), _) => Some(FileType::Network(format)),
            (None, Some(path)) => FileType::named_by(path),
            (None, None) => Some(FileType::BNET),
        };
        match wanted {
            Some(FileType::Network(format)) if format.writer().is_some() => Ok(format),
            _ => Err(Error::usage(
                "The output's name must end in .bnet, .sbml, .xml, .aeon, .sif or .graphml, \
                unless --to gives the format.",
            )),
        }
    }

    /// The folder in which the text will lie. A pipe counts as lying in the working folder.
    fn folder(&self) -> &Path {
        if let Some(path) = &self.output
            && !is_stream(path)
            && let Some(folder) = path.parent()
        {
            return folder;
        }
        Path::new("")
    }
}

impl Model {
    /// Makes the text, and saves nothing.
    pub fn convert(&self, question: &ConvertQuestion) -> Result<Answer<Conversion>, Error> {
        self.ensure_sound()?;
        let project = self.project();
        let (from, to) = (self.format(), question.format()?);
        let mut losses = self.import_losses().to_vec();
        let text = match (from, to) {
            (Format::Bnet, Format::Bnet) => project
                .to_portable(question.folder())
                .map_err(|error| self.unconvertible(error))?,
            (_, Format::Bnet) => project.source.text.clone(),
            _ => {
                let mut exchanged = project
                    .to_exchange(to)
                    .map_err(|error| self.unconvertible(error))?;
                losses.append(&mut exchanged.losses);
                let write = to.writer().expect("other formats were refused");
                write(&exchanged, &mut losses)
            }
        };
        let caveats = losses.iter().cloned().map(Caveat::Note).collect();
        let conversion = Conversion {
            from,
            to,
            nodes: self.network().len(),
            losses,
            output: question.output.clone(),
            text,
        };
        Ok(Answer::whole(conversion, caveats))
    }

    fn unconvertible(&self, error: Diagnostic) -> Error {
        Error::invalid([(&self.project().source, &[error][..])])
    }
}

impl Conversion {
    /// The sentence for when the text has been saved.
    pub fn saved_sentence(&self, path: &Path) -> String {
        let nodes = plural(self.nodes, "node");
        format!("Wrote {nodes} to {}.", path.display())
    }
}

/// The JSON has the text only if no file gets it.
impl Serialize for Conversion {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            from: &'a str,
            to: &'a str,
            nodes: usize,
            notes: &'a [String],
            output: Option<String>,
            text: Option<&'a str>,
        }

        let object = Object {
            from: self.from.name(),
            to: self.to.name(),
            nodes: self.nodes,
            notes: &self.losses,
            output: self.output.as_ref().map(|path| path.display().to_string()),
            text: self.output.is_none().then_some(&self.text),
        };
        object.serialize(serializer)
    }
}
