//! From URIs to files, and when two paths mean the same file.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::Uri;

/// The path of a file on this machine. An untitled buffer, a remote file or the old side of a diff
/// has none, although its URI may look like a path.
pub fn local_path(uri: &Uri) -> Option<PathBuf> {
    if !uri.scheme().as_str().eq_ignore_ascii_case("file") {
        return None;
    }
    // Only Windows can reach another host through a path.
    let host = uri.authority().map_or("", |authority| authority.host());
    if !host.is_empty() && host != "localhost" && !cfg!(windows) {
        return None;
    }
    Some(uri.to_file_path()?.into_owned())
}

/// A path with `..` and symbolic links resolved as the operating system does. Paths that lead to
/// the same file give equal values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RealPath(PathBuf);

impl RealPath {
    pub fn of(path: &Path) -> Self {
        if let Ok(real) = dunce::canonicalize(path) {
            return Self(real);
        }
        // A buffer may stand for a file, and even a folder, that is not saved yet.
        match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) => Self(Self::of(folder).0.join(name)),
            _ => Self(path.to_owned()),
        }
    }
}

/// A path without `..`, to name a file to the client. It keeps its symbolic links if it can,
/// because an editor takes each spelling of a file for another document.
pub fn path_for_client(path: &Path) -> PathBuf {
    let real = RealPath::of(path);
    let cleaned = path_clean::clean(path);
    if RealPath::of(&cleaned) == real {
        cleaned
    } else {
        real.0
    }
}

pub fn has_model_extension(path: &Path) -> bool {
    bnet_model::project::FileType::is_named_bnet(path)
}

/// The last part of a path, for a message.
pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}
