//! The editor and `bnet check` find the same, and each code of the catalogue has a true example.

use crate::ide::stages::STAGES;
use crate::ide::testing::document;
use bnet_api::Budget;
use bnet_api::checks::FileToCheck;
use bnet_model::catalogue;
use bnet_model::findings::Findings;
use bnet_model::findings::lint;
use bnet_model::project::Document;
use bnet_model::project::Memory;

fn sorted_codes(files: &[Findings]) -> Vec<&'static str> {
    let mut codes = Vec::new();
    for file in files {
        codes.extend(file.diagnostics.iter().map(|found| found.code.name));
    }
    codes.sort_unstable();
    codes
}

fn in_editor(document: &Document) -> Vec<Findings> {
    let mut files = lint(document);
    let Some(project) = document.project() else {
        return files;
    };
    for stage in &STAGES {
        if stage.applies_to(project) {
            let insight = (stage.producer)(project, &Budget::unlimited());
            files[0].diagnostics.extend(insight.diagnostics);
        }
    }
    files
}

/// The codes of an example's findings, on which the editor and `bnet check` must agree.
fn codes(example: &str) -> Vec<&'static str> {
    let first_file = Memory::from_example(example).0.remove(0);
    let file = FileToCheck::new(first_file);
    if !matches!(file, FileToCheck::Own(_)) {
        return sorted_codes(&file.check(&Budget::unlimited()).findings);
    }
    let document = document(example);
    let in_check = sorted_codes(
        &FileToCheck::Own(document.clone())
            .check(&Budget::unlimited())
            .findings,
    );
    assert_eq!(in_check, sorted_codes(&in_editor(&document)), "{example}");
    in_check
}

#[test]
fn each_example_shows_its_code_and_then_the_cure() {
    for code in catalogue::all().filter(|code| !code.before.is_empty()) {
        let before = codes(code.before);
        assert!(before.contains(&code.name), "{}: {before:?}", code.name);
        assert!(!codes(code.after).contains(&code.name), "{}", code.name);
    }
}
