//! Tidies the blanks in models.

use std::sync::Arc;

use bnet_model::project::FileType;
use bnet_model::syntax;
use bnet_model::text::{Source, apply_edits, plural};
use serde::Serialize;

use crate::error::Error;
use crate::files::EncodedText;

/// The tidy text of a BoolNet model. Lines with errors stay as they are.
pub fn tidy(source: &Arc<Source>) -> Result<String, Error> {
    if FileType::of(source) != FileType::BNET {
        return Err(Error::usage(format!(
            "{} is not a BoolNet model, and only those are formatted.",
            source.path.display()
        )));
    }
    if let Some(error) = source.not_text() {
        return Err(Error::invalid([(source, &[error][..])]));
    }
    let edits = syntax::format(source, &syntax::parse(source, None));
    Ok(apply_edits(&source.text, &edits))
}

/// What is done with a model that is not tidy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TidyMode {
    Rewrite,
    OnlyReport,
}

/// Its `Serialize` is the JSON of `bnet fmt`.
#[derive(Debug, Default, Serialize)]
pub struct TidyReport {
    /// The models that were not tidy.
    pub changed: Vec<String>,
    /// The tidy text of a model that came from no file.
    pub text: Option<EncodedText>,
    #[serde(skip)]
    pub already_tidy: usize,
}

impl TidyReport {
    pub fn add(&mut self, source: &Source, tidy_text: &str) {
        if tidy_text == source.text {
            self.already_tidy += 1;
        } else {
            self.changed.push(source.path.display().to_string());
        }
    }

    /// A sentence for each model that was not tidy.
    pub fn changed_sentences(&self, mode: TidyMode) -> impl Iterator<Item = String> {
        let verb = match mode {
            TidyMode::Rewrite => "Formatted",
            TidyMode::OnlyReport => "Would format",
        };
        self.changed
            .iter()
            .map(move |path| format!("{verb} {path}."))
    }

    pub fn summary(&self) -> String {
        format!("{} already tidy.", plural(self.already_tidy, "model"))
    }
}
