//! Finds and reads the files that the user names.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bnet_model::project::{self, Disk, FileKind, FileType, Files, is_visible_in};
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

/// The start of a plain file, which is enough to tell its format. A folder may hold files of any
/// size that are none of our business.
fn read_start(path: &Path) -> io::Result<Source> {
    const START_BYTES: u64 = 1 << 18;
    let mut bytes = Vec::new();
    File::open(path)?
        .take(START_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(Source::decode(path, &bytes))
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
    /// What its name and its start say that it holds.
    pub file_type: FileType,
}

/// The files among some paths, and those of a known format in the folders among them. What cannot
/// be read in a folder is an error in the list, so that it does not hide the rest.
pub fn find(paths: &[PathBuf]) -> Vec<Result<FoundFile, Error>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(Ok(named_file(path)));
            continue;
        }
        for found in FileType::find_in(path) {
            match found {
                Ok(found) => files.extend(file_in_folder(&found, path).transpose()),
                Err(error) => files.push(Err(unreadable(path, &error))),
            }
        }
    }
    files
}

fn named_file(path: &Path) -> FoundFile {
    let mut file_type = FileType::by_own_extension(path);
    // A pipe can be read only once, and a failure is told when the whole file is read.
    if file_type.is_none()
        && path.is_file()
        && let Ok(start) = read_start(path)
    {
        file_type = Some(FileType::of(&start));
    }
    FoundFile {
        path: path.to_owned(),
        is_named: true,
        file_type: file_type.unwrap_or(FileType::BNET),
    }
}

/// `None` for a file in no format that we read.
fn file_in_folder(path: &Path, folder: &Path) -> Result<Option<FoundFile>, Error> {
    let file_type = if let Some(named) = FileType::by_own_extension(path) {
        if leads_to_unrelated_file(path, folder) {
            return Err(Error::usage(format!(
                "{} links to another kind of file outside the folder. Name it to read it.",
                path.display()
            )));
        }
        Some(named)
    } else {
        match read_start(path) {
            Ok(start) => FileType::recognise(&start),
            Err(error) if FileKind::of(path) == FileKind::Midas => {
                return Err(unreadable(path, &error));
            }
            // Most files with such a name are no models.
            Err(_) => None,
        }
    };
    Ok(file_type.map(|file_type| FoundFile {
        path: path.strip_prefix(".").unwrap_or(path).to_owned(),
        is_named: false,
        file_type,
    }))
}

/// Whether a file in a folder is a symbolic link that would get some other file of the user's
/// quoted or rewritten. A file that is taken for its content is safe.
fn leads_to_unrelated_file(path: &Path, folder: &Path) -> bool {
    if !path.is_symlink() {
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
