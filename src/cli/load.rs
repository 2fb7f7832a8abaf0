//! Reads what a command line names, which may be standard input or a pipe.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_api::Error;
use bnet_api::files::{self, EncodedText, FoundFile};
use bnet_engine::network::NodeId;
pub use bnet_model::output::is_same_file;
use bnet_model::project::Project;
use bnet_model::text::{Diagnostic, Source, quoted};

use super::console::Console;
use super::{Failure, Outcome, interrupt};

/// The arguments of every command that analyses one model.
#[derive(clap::Args)]
pub struct ModelFlags {
    /// The model; `-` reads standard input
    pub file: PathBuf,
    /// Hold nodes at values, besides and over the file's own pins
    #[arg(long, value_name = "A=1,B=0")]
    pub pin: Vec<String>,
}

impl ModelFlags {
    pub fn open(&self, console: &mut Console) -> Outcome<bnet_api::Model> {
        open(&self.file, console)
    }
}

/// Opens a model without errors, and keeps the command's outputs away from its files.
pub fn open(file: &Path, console: &mut Console) -> Outcome<bnet_api::Model> {
    let model = model(source(file)?)?;
    console.protect_model(file, model.project())?;
    Ok(model)
}

/// Opens a model that is never freed. The process ends with the command, and freeing a large model
/// piece by piece would take a sixth of its time.
pub fn model(source: Arc<Source>) -> Outcome<bnet_api::Model> {
    let model = bnet_api::Model::from_source(source)?;
    std::mem::forget(model.clone());
    Ok(model)
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// For `-`, the path of whatever the shell has connected to standard input.
pub fn file_behind(path: &Path) -> &Path {
    if is_stdin(path) {
        Path::new("/dev/stdin")
    } else {
        path
    }
}

/// A file named on the command line. Ctrl-C ends the wait for standard input or for a pipe.
pub fn source(path: &Path) -> Outcome<Arc<Source>> {
    let read = if is_stdin(path) {
        let name = Path::new("<stdin>");
        interrupt::end_at_once_during(|| files::read_stream(name, io::stdin().lock()))
    } else if path.is_file() {
        files::read(path)
    } else {
        interrupt::end_at_once_during(|| files::read(path))
    };
    Ok(read?)
}

/// The files among some paths and in the folders among them. What cannot be read in a folder is
/// told at the end.
pub fn files(paths: &[PathBuf], console: &mut Console) -> Vec<FoundFile> {
    let mut found_files = Vec::new();
    for found in files::find(paths) {
        match found {
            Ok(file) => found_files.push(file),
            Err(error) => console.fail_later(error.into()),
        }
    }
    found_files
}

/// New text for a file or for standard input, in its own encoding.
pub fn encoded(source: &Source, text: &str) -> Outcome<Vec<u8>> {
    Ok(EncodedText::replacing(source, text)?.0)
}

pub fn not_rewritable(source: &Source) -> Failure {
    files::not_rewritable(source).into()
}

/// A model, a SIF or another tool's model, without errors.
pub fn project(path: &Path) -> Outcome<Arc<Project>> {
    Ok(model(source(path)?)?.project().clone())
}

/// The failure that shows the errors among some findings.
pub fn invalid<'a>(
    findings: impl IntoIterator<Item = (&'a Arc<Source>, &'a [Diagnostic])>,
) -> Failure {
    Error::invalid(findings).into()
}

/// The node that the value of `flag` names.
pub fn node(project: &Project, name: &str, flag: &str) -> Outcome<NodeId> {
    let name = name.trim();
    project.network.find(name).ok_or_else(|| {
        let advice = project
            .suggestion(name, 0)
            .map(|node| format!(" Did you mean `{node}`?"))
            .unwrap_or_default();
        Error::usage(format!(
            "{flag}: {} is not a node of {}.{advice}",
            quoted(name),
            project.source.path.display()
        ))
        .into()
    })
}
