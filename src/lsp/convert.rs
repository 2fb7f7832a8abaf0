//! Between our offsets and plain data, and the protocol's positions and types.

use std::sync::Arc;

use tower_lsp_server::ls_types as lsp;

use super::{Context, Server};
use crate::ide::{FileEdits, Place};
use bnet_model::project::Files;
use bnet_model::text::{Diagnostic, Edit, Severity, Source, Span};

/// Editors stall on more, and nobody reads them. Errors go first.
const MOST_DIAGNOSTICS: usize = 1000;

impl Server {
    pub(super) fn position(&self, source: &Source, offset: usize) -> lsp::Position {
        let (line, column) = source.lines.position(offset, self.abilities().columns);
        lsp::Position::new(line as u32, column as u32)
    }

    pub(super) fn range(&self, source: &Source, span: Span) -> lsp::Range {
        lsp::Range::new(
            self.position(source, span.start()),
            self.position(source, span.end()),
        )
    }

    pub(super) fn span(&self, source: &Source, range: lsp::Range) -> Span {
        let offset = |at: lsp::Position| {
            source.lines.offset(
                &source.text,
                at.line as usize,
                at.character as usize,
                self.abilities().columns,
            )
        };
        let (start, end) = (offset(range.start), offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    /// A buffer's URI is kept as the client spells it.
    pub(super) fn uri_of(&self, source: &Source) -> Option<lsp::Uri> {
        self.workspace
            .buffer(&source.path)
            .map(|buffer| buffer.uri.clone())
            .or_else(|| lsp::Uri::from_file_path(&source.path))
    }

    pub(super) fn diagnostics(
        &self,
        uri: &lsp::Uri,
        source: &Source,
        diagnostics: &[Diagnostic],
    ) -> Vec<lsp::Diagnostic> {
        let mut shown: Vec<&Diagnostic> = diagnostics.iter().collect();
        if shown.len() > MOST_DIAGNOSTICS {
            shown.sort_by_key(|diagnostic| diagnostic.code.severity);
        }
        shown
            .into_iter()
            .take(MOST_DIAGNOSTICS)
            .map(|diagnostic| self.diagnostic(uri, source, diagnostic))
            .collect()
    }

    pub(super) fn diagnostic(
        &self,
        uri: &lsp::Uri,
        source: &Source,
        diagnostic: &Diagnostic,
    ) -> lsp::Diagnostic {
        let related = diagnostic.related.iter().filter_map(|related| {
            let location = match &related.file {
                None => lsp::Location::new(uri.clone(), self.range(source, related.span)),
                Some(path) => {
                    // The file may have changed since, in which case a newer revision is on its way.
                    let other = self
                        .workspace
                        .read(path)
                        .ok()
                        .filter(|other| other.text.get(related.span.range()).is_some())?;
                    lsp::Location::new(self.uri_of(&other)?, self.range(&other, related.span))
                }
            };
            Some(lsp::DiagnosticRelatedInformation {
                location,
                message: related.message.clone(),
            })
        });
        lsp::Diagnostic {
            range: self.range(source, diagnostic.span),
            severity: Some(match diagnostic.code.severity {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
                Severity::Hint => lsp::DiagnosticSeverity::HINT,
            }),
            code: Some(lsp::NumberOrString::String(diagnostic.code.name.into())),
            source: Some("bnet".into()),
            message: diagnostic.message.clone(),
            related_information: Some(related.collect()).filter(|_| !diagnostic.related.is_empty()),
            ..Default::default()
        }
    }

    pub(super) fn text_edits(&self, source: &Source, edits: &[Edit]) -> Vec<lsp::TextEdit> {
        // Clients take an insertion and a replacement at one place only in that order.
        let mut sorted: Vec<&Edit> = edits.iter().collect();
        sorted.sort_by_key(|edit| edit.span);
        sorted
            .into_iter()
            .map(|edit| lsp::TextEdit::new(self.range(source, edit.span), edit.text.clone()))
            .collect()
    }
}

impl Context<'_> {
    pub(super) fn offset(&self, position: lsp::Position) -> usize {
        self.server
            .span(&self.revision.source, lsp::Range::new(position, position))
            .start()
    }

    pub(super) fn range(&self, span: Span) -> lsp::Range {
        self.server.range(&self.revision.source, span)
    }

    fn is_own(&self, source: &Arc<Source>) -> bool {
        Arc::ptr_eq(source, &self.revision.source)
    }

    pub(super) fn location(&self, Place { source, span }: &Place) -> Option<lsp::Location> {
        let uri = if self.is_own(source) {
            self.revision.uri.clone()
        } else {
            self.server.uri_of(source)?
        };
        Some(lsp::Location::new(uri, self.server.range(source, *span)))
    }

    pub(super) fn own_edit(&self, edits: &[Edit]) -> Option<lsp::WorkspaceEdit> {
        self.workspace_edit(&[(self.revision.source.clone(), edits.to_vec())])
    }

    /// Tags each buffer's edits with its version. `None` if another file is no longer the text that they are for.
    pub(super) fn workspace_edit(&self, files: &[FileEdits]) -> Option<lsp::WorkspaceEdit> {
        let workspace = &self.server.workspace;
        let mut changes = Vec::new();
        for (source, edits) in files {
            let (uri, version) = match workspace.buffer(&source.path) {
                _ if self.is_own(source) => {
                    (self.revision.uri.clone(), Some(self.revision.version))
                }
                _ if !Arc::ptr_eq(&workspace.read(&source.path).ok()?, source) => return None,
                Some(buffer) => (buffer.uri.clone(), Some(buffer.version)),
                None => (self.server.uri_of(source)?, None),
            };
            changes.push((uri, version, self.server.text_edits(source, edits)));
        }
        if !self.server.abilities().takes_versioned_edits {
            return Some(lsp::WorkspaceEdit::new(
                changes
                    .into_iter()
                    .map(|(uri, _, edits)| (uri, edits))
                    .collect(),
            ));
        }
        let versioned = changes
            .into_iter()
            .map(|(uri, version, edits)| lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier { uri, version },
                edits: edits.into_iter().map(lsp::OneOf::Left).collect(),
            });
        Some(lsp::WorkspaceEdit {
            document_changes: Some(lsp::DocumentChanges::Edits(versioned.collect())),
            ..Default::default()
        })
    }
}
