//! Every diagnostic code, and its page of the manual.

use crate::project::Memory;
use crate::text::{Code, NOT_TEXT, Source};
use crate::{analysis_codes, formats, lints, project, syntax};

/// All codes, in the order of the manual.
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

/// A code's explanation and examples, in Markdown.
pub fn page(code: &Code) -> String {
    let severity = code.severity.name();
    let mut page = format!(
        "## {}\n\nSeverity: {severity}.\n\n{}\n",
        code.name, code.explanation
    );
    let files_before = Memory::from_example(code.before).0;
    for file in &files_before {
        push_example(&mut page, "Before", file);
    }
    for file in &Memory::from_example(code.after).0 {
        let is_unchanged = files_before.iter().any(|before| before.text == file.text);
        if !is_unchanged {
            push_example(&mut page, "After", file);
        }
    }
    page
}

fn push_example(page: &mut String, heading: &str, file: &Source) {
    if file.text.is_empty() {
        return;
    }
    let (path, text) = (file.path.display(), file.text.trim_end());
    page.push_str(&format!("\n{heading}, in `{path}`:\n\n```\n{text}\n```\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_distinct() {
        assert!(all().all(|code| find(code.name) == Some(code)));
    }
}
