//! Opens a version of a model that may be a temporary copy, as git hands one to a diff tool.
//!
//! Such a copy lies apart from the files that it names. These hold edges and measurements but no
//! rules, so a version can be compared even where they are gone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_model::project::codes::{BROKEN_FILE, UNREADABLE_FILE};
use bnet_model::project::{Disk, FileType, Files, Project, ReadError, default_trusted_folders};
use bnet_model::text::{Source, quoted};

use crate::caveat::Caveat;
use crate::error::Error;
use crate::model::Model;

impl Model {
    /// `home` is where the model really lives. An empty file, such as `/dev/null`, is a model
    /// without nodes.
    pub fn open_version(source: Arc<Source>, home: &Path) -> Result<Self, Error> {
        if source.text.is_empty() {
            return Ok(Self::new(Project::new(source, &Disk, None).into()));
        }
        if FileType::of(&source) != FileType::BNET {
            return Self::from_source(source);
        }
        let files = BesideEither {
            copy: &source.path,
            home,
        };
        let model = Self::new(Project::new(source.clone(), &files, None).into());
        model.ensure_comparable()?;
        Ok(model)
    }

    /// Refuses a model that has errors, other than files that cannot be read.
    pub(super) fn ensure_comparable(&self) -> Result<(), Error> {
        let project = self.project();
        let mut errors = project.diagnostics.clone();
        errors.retain(|found| found.is_error() && *found.code != UNREADABLE_FILE);
        if errors.is_empty() {
            return Ok(());
        }
        Err(Error::invalid([(&project.source, errors.as_slice())]))
    }

    pub(super) fn unreadable_file_warnings(&self) -> Vec<Caveat> {
        let project = self.project();
        let mut warnings = Vec::new();
        for path in project.written_paths() {
            let mut findings = project
                .diagnostics
                .iter()
                .filter(|found| found.span == path);
            if findings.any(|found| *found.code == UNREADABLE_FILE || *found.code == BROKEN_FILE) {
                warnings.push(Caveat::Warning(format!(
                    "{} cannot be read, so the comparison does without it.",
                    quoted(path.of(&project.source.text))
                )));
            }
        }
        warnings
    }
}

/// The files beside a copy of a model, or else those beside its home.
struct BesideEither<'a> {
    copy: &'a Path,
    home: &'a Path,
}

impl Files for BesideEither<'_> {
    fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        let folder = self.copy.parent().unwrap_or(Path::new(""));
        match path.strip_prefix(folder) {
            Ok(written) if !path.exists() => Disk.read(&self.home.with_file_name(written)),
            _ => Disk.read(path),
        }
    }

    fn trusted_folders(&self, model: &Path) -> Vec<PathBuf> {
        [model, self.home].map(default_trusted_folders).concat()
    }
}
