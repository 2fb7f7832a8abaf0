//! A finding about a document, as plain data.

use std::path::PathBuf;

use super::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
    Info,
    Hint,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
            Severity::Hint => "hint",
        }
    }
}

/// A kind of finding, with its page of the manual. Tests check that `before` has the finding and `after` does not.
///
/// An example is a model. A line `--- NAME` starts another file; without text before it, that file is the one checked.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// Stable: models name it in `#@ allow`.
    pub name: &'static str,
    pub severity: Severity,
    /// What it finds, why that matters and what to do, in Markdown.
    pub explanation: &'static str,
    /// Empty where no short example exists.
    pub before: &'static str,
    pub after: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub span: Span,
    pub message: String,
    pub related: Vec<Related>,
    pub fixes: Vec<Fix>,
}

/// Another place that explains a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    /// `None` for the same document.
    pub file: Option<PathBuf>,
    pub span: Span,
    pub message: String,
}

/// Edits to the same document that remove a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether it keeps the dynamics, so that it may be applied unasked.
    pub safe: bool,
}

impl Code {
    pub fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code: self,
            span,
            message: message.into(),
            related: Vec::new(),
            fixes: Vec::new(),
        }
    }
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.code.severity == Severity::Error
    }

    pub fn with_related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push(Related {
            file: None,
            span,
            message: message.into(),
        });
        self
    }

    /// Adds a fix that the modeller must choose.
    pub fn with_fix(mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        self.fixes.push(Fix {
            title: title.into(),
            edits: edits.into(),
            safe: false,
        });
        self
    }

    pub fn with_safe_fix(mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        self.fixes.push(Fix {
            title: title.into(),
            edits: edits.into(),
            safe: true,
        });
        self
    }

    /// Moves a finding about one line to where that line starts.
    pub fn shifted(mut self, by: usize) -> Self {
        let related = self
            .related
            .iter_mut()
            .filter(|related| related.file.is_none())
            .map(|related| &mut related.span);
        let edited = self
            .fixes
            .iter_mut()
            .flat_map(|fix| &mut fix.edits)
            .map(|edit| &mut edit.span);
        related
            .chain(edited)
            .chain([&mut self.span])
            .for_each(|span| *span = span.shifted(by));
        self
    }
}
