//! All findings about a document, less those that `#@ allow` silences.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::project::{Document, Project};
use crate::syntax::Directive;
use crate::text::{Diagnostic, Source};
use crate::{catalogue, lints};

/// The diagnostics of one file.
#[derive(Clone, Debug)]
pub struct Findings {
    pub source: Arc<Source>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Everything that needs no solver: for the document, then for each file that it names.
pub fn lint(document: &Document) -> Vec<Findings> {
    let findings = |source: &Arc<Source>, found: &[Diagnostic]| Findings {
        source: source.clone(),
        diagnostics: found.to_vec(),
    };
    let project = match document {
        Document::Model(project) => project,
        Document::Sif(source, sif) => return vec![findings(source, &sif.diagnostics)],
        Document::Midas(source, midas) => return vec![findings(source, &midas.diagnostics)],
    };
    let mut all: Vec<Findings> = project
        .findings()
        .map(|(source, found)| findings(source, found))
        .collect();
    let allowances = Allowances::of(project);
    all[0]
        .diagnostics
        .extend(lints::run(project, &catalogue::all().collect::<Vec<_>>()));
    all[0]
        .diagnostics
        .retain(|diagnostic| !allowances.silence(diagnostic));
    all[0]
        .diagnostics
        .sort_by_key(|diagnostic| diagnostic.span.start());
    for linked in &mut all[1..] {
        linked.diagnostics.retain(|diagnostic| {
            diagnostic.is_error() || !allowances.everywhere.contains(&diagnostic.code.name)
        });
    }
    all
}

/// What a model's `allow` lines cover.
pub struct Allowances<'a> {
    project: &'a Project,
    everywhere: Vec<&'a str>,
    /// By code, in order: from an `allow` line through the next rule.
    lines: FxHashMap<&'a str, Vec<(usize, usize)>>,
}

impl<'a> Allowances<'a> {
    pub fn of(project: &'a Project) -> Self {
        let mut allowances = Self {
            project,
            everywhere: Vec::new(),
            lines: FxHashMap::default(),
        };
        let mut next_rule = 0;
        for (line, directive) in project.directives() {
            let Directive::Allow(codes) = directive else {
                continue;
            };
            let codes = codes.iter().map(|code| code.of(project.source.line(line)));
            if project.header.is_some_and(|header| line < header) {
                allowances.everywhere.extend(codes);
                continue;
            }
            next_rule = (next_rule.max(line)..project.lines.len())
                .find(|&next| project.rule_on(next).is_some())
                .unwrap_or(usize::MAX);
            codes.for_each(|code| {
                allowances
                    .lines
                    .entry(code)
                    .or_default()
                    .push((line, next_rule))
            });
        }
        allowances
    }

    /// Errors cannot be silenced.
    pub fn silence(&self, diagnostic: &Diagnostic) -> bool {
        let covers = |ranges: &Vec<(usize, usize)>| {
            let line = self.project.source.lines.line_of(diagnostic.span.start());
            ranges[..ranges.partition_point(|&(first, _)| first <= line)]
                .last()
                .is_some_and(|&(_, last)| line <= last)
        };
        let code = diagnostic.code.name;
        !diagnostic.is_error()
            && (self.everywhere.contains(&code) || self.lines.get(code).is_some_and(covers))
    }
}

#[cfg(test)]
mod tests {
    use crate::project::testing::document;

    fn lines(example: &str) -> Vec<usize> {
        let findings = &super::lint(&document(example))[0];
        findings
            .diagnostics
            .iter()
            .map(|found| findings.source.line_and_column(found.span.start()).0)
            .collect()
    }

    #[test]
    fn allow_covers_the_next_rule_or_the_whole_file() {
        assert_eq!(
            lines("targets, factors\nA, !!B\n#@ allow double-negation\n# why\nB, !!C\nC, !!A\n"),
            [2, 6]
        );
        assert_eq!(
            lines(
                "#@ allow double-negation, syntax-error\ntargets, factors\nA, !!B\nB, !!A\nC, A &\n"
            ),
            [1, 5]
        );
    }
}
