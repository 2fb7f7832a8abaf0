//! `bnet fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::console::Console;
use super::{Failure, Outcome, interrupt, load, outputs};
use bnet_model::project::{FileKind, import};
use bnet_model::syntax;
use bnet_model::text::{apply_edits, plural};

/// Tidy the blanks in models; lines with errors stay as they are
#[derive(clap::Args)]
pub struct Format {
    /// Models and folders; `-` reads standard input and prints the result
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit with status 1 if a file would change
    #[arg(long)]
    check: bool,
}

#[derive(Default)]
struct Tally {
    changed: Vec<String>,
    already_tidy: usize,
    /// The tidy text of standard input.
    filtered: Option<Vec<u8>>,
}

impl Format {
    pub fn run(self, console: &mut Console) -> Outcome {
        // It has no limit, but with it Ctrl-C lets the command name the files that it has changed.
        let budget = interrupt::budget();
        let mut tally = Tally::default();
        for (path, is_named) in load::files(&self.paths, console) {
            if budget.is_cancelled() {
                break;
            }
            if !is_named && FileKind::of(&path) != FileKind::Model {
                continue;
            }
            if let Err(failure) = self.format_file(&path, &mut tally) {
                console.fail_later(failure);
            }
        }
        // A reader that closes the pipe must not turn untidy files into success.
        if let Err(failure) = self.print(&tally, console) {
            console.fail_later(failure);
        }
        if self.check && !tally.changed.is_empty() {
            return Err(Failure::Reported);
        }
        Ok(())
    }

    fn format_file(&self, path: &Path, tally: &mut Tally) -> Outcome {
        let not_a_model = Failure::Usage(format!(
            "{} is not a BoolNet model, and only those are formatted.",
            path.display()
        ));
        if FileKind::of(path) != FileKind::Model {
            return Err(not_a_model);
        }
        let source = load::source(path)?;
        if let Some(error) = source.not_text() {
            return Err(load::invalid([(&source, &[error][..])]));
        }
        if !import::as_model(&source).is_ok_and(|model| std::sync::Arc::ptr_eq(&model, &source)) {
            return Err(not_a_model);
        }
        let edits = syntax::format(&source, &syntax::parse(&source, None));
        let text = apply_edits(&source.text, &edits);
        if !self.check && load::is_stdin(path) {
            tally.filtered = Some(load::encoded(&source, &text)?);
        } else if !self.check && text != source.text {
            outputs::rewrite(&source, &text)?;
        }
        if text == source.text {
            tally.already_tidy += 1;
        } else {
            tally.changed.push(source.path.display().to_string());
        }
        Ok(())
    }

    fn print(&self, tally: &Tally, console: &mut Console) -> Outcome {
        if console.wants_json {
            let text = tally.filtered.as_deref().map(String::from_utf8_lossy);
            return console.json(json!({"changed": tally.changed, "text": text}));
        }
        if let Some(text) = &tally.filtered {
            return Ok(console.write_all(text)?);
        }
        let verb = if self.check {
            "Would format"
        } else {
            "Formatted"
        };
        for path in &tally.changed {
            writeln!(console, "{verb} {path}.")?;
        }
        if tally.already_tidy > 0 || !console.has_failed() {
            let models = plural(tally.already_tidy, "model");
            writeln!(console, "{models} already tidy.")?;
        }
        Ok(())
    }
}
