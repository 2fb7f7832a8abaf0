//! `bnet fmt`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::console::{Console, write_file};
use super::{Failure, Outcome, load};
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

impl Format {
    pub fn run(self, console: &mut Console) -> Outcome {
        let (mut changed, mut filtered, mut count) = (Vec::new(), None, 0);
        for (path, is_named) in load::files(&self.paths)? {
            let not_a_model = || {
                Failure::Usage(format!(
                    "{} is not a BoolNet model, and only those are formatted.",
                    path.display()
                ))
            };
            match FileKind::of(&path) {
                FileKind::Model => count += 1,
                _ if is_named => return Err(not_a_model()),
                _ => continue,
            }
            let source = load::source(&path)?;
            if let Some(error) = source.not_text() {
                return Err(load::invalid([(&source, &[error][..])]));
            }
            if !import::as_model(&source).is_ok_and(|model| std::sync::Arc::ptr_eq(&model, &source))
            {
                return Err(not_a_model());
            }
            let text = apply_edits(
                &source.text,
                &syntax::format(&source, &syntax::parse(&source, None)),
            );
            if text != source.text {
                changed.push(source.path.to_string_lossy().into_owned());
            }
            match (self.check, load::is_stdin(&path)) {
                (false, true) => filtered = Some(load::encoded(&source, &text)?),
                (false, false) if text != source.text => {
                    write_file(&path, load::encoded(&source, &text)?)?
                }
                _ => {}
            }
        }
        if console.wants_json {
            console.json(json!({"changed": changed, "text": filtered.as_deref().map(String::from_utf8_lossy)}))?;
        } else if let Some(text) = filtered {
            console.write_all(&text)?;
        } else {
            let verb = if self.check {
                "Would format"
            } else {
                "Formatted"
            };
            changed
                .iter()
                .try_for_each(|path| writeln!(console, "{verb} {path}."))?;
            writeln!(
                console,
                "{} already tidy.",
                plural(count - changed.len(), "model")
            )?;
        }
        if self.check && !changed.is_empty() {
            Err(Failure::Reported)
        } else {
            Ok(())
        }
    }
}
