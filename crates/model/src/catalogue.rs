//! Every diagnostic code, and its page of the manual.

use crate::project::Memory;
use crate::text::{Code, NOT_TEXT};
use crate::{analysis_codes, formats, lints, project, syntax};

pub fn all() -> impl Iterator<Item = &'static Code> + Clone {
    let lists = [
        syntax::codes::ALL,
        project::codes::ALL,
        &[&NOT_TEXT],
        analysis_codes::CHECKS,
        lints::CODES,
        analysis_codes::CALIBRATION,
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

    #[test]
    fn names_are_distinct() {
        assert!(all().all(|code| find(code.name) == Some(code)));
    }
}
