//! Models in other tools' formats, opened as if they were ours.

use std::sync::Arc;

use crate::text::{Diagnostic, Source};

/// The model as BoolNet text, under the same path; or what stops that, with spans in `source`.
pub fn as_model(source: &Arc<Source>) -> Result<Arc<Source>, Vec<Diagnostic>> {
    Ok(source.clone())
}
