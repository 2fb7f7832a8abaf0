//! The findings about a document that need no solver, less those that `#@ allow` silences.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::formats::codes::SEVERAL_CELL_LINES;
use crate::project::{Document, Project};
use crate::syntax::Directive;
use crate::text::{Code, Diagnostic, Source};
use crate::{catalogue, lints};

/// The diagnostics of one file.
#[derive(Clone, Debug)]
pub struct Findings {
    pub source: Arc<Source>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Findings {
    fn new(source: &Arc<Source>, diagnostics: &[Diagnostic]) -> Self {
        Self {
            source: source.clone(),
            diagnostics: diagnostics.to_vec(),
        }
    }
}

/// Everything that needs no solver: first for the document, then for each file that it names.
pub fn lint(document: &Document) -> Vec<Findings> {
    match document {
        Document::Model(project) => lint_model(project),
        Document::Sif(source, sif) => vec![Findings::new(source, &sif.diagnostics)],
        Document::Midas(source, midas) => vec![Findings::new(source, &midas.diagnostics)],
    }
}

fn lint_model(project: &Project) -> Vec<Findings> {
    let mut files = Vec::new();
    for (source, diagnostics) in project.findings() {
        files.push(Findings::new(source, diagnostics));
    }
    let allowances = Allowances::of(project);
    let known_codes: Vec<&Code> = catalogue::all().collect();

    let in_model = &mut files[0].diagnostics;
    in_model.extend(lints::run(project, &known_codes));
    in_model.retain(|diagnostic| !allowances.silence(diagnostic));
    in_model.sort_by_key(|diagnostic| diagnostic.span.start());
    for linked_file in &mut files[1..] {
        linked_file
            .diagnostics
            .retain(|diagnostic| !allowances.silence_everywhere(diagnostic));
        if project.settings.cell_line.is_some() {
            // The model has made the choice that this warning asks for.
            linked_file
                .diagnostics
                .retain(|diagnostic| *diagnostic.code != SEVERAL_CELL_LINES);
        }
    }
    files
}

/// What a model's `allow` lines cover. Errors cannot be silenced.
pub struct Allowances<'a> {
    project: &'a Project,
    /// The codes that are allowed above the header. They cover the linked files too.
    everywhere: Vec<&'a str>,
    /// For each other code, in order, the lines from an `allow` through the next rule.
    lines_by_code: FxHashMap<&'a str, Vec<RangeInclusive<usize>>>,
}

impl<'a> Allowances<'a> {
    pub fn of(project: &'a Project) -> Self {
        let mut everywhere = Vec::new();
        let mut lines_by_code: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        let mut next_rule = 0;
        for (line, directive) in project.directives() {
            let Directive::Allow(codes) = directive else {
                continue;
            };
            let codes = codes.iter().map(|code| code.of(project.source.line(line)));
            if project.header.is_some_and(|header| line < header) {
                everywhere.extend(codes);
                continue;
            }
            // The search goes on from where it stopped, so many `allow` lines take linear time.
            next_rule = next_rule.max(line);
            while next_rule < project.lines.len() && project.rule_on(next_rule).is_none() {
                next_rule += 1;
            }
            for code in codes {
                lines_by_code
                    .entry(code)
                    .or_default()
                    .push(line..=next_rule);
            }
        }
        Self {
            project,
            everywhere,
            lines_by_code,
        }
    }

    /// Whether they silence a finding in the model itself.
    pub fn silence(&self, diagnostic: &Diagnostic) -> bool {
        self.silence_everywhere(diagnostic) || self.silence_on_its_line(diagnostic)
    }

    fn silence_everywhere(&self, diagnostic: &Diagnostic) -> bool {
        !diagnostic.is_error() && self.everywhere.contains(&diagnostic.code.name)
    }

    fn silence_on_its_line(&self, diagnostic: &Diagnostic) -> bool {
        if diagnostic.is_error() {
            return false;
        }
        let Some(ranges) = self.lines_by_code.get(diagnostic.code.name) else {
            return false;
        };
        let line = self.project.source.lines.line_of(diagnostic.span.start());
        let begun = ranges.partition_point(|range| *range.start() <= line);
        ranges[..begun]
            .last()
            .is_some_and(|range| range.contains(&line))
    }
}

#[cfg(test)]
mod tests {
    use crate::project::testing::document;

    /// The line of each finding, counted from 1.
    fn flagged_lines(lines: &[&str]) -> Vec<usize> {
        let findings = &super::lint(&document(&(lines.join("\n") + "\n")))[0];
        let mut flagged = Vec::new();
        for diagnostic in &findings.diagnostics {
            flagged.push(findings.source.lines.line_of(diagnostic.span.start()) + 1);
        }
        flagged
    }

    #[test]
    fn allow_below_the_header_covers_the_next_rule() {
        let model = [
            "targets, factors",
            "A, !!B",
            "#@ allow double-negation",
            "# why",
            "B, !!C",
            "C, !!A",
        ];
        assert_eq!(flagged_lines(&model), [2, 6]);
    }

    #[test]
    fn allow_above_the_header_covers_the_whole_file_but_no_error() {
        let model = [
            "#@ allow double-negation, syntax-error",
            "targets, factors",
            "A, !!B",
            "B, !!A",
            "C, A &",
        ];
        assert_eq!(flagged_lines(&model), [1, 5]);
    }
}
