//! Maps one file's names to legal ones, and notices when two would merge.

use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::NAME_COLLISION;
use crate::text::{Diagnostic, Span, names, quoted};

#[derive(Default)]
pub(super) struct Spellings {
    first: FxHashMap<String, (String, Span)>,
    reported: FxHashSet<String>,
}

impl Spellings {
    pub fn map(&mut self, spelling: &str, span: Span, diagnostics: &mut Vec<Diagnostic>) -> String {
        let name = names::legalised(spelling).into_owned();
        let (first, first_span) = self
            .first
            .entry(name.clone())
            .or_insert_with(|| (spelling.to_owned(), span));
        if first != spelling && self.reported.insert(spelling.to_owned()) {
            let (later, first, name) = (quoted(spelling), quoted(first), quoted(&name));
            let message = format!(
                "{later} and {first} would both become the node {name}. Rename one, or spell both alike."
            );
            diagnostics.push(
                NAME_COLLISION
                    .at(span, message)
                    .with_related(*first_span, format!("{first} is here")),
            );
        }
        name
    }
}
