//! Fixes that go beyond one finding: all the safe ones, all of one kind, and `allow` lines.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::findings::lint;
use crate::project::{Document, Files, Project};
use crate::syntax::codes::ILLEGAL_NAME;
use crate::text::{Diagnostic, Edit, Fix, Source, Span, apply_edits};

/// The model after all safe fixes, including those that earlier ones uncover.
pub fn fix_safely(mut project: Arc<Project>, files: &dyn Files) -> Arc<Project> {
    // A few passes suffice. The limit stops two fixes that would undo each other.
    const MOST_PASSES: usize = 16;
    for _ in 0..MOST_PASSES {
        let findings = lint(&Document::Model(project.clone()));
        let edits = safe_edits(&findings[0].diagnostics);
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

/// The edits of as many safe fixes as can be applied at once.
pub fn safe_edits(diagnostics: &[Diagnostic]) -> Vec<Edit> {
    let mut renames = Vec::new();
    let mut others = Vec::new();
    for diagnostic in diagnostics {
        let Some(fix) = diagnostic.fixes.iter().find(|fix| fix.safe) else {
            continue;
        };
        if *diagnostic.code == ILLEGAL_NAME {
            renames.push(fix);
        } else {
            others.push(fix);
        }
    }
    // Renames go first. If one were left for a later pass, its new name would be in use by then,
    // and it would seem to merge two names.
    combine(&[renames, others].concat())
}

/// One fix for all the findings that have the code of `diagnostic` and a fix that is as safe as
/// its own, if there are several.
pub fn all_like(diagnostic: &Diagnostic, all: &[Diagnostic]) -> Option<Fix> {
    let is_safe = diagnostic.fixes.first()?.safe;
    // Which of two rules to keep, or how to mend a broken line, must be decided one by one.
    if !is_safe && diagnostic.is_error() && *diagnostic.code != ILLEGAL_NAME {
        return None;
    }
    let mut fixes = Vec::new();
    for other in all {
        if other.code.name == diagnostic.code.name
            && let Some(fix) = other.fixes.first()
            && fix.safe == is_safe
        {
            fixes.push(fix);
        }
    }
    if fixes.len() < 2 {
        return None;
    }
    Some(Fix {
        title: format!("Fix every `{}` in the file", diagnostic.code.name),
        edits: combine(&fixes),
        safe: false,
    })
}

/// The fixes that silence a finding with an `allow` line: on its own line, and in the whole file.
pub fn allowances(project: &Project, diagnostic: &Diagnostic) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if let Some(header) = project.header
        && !diagnostic.is_error()
    {
        let code = diagnostic.code.name;
        let line = project.source.lines.line_of(diagnostic.span.start());
        if line > header {
            fixes.push(allow_above(project, line, code, "here"));
        }
        fixes.push(allow_above(project, header, code, "in the whole file"));
    }
    fixes
}

fn allow_above(project: &Project, line: usize, code: &str, scope: &str) -> Fix {
    let allow_line = format!("#@ allow {code}{}", project.source.line_end());
    Fix {
        title: format!("Allow `{code}` {scope}"),
        edits: vec![Edit::insert(
            project.source.line_span(line).start(),
            allow_line,
        )],
        safe: false,
    }
}

/// The edits of the fixes, leaving out each fix that touches an earlier one.
fn combine(fixes: &[&Fix]) -> Vec<Edit> {
    let mut edits = Vec::new();
    let mut taken = BTreeSet::new();
    for fix in fixes {
        if fix.edits.iter().any(|edit| touches_any(edit.span, &taken)) {
            continue;
        }
        taken.extend(fix.edits.iter().map(|edit| edit.span));
        edits.extend_from_slice(&fix.edits);
    }
    edits
}

/// `others` do not overlap, so only the last that starts by the end of `span` needs a look.
fn touches_any(span: Span, others: &BTreeSet<Span>) -> bool {
    let nearest = others.range(..Span::at(span.end() + 1)).next_back();
    nearest.is_some_and(|other| other.touches(span))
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

    fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
        choices[rng.usize(..choices.len())]
    }

    /// The same expression, in a random mix of spellings.
    fn respelled(rng: &mut Rng, expression: &str) -> String {
        // The bound of a threshold function is no constant.
        let has_bound = expression.contains("sum");
        let mut result = String::new();
        for token in syntax::tokens(expression) {
            result += match token.span.of(expression) {
                "&" => pick(rng, &["&", "&", " && ", " and ", "\t&"]),
                "|" => pick(rng, &["|", " | ", "||", " OR "]),
                "!" => pick(rng, &["!", "! ", "~", "!!!", " not "]),
                "1" if !has_bound => pick(rng, &["1", "True"]),
                other => other,
            };
        }
        result
    }

    /// A random model, and the same model as a careless hand would type it.
    fn tidy_and_untidy(rng: &mut Rng) -> (String, String) {
        let mut tidy = String::from("targets, factors\n");
        let headers = [
            "",
            "targets, factors\n",
            "Target,Function\n",
            "targets, functions # top\n",
        ];
        let mut untidy = pick(rng, &headers).to_owned();
        for (number, name) in NAMES[..4].iter().enumerate() {
            let expression = random_formula(rng, 5, 3).text(|variable| NAMES[variable]);
            tidy += &format!("{name}, {expression}\n");

            let separator = pick(rng, &[",", " , ", "* = "]);
            let expression = respelled(rng, &expression);
            let ending = pick(rng, &["", ";", ", 1"]);
            let gap = pick(rng, &[" ", "\n"]);
            untidy += &format!("{name}{separator}{expression}{ending}{gap}# note {number}\n");
        }
        let untidy = untidy
            .trim_end()
            .replace("IL_2", pick(rng, &["IL-2", "IL_2"]))
            .replace('\n', pick(rng, &["\n", "\r\n"]));
        (tidy, untidy)
    }

    /// The name of each node, and its rule's outputs over all values of `NAMES`.
    fn truth_tables(project: &Project) -> Vec<(String, Vec<bool>)> {
        let network = &project.network;
        let mut tables = Vec::new();
        for node in network.nodes() {
            let mut outputs = Vec::new();
            for row in 0..1 << NAMES.len() {
                let mut state = Vec::new();
                for other in network.nodes() {
                    let bit = NAMES.iter().position(|name| *name == network.name(other));
                    state.push((row >> bit.unwrap()) & 1 == 1);
                }
                outputs.push(network.rule(node).evaluate(&state));
            }
            tables.push((network.name(node).to_owned(), outputs));
        }
        tables
    }

    fn comments(text: &str) -> Vec<&str> {
        text.lines()
            .filter_map(|line| Some(line.split_once('#')?.1))
            .collect()
    }

    fn formatted_text(project: &Project) -> String {
        let edits = syntax::format(&project.source, &project.lines);
        apply_edits(&project.source.text, &edits)
    }

    fn without_whitespace(text: &str) -> String {
        text.split_whitespace().collect()
    }

    fn fixed_rules(rules: &str) -> String {
        let header = "targets, factors\n";
        let fixed = fix_safely(project(&format!("{header}{rules}")), &Memory(Vec::new()));
        fixed.source.text[header.len()..].trim_end().to_owned()
    }

    #[test]
    fn a_plus_becomes_an_or_only_between_known_nodes() {
        for (before, after) in [
            ("X* = Ca2+c and A", "X, Ca2+c & A"),
            ("X* = Ca2+ and A", "X, Ca2+ & A"),
            ("X, !Ca2+c\nCa2+c, A", "X, !Ca2_c\nCa2_c, A"),
            ("X, A*B+C\nB, C", "X, A&B | C\nB, C"),
            ("X, A + B+!C", "X, A | B|!C"),
        ] {
            assert_eq!(fixed_rules(before), after);
        }
    }

    #[test]
    fn starts_and_notes_never_become_rules() {
        for (before, after) in [
            ("A = False\nA* = B", "A = False\nA, B"),
            ("A = 1\nA* = B", "A = 1\nA, B"),
            ("A = B = True", "A = B = True"),
            ("Author: Smith\nA, B", "Author: Smith\nA, B"),
            ("Note: not checked yet", "Note: not checked yet"),
        ] {
            assert_eq!(fixed_rules(before), after);
        }
    }

    #[test]
    fn rules_are_read_as_papers_write_them() {
        for (before, after) in [
            ("A = B AND NOT C\nB = 1", "A, B & !C\nB, 1"),
            (
                "A: B & C\nB : A\nC:maj(A, B, C)",
                "A, B & C\nB, A\nC, maj(A, B, C)",
            ),
            ("Bcl:Bax, A\nA: Bcl:Bax", "Bcl_Bax, A\nA, Bcl_Bax"),
        ] {
            assert_eq!(fixed_rules(before), after);
        }
    }

    #[test]
    fn safe_fixes_and_formatting_keep_truth_tables_comments_and_line_ends() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..400 {
            let (tidy, untidy) = tidy_and_untidy(&mut rng);
            let expected_tables = truth_tables(&project(&tidy));
            let fixed = fix_safely(project(&untidy), &Memory(Vec::new()));
            let formatted = project(&formatted_text(&fixed));
            for result in [&fixed, &formatted] {
                let text = &result.source.text;
                assert!(result.diagnostics.is_empty(), "{untidy}\n{text}");
                assert_eq!(truth_tables(result), expected_tables, "{untidy}\n{text}");
                assert_eq!(comments(text), comments(&untidy));
                if untidy.contains('\r') {
                    assert_eq!(text.matches('\n').count(), text.matches("\r\n").count());
                } else {
                    assert!(!text.contains('\r'));
                }
            }
            assert_eq!(
                without_whitespace(&formatted.source.text),
                without_whitespace(&fixed.source.text)
            );
            assert_eq!(formatted_text(&formatted), formatted.source.text);
        }
    }
}
