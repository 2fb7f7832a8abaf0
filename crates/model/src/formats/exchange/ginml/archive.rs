//! The members of a `.zginml` file. They are unpacked into memory, and only by known names.

use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

use crate::formats::exchange::codes::BAD_GINML;
use crate::text::{Diagnostic, Source, Span};

/// The most bytes that one member may unpack to, whatever the archive says of its size.
const MAX_MEMBER_BYTES: u64 = 64 << 20;

/// The folder that holds the members, except in the oldest files.
const FOLDER: &str = "GINsim-data/";

pub struct Archive {
    pub graph: Arc<Source>,
    pub states: Option<Source>,
    pub mutants: Option<Source>,
    /// Whether it has settings of simulations, such as priority classes.
    pub has_simulations: bool,
}

impl Archive {
    pub fn unpack(path: &Path, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut members = Members { path, zip };
        let graph = match members.read("regulatoryGraph.ginml")? {
            Some(graph) => Some(graph),
            None => members.read("ginml")?,
        };
        let Some(graph) = graph else {
            return Err(error("This archive holds no regulatory graph of GINsim."));
        };
        Ok(Self {
            graph: graph.into(),
            states: members.read("initialState")?,
            mutants: members.read("mutant")?,
            has_simulations: members.index_of("reg2dyn_parameters").is_some(),
        })
    }
}

struct Members<'a> {
    path: &'a Path,
    zip: ZipArchive<Cursor<&'a [u8]>>,
}

impl Members<'_> {
    fn index_of(&self, name: &str) -> Option<usize> {
        let in_folder = self.zip.index_for_name(&format!("{FOLDER}{name}"));
        in_folder.or_else(|| self.zip.index_for_name(name))
    }

    fn read(&mut self, name: &str) -> Result<Option<Source>, Diagnostic> {
        let Some(index) = self.index_of(name) else {
            return Ok(None);
        };
        let member = self.zip.by_index(index).map_err(damaged)?;
        let mut bytes = Vec::new();
        member
            .take(MAX_MEMBER_BYTES + 1)
            .read_to_end(&mut bytes)
            .map_err(damaged)?;
        if bytes.len() as u64 > MAX_MEMBER_BYTES {
            let limit = MAX_MEMBER_BYTES >> 20;
            return Err(error(format!(
                "`{name}` in this archive unpacks to more than the limit of {limit} MiB."
            )));
        }
        Ok(Some(Source::decode(self.path.join(name), &bytes)))
    }
}

fn damaged(reason: impl std::fmt::Display) -> Diagnostic {
    error(format!("This archive cannot be unpacked: {reason}."))
}

fn error(message: impl Into<String>) -> Diagnostic {
    BAD_GINML.at(Span::at(0), message)
}
