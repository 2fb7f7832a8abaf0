//! Any file that we read, by its kind.

use std::path::Path;
use std::sync::Arc;

use super::{Files, Project};
use crate::formats::midas::Midas;
use crate::formats::sif::Sif;
use crate::text::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Model,
    Sif,
    Midas,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("sif") => Self::Sif,
            Some("csv" | "tsv") => Self::Midas,
            _ => Self::Model,
        }
    }

    /// The files of a folder and its subfolders that may be ours, in order. Hidden ones are skipped.
    pub fn find_in(
        folder: &Path,
    ) -> impl Iterator<Item = Result<std::path::PathBuf, walkdir::Error>> + use<> {
        let is_visible = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        };
        let is_ours = |path: &Path| {
            (Self::of(path) != Self::Model
                || path
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("bnet")))
                && path.is_file()
        };
        let entries = walkdir::WalkDir::new(folder)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_visible);
        entries
            .map(|entry| entry.map(walkdir::DirEntry::into_path))
            .filter(move |path| path.as_deref().map_or(true, is_ours))
    }
}

#[derive(Clone, Debug)]
pub enum Document {
    Model(Arc<Project>),
    Sif(Arc<Source>, Arc<Sif>),
    Midas(Arc<Source>, Arc<Midas>),
}

impl Document {
    pub fn new(
        source: Arc<Source>,
        kind: FileKind,
        files: &dyn Files,
        earlier: Option<&Project>,
    ) -> Self {
        match kind {
            FileKind::Model => Self::Model(Project::new(source, files, earlier).into()),
            FileKind::Sif => Self::Sif(source.clone(), Sif::parse(&source).into()),
            FileKind::Midas => {
                Self::Midas(source.clone(), Midas::parse(&source, &|_| false).into())
            }
        }
    }

    pub fn source(&self) -> &Arc<Source> {
        match self {
            Self::Model(project) => &project.source,
            Self::Sif(source, _) | Self::Midas(source, _) => source,
        }
    }

    pub fn project(&self) -> Option<&Arc<Project>> {
        if let Self::Model(project) = self {
            Some(project)
        } else {
            None
        }
    }
}
