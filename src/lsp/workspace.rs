//! The open documents, laid over the files on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use parking_lot::Mutex;
use tower_lsp_server::ls_types::Uri;

use super::revision::Revision;
use bnet_model::findings::Findings;
use bnet_model::project::{Disk, Files, Project, ReadError};
use bnet_model::text::Source;

#[derive(Default)]
pub struct Workspace {
    /// The folders that the client has open.
    pub folders: Mutex<Vec<PathBuf>>,
    open: Mutex<HashMap<Uri, Arc<Revision>>>,
    /// A file that has not changed gives the same `Arc`, for as long as some project holds it.
    on_disk: Mutex<HashMap<PathBuf, (Stamp, Weak<Source>)>>,
    /// What was last published for files that models name but that are not open.
    published: Mutex<HashMap<PathBuf, Findings>>,
}

type Stamp = (SystemTime, u64);

pub fn path_of(uri: &Uri) -> PathBuf {
    path_clean::clean(uri.to_file_path().unwrap_or_default())
}

impl Workspace {
    pub fn revision(&self, uri: &Uri) -> Option<Arc<Revision>> {
        self.open.lock().get(uri).cloned()
    }

    pub fn revisions(&self) -> Vec<Arc<Revision>> {
        self.open.lock().values().cloned().collect()
    }

    /// The buffer that stands for a file. Other schemes, such as the old side of a diff, share its path but not its text.
    pub fn buffer(&self, path: &Path) -> Option<Arc<Revision>> {
        let is_it = |revision: &&Arc<Revision>| {
            revision.uri.scheme().as_str() == "file" && revision.source.path == path
        };
        self.open.lock().values().find(is_it).cloned()
    }

    pub fn store(&self, revision: Arc<Revision>) {
        if let Some(replaced) = self.open.lock().insert(revision.uri.clone(), revision) {
            replaced.budget.cancel();
        }
    }

    pub fn close(&self, uri: &Uri) {
        if let Some(closed) = self.open.lock().remove(uri) {
            closed.budget.cancel();
        }
    }

    /// Parses where needed, so it must not be called on the protocol thread.
    pub fn models(&self) -> Vec<Arc<Project>> {
        let files = self
            .revisions()
            .into_iter()
            .filter(|revision| revision.uri.scheme().as_str() == "file");
        files
            .filter_map(|revision| revision.document(self).project().cloned())
            .collect()
    }

    /// The findings to publish for named files that are not open: those that changed, and empty ones to clear.
    pub fn unopened_changes(&self) -> Vec<Findings> {
        let revisions = self.revisions();
        let Some(linked) = revisions
            .iter()
            .map(|revision| revision.linked_findings())
            .collect::<Option<Vec<_>>>()
        else {
            // The revision that is still being read will ask again.
            return Vec::new();
        };
        let wanted = linked
            .into_iter()
            .flatten()
            .filter(|file| !file.diagnostics.is_empty());
        let mut wanted: HashMap<PathBuf, Findings> = wanted
            .map(|file| (file.source.path.clone(), file.clone()))
            .collect();
        let mut published = self.published.lock();
        for files in [&mut wanted, &mut published] {
            files.retain(|path, _| self.buffer(path).is_none());
        }
        let cleared = published
            .values()
            .filter(|old| !wanted.contains_key(&old.source.path));
        let mut changes: Vec<Findings> = cleared
            .map(|old| Findings {
                source: old.source.clone(),
                diagnostics: Vec::new(),
            })
            .collect();
        let is_known = |new: &Findings| {
            published.get(&new.source.path).is_some_and(|old| {
                Arc::ptr_eq(&old.source, &new.source) && old.diagnostics == new.diagnostics
            })
        };
        changes.extend(wanted.values().filter(|new| !is_known(new)).cloned());
        *published = wanted;
        changes
    }
}

impl Files for Workspace {
    fn trusted_folders(&self, model: &Path) -> Vec<PathBuf> {
        let mut folders = bnet_model::project::default_trusted_folders(model);
        folders.extend_from_slice(&self.folders.lock());
        folders
    }

    fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        let path = path_clean::clean(path);
        if let Some(buffer) = self.buffer(&path) {
            return Ok(buffer.source.clone());
        }
        let metadata = std::fs::metadata(&path)?;
        let stamp = (metadata.modified()?, metadata.len());
        let mut on_disk = self.on_disk.lock();
        if let Some(source) = on_disk
            .get(&path)
            .filter(|(known, _)| *known == stamp)
            .and_then(|(_, source)| source.upgrade())
        {
            return Ok(source);
        }
        let source = Disk.read(&path)?;
        on_disk.retain(|_, (_, source)| source.strong_count() > 0);
        on_disk.insert(path, (stamp, Arc::downgrade(&source)));
        Ok(source)
    }
}
