//! Writes a model in another format.

use std::path::{Path, PathBuf};

use bnet_model::formats::exchange::{CONFIG_MARK, Format};
use bnet_model::output::is_stream;
use bnet_model::project::FileType;
use bnet_model::text::{Diagnostic, plural};
use serde::{Serialize, Serializer};

use crate::{Answer, Caveat, Error, Model, files};

const WITHOUT_COMPANION: &str = "The start and the outputs belong in a .cfg file, which is \
    written only beside a .bnd file.";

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
    pub companion: Option<Companion>,
}

/// A second file that belongs beside the output: MaBoSS's `.cfg`.
#[derive(Clone, Debug, PartialEq)]
pub struct Companion {
    pub path: PathBuf,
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
                "The output's name must end in .bnet, .sbml, .xml, .aeon, .bnd, .booleannet, \
                .sif or .graphml, unless --to gives the format.",
            )),
        }
    }

    /// Where the second file goes. The user did not name it, so it may replace only one of ours.
    fn companion_path(&self, format: Format) -> Result<Option<PathBuf>, Error> {
        let output = self.output.as_deref().filter(|path| !is_stream(path));
        let Some(path) = output.and_then(|output| format.companion(output)) else {
            return Ok(None);
        };
        if path.exists() && !files::read(&path)?.text.starts_with(CONFIG_MARK) {
            return Err(Error::usage(format!(
                "{} exists already and was not written by bnet, so nothing was written. Choose \
                 another name for the output.",
                path.display()
            )));
        }
        Ok(Some(path))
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
        let mut companion = None;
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
                if let Some(text) = to.write_companion(&exchanged) {
                    companion = question
                        .companion_path(to)?
                        .map(|path| Companion { path, text });
                    if companion.is_none() {
                        losses.push(WITHOUT_COMPANION.to_owned());
                    }
                }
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
            companion,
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
        let mut sentence = format!("Wrote {nodes} to {}", path.display());
        if let Some(companion) = &self.companion {
            sentence += &format!(
                ", and the start and outputs to {}",
                companion.path.display()
            );
        }
        sentence + "."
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
            #[serde(skip_serializing_if = "Option::is_none")]
            config: Option<String>,
        }

        let object = Object {
            from: self.from.name(),
            to: self.to.name(),
            nodes: self.nodes,
            notes: &self.losses,
            output: self.output.as_ref().map(|path| path.display().to_string()),
            text: self.output.is_none().then_some(&self.text),
            config: self
                .companion
                .as_ref()
                .map(|file| file.path.display().to_string()),
        };
        object.serialize(serializer)
    }
}
