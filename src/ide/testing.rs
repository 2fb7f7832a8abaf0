//! Fixtures: an example (see [`Memory::from_example`]) in which `$0` marks the cursor.

pub use bnet_model::project::testing::document;
use bnet_model::project::{Document, Memory};

/// The first file, and the cursor's offset in it.
pub fn with_cursor(example: &str) -> (Document, usize) {
    let offset = Memory::from_example(example).0[0]
        .text
        .find("$0")
        .expect("a cursor");
    (document(&example.replace("$0", "")), offset)
}
