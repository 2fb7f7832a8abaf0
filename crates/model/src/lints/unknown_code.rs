//! `allow` lines that silence nothing.

use crate::project::Project;
use crate::syntax::Directive;
use crate::text::{Code, Diagnostic, Edit, Severity, Span, names, quoted};

pub const UNKNOWN_CODE: Code = Code {
    name: "unknown-code",
    severity: Severity::Warning,
    explanation: "An `allow` line names no lint, or names an error, which cannot be silenced. \
        `bnet explain` lists the codes.",
    before: "targets, factors\n#@ allow constant_rule\nRaf, Ras | !Ras\n",
    after: "targets, factors\n#@ allow constant-rule\nRaf, Ras | !Ras\n",
};

pub(super) fn check(project: &Project, known_codes: &[&Code], found: &mut Vec<Diagnostic>) {
    for (line, directive) in project.directives() {
        let Directive::Allow(names) = directive else {
            continue;
        };
        for &name in names {
            let span = project.locate(line, name);
            found.extend(check_name(span.of(&project.source.text), span, known_codes));
        }
    }
}

fn check_name(name: &str, span: Span, known_codes: &[&Code]) -> Option<Diagnostic> {
    if let Some(code) = known_codes.iter().find(|code| code.name == name) {
        if code.severity != Severity::Error {
            return None;
        }
        let message = format!("`{name}` is an error, and errors cannot be silenced.");
        return Some(UNKNOWN_CODE.at(span, message));
    }
    let problem = format!("{} is not a lint.", quoted(name));
    let Some(meant) = names::closest(name, known_codes.iter().map(|code| code.name)) else {
        return Some(UNKNOWN_CODE.at(span, format!("{problem} `bnet explain` lists them.")));
    };
    let warning = UNKNOWN_CODE.at(span, format!("{problem} Did you mean `{meant}`?"));
    Some(warning.with_fix(format!("Write `{meant}`"), [Edit::replace(span, meant)]))
}
