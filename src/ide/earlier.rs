//! An earlier version of an open model, to compare it with.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;

use bnet_api::{Error, Model};
use bnet_model::project::{Disk, Files, Project, ReadError};
use bnet_model::text::Source;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Earlier {
    LastCommit,
    SavedFile,
}

impl Earlier {
    /// Its name inside a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::LastCommit => "the last commit",
            Self::SavedFile => "the saved file",
        }
    }

    /// Opens that version of a model, with the same version of the files that it names.
    pub fn open(self, project: &Project) -> Result<Model, Error> {
        let files: &dyn Files = match self {
            Self::LastCommit => &CommittedFiles,
            Self::SavedFile => &Disk,
        };
        let source = files.read(&project.source.path).map_err(|error| {
            Error::no_answer(format!("Cannot compare with {}: {error}.", self.name()))
        })?;
        let earlier = Project::new(source, files, None);
        if earlier.has_errors() {
            return Err(Error::no_answer(format!(
                "Cannot compare with {}: that version has errors.",
                self.name()
            )));
        }
        Ok(Model::new(earlier.into()))
    }
}

/// A number that changes when a model is saved or committed with another text.
pub fn fingerprint(model: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for source in [Disk.read(model), CommittedFiles.read(model)]
        .into_iter()
        .flatten()
    {
        source.text.hash(&mut hasher);
    }
    hasher.finish()
}

/// Files as the last commit of their git repository has them.
struct CommittedFiles;

impl Files for CommittedFiles {
    fn read(&self, path: &Path) -> Result<Arc<Source>, ReadError> {
        // For a symbolic link, git holds only the path that it leads to.
        let real_path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (Some(folder), Some(name)) = (real_path.parent(), real_path.file_name()) else {
            return Err(io::Error::other("the model is not saved as a file").into());
        };
        // Unlike `git show`, this runs no filter that the repository has configured. A fetch of
        // missing objects could run its programs too, so no protocol is allowed.
        let run = Command::new("git")
            .arg("-C")
            .arg(folder)
            .args(["cat-file", "blob"])
            .arg(format!("HEAD:./{}", name.display()))
            .env("GIT_ALLOW_PROTOCOL", "")
            .env("GIT_NO_LAZY_FETCH", "1")
            .stdin(Stdio::null())
            .output();
        let output = run.map_err(|error| io::Error::other(format!("git cannot run: {error}")))?;
        if !output.status.success() {
            let reason = format!("git has no commit with {}", name.display());
            return Err(io::Error::other(reason).into());
        }
        Ok(Source::decode(path, &output.stdout).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn git(folder: &Path, arguments: &[&str]) {
        let status = Command::new("git")
            .current_dir(folder)
            .args(["-c", "user.name=Test", "-c", "user.email=test@example.org"])
            .args(["-c", "commit.gpgsign=false"])
            .args(arguments)
            .status();
        assert!(status.unwrap().success());
    }

    #[test]
    fn each_version_comes_with_its_own_network() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("model.bnet");
        let network = folder.path().join("prior.sif");
        std::fs::write(&path, "#@ network \"prior.sif\"\n").unwrap();
        std::fs::write(&network, "A 1 B\n").unwrap();
        let project = Project::new(Source::new(&path, "A, A\n").into(), &Disk, None);
        let nodes_in = |earlier: Earlier| earlier.open(&project).map(|old| old.network().len());

        git(folder.path(), &["init", "-q"]);
        assert_eq!(
            nodes_in(Earlier::LastCommit).unwrap_err().to_string(),
            "Cannot compare with the last commit: git has no commit with model.bnet."
        );
        git(folder.path(), &["add", "."]);
        git(folder.path(), &["commit", "-q", "-m", "First"]);
        std::fs::write(&network, "A 1 B\nB 1 C\n").unwrap();
        assert_eq!(nodes_in(Earlier::LastCommit).unwrap(), 2);
        assert_eq!(nodes_in(Earlier::SavedFile).unwrap(), 3);
    }
}
