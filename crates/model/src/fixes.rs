//! Applying many fixes at once.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::findings::lint;
use crate::project::{Document, Files, Project};
use crate::syntax::codes::ILLEGAL_NAME;
use crate::text::{Diagnostic, Edit, Fix, Source, Span, apply_edits};

/// The edits of as many of the fixes as leave each other alone.
fn combine<'a>(fixes: impl IntoIterator<Item = &'a Fix>) -> Vec<Edit> {
    let (mut edits, mut taken) = (Vec::new(), BTreeSet::<Span>::new());
    for fix in fixes {
        let is_free = |edit: &Edit| {
            let before = taken.range(..Span::at(edit.span.end() + 1)).next_back();
            before.is_none_or(|other| !other.touches(edit.span))
        };
        if fix.edits.iter().all(is_free) {
            taken.extend(fix.edits.iter().map(|edit| edit.span));
            edits.extend_from_slice(&fix.edits);
        }
    }
    edits
}

pub fn safe_edits(diagnostics: &[Diagnostic]) -> Vec<Edit> {
    // Renames go first: one left for a later pass would seem to merge two names.
    let (renames, others): (Vec<_>, Vec<_>) = diagnostics
        .iter()
        .partition(|found| *found.code == ILLEGAL_NAME);
    combine(
        renames
            .into_iter()
            .chain(others)
            .filter_map(|diagnostic| diagnostic.fixes.iter().find(|fix| fix.safe)),
    )
}

/// One fix for every finding of the same code whose fix is as safe as this one's, if there are several.
pub fn all_like(diagnostic: &Diagnostic, all: &[Diagnostic]) -> Option<Fix> {
    let safe = diagnostic.fixes.first()?.safe;
    // Which of two rules to keep, or how to mend a broken line, must be decided one by one.
    if !safe && diagnostic.is_error() && *diagnostic.code != ILLEGAL_NAME {
        return None;
    }
    let alike = all
        .iter()
        .filter(|other| other.code.name == diagnostic.code.name)
        .filter_map(|other| other.fixes.first());
    let fixes: Vec<&Fix> = alike.filter(|fix| fix.safe == safe).collect();
    (fixes.len() > 1).then(|| Fix {
        title: format!("Fix every `{}` in the file", diagnostic.code.name),
        edits: combine(fixes),
        safe: false,
    })
}

/// The model after all safe fixes, including those that earlier ones uncover.
pub fn fix_safely(mut project: Arc<Project>, files: &dyn Files) -> Arc<Project> {
    const MOST_PASSES: usize = 16;
    for _ in 0..MOST_PASSES {
        let edits = safe_edits(&lint(&Document::Model(project.clone()))[0].diagnostics);
        if edits.is_empty() {
            break;
        }
        let source = Source::new(
            &project.source.path,
            apply_edits(&project.source.text, &edits),
        );
        project = Project::new(source.into(), files, Some(&project)).into();
    }
    project
}

/// Edits that silence a lint: on its own line and the rule that follows, and in the whole file.
pub fn allowances(project: &Project, diagnostic: &Diagnostic) -> Vec<Fix> {
    let Some(header) = project.header.filter(|_| !diagnostic.is_error()) else {
        return Vec::new();
    };
    let (code, line) = (
        diagnostic.code.name,
        project.source.lines.line_of(diagnostic.span.start()),
    );
    let above = |line: usize, place: &str| Fix {
        title: format!("Allow `{code}` {place}"),
        edits: vec![Edit::insert(
            project.source.line_span(line).start(),
            format!("#@ allow {code}{}", project.source.line_end()),
        )],
        safe: false,
    };
    (line > header)
        .then(|| above(line, "here"))
        .into_iter()
        .chain([above(header, "in the whole file")])
        .collect()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::project::Memory;
    use crate::project::testing::project;
    use crate::syntax;
    use bnet_engine::logic::testing::random_formula;

    const NAMES: [&str; 5] = ["Ras", "Raf", "IL_2", "ERK", "Input"];

    /// A model, and the same model as a careless hand would type it.
    fn tidy_and_untidy(rng: &mut Rng) -> (String, String) {
        let end = *rng.choice(&["\n", "\r\n"]).unwrap();
        let mut tidy = String::from("targets, factors\n");
        let mut untidy = rng
            .choice([
                "",
                "targets, factors\n",
                "Target,Function\n",
                "targets, functions # top\n",
            ])
            .unwrap()
            .to_owned();
        let second_name = if rng.bool() { "IL-2" } else { "IL_2" };
        for (number, name) in NAMES[..4].iter().enumerate() {
            let rule = random_formula(rng, 5, 3).text(|variable| NAMES[variable]);
            tidy += &format!("{name}, {rule}\n");
            // Respelling an argument of a threshold function could change which ones count as repeats.
            let is_plain = !rule.contains("sum");
            let mut respelled = String::new();
            for token in syntax::tokens(&rule) {
                let spellings: &[&str] = match token.span.of(&rule) {
                    "&" if is_plain => &["&", "&", " && ", " and ", "\t&"],
                    "|" if is_plain => &["|", " | ", "||", " OR "],
                    "!" if is_plain => &["!", "! ", "~", "!!!", " not "],
                    "1" if is_plain => &["1", "True"],
                    other => &[other],
                };
                respelled += rng.choice(spellings).unwrap();
            }
            let (separator, tail) = (
                rng.choice([",", " , ", "* = "]).unwrap(),
                rng.choice(["", ";", ", 1"]).unwrap(),
            );
            let comment = if rng.bool() {
                format!(" # note {number}")
            } else {
                format!("\n# note {number}")
            };
            untidy += &format!("{name}{separator}{respelled}{tail}{comment}\n")
                .replace("IL_2", second_name);
        }
        (tidy, untidy.trim_end().replace('\n', end))
    }

    fn truth_tables(project: &Project) -> Vec<(String, Vec<bool>)> {
        let network = &project.network;
        let table = |node| {
            let bit = |other| {
                NAMES
                    .iter()
                    .position(|name| *name == network.name(other))
                    .unwrap()
            };
            let state = |row: usize| {
                network
                    .nodes()
                    .map(|other| row >> bit(other) & 1 == 1)
                    .collect::<Vec<_>>()
            };
            (
                network.name(node).to_owned(),
                (0..32)
                    .map(|row| network.rule(node).evaluate(&state(row)))
                    .collect(),
            )
        };
        network.nodes().map(table).collect()
    }

    fn comments(text: &str) -> Vec<&str> {
        text.lines()
            .filter_map(|line| Some(line.split_once('#')?.1))
            .collect()
    }

    #[test]
    fn safe_fixes_and_formatting_keep_truth_tables_comments_and_line_ends() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..400 {
            let (tidy, untidy) = tidy_and_untidy(&mut rng);
            let fixed = fix_safely(project(&untidy), &Memory(Vec::new()));
            let format = |project: &Project| {
                apply_edits(
                    &project.source.text,
                    &syntax::format(&project.source, &project.lines),
                )
            };
            let formatted = project(&format(&fixed));
            for result in [&fixed, &formatted] {
                let text = &result.source.text;
                // A repeat in nested thresholds has no safe fix.
                assert!(
                    result
                        .diagnostics
                        .iter()
                        .all(|left| left.code.name == "repeated-argument"),
                    "{untidy}\n{text}"
                );
                assert_eq!(
                    truth_tables(result),
                    truth_tables(&project(&tidy)),
                    "{untidy}\n{text}"
                );
                assert_eq!(comments(text), comments(&untidy));
                assert_eq!(text.contains('\r'), untidy.contains('\r'));
                assert!(
                    !text.contains('\r')
                        || text.matches('\n').count() == text.matches("\r\n").count()
                );
            }
            assert!(
                formatted
                    .source
                    .text
                    .split_whitespace()
                    .flat_map(str::chars)
                    .eq(fixed.source.text.split_whitespace().flat_map(str::chars))
            );
            assert_eq!(format(&formatted), formatted.source.text);
        }
    }
}
