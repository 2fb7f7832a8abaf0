//! One state of an open document, and what has been worked out about it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tower_lsp_server::ls_types::Uri;

use super::workspace::Workspace;
use crate::ide::Results;
use bnet_engine::budget::Budget;
use bnet_model::findings::{Findings, lint};
use bnet_model::formats::midas::Midas;
use bnet_model::project::{Document, FileKind, Files, Project};
use bnet_model::text::{Diagnostic, Source};

/// A change to a file that a model names makes a new revision of the model, with the same version.
pub struct Revision {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
    pub kind: FileKind,
    /// Cancelled when a newer revision replaces this one.
    pub budget: Budget,
    pub history: Arc<History>,
    pub phase: watch::Sender<Phase>,
    document: OnceLock<Document>,
    findings: OnceLock<Vec<Findings>>,
}

/// What all revisions of one document share.
#[derive(Default)]
pub struct History {
    /// The project parsed last, whose unchanged lines the next one reuses.
    parsed: Mutex<Option<Arc<Project>>>,
    /// Held by the background analysis while it parses, so that a burst of edits waits without threads.
    pub turn: tokio::sync::Mutex<()>,
    pub results: Mutex<Results>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Started,
    QuickStagesDone,
    Done,
}

impl Revision {
    pub fn new(
        uri: Uri,
        version: i32,
        source: Arc<Source>,
        kind: FileKind,
        history: Arc<History>,
    ) -> Arc<Self> {
        let (budget, phase) = (Budget::unlimited(), watch::Sender::new(Phase::Started));
        Arc::new(Self {
            uri,
            version,
            source,
            kind,
            budget,
            history,
            phase,
            document: OnceLock::new(),
            findings: OnceLock::new(),
        })
    }

    pub fn successor(&self, version: i32, source: Arc<Source>) -> Arc<Self> {
        Self::new(
            self.uri.clone(),
            version,
            source,
            self.kind,
            self.history.clone(),
        )
    }

    /// Parses on first use, so it must not be called on the protocol thread.
    pub fn document(&self, files: &dyn Files) -> &Document {
        self.document.get_or_init(|| {
            let mut parsed = self.history.parsed.lock();
            let document = Document::new(self.source.clone(), self.kind, files, parsed.as_deref());
            *parsed = document.project().cloned();
            document
        })
    }

    /// The lints of this document, then of each file that it names. A table that is not MIDAS has none.
    pub fn findings(&self, workspace: &Workspace) -> &[Findings] {
        self.findings.get_or_init(|| {
            if self.kind != FileKind::Midas {
                return lint(self.document(workspace));
            }
            // A model that names the table decides whether `TR:Gli` inhibits `Gl`.
            let mut models = workspace.models();
            models.retain(|model| {
                model
                    .data
                    .iter()
                    .any(|table| table.source.path == self.source.path)
            });
            let is_node = |name: &str| {
                models
                    .iter()
                    .any(|model| model.network.find(name).is_some())
            };
            let found = Midas::is_midas(&self.source)
                .then(|| Midas::parse(&self.source, &is_node).diagnostics);
            vec![Findings {
                source: self.source.clone(),
                diagnostics: found.unwrap_or_default(),
            }]
        })
    }

    pub fn names_files(&self) -> bool {
        self.document
            .get()
            .and_then(Document::project)
            .is_some_and(|project| project.written_paths().next().is_some())
    }

    /// The findings in the files that this document names, if they have been worked out.
    pub fn linked_findings(&self) -> Option<&[Findings]> {
        self.findings.get().map(|findings| &findings[1..])
    }

    /// The lints, and whatever the background stages have found in this revision so far.
    pub fn diagnostics(&self, files: &Workspace) -> Vec<Diagnostic> {
        let mut diagnostics = self.findings(files)[0].diagnostics.clone();
        diagnostics.extend(
            self.document(files)
                .project()
                .into_iter()
                .flat_map(|project| self.results().diagnostics(project)),
        );
        diagnostics
    }

    pub fn results(&self) -> Results {
        self.history.results.lock().clone()
    }

    pub async fn wait_for(&self, phase: Phase, at_most: Duration) {
        // Either way the caller goes on, with results that are marked if they are out of date.
        let _ = tokio::time::timeout(
            at_most,
            self.phase.subscribe().wait_for(|&reached| reached >= phase),
        )
        .await;
    }
}
