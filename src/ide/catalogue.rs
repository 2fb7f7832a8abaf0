//! Every diagnostic code, and its page of the manual.

use super::{FAILED_CHECK, UNDECIDED_CHECK, calibration, lints};
use bnet_model::project::Memory;
use bnet_model::text::{Code, NOT_TEXT};
use bnet_model::{formats, project, syntax};

pub fn all() -> impl Iterator<Item = &'static Code> + Clone {
    let general: &[&Code] = &[&NOT_TEXT, &FAILED_CHECK, &UNDECIDED_CHECK];
    let lists = [
        syntax::codes::ALL,
        project::codes::ALL,
        general,
        lints::CODES,
        calibration::CODES,
        formats::codes::ALL,
        formats::exchange::CODES,
    ];
    lists.into_iter().flatten().copied()
}

pub fn find(name: &str) -> Option<&'static Code> {
    all().find(|code| code.name == name)
}

/// In Markdown.
pub fn page(code: &Code) -> String {
    let mut page = format!(
        "## {}\n\nSeverity: {}.\n\n{}\n",
        code.name,
        code.severity.name(),
        code.explanation
    );
    let (before, after) = (
        Memory::from_example(code.before).0,
        Memory::from_example(code.after).0,
    );
    for (heading, files, earlier) in [("Before", &before, &Vec::new()), ("After", &after, &before)]
    {
        for file in files
            .iter()
            .filter(|file| !file.text.is_empty() && earlier.iter().all(|old| old.text != file.text))
        {
            page.push_str(&format!(
                "\n{heading}, in `{}`:\n\n```\n{}\n```\n",
                file.path.display(),
                file.text.trim_end()
            ));
        }
    }
    page
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::insight::STAGES;
    use crate::ide::testing::document;
    use bnet_engine::budget::Budget;
    use bnet_model::project::import;

    fn codes(example: &str) -> Vec<&'static str> {
        let first = &Memory::from_example(example).0[0];
        if let Err(errors) = import::as_model(first) {
            return errors.iter().map(|error| error.code.name).collect();
        }
        let document = document(example);
        let mut found: Vec<_> = crate::ide::lint(&document)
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
        for code in all().filter(|code| !code.before.is_empty()) {
            assert!(
                codes(code.before).contains(&code.name),
                "{}: {:?}",
                code.name,
                codes(code.before)
            );
            assert!(!codes(code.after).contains(&code.name), "{}", code.name);
        }
    }

    #[test]
    fn names_are_distinct() {
        assert!(all().all(|code| find(code.name) == Some(code)));
    }
}
