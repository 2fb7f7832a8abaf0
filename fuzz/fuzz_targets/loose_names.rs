//! BoolNet text whose names are mapped for a conversion.
#![no_main]

use bnet_model::formats::loose_names::rename;
use bnet_model::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::decode("model.bnet", bytes);
    match rename(&source) {
        // Findings name lines of the user's file, so no line may come or go.
        Ok(renamed) => {
            let renamed = Source::new("model.bnet", renamed.text);
            assert_eq!(renamed.lines.spans().len(), source.lines.spans().len());
        }
        Err(errors) => {
            for error in errors {
                assert!(source.text.get(error.span.range()).is_some());
            }
        }
    }
});
