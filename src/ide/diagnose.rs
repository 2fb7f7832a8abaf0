//! All findings about a document, including those that take a solver.

use super::insight::STAGES;
use bnet_engine::budget::Budget;
use bnet_model::findings::{Findings, lint};
use bnet_model::project::Document;

/// [`lint`], and the verdicts of the checks.
pub fn diagnose(document: &Document, budget: &Budget) -> Vec<Findings> {
    let mut all = lint(document);
    if let Some(project) = document.project() {
        for stage in STAGES
            .iter()
            .filter(|stage| stage.judges_checks && stage.applies_to(project))
        {
            all[0]
                .diagnostics
                .extend((stage.producer)(project, budget).diagnostics);
        }
        all[0]
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.span.start());
    }
    all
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
        found
            .iter()
            .map(|diagnostic| diagnostic.code.name)
            .collect()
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
