//! All findings about a document, including those that take a solver.

use super::stages::{STAGES, data_findings};
use bnet_engine::budget::Budget;
use bnet_model::findings::{Allowances, Findings, lint};
use bnet_model::project::Document;
use bnet_model::text::Diagnostic;

/// All that the editor shows: the lints, the verdicts of the checks, and what the data contradict.
pub fn diagnose(document: &Document, budget: &Budget) -> Vec<Findings> {
    lint_with(document, analyse(document, budget))
}

/// The findings that take a solver, including those that `#@ allow` silences.
pub fn analyse(document: &Document, budget: &Budget) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let Some(project) = document.project() else {
        return found;
    };
    for stage in &STAGES {
        if stage.judges_checks && stage.applies_to(project) {
            found.extend((stage.producer)(project, budget).diagnostics);
        }
    }
    found.extend(data_findings(project, budget));
    found
}

/// The lints, together with those findings of an analysis that no `#@ allow` silences.
pub fn lint_with(document: &Document, mut analysed: Vec<Diagnostic>) -> Vec<Findings> {
    let mut files = lint(document);
    if let Some(project) = document.project()
        && !analysed.is_empty()
    {
        let allowances = Allowances::of(project);
        analysed.retain(|diagnostic| !allowances.silence(diagnostic));
        let in_model = &mut files[0].diagnostics;
        in_model.append(&mut analysed);
        in_model.sort_by_key(|diagnostic| diagnostic.span.start());
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::testing::document;
    use bnet_model::catalogue;
    use bnet_model::project::{Memory, import};

    fn codes(example: &str) -> Vec<&'static str> {
        let first = &Memory::from_example(example).0[0];
        if let Err(errors) = import::as_model(first) {
            return errors.iter().map(|error| error.code.name).collect();
        }
        let document = document(example);
        let mut found: Vec<_> = lint(&document)
            .into_iter()
            .flat_map(|file| file.diagnostics)
            .collect();
        for (stage, project) in STAGES.iter().filter_map(|stage| {
            Some((
                stage,
                document
                    .project()
                    .filter(|project| stage.applies_to(project))?,
            ))
        }) {
            found.extend((stage.producer)(project, &Budget::unlimited()).diagnostics);
        }
        let mut in_editor: Vec<_> = found.iter().map(|found| found.code.name).collect();
        let mut in_check = Vec::new();
        for file in diagnose(&document, &Budget::unlimited()) {
            in_check.extend(file.diagnostics.iter().map(|found| found.code.name));
        }
        in_editor.sort_unstable();
        in_check.sort_unstable();
        assert_eq!(in_check, in_editor, "{example}");
        in_editor
    }

    #[test]
    fn each_example_shows_its_code_and_then_the_cure() {
        for code in catalogue::all().filter(|code| !code.before.is_empty()) {
            assert!(
                codes(code.before).contains(&code.name),
                "{}: {:?}",
                code.name,
                codes(code.before)
            );
            assert!(!codes(code.after).contains(&code.name), "{}", code.name);
        }
    }
}
