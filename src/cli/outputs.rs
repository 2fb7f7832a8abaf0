//! The files that a command writes: each is planned before the work, and saved after it.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::console::Console;
use super::failure::{CommandResult, Failure};
use super::{interrupt, load};
use bnet_api::Error;
use bnet_api::files::EncodedText;
use bnet_model::output::{self, OutputError, Outputs};
use bnet_model::project::Project;
use bnet_model::text::Source;

impl From<OutputError> for Failure {
    fn from(error: OutputError) -> Self {
        Error::usage(error.to_string()).into()
    }
}

impl Console {
    /// Keeps every output away from a file that the command line names as an input.
    pub fn protect(&mut self, input: &Path) -> CommandResult {
        Ok(self.outputs.add_input(load::file_behind(input))?)
    }

    /// Keeps every output away from a model's file and from the files that the model names.
    pub fn protect_model(&mut self, file: &Path, project: &Project) -> CommandResult {
        self.protect(file)?;
        for (linked, _) in project.findings().skip(1) {
            self.outputs.add_input(&linked.path)?;
        }
        Ok(())
    }

    /// Refuses, before any work is done, an output that is an input or cannot be written.
    pub fn plan_output(&mut self, path: Option<&Path>) -> CommandResult {
        if let Some(path) = path {
            self.outputs.plan(path)?;
        }
        Ok(())
    }

    /// Plans the new text of the model that was read from `file`, which may replace that file.
    pub fn plan_model_output(
        &mut self,
        path: &Path,
        file: &Path,
        model: &Arc<Source>,
    ) -> CommandResult {
        if output::is_same_file(path, load::file_behind(file)) {
            Ok(self.outputs.plan_rewrite(path, model)?)
        } else {
            Ok(self.outputs.plan(path)?)
        }
    }

    /// Writes a planned output, and says whether it did. A failure is told at the end, so that the
    /// answer is still printed. After Ctrl-C nothing is written.
    pub fn save(&mut self, path: &Path, content: impl AsRef<[u8]>) -> bool {
        if self.is_cancelled() {
            return false;
        }
        match write(&self.outputs, path, content.as_ref()) {
            Ok(()) => true,
            Err(failure) => {
                self.fail_later(failure);
                false
            }
        }
    }

    /// Names a file that was saved, unless the sentence could end up in the output itself.
    pub fn say_saved(&mut self, path: &Path) -> CommandResult {
        if !output::is_stream(path) {
            writeln!(self, "Wrote {}.", path.display())?;
        }
        Ok(())
    }
}

/// Replaces a model by its tidied or mended text, unless it has changed since it was read.
pub fn rewrite(model: &Arc<Source>, text: &str) -> CommandResult {
    let content = EncodedText::replacing(model, text)?;
    if !model.path.is_file() || output::is_stream(&model.path) {
        return Err(Error::usage(format!(
            "{} is not a plain file, so it cannot be rewritten. `-` reads standard input.",
            model.path.display()
        ))
        .into());
    }
    guard(&model.path, || output::rewrite(model, &content.0))
}

/// Refuses a folder in which any of these files is there already.
pub fn check_new_files<'a>(
    folder: &Path,
    names: impl IntoIterator<Item = &'a str>,
) -> CommandResult {
    for name in names {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            return Err(Error::usage(format!(
                "{} exists already, so nothing was written. Name another folder.",
                path.display()
            ))
            .into());
        }
    }
    Ok(())
}

/// Writes files into a folder, unless any of them is there already. Returns their paths.
pub fn write_new_files(
    folder: &Path,
    files: &[(&str, impl AsRef<[u8]>)],
) -> CommandResult<Vec<String>> {
    check_new_files(folder, files.iter().map(|(name, _)| *name))?;
    let mut written = Vec::new();
    for (name, content) in files {
        let path = folder.join(name);
        make_folder(path.parent().unwrap_or(folder))?;
        write(&Outputs::default(), &path, content.as_ref())?;
        written.push(path.display().to_string());
    }
    Ok(written)
}

/// Makes a folder if it is missing, and checks that it takes new files.
pub fn make_folder(folder: &Path) -> CommandResult {
    let made = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
    match made {
        Ok(_) => Ok(()),
        Err(error) => {
            Err(Error::usage(format!("Cannot write into {}: {error}.", folder.display())).into())
        }
    }
}

fn write(outputs: &Outputs, path: &Path, content: &[u8]) -> CommandResult {
    guard(path, || outputs.write(path, content))
}

/// Starts no write after a signal, and lets no signal cut a write to a file short.
fn guard(path: &Path, write: impl FnOnce() -> Result<(), OutputError>) -> CommandResult {
    if interrupt::was_interrupted() {
        return Err(Error::usage(format!(
            "{} was not written, because the command was interrupted.",
            path.display()
        ))
        .into());
    }
    if !output::is_stream(path) {
        return Ok(interrupt::finish_first(write)?);
    }
    match interrupt::end_at_once_during(write) {
        Err(OutputError::Unwritable { error, .. }) if output::is_standard_output(path) => {
            Err(Failure::Output(error))
        }
        outcome => Ok(outcome?),
    }
}
