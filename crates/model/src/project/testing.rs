//! Projects made from text alone, for tests.

use std::sync::Arc;

use super::{Document, FileKind, Memory, Project};

/// The model of an example, in which a line `--- NAME` starts a further file.
pub fn project(example: &str) -> Arc<Project> {
    let files = Memory::from_example(example);
    Project::new(files.0[0].clone(), &files, None).into()
}

/// The first file of an example, whatever its kind.
pub fn document(example: &str) -> Document {
    let files = Memory::from_example(example);
    Document::new(
        files.0[0].clone(),
        FileKind::of(&files.0[0].path),
        &files,
        None,
    )
}
