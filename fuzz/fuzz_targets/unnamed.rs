//! A file whose content alone tells its format, as an edge table's does.
#![no_main]

use bnet_model::project::FileType;
use bnet_model::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::decode("file.txt", bytes);
    // What a folder search takes must be opened as the same format.
    if let Some(recognised) = FileType::recognise(&source) {
        assert_eq!(FileType::of(&source), recognised);
    }
});
