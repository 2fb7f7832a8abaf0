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

/// A kind of finding, with its page of the manual. Tests check that `before` has the finding and
/// `after` does not.
///
/// An example is a model. A line `--- NAME` starts another file; without text before it, that file
/// is the one checked.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// Stable: models name it in `#@ allow`.
    pub name: &'static str,
    pub severity: Severity,
    /// What it finds, why that matters and what to do, in Markdown.
    pub explanation: &'static str,
    /// An example that has the finding. Empty where no short one exists.
    pub before: &'static str,
    /// The same example, corrected.
    pub after: &'static str,
}

/// One finding, at one place.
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
    /// A finding of this kind, as yet without related places or fixes.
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

    /// Adds another place in the same document.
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

    /// Adds a fix that keeps the dynamics, and that `--fix` therefore applies.
    pub fn with_safe_fix(mut self, title: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Self {
        self.fixes.push(Fix {
            title: title.into(),
            edits: edits.into(),
            safe: true,
        });
        self
    }

    /// Moves every span in this document to the right, as from within a line to within its file.
    pub fn shifted(mut self, by: usize) -> Self {
        self.span = self.span.shifted(by);
        for related in &mut self.related {
            if related.file.is_none() {
                related.span = related.span.shifted(by);
            }
        }
        for fix in &mut self.fixes {
            for edit in &mut fix.edits {
                edit.span = edit.span.shifted(by);
            }
        }
        self
    }
}
