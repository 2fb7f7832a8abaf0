//! Finds and reads the files that the user names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_model::project::{self, Disk, FileKind, FileType, Files, ReadError, is_visible_in};
use bnet_model::text::Source;
use serde::{Serialize, Serializer};

use crate::error::Error;

/// Reads a plain file, a pipe or a device. All but the first may keep the caller waiting.
pub fn read(path: &Path) -> Result<Arc<Source>, Error> {
    if path.is_file() {
        return Disk.read(path).map_err(|error| unreadable(path, &error));
    }
    match File::open(path) {
        Ok(stream) => read_stream(path, stream),
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// Reads a stream to its end. `name` stands for it in messages, and its extension counts.
pub fn read_stream(name: &Path, stream: impl Read) -> Result<Arc<Source>, Error> {
    project::read_stream(name, stream).map_err(|error| unreadable(name, &error))
}

/// Reads a table that was found in a folder, if it is MIDAS. A folder may hold tables of any size
/// that are none of our business.
pub fn read_if_midas(path: &Path) -> Result<Option<Arc<Source>>, Error> {
    match Disk.read(path) {
        Ok(table) if FileType::has_midas_header(&table) => Ok(Some(table)),
        Err(ReadError::Io(error)) => Err(unreadable(path, &error)),
        _ => Ok(None),
    }
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> Error {
    Error::usage(format!("Cannot read {}: {error}.", path.display()))
}

/// A file that the user named, or that lies in a folder that the user named.
#[derive(Clone, Debug)]
pub struct FoundFile {
    pub path: PathBuf,
    /// Whether the user named the file itself.
    pub is_named: bool,
}

impl FoundFile {
    pub fn kind(&self) -> FileKind {
        FileKind::of(&self.path)
    }
}

/// The files among some paths, and ours in the folders among them. What cannot be read in a folder
/// is an error in the list, so that it does not hide the rest.
pub fn find(paths: &[PathBuf]) -> Vec<Result<FoundFile, Error>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(Ok(FoundFile {
                path: path.clone(),
                is_named: true,
            }));
            continue;
        }
        for found in FileKind::find_in(path) {
            files.push(match found {
                Ok(found) => file_in_folder(&found, path),
                Err(error) => Err(unreadable(path, &error)),
            });
        }
    }
    files
}

fn file_in_folder(path: &Path, folder: &Path) -> Result<FoundFile, Error> {
    if leads_to_unrelated_file(path, folder) {
        return Err(Error::usage(format!(
            "{} links to another kind of file outside the folder. Name it to read it.",
            path.display()
        )));
    }
    Ok(FoundFile {
        path: path.strip_prefix(".").unwrap_or(path).to_owned(),
        is_named: false,
    })
}

/// Whether a file in a folder is a symbolic link that would get some other file of the user's
/// quoted or rewritten. A table is safe, since it is read only if it has a MIDAS header.
fn leads_to_unrelated_file(path: &Path, folder: &Path) -> bool {
    if !path.is_symlink() || FileKind::of(path) == FileKind::Midas {
        return false;
    }
    let Ok(real_path) = path.canonicalize() else {
        return false;
    };
    let trusted = [folder.to_owned(), PathBuf::from(".")];
    real_path.extension() != path.extension() && !is_visible_in(&real_path, &trusted)
}

/// New text for a file, in the file's own encoding. In JSON it is a string.
#[derive(Clone, Debug)]
pub struct EncodedText(pub Vec<u8>);

impl EncodedText {
    pub fn replacing(source: &Source, text: &str) -> Result<Self, Error> {
        match source.encode(text) {
            Some(bytes) => Ok(Self(bytes)),
            None => Err(not_rewritable(source)),
        }
    }
}

impl Serialize for EncodedText {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&String::from_utf8_lossy(&self.0))
    }
}

/// The refusal to replace a file of which some bytes could not be read as text.
pub fn not_rewritable(source: &Source) -> Error {
    Error::no_answer(format!(
        "{} is not valid UTF-8, so rewriting it would lose text. Save it as UTF-8 first.",
        source.path.display()
    ))
}
