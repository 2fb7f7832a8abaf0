//! Maps one file's names to legal ones, and notices when two would merge.

use rustc_hash::{FxHashMap, FxHashSet};

use super::codes::NAME_COLLISION;
use crate::text::{Diagnostic, Span, names, quoted};

#[derive(Default)]
pub(super) struct Spellings {
    /// By legal name, how the file first spells it.
    first_by_name: FxHashMap<String, Spelling>,
    /// The spellings that have had their error.
    reported: FxHashSet<String>,
}

struct Spelling {
    text: String,
    span: Span,
}

impl Spellings {
    /// The legal name for `spelling`, which stands at `span`. Adds an error, once, if another
    /// spelling has that name already.
    pub fn legal_name(
        &mut self,
        spelling: &str,
        span: Span,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> String {
        let name = names::legalised(spelling).into_owned();
        let Some(first) = self.first_by_name.get(&name) else {
            self.first_by_name.insert(
                name.clone(),
                Spelling {
                    text: spelling.to_owned(),
                    span,
                },
            );
            return name;
        };
        if first.text != spelling && self.reported.insert(spelling.to_owned()) {
            let earlier = quoted(&first.text);
            let message = format!(
                "{} and {earlier} would both become the node {}. Rename one, or spell both alike.",
                quoted(spelling),
                quoted(&name)
            );
            let error = NAME_COLLISION.at(span, message);
            diagnostics.push(error.with_related(first.span, format!("{earlier} is here")));
        }
        name
    }
}

/// Adds an error for each of these slices of `text` that gets the same name as an earlier one.
pub(super) fn report_collisions<'a>(
    text: &str,
    distinct_spellings: impl Iterator<Item = &'a str> + Clone,
    diagnostics: &mut Vec<Diagnostic>,
) {
    // Most files have only legal names, and those stay distinct.
    if distinct_spellings.clone().all(names::is_legal) {
        return;
    }
    let mut spellings = Spellings::default();
    for spelling in distinct_spellings {
        spellings.legal_name(spelling, Span::within(text, spelling), diagnostics);
    }
}
