//! The files that `network` and `data` lines name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::codes::{BROKEN_FILE, UNMATCHED_COLUMN, UNREADABLE_FILE};
use super::files::read_linked;
use super::{Files, Project};
use crate::formats::midas::Midas;
use crate::formats::sif::Sif;
use crate::syntax::Directive;
use crate::text::{Diagnostic, Related, Source, Span, plural, quoted};

#[derive(Clone, Debug)]
pub struct Linked<T> {
    pub line: usize,
    /// The path, as the model writes it.
    pub span: Span,
    pub source: Arc<Source>,
    pub content: Arc<T>,
}

impl Project {
    /// Where a path that the model writes leads.
    pub fn resolve(&self, written: Span) -> PathBuf {
        self.source
            .path
            .parent()
            .unwrap_or(Path::new(""))
            .join(written.of(&self.source.text))
    }

    /// The paths on all `network` and `data` lines, readable or not.
    pub fn written_paths(&self) -> impl Iterator<Item = Span> {
        self.directives()
            .filter_map(|(line, directive)| match directive {
                Directive::Network(path) | Directive::Data(path) => Some(self.locate(line, *path)),
                _ => None,
            })
    }

    /// Whether the files that the model names are still as they were when it was read.
    pub fn is_current(&self, files: &dyn Files) -> bool {
        self.written_paths().all(|written| {
            let path = self.resolve(written);
            let mut linked = self.findings().skip(1).map(|(source, _)| source);
            match read_linked(files, &self.source.path, &path) {
                Ok(now) => linked.any(|source| Arc::ptr_eq(source, &now)),
                Err(_) => self
                    .diagnostics
                    .iter()
                    .any(|found| found.span == written && *found.code == UNREADABLE_FILE),
            }
        })
    }

    /// Reads each distinct file that one kind of directive names. Also says whether all could be read.
    fn read_all(&mut self, files: &dyn Files, wants_data: bool) -> (Vec<Linked<()>>, bool) {
        let (mut linked, mut errors, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for (line, directive) in self.directives() {
            let span = match (directive, wants_data) {
                (Directive::Network(path), false) | (Directive::Data(path), true) => {
                    self.locate(line, *path)
                }
                _ => continue,
            };
            let path = self.resolve(span);
            match read_linked(files, &self.source.path, &path) {
                Ok(source) if seen.insert(path_clean::clean(path)) => linked.push(Linked {
                    line,
                    span,
                    source,
                    content: Arc::new(()),
                }),
                Ok(_) => {}
                Err(error) => errors.push(UNREADABLE_FILE.at(
                    span,
                    format!(
                        "Cannot read {}: {error}.",
                        quoted(span.of(&self.source.text))
                    ),
                )),
            }
        }
        let all_read = errors.is_empty();
        self.diagnostics.append(&mut errors);
        (linked, all_read)
    }

    /// Says whether every SIF was read without errors, so that a name that none has is really unknown.
    pub(super) fn link_priors(&mut self, files: &dyn Files, earlier: Option<&Project>) -> bool {
        let (linked, mut all_sound) = self.read_all(files, false);
        for Linked {
            line, span, source, ..
        } in linked
        {
            let known = earlier.and_then(|old| {
                old.priors
                    .iter()
                    .find(|old| Arc::ptr_eq(&old.source, &source))
            });
            let content =
                known.map_or_else(|| Sif::parse(&source).into(), |old| old.content.clone());
            all_sound &= !self.note_errors(span, &source, &content.diagnostics);
            self.priors.push(Linked {
                line,
                span,
                source,
                content,
            });
        }
        all_sound
    }

    pub(super) fn link_data(
        &mut self,
        files: &dyn Files,
        earlier: Option<&Project>,
        knows_all_nodes: bool,
    ) {
        for Linked {
            line, span, source, ..
        } in self.read_all(files, true).0
        {
            let is_node = |name: &str| self.network.find(name).is_some();
            let still_holds = |old: &&Linked<Midas>| {
                Arc::ptr_eq(&old.source, &source)
                    && old
                        .content
                        .consulted
                        .iter()
                        .all(|(name, was)| is_node(name) == *was)
            };
            let known = earlier.and_then(|old| old.data.iter().find(still_holds));
            let content = known.map_or_else(
                || Midas::parse(&source, &is_node).into(),
                |old| old.content.clone(),
            );
            self.note_errors(span, &source, &content.diagnostics);
            if knows_all_nodes {
                self.diagnostics
                    .extend(self.unmatched_columns(span, &source, &content));
            }
            self.data.push(Linked {
                line,
                span,
                source,
                content,
            });
        }
    }

    /// Points from the model to the errors in a file that it names, if there are any.
    fn note_errors(&mut self, span: Span, source: &Source, diagnostics: &[Diagnostic]) -> bool {
        let mut errors = diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error());
        let Some(first) = errors.next() else {
            return false;
        };
        let (path, count) = (
            quoted(span.of(&self.source.text)),
            plural(1 + errors.count(), "error"),
        );
        let mut warning = BROKEN_FILE.at(
            span,
            format!("{path} has {count}, so the model is not analysed."),
        );
        warning.related.push(Related {
            file: Some(source.path.clone()),
            span: first.span,
            message: first.message.clone(),
        });
        self.diagnostics.push(warning);
        true
    }

    /// A warning at `span` for each name in a table that is no node.
    pub fn unmatched_columns(&self, span: Span, source: &Source, midas: &Midas) -> Vec<Diagnostic> {
        let mut seen = FxHashSet::default();
        let used = midas
            .treatments
            .iter()
            .map(|treatment| &treatment.column)
            .chain(&midas.measured);
        let unmatched = used.filter(|column| {
            self.network.find(&column.name).is_none() && seen.insert(&column.name)
        });
        let warning = |(count, column): (usize, &crate::formats::midas::Column)| {
            let advice = self
                .suggestion(&column.name, count)
                .map(|name| format!(" Did you mean `{name}`?"));
            let name = quoted(column.span.of(&source.text));
            let message = format!(
                "The data column {name} matches no node, so it is ignored.{}",
                advice.unwrap_or_default()
            );
            let mut warning = UNMATCHED_COLUMN.at(span, message);
            warning.related.push(Related {
                file: Some(source.path.clone()),
                span: column.span,
                message: "the column".into(),
            });
            warning
        };
        unmatched.enumerate().map(warning).collect()
    }

    /// The node that `name` may misspell. Each search reads all names, so only the first few findings get one.
    pub fn suggestion(&self, name: &str, earlier_findings: usize) -> Option<&str> {
        let names = self.network.names().iter().map(|name| &**name);
        if earlier_findings < 50 {
            crate::text::names::closest(name, names)
        } else {
            None
        }
    }
}
