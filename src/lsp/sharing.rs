//! Finds the models that share a SIF or a table with a document, and so share its node names.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::links::links_of;
use super::paths::{RealPath, has_model_extension};
use super::server::Context;
use super::workspace::Workspace;
use crate::ide::RelatedDocuments;
use bnet_engine::budget::{Budget, Interrupted};
use bnet_model::project::{Document, FileKind, Files, Project, read_stream};
use bnet_model::syntax::{self, Statement};
use bnet_model::text::Source;

/// A `.txt` file may be a huge table, so only this much of it is read to see if it is a model.
const BYTES_TO_FIND_HEADER: u64 = 64 << 10;

impl Context<'_> {
    /// Whether other documents can name the same nodes as this one.
    pub fn can_share_names(&self) -> bool {
        if self.revision.kind == FileKind::Model {
            !self.revision.links().is_empty()
        } else {
            self.revision.file.is_some()
        }
    }

    /// The closed models in this document's folder and in the folders of the files that it names.
    pub fn closed_models_nearby(&self) -> Vec<PathBuf> {
        let mut models = Vec::new();
        if !self.can_share_names() {
            return models;
        }
        let mut folders = HashSet::new();
        for document in RelatedDocuments::of(self.document, &[]).documents() {
            let folder = document.source().path.parent().unwrap_or(Path::new(""));
            if !folders.insert(RealPath::of(folder)) {
                continue;
            }
            let Ok(entries) = std::fs::read_dir(folder) else {
                continue;
            };
            for entry in entries.flatten() {
                let path = entry.path();
                if is_closed_model(&self.server.workspace, &path) {
                    models.push(path);
                }
            }
        }
        models
    }

    /// The closed models in the workspace's folders and their visible subfolders. A folder that
    /// cannot be listed is passed over, since the editor could not edit its files either.
    pub fn closed_models_in_workspace(&self, budget: &Budget) -> Result<Vec<PathBuf>, Interrupted> {
        let mut models = Vec::new();
        if !self.can_share_names() {
            return Ok(models);
        }
        for folder in self.server.workspace.folders() {
            let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
            for entry in walk.into_iter().filter_entry(is_visible).flatten() {
                budget.check()?;
                if is_closed_model(&self.server.workspace, entry.path()) {
                    models.push(entry.into_path());
                }
            }
        }
        Ok(models)
    }

    /// This document, its files, and the open or given models that share a file with them,
    /// directly or through one another. Only the models that do share one are parsed.
    pub fn related_documents(&self, closed_models: Vec<Arc<Source>>) -> RelatedDocuments {
        if !self.can_share_names() {
            return RelatedDocuments::of(self.document, &[]);
        }
        let mut shared_files = HashSet::new();
        shared_files.extend(self.revision.file.clone());
        for link in self.revision.links() {
            shared_files.insert(link.file.clone());
        }
        let mut candidates = self.other_models(closed_models);
        let mut models = Vec::new();
        while let Some(index) = candidates
            .iter()
            .position(|candidate| !candidate.linked_files.is_disjoint(&shared_files))
        {
            let sharing = candidates.remove(index);
            shared_files.extend(sharing.linked_files);
            models.push(self.up_to_date_project(sharing.source));
        }
        if self.revision.kind != FileKind::Model {
            return RelatedDocuments::of(self.document, &models);
        }
        let own = self.up_to_date_project(self.revision.source.clone());
        RelatedDocuments::of(&Document::Model(own), &models)
    }

    /// The open models and the given ones, each file once, and without this document.
    fn other_models(&self, closed_models: Vec<Arc<Source>>) -> Vec<Candidate> {
        let mut sources = Vec::new();
        for revision in self.server.workspace.revisions() {
            if !revision.links().is_empty() {
                sources.push(revision.source.clone());
            }
        }
        sources.extend(closed_models);
        let mut seen = HashSet::new();
        seen.extend(self.revision.file.clone());
        let mut candidates = Vec::new();
        for source in sources {
            if seen.insert(RealPath::of(&source.path)) {
                let links = links_of(&source);
                candidates.push(Candidate {
                    source,
                    linked_files: links.into_iter().map(|link| link.file).collect(),
                });
            }
        }
        candidates
    }

    /// A model with its files as they are now. The project of an open model is reused, unless it
    /// has not caught up with a change to one of its files yet.
    fn up_to_date_project(&self, source: Arc<Source>) -> Arc<Project> {
        let workspace = &self.server.workspace;
        let mut earlier = None;
        if let Some(buffer) = workspace.buffer_with(&source) {
            earlier = buffer.document(workspace).project().cloned();
        }
        if let Some(project) = &earlier
            && Arc::ptr_eq(&project.source, &source)
            && project.is_current(workspace)
        {
            return project.clone();
        }
        Project::new(source, workspace, earlier.as_deref()).into()
    }
}

/// A model that may share a file.
struct Candidate {
    source: Arc<Source>,
    linked_files: HashSet<RealPath>,
}

fn is_visible(entry: &DirEntry) -> bool {
    !entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_closed_model(workspace: &Workspace, path: &Path) -> bool {
    let is_model = (has_model_extension(path) && path.is_file()) || is_model_saved_as_text(path);
    is_model && !workspace.is_open(path)
}

/// BoolNet models are often saved as `.txt`. Their header tells them from notes and tables.
fn is_model_saved_as_text(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    if !extension.eq_ignore_ascii_case("txt") || !path.is_file() {
        return false;
    }
    let Ok(file) = File::open(path) else {
        return false;
    };
    let Ok(start) = read_stream(path, file.take(BYTES_TO_FIND_HEADER)) else {
        return false;
    };
    for span in start.lines.spans() {
        let line = span.of(&start.text).trim();
        if !line.is_empty() && !line.starts_with('#') {
            let parsed = syntax::parse(&Source::new("", line), None);
            return matches!(parsed[0].statement, Statement::Header(_));
        }
    }
    false
}

/// The related documents that can be found without searching the whole workspace.
pub fn related_documents_nearby(context: &Context) -> RelatedDocuments {
    let mut closed_models = Vec::new();
    for path in context.closed_models_nearby() {
        if let Ok(source) = context.server.workspace.read(&path) {
            closed_models.push(source);
        }
    }
    context.related_documents(closed_models)
}
