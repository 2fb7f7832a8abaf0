//! Opens other tools' models as ours.

use std::sync::Arc;

use crate::formats::exchange::Format;
use crate::text::{Diagnostic, Source};

/// The model as BoolNet text under the same path, or the errors that prevent that, with spans in
/// `source`. A file that needs no conversion is returned as it is.
pub fn as_model(source: &Arc<Source>) -> Result<Arc<Source>, Vec<Diagnostic>> {
    let reader = match Format::of(&source.path) {
        // A SIF file is a document of our own, with findings of its own.
        None | Some(Format::Sif) => None,
        Some(format) => format.reader(),
    };
    let Some(read) = reader else {
        return Ok(source.clone());
    };
    let text = read(source)?.to_bnet();
    Ok(Source::new(&source.path, text).into())
}
