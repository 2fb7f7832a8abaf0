//! The files and nodes that a command line names.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::console::Console;
use super::{Failure, Outcome, interrupt};
use bnet_engine::network::{NodeId, Pins};
use bnet_model::findings::Findings;
pub use bnet_model::output::is_same_file;
use bnet_model::project::{
    Disk, FileKind, Files, Project, ReadError, import, is_visible_in, read_stream,
};
use bnet_model::text::{Diagnostic, Source, listed, quoted};

#[derive(clap::Args)]
pub struct Model {
    /// The model; `-` reads standard input
    pub file: PathBuf,
    /// Hold nodes at values, besides and over the file's own pins
    #[arg(long, value_name = "A=1,B=0")]
    pub pin: Vec<String>,
}

impl Model {
    /// The project and all pins in force. Tells the user of nodes that have no rule yet.
    pub fn load(&self, console: &mut Console) -> Outcome<(Arc<Project>, Pins)> {
        let project = project(&self.file)?;
        console.protect_model(&self.file, &project)?;
        let mut pins = project.pins.clone();
        pins.extend(values(&project, &self.pin.join(","), "--pin")?);
        let unpinned = project
            .uncalibrated()
            .filter(|node| !pins.contains_key(node));
        console.uncalibrated = unpinned
            .map(|node| project.network.name(node).to_owned())
            .collect();
        if !console.uncalibrated.is_empty() {
            let names = listed(&console.uncalibrated, 8);
            console.note(format_args!(
                "note: uncalibrated, so analysed as inputs: {names}"
            ));
        }
        Ok((project, pins))
    }
}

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
    let project = project(file)?;
    console.protect_model(file, &project)?;
    Ok(bnet_api::Model::new(project))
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

/// A file named on the command line, which may also be `-` or a pipe.
pub fn source(path: &Path) -> Outcome<Arc<Source>> {
    let read = if path.is_file() && !is_stdin(path) {
        Disk.read(path)
    } else {
        interrupt::end_at_once_during(|| stream(path))
    };
    read.map_err(|error| Failure::Usage(format!("Cannot read {}: {error}.", path.display())))
}

fn stream(path: &Path) -> Result<Arc<Source>, ReadError> {
    if is_stdin(path) {
        return read_stream(Path::new("<stdin>"), io::stdin().lock());
    }
    read_stream(path, File::open(path)?)
}

/// The files among some paths and in the folders among them, each with whether it was named itself.
/// What cannot be read in a folder is told at the end, and does not hide the rest.
pub fn files(paths: &[PathBuf], console: &mut Console) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push((path.clone(), true));
            continue;
        }
        for found in FileKind::find_in(path) {
            match found {
                Ok(found) if leads_to_unrelated_file(&found, path) => {
                    console.fail_later(Failure::Usage(format!(
                        "{} links to another kind of file outside the folder. Name it to read it.",
                        found.display()
                    )));
                }
                Ok(found) => {
                    files.push((found.strip_prefix(".").unwrap_or(&found).to_owned(), false));
                }
                Err(error) => console.fail_later(Failure::Usage(format!(
                    "Cannot read {}: {error}.",
                    path.display()
                ))),
            }
        }
    }
    files
}

/// Whether a file in a folder is a symbolic link that would get some other file of the user's
/// quoted or rewritten. A table is safe, since it is read only if it has a MIDAS header.
fn leads_to_unrelated_file(found: &Path, folder: &Path) -> bool {
    if !found.is_symlink() || FileKind::of(found) == FileKind::Midas {
        return false;
    }
    let trusted = [folder.to_owned(), PathBuf::from(".")];
    found.canonicalize().is_ok_and(|real_path| {
        real_path.extension() != found.extension() && !is_visible_in(&real_path, &trusted)
    })
}

/// New text for a file or for standard input, in its own encoding.
pub fn encoded(source: &Source, text: &str) -> Outcome<Vec<u8>> {
    source.encode(text).ok_or_else(|| not_rewritable(source))
}

pub fn not_rewritable(source: &Source) -> Failure {
    let file = source.path.display();
    Failure::NoAnswer(format!(
        "{file} is not valid UTF-8, so rewriting it would lose text. Save it as UTF-8 first."
    ))
}

/// A model, a SIF or another tool's model, without errors.
pub fn project(path: &Path) -> Outcome<Arc<Project>> {
    let source = source(path)?;
    let project = match FileKind::of(path) {
        FileKind::Model => {
            let model =
                import::as_model(&source).map_err(|errors| invalid([(&source, &*errors)]))?;
            Project::new(model, &Disk, None)
        }
        FileKind::Sif => Project::from_sif(path, &Disk),
        FileKind::Midas => {
            return Err(Failure::Usage(format!(
                "{} is a data table, not a model.",
                path.display()
            )));
        }
    };
    if project.has_errors() {
        return Err(invalid(project.findings()));
    }
    let project = Arc::new(project);
    // The process ends with the command, and freeing a large model piece by piece would take a sixth of its time.
    std::mem::forget(project.clone());
    Ok(project)
}

/// The failure that shows the errors among some findings.
pub fn invalid<'a>(
    findings: impl IntoIterator<Item = (&'a Arc<Source>, &'a [Diagnostic])>,
) -> Failure {
    let errors = |(source, diagnostics): (&Arc<Source>, &[Diagnostic])| Findings {
        source: source.clone(),
        diagnostics: diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error())
            .cloned()
            .collect(),
    };
    Failure::Invalid(findings.into_iter().map(errors).collect())
}

/// The node that the value of `flag` names.
pub fn node(project: &Project, name: &str, flag: &str) -> Outcome<NodeId> {
    let name = name.trim();
    project.network.find(name).ok_or_else(|| {
        let advice = project
            .suggestion(name, 0)
            .map(|node| format!(" Did you mean `{node}`?"))
            .unwrap_or_default();
        Failure::Usage(format!(
            "{flag}: {} is not a node of {}.{advice}",
            quoted(name),
            project.source.path.display()
        ))
    })
}

/// Reads `A=1,B=0`.
pub fn values(project: &Project, list: &str, flag: &str) -> Outcome<Pins> {
    let mut values = Pins::new();
    for item in list.split(',').filter(|item| !item.trim().is_empty()) {
        let Some((name, value @ ("0" | "1"))) = item
            .split_once('=')
            .map(|(name, value)| (name, value.trim()))
        else {
            return Err(Failure::Usage(format!(
                "{flag}: expected NODE=0 or NODE=1, but found {}.",
                quoted(item)
            )));
        };
        if values.insert(node(project, name, flag)?, value == "1") == Some(value == "0") {
            return Err(Failure::Usage(format!(
                "{flag}: {} is given both 0 and 1.",
                quoted(name.trim())
            )));
        }
    }
    Ok(values)
}
