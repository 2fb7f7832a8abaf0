//! Projects made from text alone, for tests.

use std::sync::Arc;

use super::{Memory, Project};

/// The model of an example, in which a line `--- NAME` starts a further file.
pub fn project(example: &str) -> Arc<Project> {
    let files = Memory::from_example(example);
    Project::new(files.0[0].clone(), &files, None).into()
}
